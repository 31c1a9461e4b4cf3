"""The winds panels."""

CLASSES: tuple[type, ...] = ()
