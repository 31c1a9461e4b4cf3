"""The air: its resistance to each shape, and a steady wind."""
