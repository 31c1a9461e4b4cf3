"""Blender's cloth in the editor: its section of the tab, and the preview of a clip."""


def register() -> None:
    pass


def unregister() -> None:
    pass
