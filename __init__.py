"""RigidKit: fit, preview and export game physics from Blender.

This folder is at once the Blender extension, the wheel's package and the checkout. Only `addon`
needs Blender, so it is imported no earlier than Blender asks for it.
"""

__version__ = "0.1.0"


def register() -> None:
    """Add RigidKit's settings, panels, operators and command to Blender."""
    from . import addon

    addon.register()


def unregister() -> None:
    """Take out of Blender all that `register` added."""
    from . import addon

    addon.unregister()
