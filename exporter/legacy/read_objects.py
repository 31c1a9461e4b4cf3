"""An old object's game settings."""

from __future__ import annotations

import struct
from dataclasses import replace
from functools import partial

from ..blendfile.records import Record
from ..properties import Properties, Property
from .game import Bounds, GameCharacter, GameObject, GameSoft, GameSurface, PhysicsType
from .read_joints import read_joints
from .stored import COLLECTIONS, LAYERS, Stored, bit, name_of, words

# Bits of Object.gameflag.
_DYNAMIC, _COMPOUND, _ACTOR, _HOVERS, _ANISOTROPIC, _GHOST, _RIGID = 0, 1, 2, 6, 8, 9, 10
_BOUNDED, _NEVER_SLEEPS, _COLLIDES, _SOFT, _OCCLUDER, _SENSOR = 11, 12, 16, 17, 18, 19
_NAVMESH, _OBSTACLE, _CHARACTER = 20, 21, 22
_ONLY_ACTORS = sum(1 << place for place in (_DYNAMIC, _GHOST, _RIGID, _NEVER_SLEEPS, _SOFT))
_CONTINUOUS = 8  # of gameflag2
_SHAPE_MATCHING, _BENDING = 1, 3  # of BulletSoftBody.flag
_BOUNDS: dict[int, Bounds] = {
    0: "box",
    1: "sphere",
    2: "cylinder",
    3: "cone",
    4: "mesh",
    5: "hull",
    7: "capsule",
    8: "empty",
}
_BOOL, _INT, _FLOAT, _STRING, _TIMER = 0, 1, 2, 3, 5


def read_objects(stored: Stored, records: dict[str, Record]) -> dict[str, GameObject]:
    objects = {name: _read_object(stored, record, name) for name, record in records.items()}
    if stored.version < (248, 5):  # until then a compound took in all that was under it
        for name, root in _roots(records).items():
            if objects[root].compound:
                objects[name] = replace(objects[name], compound=True)
    return objects


def _read_object(stored: Stored, record: Record, name: str) -> GameObject:
    number = partial(stored.number, record, owner=name)
    usual = GameObject()
    flags, more = _repaired_flags(stored, record), record.integer("gameflag2")
    physics = _physics(flags)
    is_recent = stored.version[0] >= COLLECTIONS
    return GameObject(
        physics=physics,
        actor=bit(flags, _ACTOR),
        ghost=bit(flags, _GHOST),
        never_sleeps=bit(flags, _NEVER_SLEEPS),
        compound=bit(flags, _COMPOUND),
        continuous=is_recent and bit(more, _CONTINUOUS),
        anisotropic=bit(flags, _ANISOTROPIC),
        hovers=bit(flags, _HOVERS),
        obstacle=bit(flags, _OBSTACLE),
        bounds=_bounds(stored, record, name) if bit(flags, _BOUNDED) else None,
        mass=number("mass", usual.mass),
        radius=number("inertia", usual.radius),
        form_factor=number("formfactor", usual.form_factor),
        damping=number("damping", usual.damping),
        rotation_damping=number("rdamping", usual.rotation_damping),
        margin=usual.margin if stored.version < (247, 2) else number("margin", usual.margin),
        speed_limits=(number("min_vel", 0.0), number("max_vel", 0.0)),
        spin_limits=(number("min_angvel", 0.0), number("max_angvel", 0.0)),
        lock_location=(bit(more, 2), bit(more, 3), bit(more, 4)),
        lock_rotation=(bit(more, 5), bit(more, 6), bit(more, 7)),
        group=record.integer("col_group", usual.group) & 0xFFFF,  # stored with a sign
        mask=record.integer("col_mask", usual.mask) & 0xFFFF,
        layers=usual.layers if is_recent else record.integer("lay", usual.layers) & LAYERS,
        surface=read_surface(stored, record, name) if "friction" in record else None,
        properties=_properties(stored, record, name),
        joints=read_joints(stored, record, name),
        soft=_soft(stored, record, name) if physics == "soft" else None,
        character=_character(stored, record, name) if physics == "character" else None,
        logic_bricks=_count(stored, record, "sensors", "controllers", "actuators"),
        components=_count(stored, record, "components") + bool(record.block("custom_object")),
    )


def read_surface(stored: Stored, record: Record, owner: str | None) -> GameSurface:
    """From a material, or from an object of UPBGE's."""
    number = partial(stored.number, record, owner=owner)
    usual = GameSurface()
    return GameSurface(
        friction=number("friction", usual.friction),
        elasticity=number("reflect", usual.elasticity),
        rolling_friction=number("rolling_friction", usual.rolling_friction),
    )


def _repaired_flags(stored: Stored, record: Record) -> int:
    flags = record.integer("gameflag")
    if stored.version < (247, 2):  # collision could not yet be switched off
        flags |= 1 << _COLLIDES
    if stored.version < (247, 3) and not bit(flags, _ACTOR):
        flags &= ~_ONLY_ACTORS
    return flags


def _physics(flags: int) -> PhysicsType:
    """From the flags, as the engine took it. `body_type` only told the panel, and goes stale."""
    if not bit(flags, _COLLIDES):
        if bit(flags, _OCCLUDER):
            return "occluder"
        return "navmesh" if bit(flags, _NAVMESH) else "none"
    if bit(flags, _CHARACTER):
        return "character"
    if bit(flags, _SENSOR):
        return "sensor"
    if not bit(flags, _DYNAMIC):
        return "static"
    if bit(flags, _RIGID):
        return "rigid"
    return "soft" if bit(flags, _SOFT) else "dynamic"


def _bounds(stored: Stored, record: Record, name: str) -> Bounds | None:
    # Until 2.60.1 one setting served both the display and the collision.
    kind = record.integer("boundtype" if stored.version < (260, 1) else "collision_boundtype")
    if kind not in _BOUNDS:
        stored.warn(name, f"Its collision bounds are of the unknown type {kind}, and are not used.")
    return _BOUNDS.get(kind)


def _soft(stored: Stored, owner: Record, name: str) -> GameSoft:
    usual = GameSoft()
    if (record := owner.part("bsoft", "BulletSoftBody")) is None:
        return usual
    number = partial(stored.number, record, owner=name)
    flags = record.integer("flag")
    return GameSoft(
        stiffness=number("linStiff", usual.stiffness),
        bending=bit(flags, _BENDING),
        shape_matching=number("kMT", usual.shape_matching) if bit(flags, _SHAPE_MATCHING) else 0.0,
        friction=number("kDF", usual.friction),
        damping=number("kDP", usual.damping),
        pressure=number("kPR", usual.pressure),
    )


def _character(stored: Stored, record: Record, name: str) -> GameCharacter:
    number = partial(stored.number, record, owner=name)
    usual = GameCharacter()
    return GameCharacter(
        step_height=number("step_height", usual.step_height),
        jump_speed=number("jump_speed", usual.jump_speed),
        fall_speed=number("fall_speed", usual.fall_speed),
        max_slope=number("max_slope", 0.0) or None,
        max_jumps=record.integer("max_jumps") or usual.max_jumps,
    )


def _properties(stored: Stored, record: Record, owner: str) -> Properties:
    properties = {}
    for item in stored.items(record, "prop", "bProperty"):
        name, kind, data = words(item.text("name")), item.integer("type"), item.integer("data")
        if kind == _BOOL:
            value = Property("bool", data != 0)
        elif kind == _INT:
            value = Property("int", data)
        elif kind == _STRING:
            if item.block("poin") is None:
                stored.warn(owner, f"The text of the game property {name!r} is lost.")
            value = Property("string", words(item.text("poin")))
        elif kind in (_FLOAT, _TIMER):  # kept in the bits of the integer
            (number,) = struct.unpack("<f", struct.pack("<I", data & 0xFFFFFFFF))
            number = stored.finite(number, 0.0, f"The game property {name!r}", owner)
            value = Property("float" if kind == _FLOAT else "timer", number)
        else:
            message = f"The game property {name!r} is of the unknown type {kind}, and is left out."
            stored.warn(owner, message)
            continue
        if name in properties:
            stored.warn(owner, f"Two game properties are named {name!r}, and the last is kept.")
        properties[name] = value
    return properties


def _count(stored: Stored, record: Record, *lists: str) -> int:
    return sum(1 for name in lists for _ in stored.items(record, name))


def _roots(records: dict[str, Record]) -> dict[str, str]:
    """The topmost of each object's parents in this file. Blender mends a circle of them."""
    parents = {}
    for name, record in records.items():
        parent = record.target("parent", b"OB")
        if parent is not None and "gameflag" in parent and name_of(parent) in records:
            parents[name] = name_of(parent)
    roots: dict[str, str] = {}
    for name in parents:
        line = {name}
        while name not in roots and parents.get(name, name) not in line:
            name = parents[name]
            line.add(name)
        roots.update(dict.fromkeys(line, roots.get(name, name)))
    return roots
