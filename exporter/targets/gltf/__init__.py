"""The glTF target: Blender's own file, with KHR_physics_rigid_bodies and KHR_implicit_shapes.

abilities   what the two extensions hold
writer      the steps of an export
document    the extensions' tables, and the nodes that we add
bodies      motion, colliders, triggers and materials
geometry    shapes
filters     groups and masks as collision systems
joints      a joint's two nodes
freedoms    its limits and drives
vehicles    a ray-cast vehicle's feet and wheels
extras      game properties, and what glTF has no word for
"""

from ..controllers import prepared
from ..target import Target
from .abilities import ABILITIES
from .writer import SUFFIX, write

# Such a hull has at most 252 faces. PhysX and Unity take 255, and Jolt 256 points.
_HULL_VERTICES = 128

GLTF = Target("gltf", "glTF", SUFFIX, _HULL_VERTICES, ABILITIES, write, prepared)
