"""What Blender's settings, RigidKit's and the role's mean to the engine."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache

from ...engine import Body, Collider, Keyframes, Material
from ...engine.definitions import Tensor
from ...engine.mass import MassProperties
from ...engine.values import ALL_BITS, ORIGIN, Flags, Vector
from ..shapes import Fit
from ..source import RigidBody
from . import roles
from .balance import evident_center
from .plans import BodyPlan
from .tree import Node

DEFAULT_DENSITY = 500.0  # kg/m³, that of wood
DEFAULT_MASS = 1.0  # kg, Blender's own, for a body with no volume to weigh
# The rate for Blender's damping of 1, whose true rate is infinite. It too stops a body in a tick.
FULL_DAMPING = 1000.0  # 1/s

# An object with no rigid body has the surface and the damping of a newly added one.
_BLENDER_DEFAULTS = RigidBody()
_material = lru_cache(maxsize=256)(Material)  # a level has few, and each is checked when made

Weigh = Callable[[tuple[Collider, ...]], MassProperties]


def make_body(
    plan: BodyPlan,
    fit: Fit,
    keyframes: Keyframes | None,
    weigh: Weigh,
) -> Body:
    node = plan.root
    game, rigid = node.game, node.source.rigid_body or _BLENDER_DEFAULTS
    mass, center, inertia = _mass_of(plan, fit.colliders, weigh)
    group, mask = _group_and_mask(node)
    sleep_speed, sleep_spin = rigid.deactivation or (None, None)
    can_sleep = not game.never_sleeps
    # Blender ignores Start Deactivated unless deactivation is on.
    deactivated = rigid.start_deactivated and sleep_speed is not None
    return Body(
        fit.colliders,
        name=node.name,
        motion=plan.motion,
        keyframes=keyframes,
        position=node.frame.position,
        rotation=node.frame.rotation,
        velocity=game.velocity if plan.moves else ORIGIN,
        angular_velocity=game.angular_velocity if plan.moves else ORIGIN,
        mass=mass,
        center_of_mass=_stated_center(node) or center,
        inertia=inertia,
        linear_damping=damping_rate(rigid.linear_damping),
        angular_damping=damping_rate(rigid.angular_damping),
        lock_position=node.source.lock_location,
        lock_rotation=_rotation_locks(node),
        trigger=game.ghost or node.role in roles.SENSING,
        continuous=game.continuous and plan.moves,
        group=group,
        mask=mask,
        ray_mask=ALL_BITS if game.ray_mask is None else game.ray_mask,
        can_sleep=can_sleep,
        asleep=plan.motion == "dynamic" and can_sleep and deactivated,
        sleep_speed=sleep_speed,
        sleep_spin=sleep_spin,
    )


def own_material(node: Node) -> Material:
    """What the body's colliders have wherever their Blender materials say nothing."""
    rigid = node.source.rigid_body or _BLENDER_DEFAULTS
    return _material(rigid.friction, rigid.restitution)


def damping_rate(share: float) -> float:
    """Blender keeps (1 - share)^t of the velocity after t seconds; the engine exp(-rate t)."""
    return FULL_DAMPING if share >= 1 else -math.log1p(-share)


def _mass_of(
    plan: BodyPlan, colliders: tuple[Collider, ...], weigh: Weigh
) -> tuple[float, Vector, Tensor | None]:
    """The mass, the colliders' centre and, for a body that is ever dynamic, the inertia."""
    node, dynamic = plan.root, plan.is_ever_dynamic
    if not dynamic and node.game.density is None and (center := evident_center(colliders)):
        return _mass(node, 0.0, dynamic), center, None
    solid = weigh(colliders)
    mass = _mass(node, solid.volume, dynamic)
    inertia = solid.inertia * (mass * node.game.inertia_scale)
    return mass, solid.center.tolist(), inertia.tolist() if dynamic and mass > 0 else None


def _mass(node: Node, volume: float, dynamic: bool) -> float:
    rigid, density = node.source.rigid_body, node.game.density
    if density is not None and volume > 0:
        return density * volume
    if rigid is not None:
        return rigid.mass
    if not dynamic:
        return 0.0
    return DEFAULT_DENSITY * volume if volume > 0 else DEFAULT_MASS


def _stated_center(node: Node) -> Vector | None:
    if node.game.center_of_mass is None:
        return None
    x, y, z = (node.frame.residue @ node.game.center_of_mass).tolist()
    return x, y, z


def _rotation_locks(node: Node) -> Flags:
    if node.game.body_type == "dynamic":
        return True, True, True
    # An actor stays upright, unless the artist asks for a body that tumbles.
    upright = node.role == "actor" and node.game.body_type != "rigid"
    x, y, z = node.source.lock_rotation
    return x or upright, y or upright, z


def _group_and_mask(node: Node) -> tuple[int, int]:
    """Blender's bodies meet if they share a layer, as they do when both of these are the layers."""
    rigid, game = node.source.rigid_body, node.game
    group, mask = (1, ALL_BITS) if rigid is None else (rigid.layers, rigid.layers)
    return group if game.group is None else game.group, mask if game.mask is None else game.mask
