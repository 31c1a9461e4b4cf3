"""Exports, opened by the programs that they are for. docs/development.md says how to run them."""
