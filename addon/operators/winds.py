"""The winds operators."""

CLASSES: tuple[type, ...] = ()
