"""The ragdoll panels."""

CLASSES: tuple[type, ...] = ()
