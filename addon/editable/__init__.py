"""Fitted colliders as child objects that the artist can adjust."""


def register() -> None:
    pass


def unregister() -> None:
    pass
