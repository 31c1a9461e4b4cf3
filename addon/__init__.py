"""All that touches bpy."""

from . import settings


def register() -> None:
    settings.register()


def unregister() -> None:
    settings.unregister()
