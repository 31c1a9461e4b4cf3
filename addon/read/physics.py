"""Blender's rigid body settings and RigidKit's own, as plain data in metres."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ...engine.values import ORIGIN, Vector
from ...exporter.settings import Layer
from ...exporter.source import GameSettings, RigidBody, SourceCollection
from ..units import decimal, metres_per_unit, scaled, scaled_vector
from .text import name_of

_DEFAULT_GRAVITY = (0.0, 0.0, -9.81)
_LENGTH_METRICS = ("small", "large", "fast", "tolerance")
_COUNT_METRICS = ("max_parts", "max_hull_vertices")


def read_rigid_body(body: Any, unit: float, in_world: bool) -> RigidBody:
    shape: Any = "hull" if body.collision_shape == "CONVEX_HULL" else body.collision_shape.lower()
    thresholds = (
        scaled(body.deactivate_linear_velocity, unit),
        decimal(body.deactivate_angular_velocity),
    )
    return RigidBody(
        active=body.type == "ACTIVE",
        enabled=body.enabled,
        animated=body.kinematic,
        shape=shape or "hull",
        mass=decimal(body.mass),
        friction=decimal(body.friction),
        restitution=decimal(body.restitution),
        linear_damping=decimal(body.linear_damping),
        angular_damping=decimal(body.angular_damping),
        layers=_bits(body.collision_collections),
        deactivation=thresholds if body.use_deactivation else None,
        start_deactivated=body.use_deactivation and body.use_start_deactivated,
        margin=scaled(body.collision_margin, unit) if body.use_margin else None,
        in_world=in_world,
    )


def read_game_settings(obj: Any, unit: float) -> GameSettings:
    if not obj.is_property_set("rigidkit"):  # merely looking at the group would store it
        return GameSettings(radius=unit)
    game = obj.rigidkit
    centers = {"ORIGIN": ORIGIN, "CUSTOM": scaled_vector(game.center_of_mass)}
    return GameSettings(
        role=_choice(game.role),
        body_type=_choice(game.body_type),
        actor=game.actor,
        ghost=game.ghost,
        never_sleeps=game.never_sleeps,
        bounds=game.use_bounds,
        radius=scaled(game.radius, unit),
        density=decimal(game.density) if game.use_density else None,
        velocity=scaled_vector(game.velocity, unit),
        angular_velocity=scaled_vector(game.angular_velocity),
        center_of_mass=centers.get(game.center_of_mass_mode),
        group=_bits(game.group) if game.use_group else None,
        mask=_bits(game.mask) if game.use_mask else None,
        ray_mask=_bits(game.ray_mask) if game.use_ray_mask else None,
    )


def read_timers(obj: Any) -> frozenset[str]:
    if not obj.is_property_set("rigidkit") or not obj.rigidkit.is_property_set("timers"):
        return frozenset()
    return frozenset(name_of(timer) for timer in obj.rigidkit.timers)


def read_collection(collection: Any) -> SourceCollection:
    stated = collection.is_property_set("rigidkit")
    return SourceCollection(
        name_of(collection), _choice(collection.rigidkit.role) if stated else None
    )


def read_layer(scene: Any) -> Layer:
    """Only what the artist set, so that rigidkit.toml shows through the rest."""
    if not scene.is_property_set("rigidkit"):
        return Layer()
    settings, unit = scene.rigidkit, metres_per_unit(scene)

    def stated(name: str) -> Any:
        return getattr(settings, name) if settings.is_property_set(name) else None

    metrics = {name: stated(name) for name in _COUNT_METRICS if stated(name)}
    metrics |= {name: scaled(stated(name), unit) for name in _LENGTH_METRICS if stated(name)}
    return Layer(
        metrics=metrics,
        auto=stated("auto"),
        keep_addon_properties=stated("keep_addon_properties"),
        tick_rate=decimal(stated("tick_rate")) if stated("tick_rate") else None,
    )


def read_gravity(scene: Any) -> Vector:
    """Gravity left at its default means the Earth's, whatever the unit scale."""
    if not scene.use_gravity:
        return ORIGIN
    factor = 1.0 if scaled_vector(scene.gravity) == _DEFAULT_GRAVITY else metres_per_unit(scene)
    if scene.rigidbody_world:
        weights = scene.rigidbody_world.effector_weights
        factor *= decimal(weights.gravity) * decimal(weights.all)
    return scaled_vector(scene.gravity, factor)


def _bits(flags: Iterable[bool]) -> int:
    return sum(1 << index for index, flag in enumerate(flags) if flag)


def _choice(identifier: str) -> Any:
    """An enum item in the Source's spelling. One from a later RigidKit reads as ""."""
    return None if identifier in ("AUTO", "") else identifier.lower()
