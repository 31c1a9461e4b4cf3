"""The fracture operators."""

CLASSES: tuple[type, ...] = ()
