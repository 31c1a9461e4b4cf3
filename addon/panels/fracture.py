"""The fracture panels."""

CLASSES: tuple[type, ...] = ()
