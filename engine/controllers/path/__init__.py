"""The path controller."""
