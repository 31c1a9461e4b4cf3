"""Making and removing the child objects that are a body's colliders."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np

from ...exporter.assembly.drafts import BodyDrafts, Draft, Slot
from ..read.physics import read_surface
from ..read.text import name_of
from ..units import metres_per_unit


def is_collider(obj: Any) -> bool:
    # Merely looking at the group would store it.
    return bool(obj.is_property_set("rigidkit") and obj.rigidkit.collider)


@contextmanager
def all_or_none() -> Iterator[None]:
    """Some of a body's colliders would be exported in place of all, so a failure leaves none."""
    earlier = {*bpy.data.objects, *bpy.data.meshes}
    try:
        yield
    except BaseException:
        bpy.data.batch_remove(list({*bpy.data.objects, *bpy.data.meshes} - earlier))
        raise


def add(scene: Any, parent: Any, body: BodyDrafts) -> list[Any]:
    """Returns the new objects."""
    from mathutils import Matrix

    unit, homes, made = metres_per_unit(scene), _collections(scene, parent), []
    # With the parent's scale, mirror and shear undone here, a child's own channels are its pose
    # in the body, and it turns without being skewed.
    undone = Matrix(np.linalg.inv(body.residue / unit).tolist()).to_4x4()
    waiting = [(draft, parent) for draft in body.drafts]
    for draft, holder in waiting:  # grows as it goes
        kind = "Spheres" if draft.children else draft.shape.title()
        child = _object(f"{name_of(parent)} {kind}", draft, unit)
        child.parent = holder
        if holder is parent:
            child.matrix_parent_inverse = undone
        for collection in homes:
            collection.objects.link(child)
        waiting.extend((each, child) for each in draft.children)
        made.append(child)
    return made


def colliders_of(scene: Any, objects: Iterable[Any]) -> list[Any]:
    """All those of the objects, and of the objects whose colliders are among them."""
    hosts = set(map(host_of, objects))
    return [
        obj
        for obj in scene.objects
        if is_collider(obj) and not obj.library and not hosts.isdisjoint(_holders(obj))
    ]


def remove(colliders: list[Any]) -> None:
    """With their meshes. Anything else that hangs on them stays where it is."""
    doomed = set(colliders)
    for obj in bpy.data.objects:
        if obj.parent in doomed and obj not in doomed:
            pose = obj.matrix_world.copy()
            obj.parent = next((each for each in _holders(obj) if each not in doomed), None)
            obj.matrix_world = pose
    meshes = {obj.data for obj in colliders if obj.data}
    bpy.data.batch_remove(colliders)
    bpy.data.batch_remove([mesh for mesh in meshes if not mesh.users])


def _holders(obj: Any) -> Iterator[Any]:
    """The object and those above it, up to the first that is neither a collider nor an empty."""
    yield obj
    while (obj := obj.parent) is not None:
        yield obj
        if not is_collider(obj) and obj.type != "EMPTY":
            return


def host_of(obj: Any) -> Any:
    """The object that a collider stands for. Any other object is its own."""
    return next((each for each in _holders(obj) if not is_collider(each)), obj)


def _collections(scene: Any, parent: Any) -> list[Any]:
    """The parent's, but for the rigid body world's, which would make rigid bodies of them."""
    world = scene.rigidbody_world
    barred = (world.collection, world.constraints) if world else ()
    own = [
        collection
        for collection in parent.users_collection
        if collection not in barred and not (collection.library or collection.override_library)
    ]
    return own or [scene.collection]


def _object(name: str, draft: Draft, unit: float) -> Any:
    from mathutils import Quaternion

    obj: Any = bpy.data.objects.new(name, _mesh(name, draft, unit))
    x, y, z, w = draft.rotation
    obj.location = [value / unit for value in draft.position]
    obj.rotation_euler = Quaternion((w, x, y, z)).to_euler()
    obj.display_type, obj.hide_render = "WIRE", True
    obj.rigidkit.collider, obj.rigidkit.shape = True, draft.shape.upper()
    if draft.children:
        obj.empty_display_size = max(_reach(each) for each in draft.children) / unit
    return obj


def _reach(draft: Draft) -> float:
    return float(np.abs(np.add(np.asarray(draft.points), draft.position)).max())


def _mesh(name: str, draft: Draft, unit: float) -> Any:
    if draft.points is None:
        return None
    mesh: Any = bpy.data.meshes.new(name)
    mesh.from_pydata((draft.points.astype(np.float64) / unit).tolist(), [], draft.faces)
    for slot in draft.slots:
        mesh.materials.append(_material(slot))
    if draft.face_slots is not None:
        mesh.polygons.foreach_set("material_index", draft.face_slots)
    return mesh


def _material(slot: Slot) -> Any:
    """Materials from two libraries may share a name, so the physics must agree too."""
    if slot is None:
        return None
    name, surface = slot
    named = (material for material in bpy.data.materials if name_of(material) == name)
    return next((material for material in named if read_surface(material) == surface), None)
