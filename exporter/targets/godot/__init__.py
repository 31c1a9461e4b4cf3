"""The Godot target: a scene that Godot 4 opens with no plug-in and no script."""

from functools import partial

from ..controllers import prepared
from ..target import Target
from .support import ABILITIES
from .writer import SCENE, write

# The most that Godot's own exporter passes without a warning. Jolt takes one more.
HULL_VERTICES = 255

# The axis of a spring in Jolt spins with the wheel, so a steering servo would brake it.
_PREPARED = partial(prepared, servos=False)

GODOT = Target("godot", "Godot", SCENE, HULL_VERTICES, ABILITIES, write, _PREPARED)
