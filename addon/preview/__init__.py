"""The scene, simulated in the viewport."""


def register() -> None:
    pass


def unregister() -> None:
    pass
