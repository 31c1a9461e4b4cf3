"""The open scene as the game would get it, kept up to date while someone looks."""


def register() -> None:
    pass


def unregister() -> None:
    pass
