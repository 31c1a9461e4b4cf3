"""The ragdoll operators."""

CLASSES: tuple[type, ...] = ()
