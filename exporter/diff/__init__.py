"""What differs between two Scenes. `comparing.compare` is the way in."""
