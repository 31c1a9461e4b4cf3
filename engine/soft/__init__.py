"""SoftBodies."""
