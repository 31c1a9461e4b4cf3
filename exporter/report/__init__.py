"""A check's result as one HTML file, which needs no network and runs no script."""
