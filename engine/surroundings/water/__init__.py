"""Waters."""
