"""The water panels."""

CLASSES: tuple[type, ...] = ()
