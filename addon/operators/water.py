"""The water operators."""

CLASSES: tuple[type, ...] = ()
