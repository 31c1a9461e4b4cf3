"""Blender's rigid body settings and RigidKit's own, as plain data in metres."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from ...engine.values import ORIGIN, Vector
from ...exporter.settings import Layer
from ...exporter.source import GameSettings, RigidBody, SourceCollection, SourceSurface
from ..settings.controls import read_control
from ..settings.fracture import read_fracture
from ..settings.stated import stated
from ..settings.water import read_water, read_watertight
from ..units import decimal, metres_per_unit, scaled, scaled_vector
from .curves import keyed_at
from .looks import read_looks
from .text import name_of

_DEFAULT_GRAVITY = (0.0, 0.0, -9.81)
_LENGTH_METRICS = ("small", "large", "fast", "tolerance")
_COUNT_METRICS = ("max_parts", "max_hull_vertices", "max_triangles")
_WORLD_LENGTHS = ("sleep_speed", "penetration_tolerance", "simulation_distance", "length_scale")
_WORLD_NUMBERS = ("tick_rate", "sleep_time", "penetration_correction")
_GRAVITY_WEIGHTS = tuple(f"rigidbody_world.effector_weights.{name}" for name in ("gravity", "all"))
GRAVITY_PATHS = frozenset({"gravity", "use_gravity", *_GRAVITY_WEIGHTS})


def read_rigid_body(body: Any, unit: float, in_world: bool) -> RigidBody:
    shape: Any = body.collision_shape.lower().removeprefix("convex_")
    thresholds = _thresholds(body, unit) if body.use_deactivation else None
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
        layers=_bits(body.collision_collections[:]),
        deactivation=thresholds,
        start_deactivated=thresholds is not None and body.use_start_deactivated,
        margin=scaled(body.collision_margin, unit) if body.use_margin else None,
        in_world=in_world,
    )


def _thresholds(body: Any, unit: float) -> tuple[float, float]:
    return scaled(body.deactivate_linear_velocity, unit), decimal(body.deactivate_angular_velocity)


@lru_cache(maxsize=1)
def _unstated(unit: float) -> GameSettings:
    return GameSettings(radius=unit)


def read_game_settings(obj: Any, unit: float, name: Callable[[Any], str] = name_of) -> GameSettings:
    """`name` says what the Source calls an object that a setting points at."""
    if not obj.is_property_set("rigidkit"):  # merely looking at the group would store it
        return _unstated(unit)
    game = obj.rigidkit
    centers = {"ORIGIN": ORIGIN, "CUSTOM": scaled_vector(game.center_of_mass)}
    return GameSettings(
        role=choice(game.role),
        body_type=choice(game.body_type),
        shape=choice(game.shape),
        collider=game.collider,
        part=game.part,
        playback=choice(game.playback),
        control=read_control(obj, unit, name),
        fracture=read_fracture(obj, unit, read_looks),
        water=read_water(game, unit),
        watertight=read_watertight(game),
        tolerance=scaled(game.tolerance, unit) if game.use_tolerance else None,
        max_parts=game.max_parts if game.use_max_parts else None,
        max_triangles=game.max_triangles if game.use_max_triangles else None,
        actor=game.actor,
        ghost=game.ghost,
        never_sleeps=game.never_sleeps,
        template=game.template,
        continuous=game.continuous,
        inertia_scale=decimal(game.inertia_scale),
        loop=game.loop,
        bounds=game.use_bounds,
        radius=scaled(game.radius, unit),
        density=decimal(game.density) if game.use_density else None,
        velocity=scaled_vector(game.velocity, unit),
        angular_velocity=scaled_vector(game.angular_velocity),
        center_of_mass=centers.get(game.center_of_mass_mode),
        group=_bits(game.group[:]) if game.use_group else None,
        mask=_bits(game.mask[:]) if game.use_mask else None,
        ray_mask=_bits(game.ray_mask[:]) if game.use_ray_mask else None,
        silenced=read_silenced(obj),
    )


def read_surface(material: Any) -> SourceSurface:
    if material is None or not material.is_property_set("rigidkit"):
        return SourceSurface()
    given = material.rigidkit

    def used(name: str) -> float | None:
        return decimal(getattr(given, name)) if getattr(given, f"use_{name}") else None

    def mode(identifier: str) -> Any:
        return None if identifier == "MULTIPLY" else choice(identifier)

    return SourceSurface(
        friction=used("friction"),
        restitution=used("restitution"),
        static_friction=used("static_friction"),
        rolling_friction=decimal(given.rolling_friction) or None,
        friction_combine=mode(given.friction_combine),
        restitution_combine=mode(given.restitution_combine),
        collides=given.collides,
    )


def read_timers(obj: Any) -> frozenset[str]:
    return _names_in(obj, "timers")


def read_silenced(obj: Any) -> frozenset[str]:
    return _names_in(obj, "silenced")


def _names_in(obj: Any, collection: str) -> frozenset[str]:
    return frozenset(map(name_of, stated(obj, collection) or ()))


def read_collection(collection: Any) -> SourceCollection:
    if not collection.is_property_set("rigidkit"):
        return SourceCollection(name_of(collection))
    given = collection.rigidkit
    return SourceCollection(name_of(collection), choice(given.role), choice(given.playback))


def read_layer(scene: Any) -> Layer:
    """Only what the artist set, so that rigidkit.toml shows through the rest."""
    if not scene.is_property_set("rigidkit"):
        return Layer()
    settings, unit = scene.rigidkit, metres_per_unit(scene)

    def assigned(name: str) -> Any:
        return getattr(settings, name) if settings.is_property_set(name) else None

    metrics = {name: assigned(name) for name in _COUNT_METRICS if assigned(name)}
    metrics |= {name: scaled(assigned(name), unit) for name in _LENGTH_METRICS if assigned(name)}
    world: dict[str, Any] = {} if assigned("sleep") is None else {"sleep": settings.sleep}
    for names, factor in ((_WORLD_NUMBERS, 1.0), (_WORLD_LENGTHS, unit)):
        world |= {
            name: scaled(assigned(name), factor) for name in names if assigned(name) is not None
        }
    tolerance = assigned("playback_tolerance")
    return Layer(
        metrics=metrics,
        auto=assigned("auto"),
        keep_addon_properties=assigned("keep_addon_properties"),
        stretch_fast=assigned("stretch_fast"),
        world=world,
        playback=choice(settings.playback),
        playback_tolerance=scaled(tolerance, unit) if tolerance else None,
    )


def force_unit(scene: Any) -> float:
    """The factor on gravity, and so on each force that is to bear a weight as it does in Blender.

    Gravity left at its default means the Earth's, whatever the unit scale.
    """
    is_default = scaled_vector(_at_start(scene, "gravity")) == _DEFAULT_GRAVITY
    return 1.0 if is_default else metres_per_unit(scene)


def read_gravity(scene: Any) -> Vector:
    if not any(_at_start(scene, "use_gravity")):
        return ORIGIN
    factor = force_unit(scene)
    if scene.rigidbody_world:
        [own], [overall] = (_at_start(scene, path) for path in _GRAVITY_WEIGHTS)
        factor *= decimal(own) * decimal(overall)
    return scaled_vector(_at_start(scene, "gravity"), factor)


def _at_start(scene: Any, path: str) -> list[float]:
    """A setting's components. Where it has keys, the scene itself holds the playhead's values."""
    value, keyed = scene.path_resolve(path), keyed_at(scene, path, scene.frame_start)
    components = [value] if isinstance(value, (bool, float)) else value
    return [keyed.get(index, each) for index, each in enumerate(components)]


@lru_cache
def _bits(flags: tuple[bool, ...]) -> int:
    return sum(1 << index for index, flag in enumerate(flags) if flag)


def choice(identifier: str) -> Any:
    """An enum item in the Source's spelling. One from a later RigidKit reads as ""."""
    return None if identifier in ("AUTO", "") else identifier.lower()
