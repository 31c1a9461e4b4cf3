"""What differs between two Scenes."""
