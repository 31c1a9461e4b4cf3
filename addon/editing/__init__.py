"""The changes that the tab's buttons make to a file, as plain functions."""
