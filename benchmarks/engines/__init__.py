"""The engines that are compared, one module each.

A module has `version() -> str` and `simulate(setup) -> Recording`, and is imported only when it
is asked for. To add an engine, write its module and name it here.
"""

NAMES = ("blender", "rigidkit")


class CannotRun(Exception):
    """The scene needs something that the engine lacks."""
