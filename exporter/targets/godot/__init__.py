"""The Godot target: a scene that Godot 4 opens with no plug-in and no script.

writer, text                 a Scene as a .tscn, and that format
support                      what Godot holds of each feature
model, naming                the .glb that the scene inherits, and names that its importer keeps
bodies, kinds, metadata      bodies as nodes: their properties, classes and game properties
shapes, feet                 their colliders, and small hulls on which they stand still
layers, surfaces             groups and masks, and friction and bounce, under Godot's rules
joints, freedoms, motors     joints as nodes, their properties, and motors moved into hinges
vehicles                     ray-cast tires as wheels
animation, playing, rubble   players: of bodies' keyframes, of cloth and scenery, of pieces
clips                        starting the .glb's own animations
"""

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
