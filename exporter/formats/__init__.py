"""Scene to files and back."""
