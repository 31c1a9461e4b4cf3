"""What glTF holds of each feature, with the two physics extensions."""

from __future__ import annotations

from collections.abc import Iterable
from typing import get_args

from ....engine import Collider, ConeTwist, Distance, Generic, Joint, MultiSphere
from ....engine.definitions import Combine
from ....engine.joints.parts import LOCKED
from ...scene import Scene
from .. import features as f
from .. import usage
from ..abilities import Ability, Converted, Held, Limitation, Lost
from ..conversions import Means, Substitute, by_region, to_hull
from ..surroundings import beyond_rigid
from .bodies import is_vertical
from .geometry import needs_hull
from .joints import steers

_FROM_EXTRAS = "Have the game read it from the physics extension's extras."
_DRIVE = "Have the game drive it: its settings are in the physics extension's extras."


def _many_spheres_to_hull(collider: Collider, means: Means) -> Substitute | None:
    return to_hull(MultiSphere)(collider, means) if needs_hull(collider.shape) else None


def _overruled(field: str) -> usage.Users:
    """Those whose combine mode wins here over another in the scene, and loses to it in glTF.

    Multiply loses in both. The order of the other three is reversed.
    """

    def users(scene: Scene) -> Iterable[str | None]:
        ranks = get_args(Combine)
        solid = (entry.body for entry in scene.bodies if not entry.body.trigger)
        used = {getattr(material, field) for body in solid for material in usage.materials_of(body)}
        winners = sorted(used - {"multiply"}, key=ranks.index)[1:]
        return usage.materials(lambda material: getattr(material, field) in winners)(scene)

    return users


def _precedence(how: str, field: str, title: str) -> Lost:
    return Lost(
        "Average wins over Minimum, and both over Maximum, where such surfaces meet",
        "Use Multiply and at most one other combine mode in a scene.",
        only=Limitation(how, f"The precedence of its {title} combine mode", _overruled(field)),
    )


def _is_elliptic(joint: Joint) -> bool:
    if not isinstance(joint, ConeTwist) or not isinstance(joint.swing, tuple):
        return False
    return 0 < min(joint.swing) < max(joint.swing)


def _mixes_angles(joint: Joint) -> bool:
    """It can turn about several axes at once, and some angle matters."""
    if not isinstance(joint, Generic):
        return False
    turning = sum(freedom.limit != LOCKED.limit for freedom in joint.angular)
    return turning > 1 and any(freedom.limit or freedom.spring for freedom in joint.angular)


_IN_EXTRAS = Lost(
    "the engine uses its own default",
    "If the game needs it, have it read the physics extension's extras.",
    severity="note",
    key="extras",
)

ABILITIES: dict[f.Feature, Ability] = {
    f.GRAVITY: Lost(
        "bodies fall straight down",
        _FROM_EXTRAS,
        only=Limitation(
            "`gravityFactor`",
            "Gravity that is not vertical",
            lambda scene: [] if is_vertical(scene.settings) else [None],
        ),
    ),
    f.TICK_RATE: _IN_EXTRAS,
    f.TUNING: _IN_EXTRAS,
    f.BOX: Held("`box`"),
    f.SPHERE: Held("`sphere`"),
    f.CAPSULE: Held("`capsule`"),
    f.CYLINDER: Held("`cylinder`"),
    f.CONE: Held("`cylinder` with no top radius"),
    f.MULTI_SPHERE: Converted(
        "a hull",
        by=_many_spheres_to_hull,
        only=Limitation(
            "A tapered `capsule`",
            "A multi-sphere of more than two spheres",
            usage.bodies(lambda body: any(needs_hull(each.shape) for each in body.colliders)),
        ),
    ),
    f.HULL: Held("A mesh with `convexHull`"),
    f.MESH: Held("A mesh"),
    f.COMPOUND: Held("A child node for each collider"),
    f.FRICTION: _precedence("`dynamicFriction`", "friction_combine", "friction's"),
    f.RESTITUTION: _precedence("`restitution`", "restitution_combine", "bounce's"),
    f.STATIC_FRICTION: Held("`staticFriction`"),
    f.ROLLING_FRICTION: _IN_EXTRAS,
    f.PART_MATERIALS: Converted(
        "one mesh for each",
        by=by_region,
        only=Limitation(
            "One for each collider",
            "A triangle mesh of several physics materials",
            usage.bodies(lambda body: any(each.region_materials for each in body.colliders)),
        ),
    ),
    f.LEVEL: Held("A node"),
    f.MASS: Held("`motion`"),
    f.VELOCITY: Held("`linearVelocity`, `angularVelocity`"),
    f.DAMPING: _IN_EXTRAS,
    f.GRAVITY_SCALE: Held("`gravityFactor`"),
    f.DUMMY: Held("`motion`, with no collider"),
    f.LOCKS: Converted(
        "a joint to the world",
        remedy="If the game moves the body along a locked axis, have it move that joint too.",
    ),
    f.KINEMATIC: Held("`isKinematic`, and an animation"),
    f.HANDOVERS: Lost("the body stays as it starts", _FROM_EXTRAS),
    f.TRIGGER: Held("`trigger`"),
    f.TEMPLATES: Lost("the template stands in the level from the start", _FROM_EXTRAS),
    f.CONTINUOUS: Lost("it may pass through thin things", _FROM_EXTRAS, severity="note"),
    f.FILTERS: Held("`collisionFilters`"),
    f.RAY_MASK: _IN_EXTRAS,
    f.SLEEP: Lost("the body starts awake, and sleeps when the engine sees fit", _FROM_EXTRAS),
    f.SLEEP_SPEEDS: _IN_EXTRAS,
    f.PROPERTIES: Held("`extras`"),
    f.MARKERS: Held("An empty node"),
    f.CLIPS: Held("Morph targets, and an animation"),
    f.PLAYBACK: Held("An animation"),
    f.CARRIERS: Held("A child node"),
    f.FIXED: Held("Limits"),
    f.BALL: Held("Limits"),
    f.HINGE: Held("Limits"),
    f.PRISMATIC: Held("Limits"),
    f.CYLINDRICAL: Held("Limits"),
    f.DISTANCE: Held("A limit on the distance"),
    f.CONE_TWIST: Converted(
        "a limit on each of its two axes",
        remedy="It swings farther between the two. For the same cone, make both angles equal.",
        only=Limitation("Limits", "An elliptic cone", usage.joints(_is_elliptic)),
    ),
    f.GENERIC: Converted(
        "one that measures each angle on its own",
        remedy="They agree about one axis at a time. Check wide turns about several in the game.",
        only=Limitation(
            "Limits", "A generic joint that turns about several axes", usage.joints(_mixes_angles)
        ),
    ),
    f.WHEEL: Converted(
        "two joints with a hub between them",
        only=Limitation("Limits", "A wheel joint that steers", usage.joints(steers)),
    ),
    f.PATH: Lost(
        "its body is free to leave the track",
        "Keyframe the body along the track, or use a slider for a straight one.",
    ),
    f.MOTORS: Lost(
        "only its limit and its spring hold it",
        "Use a slider with a motor.",
        only=Limitation(
            "A drive",
            "The motor of a rod or a rope",
            usage.joints(lambda joint: isinstance(joint, Distance) and joint.motor),
        ),
    ),
    f.SERVOS: Converted(
        "a stiff spring of the same force",
        remedy="Far from its target it may pass its speed. To avoid that, move the target slowly.",
    ),
    f.SPRINGS: Held("A drive, or a soft limit"),
    f.BREAKING: Lost("the joint never breaks", _FROM_EXTRAS),
    f.GOVERNOR: Lost("nothing drives the body", _DRIVE),
    f.CHARACTER: Lost("its body neither walks nor falls", _DRIVE),
    f.VEHICLE: Converted(
        "one parked body that stands on balls",
        remedy="Have the game take off those last colliders, and cast the rays: its settings are "
        "in the physics extension's extras.",
        severity="warning",
    ),
    f.JOINTED_VEHICLE: Converted(
        "a parked one with its wheels held straight", remedy=_DRIVE, severity="warning"
    ),
    f.PATH_FOLLOWER: Converted("a keyframed body"),
    **beyond_rigid("`extras`"),
}
