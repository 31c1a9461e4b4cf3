"""Values of the Source, stored in Blender so that `addon.read` finds them again.

It stores what a translation can state, in a scene whose unit is the metre. Only what differs is
assigned, so the rest stays at its default.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from typing import Any

from ...exporter.constraints import Axes, Constraint
from ...exporter.controls.character import CharacterControl
from ...exporter.soft.settings import SoftSettings
from ...exporter.source import GameSettings, RigidBody
from ..editing.bodies import world_collection
from ..read.physics import read_silenced
from ..settings.controls import set_type

_LAYERS, _GROUPS = 20, 32  # Blender's collision collections, and RigidKit's groups


def store_rigid_body(scene: Any, obj: Any, body: RigidBody) -> None:
    join_world(scene, "collection", obj)
    _put(
        obj.rigid_body,
        type="ACTIVE" if body.active else "PASSIVE",
        enabled=body.enabled,
        kinematic=body.animated,
        collision_shape="CONVEX_HULL" if body.shape == "hull" else body.shape.upper(),
        mass=body.mass,
        friction=body.friction,
        restitution=body.restitution,
        linear_damping=body.linear_damping,
        angular_damping=body.angular_damping,
        collision_collections=_flags(body.layers, _LAYERS),
    )


def store_game_settings(obj: Any, game: GameSettings) -> None:
    if game == GameSettings():  # merely looking at the group would store it
        return
    group = obj.rigidkit
    _put(
        group,
        role=_item(game.role),
        body_type=_item(game.body_type),
        shape=_item(game.shape),
        part=game.part,
        actor=game.actor,
        ghost=game.ghost,
        never_sleeps=game.never_sleeps,
        template=game.template,
        continuous=game.continuous,
        inertia_scale=game.inertia_scale,
        use_bounds=game.bounds,
        radius=game.radius,
    )
    silence(obj, game.silenced)
    _optional(group, "use_density", density=game.density)
    for name, bits in (("group", game.group), ("mask", game.mask)):
        _optional(group, f"use_{name}", **{name: None if bits is None else _flags(bits, _GROUPS)})
    if game.center_of_mass is not None:
        mode = "CUSTOM" if any(game.center_of_mass) else "ORIGIN"
        _put(group, center_of_mass_mode=mode, center_of_mass=game.center_of_mass)
    if isinstance(game.control, CharacterControl):
        _store_character(obj, game.control)


def store_soft(obj: Any, soft: SoftSettings, named: Mapping[str, Any]) -> None:
    group = obj.rigidkit.soft
    _put(
        group,
        type=_item(soft.kind),
        thickness=2 * soft.radius,
        bend_stiffness=soft.bend_stiffness,
        damping=soft.damping,
        drag=soft.drag,
        friction=soft.friction,
        pin_to=_item(soft.pins.to),
        pin_body=named.get(soft.pins.body or ""),
    )
    _optional(group, "use_mass", mass=soft.mass)
    _optional(group, "use_stiffness", stiffness=soft.stiffness)


def store_constraint(
    scene: Any, holder: Any, constraint: Constraint, named: Mapping[str, Any]
) -> None:
    join_world(scene, "constraints", holder)
    given, joint = holder.rigid_body_constraint, constraint.joint
    given.object1 = named.get(constraint.first or "")
    given.object2 = named.get(constraint.second or "")
    _put(
        given,
        type=constraint.type.upper(),
        enabled=constraint.enabled,
        disable_collisions=constraint.disable_collisions,
    )
    for kind, axes in (("lin", constraint.linear), ("ang", constraint.angular)):
        _put(given, **dict(_limits(kind, axes)))
    group = holder.rigidkit.joint
    _put(group, type=_item(joint.type), to_world=joint.to_world, swing=joint.swing)
    _optional(group, "use_break_force", break_force=joint.break_force)
    _optional(group, "use_break_torque", break_torque=joint.break_torque)


def silence(obj: Any, codes: Set[str]) -> None:
    for code in sorted(codes - read_silenced(obj)):
        obj.rigidkit.silenced.add().name = code


def join_world(scene: Any, kind: str, obj: Any) -> None:
    """`kind` is as for `world_collection`."""
    members = world_collection(scene, kind)
    with suppress(RuntimeError):  # it is there already; to ask first would search all collections
        members.objects.link(obj)


def _store_character(obj: Any, control: CharacterControl) -> None:
    set_type(obj, "CHARACTER", 1)
    _put(
        obj.rigidkit.controller.character,
        shape=_item(control.shape),
        gravity_scale=control.gravity_scale,
        step_height=control.step_height,
        jump_height=control.jump_height,
        slope_limit=control.slope_limit,
    )


def _limits(kind: str, axes: Axes) -> Iterator[tuple[str, Any]]:
    for name, axis in zip("xyz", axes, strict=True):
        yield f"use_limit_{kind}_{name}", axis.limit is not None
        for end, value in zip(("lower", "upper"), axis.limit or (), strict=False):
            yield f"limit_{kind}_{name}_{end}", value


def _put(owner: Any, **values: Any) -> None:
    for name, value in values.items():
        present = getattr(owner, name)
        if value != (tuple(present) if isinstance(value, tuple) else present):
            setattr(owner, name, value)


def _optional(owner: Any, switch: str, **value: Any) -> None:
    """A value that a checkbox switches on, unless it is None."""
    if None not in value.values():
        _put(owner, **{switch: True}, **value)


def _flags(bits: int, count: int) -> tuple[bool, ...]:
    return tuple(bool(bits >> index & 1) for index in range(count))


def _item(choice: str | None) -> str:
    return choice.upper() if choice else "AUTO"
