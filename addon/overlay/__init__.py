"""Colliders, joints and contacts, drawn over the viewport."""


def register() -> None:
    pass


def unregister() -> None:
    pass
