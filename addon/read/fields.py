"""Blender's force fields, as plain data."""

from __future__ import annotations

from typing import Any

from ...exporter.surroundings.wind_settings import Effectors, FieldSettings, Reach
from ..units import decimal, metres_per_unit
from .animation import animated_paths

KINDS = ("WIND", "FORCE", "VORTEX", "DRAG", "TURBULENCE")  # those that the engine has
STRENGTH_PATHS = frozenset({"field.strength", "field.linear_drag"})  # two names for one number

_SHAPES: dict[str, Any] = {"POINT": "point", "LINE": "line", "PLANE": "plane"}
_SIDES: dict[str, Any] = {"BOTH": "both", "POSITIVE": "front", "NEGATIVE": "back"}


def has_field(obj: Any) -> bool:
    return obj.field is not None and obj.field.type in KINDS


def has_keyed_strength(obj: Any) -> bool:
    return has_field(obj) and not STRENGTH_PATHS.isdisjoint(animated_paths(obj))


def read_field(obj: Any) -> FieldSettings | None:
    if not has_field(obj):
        return None
    field = obj.field
    return FieldSettings(
        kind=field.type.lower(),
        strength=decimal(field.strength),
        flow=decimal(field.quadratic_drag if field.type == "DRAG" else field.flow),
        shape=_SHAPES.get(field.shape) or _shape_without_surface(obj),
        side=_SIDES[field.z_direction],
        volume=field.falloff_type.lower(),
        falloff=Reach(
            decimal(field.falloff_power),
            decimal(field.distance_min) if field.use_min_distance else 0.0,
            decimal(field.distance_max) if field.use_max_distance else None,
        ),
        radial_falloff=Reach() if field.falloff_type == "SPHERE" else _radial_reach(field),
        noise=decimal(field.noise),
        seed=field.seed,
        gravitation=field.type == "FORCE" and field.use_gravity_falloff,
        size=decimal(field.size),
        global_coordinates=field.use_global_coords,
        absorption=field.use_absorption,
        moves_things=field.apply_to_location,
    )


def read_effectors(scene: Any) -> Effectors:
    unit, fps = metres_per_unit(scene), scene.render.fps
    if scene.rigidbody_world is None:
        return Effectors(unit=unit, fps=fps)
    given = scene.rigidbody_world.effector_weights
    kinds = (kind.lower() for kind in KINDS)
    weights = {kind: decimal(given.all) * decimal(getattr(given, kind)) for kind in kinds}
    chosen = given.collection
    members = None if chosen is None else frozenset(obj.session_uid for obj in chosen.all_objects)
    return Effectors(weights, members, unit, fps, scene.rigidbody_world.substeps_per_frame)


def _shape_without_surface(obj: Any) -> Any:
    """An empty has none, so Blender too takes its origin."""
    return "point" if obj.type == "EMPTY" else None


def _radial_reach(field: Any) -> Reach:
    return Reach(
        decimal(field.radial_falloff),
        decimal(field.radial_min) if field.use_radial_min else 0.0,
        decimal(field.radial_max) if field.use_radial_max else None,
    )
