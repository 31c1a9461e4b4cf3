"""Simulations that are kept: as keyframes, or as the poses in which things settle."""


def register() -> None:
    pass


def unregister() -> None:
    pass
