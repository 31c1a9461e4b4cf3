"""The soft operators."""

CLASSES: tuple[type, ...] = ()
