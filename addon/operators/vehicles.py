"""The operators that rig vehicles."""

CLASSES: tuple[type, ...] = ()
