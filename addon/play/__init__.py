"""Play mode: steering a body through the preview."""
