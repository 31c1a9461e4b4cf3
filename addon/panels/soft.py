"""The soft panels."""

CLASSES: tuple[type, ...] = ()
