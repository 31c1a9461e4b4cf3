"""Bodies' motion, colliders and triggers."""

from __future__ import annotations

import math

from ....engine import Body, Collider, Material, WorldSettings
from ....engine.definitions import is_ever_dynamic
from ....engine.mass import with_mass_properties
from ....engine.values import IDENTITY, ORIGIN
from ...rotations import rotation_matrix
from ...tidying import NOISE
from .. import axes
from ..glb import Json
from ..motion import is_animated
from .document import Document, is_near
from .filters import Filters
from .geometry import Geometries, pose_of

EARTH = 9.81  # m/s², which a `gravityFactor` is taken to multiply


class BodyWriter:
    def __init__(self, document: Document, filters: Filters, settings: WorldSettings) -> None:
        self._document, self._filters = document, filters
        self._geometries = Geometries(document)
        self._gravity_factor = -settings.gravity[2] / EARTH if is_vertical(settings) else 1.0

    def add(self, body: Body, node: int) -> None:
        if body.motion != "static":
            self._document.physics(node)["motion"] = self._motion(with_mass_properties(body))
        own_filter = self._filters.of(body)
        shared = {}
        if own_filter is not None:
            shared["collisionFilter"] = self._document.row("collisionFilters", own_filter)
        holders = self._holders(body, node)
        for collider, holder in zip(body.colliders, holders, strict=True):
            part = self._part(body, collider) | shared
            self._document.physics(holder)["trigger" if body.trigger else "collider"] = part
        if body.trigger and holders and holders != [node]:
            self._document.physics(node)["trigger"] = {"nodes": holders}

    def _holders(self, body: Body, node: int) -> list[int]:
        """A node for each collider. A shape has no offset, so most need a child of the body's."""
        poses = [pose_of(collider) for collider in body.colliders]
        if len(poses) == 1 and is_near((*poses[0][0], *poses[0][1]), (*ORIGIN, *IDENTITY)):
            return [node]
        return [self._document.add_node(f"{body.name}_collider", node, pose) for pose in poses]

    def _part(self, body: Body, collider: Collider) -> Json:
        part: Json = {"geometry": self._geometries.of(collider.shape, body.name)}
        if not body.trigger:
            material = _material(collider.material)
            part["physicsMaterial"] = self._document.row("physicsMaterials", material)
        return part

    def _motion(self, body: Body) -> Json:
        """One that is handed over to physics later has its mass, for the game to release it."""
        motion: Json = {"isKinematic": True} if body.motion == "kinematic" else {}
        motion["centerOfMass"] = list(axes.vector(body.center_of_mass or ORIGIN))
        if is_ever_dynamic(body):
            assert body.inertia is not None
            moments, orientation = axes.principal_inertia(body.inertia)
            motion |= {"mass": body.mass, "inertiaDiagonal": list(moments)}
            motion["inertiaOrientation"] = list(orientation)
            factor = self._gravity_factor * body.gravity_scale
            if not math.isclose(factor, 1, rel_tol=NOISE):
                motion["gravityFactor"] = factor + 0.0
        return motion if is_animated(body) else motion | _velocities(body)


def is_vertical(settings: WorldSettings) -> bool:
    x, y, z = settings.gravity
    return math.hypot(x, y) <= NOISE * abs(z)


def _velocities(body: Body) -> Json:
    """They are on the node's own axes."""
    given = {"linearVelocity": body.velocity, "angularVelocity": body.angular_velocity}
    return {
        key: list(axes.vector((rotation_matrix(body.rotation).T @ velocity).tolist()))
        for key, velocity in given.items()
        if any(velocity)
    }


def _material(material: Material) -> Json:
    """All is spelt out: the combine modes have no default, and loaders choose their own."""
    static = material.static_friction
    written: Json = {
        "staticFriction": material.friction if static is None else static,
        "dynamicFriction": material.friction,
        "restitution": material.restitution,
        "frictionCombine": material.friction_combine,
        "restitutionCombine": material.restitution_combine,
    }
    if material.rolling_friction:
        written["extras"] = {"rolling_friction": material.rolling_friction}
    return written
