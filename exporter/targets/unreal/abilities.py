"""What Unreal takes from a static mesh's FBX file: shapes, and no other physics."""

from __future__ import annotations

from dataclasses import replace

from ....engine import Cone, Cylinder, MultiSphere
from .. import features
from ..abilities import Ability, Converted, Held, Lost
from ..conversions import to_convex_parts, to_hull
from ..features import FEATURES, Feature
from ..fractures import INFIX

_SETUP = Lost(
    "it must be set up there",
    "An FBX file holds only a mesh and its colliders. Place the props in Unreal, and set the rest "
    "in their Details panel.",
    severity="note",
    key="props-only",
)
_JOINT = Lost(
    "the bodies arrive as separate props",
    "Join them in Unreal with Physics Constraints.",
    key="joints",
)
_CONTROLLER = Lost(
    "its meshes arrive as props that nothing drives",
    "Give it a Movement Component in Unreal. `rigidkit inspect` lists the settings.",
    key="controllers",
)
_SURROUNDING = Lost(
    "it acts on nothing",
    "Rebuild it in Unreal. `rigidkit inspect` lists the settings.",
    key="surroundings",
)
_SURROUNDINGS = features.WATER, features.AIR, features.FORCE_FIELD, features.EXPLOSION
_STILL = Lost(
    "it arrives as a still prop",
    "Export it as glTF too, and import that file for its animation.",
)
_JOINTS = (
    features.FIXED,
    features.BALL,
    features.HINGE,
    features.PRISMATIC,
    features.CYLINDRICAL,
    features.DISTANCE,
    features.CONE_TWIST,
    features.GENERIC,
    features.WHEEL,
    features.PATH,
    features.MOTORS,
    features.SERVOS,
    features.SPRINGS,
    features.BREAKING,
)
_CONTROLLERS = (
    features.GOVERNOR,
    features.CHARACTER,
    features.VEHICLE,
    features.JOINTED_VEHICLE,
    features.PATH_FOLLOWER,
)

ABILITIES: dict[Feature, Ability] = {
    **dict.fromkeys(FEATURES, _SETUP),
    **dict.fromkeys(_JOINTS, _JOINT),
    **dict.fromkeys(_CONTROLLERS, _CONTROLLER),
    **dict.fromkeys(_SURROUNDINGS, _SURROUNDING),
    features.SOFT_BODY: _STILL,
    features.FRACTURE: Converted(
        f"a whole prop and the folder `NAME{INFIX}`",
        remedy="Its pieces there share its origin. Make a Geometry Collection of them "
        "in Fracture Mode.",
    ),
    features.CLIPS: _STILL,
    features.PLAYBACK: replace(_STILL, key="playback"),
    features.BOX: Held("`UBX_`"),
    features.SPHERE: Held("`USP_`"),
    features.CAPSULE: Held("`UCP_`"),
    features.HULL: Held("`UCX_`"),
    features.COMPOUND: Held("numbered colliders"),
    features.CYLINDER: Converted("a hull", by=to_hull(Cylinder)),
    features.CONE: Converted("a hull", by=to_hull(Cone)),
    features.MULTI_SPHERE: Converted("a hull", by=to_hull(MultiSphere)),
    features.MESH: Converted(
        "convex parts",
        remedy="For the exact triangles, set the Static Mesh's Collision Complexity to "
        '"Use Complex Collision As Simple".',
        by=to_convex_parts,
    ),
    features.TRIGGER: Converted(
        "a solid prop",
        remedy='Set its Collision Preset to "OverlapAllDynamic" in Unreal.',
    ),
}
