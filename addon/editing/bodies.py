"""Roles, motion and mass. Whatever Blender's rigid body has a setting for is set there."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import bpy

from ...engine.definitions import Motion
from ...exporter.assembly import hints
from ...exporter.assembly.bodies import DEFAULT_DENSITY
from ...exporter.assembly.roles import MOVING, SENSING
from ...exporter.scene import SceneBody
from ...exporter.wording import kind_of
from ..legacy.games import Games
from ..read.animation import Keyframes
from ..read.baked import is_baked
from ..read.modifiers import is_physics_decimate
from ..read.text import name_of
from ..settings.controls import read_control, type_of
from .access import SOLIDS, SURFACES, assign, is_local, stored

DECIMATE_RATIO = 0.5  # enough to see that it works, and most props keep their outline

_PLAIN_ROLES = {"static": "TERRAIN", "dynamic": "PROP"}  # those that say nothing but the motion
_BLENDER_SHAPES = frozenset({"box", "sphere", "capsule", "cylinder", "cone", "mesh"})


class Refused(Exception):
    """This object cannot take the change. The text completes "Left out Crate, as it ..."."""


def is_helper(obj: Any) -> bool:
    """Whether the object is only another's collider."""
    hint = hints.parse(name_of(obj))
    return bool(stored(obj, "collider") or (hint and hint.helper))


def is_root(obj: Any, entry: SceneBody) -> bool:
    """Whether the body is named after the object. A linked one's name may carry its library's."""
    name = name_of(obj)
    return entry.name == name or (obj.library is not None and entry.name.startswith(f"{name} ["))


def bodies_among(objects: Sequence[Any], *, volumes: bool = False) -> list[Any]:
    """Those that the artist means by a box selection, which also catches lights and the like.

    A selected child of a selected mesh or armature stays a piece of it. An empty whose children
    are selected is only their folder. Other plain empties are markers, unless `volumes`.
    """
    solids = [obj for obj in objects if obj.type in SOLIDS]
    if len(solids) == 1:
        return solids
    solids = [obj for obj in solids if not is_helper(obj)]
    holders = {obj for obj in solids if obj.type != "EMPTY"}
    folders = {above for obj in solids for above in ancestors(obj)}
    parents = {obj.parent for obj in bpy.data.objects}

    def is_meant(obj: Any) -> bool:
        if _is_marked(obj):
            return True
        if not holders.isdisjoint(ancestors(obj)):
            return False
        if obj.type != "EMPTY" or obj.instance_type != "NONE":
            return True
        return not (obj in folders or obj.rigid_body_constraint) and (volumes or obj in parents)

    return [obj for obj in solids if is_meant(obj)]


def takers_of_role(objects: Sequence[Any], role: str) -> list[Any]:
    """A role that does not move holds no pieces together, so there each mesh takes its own."""
    if role in ("AUTO", "NONE"):
        return [obj for obj in objects if obj.type in SOLIDS]
    meant = bodies_among(objects, volumes=role in ("TRIGGER", "WATER"))
    if role != "TERRAIN":
        return meant
    meshes = (obj for obj in objects if obj.type in SURFACES and not is_helper(obj))
    return list(dict.fromkeys((*meant, *meshes)))


def motion_of(obj: Any, role: str | None) -> Motion | None:
    """By the object's own settings and its role, in lower case. None if they say nothing."""
    if control := read_control(obj, 1.0, name_of):
        return control.motion
    if body := obj.rigid_body:
        if obj.rigidkit.bake.animated if is_baked(obj) else body.kinematic:
            return "kinematic"
        return "dynamic" if body.type == "ACTIVE" and body.enabled else "static"
    if role in MOVING or stored(obj, "body_type", "AUTO") != "AUTO":
        return "dynamic"
    if role == "water" and Keyframes().moves(obj):  # it follows its keyframes as it is
        return "kinematic"
    return "static" if role else None


def role_of(obj: Any, entry: SceneBody | None) -> str | None:
    """In lower case: its own, or else the one that its body was found to have."""
    own = stored(obj, "role", "AUTO")
    if own in ("AUTO", ""):
        return entry.role if entry else None
    return None if own == "NONE" else str(own.lower())


def set_role(obj: Any, role: str) -> None:
    """A rigid body's motion beats a role's, so it is brought into line."""
    body, moves = obj.rigid_body, role.lower() in MOVING
    stays = role == "TERRAIN" or role.lower() in SENSING
    if body and not is_baked(obj) and (moves or (stays and not body.kinematic)):
        _set_flags(body, "dynamic" if moves else "static")
    assign(obj, role=role, **({} if moves or role == "AUTO" else {"body_type": "AUTO"}))


def set_motion(scene: Any, obj: Any, motion: Motion, entry: SceneBody | None) -> None:
    """By the role where that is enough, and otherwise by a rigid body."""
    if is_baked(obj):
        raise Refused("is baked. Clear the bake first")
    if type_of(obj) != "NONE":
        raise Refused("has a controller, which decides its motion")
    role = role_of(obj, entry)
    if obj.rigid_body is None and motion in _PLAIN_ROLES:
        if role and (role in MOVING) == (motion == "dynamic"):
            assign(obj, body_type="AUTO")
            return
        if role in (None, "terrain", "prop"):
            assign(obj, role=_PLAIN_ROLES[motion], body_type="AUTO")
            return
    _set_flags(obj.rigid_body or _add_rigid_body(scene, obj, entry), motion)
    obj.update_tag()


def weigh(scene: Any, obj: Any, entry: SceneBody | None, *, by_density: bool) -> None:
    """Change what the mass is worked out from. A stated mass starts from the present one."""
    if by_density:
        _use_density(obj)
        return
    body = obj.rigid_body or _add_rigid_body(scene, obj, entry)
    if entry and entry.body.mass:
        body.mass = entry.body.mass
    assign(obj, use_density=False)


def physics_decimate(obj: Any) -> Any:
    return next(filter(is_physics_decimate, obj.modifiers), None)


def add_decimate(obj: Any) -> None:
    """With its eye off, since it is to shape the collider alone."""
    if obj.type not in SURFACES or obj.type == "META":
        raise Refused("takes no modifiers")
    if physics_decimate(obj) is None:
        modifier = obj.modifiers.new("physics", "DECIMATE")
        modifier.ratio = DECIMATE_RATIO
        modifier.show_viewport = modifier.show_render = False


def world_collection(scene: Any, kind: str) -> Any:
    """The rigid body world's "collection" or "constraints", made if it is missing.

    An object that is linked into one gets a rigid body or a constraint, as from Blender's own
    operators, which however need it to be the active one.
    """
    if scene.rigidbody_world is None:
        with bpy.context.temp_override(scene=scene):
            bpy.ops.rigidbody.world_add()
    world = scene.rigidbody_world
    if getattr(world, kind) is None:
        name = "RigidBodyWorld" if kind == "collection" else "RigidBodyConstraints"
        setattr(world, kind, bpy.data.collections.new(name))
    return getattr(world, kind)


def _add_rigid_body(scene: Any, obj: Any, entry: SceneBody | None) -> Any:
    """One that keeps the motion, the kind of shape and the mass that the object had without it."""
    if obj.type != "MESH":
        raise Refused("needs a rigid body for this, which Blender gives only to meshes")
    if not is_local(obj):
        raise Refused("needs a rigid body for this. Add one in its library")
    if is_baked(obj):  # Blender would simulate it, in place of playing the keys
        raise Refused("needs a rigid body for this, and is baked. Clear the bake first")
    if None in Games().played:  # a file with any rigid body is no longer read as a game
        raise Refused("needs a rigid body for this, which would hide the old game. Recover first")
    motion = motion_of(obj, role_of(obj, entry)) or "static"
    world_collection(scene, "collection").objects.link(obj)
    _set_flags(obj.rigid_body, motion)
    obj.rigid_body.collision_shape = _blender_shape(entry)
    _use_density(obj)
    return obj.rigid_body


def _use_density(obj: Any) -> None:
    stated = obj.rigidkit.is_property_set("density")
    assign(obj, use_density=True, density=obj.rigidkit.density if stated else DEFAULT_DENSITY)


def _blender_shape(entry: SceneBody | None) -> str:
    """Blender's Compound Parent, with no children, is a fitted compound to RigidKit."""
    kinds = [kind_of(collider.shape) for collider in entry.body.colliders] if entry else []
    if len(kinds) > 1:
        return "COMPOUND"
    return kinds[0].upper() if kinds and kinds[0] in _BLENDER_SHAPES else "CONVEX_HULL"


def _set_flags(body: Any, motion: Motion) -> None:
    body.kinematic = motion == "kinematic"
    if motion == "static":
        body.type = "PASSIVE"
    elif motion == "dynamic":
        body.type, body.enabled = "ACTIVE", True


def _is_marked(obj: Any) -> bool:
    has_role = stored(obj, "role", "AUTO") not in ("AUTO", "NONE")
    return bool(obj.rigid_body or has_role or type_of(obj) != "NONE")


def ancestors(obj: Any) -> list[Any]:
    found = []
    while obj := obj.parent:
        found.append(obj)
    return found
