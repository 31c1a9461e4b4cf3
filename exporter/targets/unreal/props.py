"""Which of a Scene's objects get a file, and under what name."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ....engine import Collider
from ....engine.values import Array
from ...assembly.hints import stem
from ...findings import Finding
from ...scene import Placement, Scene, SceneBody
from ...shapes import Surface
from ...shapes.stretching import outline
from ...visual import Visual
from ..names import unique_names, word
from ..target import Model
from .colliders import collision_mesh

MOST_NAME_BYTES = 100  # leaves room for a project's folders in Windows' 260 characters
MANY_COLLIDERS = 256  # each is a shape of its own in every instance of the prop
SAME_MESH = 1e-4  # of its size: a scaled copy differs by no more than this rounding
SAME_COLLIDERS = 0.01  # of its size: each copy was fitted on its own

# Unreal takes a mesh for a collider if one of these stands anywhere in its name, as in "CUSP".
_PREFIXES = re.compile("UCX|UBX|USP|UCP|MCDCX")


@dataclass(eq=False)
class _Prop:
    """An entry, and those that are exactly like it."""

    owner: SceneBody | Placement
    colliders: tuple[Collider, ...]
    twins: list[SceneBody | Placement] = field(default_factory=list)

    @cached_property
    def size(self) -> float:
        """How far its mesh reaches from its origin; zero with no mesh."""
        visual = self.owner.visual
        return 0.0 if visual is None else float(np.abs(visual.positions).max())

    @cached_property
    def bounds(self) -> Array:
        """(C, 2, 3): those of each collider."""
        outlines = map(outline, self.colliders)
        return np.array([(each.min(axis=0), each.max(axis=0)) for each in outlines])


def models_of(scene: Scene, findings: list[Finding]) -> list[Model]:
    """One for each distinct prop."""
    shared = list(_by_scale(_distinct(scene, findings)))
    names = unique_names((_first_label(prop, *copies) for prop, copies in shared), _safe)
    models = []
    for name, (prop, copies) in zip(names, shared, strict=True):
        findings += _sharing(name, prop, copies)
        findings += _stillness(prop)
        models.append(_model(name, prop, findings))
    if not models:
        message = "The scene has no mesh and no collider, so there is no file for Unreal."
        findings.append(Finding("unreal-empty", "warning", None, message, "Add a mesh to it."))
    return models


def _distinct(scene: Scene, findings: list[Finding]) -> list[_Prop]:
    props: dict[object, _Prop] = {}
    for entry in scene.entries[: len(scene.bodies) + len(scene.scenery)]:
        colliders = entry.body.colliders if isinstance(entry, SceneBody) else ()
        if entry.visual is None and not colliders:
            message = "It has neither a mesh nor a collider, so it gets no file for Unreal."
            remedy = "Put an empty Actor in its place, if the game needs one."
            findings.append(Finding("unreal-empty", "note", entry.name, message, remedy))
            continue
        shapes = tuple((each.shape, each.position, each.rotation) for each in colliders)
        props.setdefault((entry.visual, shapes), _Prop(entry, colliders)).twins.append(entry)
    return list(props.values())


def _by_scale(props: list[_Prop]) -> Iterator[tuple[_Prop, list[_Prop]]]:
    """Each prop that needs a file, with the copies of it that are only larger or smaller.

    Those must be named as copies: a floor and a lid may well both be a cube. One that is stretched
    or mirrored keeps its own file, as Unreal can stretch neither a ball nor a turned box.
    """
    families: dict[object, list[_Prop]] = defaultdict(list)
    for prop in props:
        families[_family(prop)].append(prop)
    for members in families.values():
        first = min(members, key=_distance_from_unscaled)
        copies: list[_Prop] = []
        yield first, copies
        for other in members:
            if other is not first and _is_scaled(other, first):
                copies.append(other)
            elif other is not first:
                yield other, []


def _family(prop: _Prop) -> object:
    visual = prop.owner.visual
    if visual is None or not prop.size:
        return prop
    proportions = tuple((np.ptp(visual.positions, axis=0) / prop.size).round(3).tolist())
    kinds = tuple(type(collider.shape) for collider in prop.colliders)
    paint = [None if each is None else each.tobytes() for each in (visual.uvs, visual.colors)]
    mesh = len(visual.positions), visual.triangles.tobytes(), visual.parts, *paint
    return stem(_label(prop.owner)), proportions, kinds, mesh


def _distance_from_unscaled(prop: _Prop) -> float:
    sources = prop.owner.sources
    volume = abs(float(np.linalg.det(sources[0].matrix[:3, :3]))) if sources else 1.0
    return round(abs(math.log(volume)), 4) if volume else math.inf


def _is_scaled(copy: _Prop, first: _Prop) -> bool:
    assert copy.owner.visual is not None and first.owner.visual is not None
    meshes = copy.owner.visual.positions / copy.size, first.owner.visual.positions / first.size
    return np.allclose(*meshes, rtol=0, atol=SAME_MESH) and np.allclose(
        copy.bounds / copy.size, first.bounds / first.size, rtol=0, atol=SAME_COLLIDERS
    )


def _label(entry: SceneBody | Placement) -> str:
    """An instance goes by the object that it shows, and not by its instancer."""
    root = entry.sources[0] if entry.sources else None
    return root.original if root and root.instancer and root.original else entry.name


def _first_label(*props: _Prop) -> str:
    """Pine, though it may be Pine.002 that has the file's size."""
    return min(_label(prop.owner) for prop in props)


def _safe(name: str) -> str:
    return _PREFIXES.sub(lambda found: found[0].capitalize(), word(name, MOST_NAME_BYTES, "Prop"))


def _sharing(name: str, prop: _Prop, copies: list[_Prop]) -> Iterator[Finding]:
    """For those whose file cannot be told from their names. Crate.001 plainly uses Crate's."""
    own = stem(_label(prop.owner))
    for entry in prop.twins:
        if stem(_label(entry)) != own:
            message = f"It has the same mesh and colliders as {name}.fbx, and shares that file."
            yield Finding("unreal-shared", "note", entry.name, message, f"Use {name} for it.")
    for copy in copies:
        message = f"It is a scaled copy of {name}.fbx, and shares that file."
        remedy = f"Use {name} for it, at a scale of {copy.size / prop.size:.4g}."
        yield from (Finding("unreal-shared", "note", e.name, message, remedy) for e in copy.twins)


def _stillness(prop: _Prop) -> Iterator[Finding]:
    """The Scene's own keyframes and clips are among its features, and are told of with those."""
    for entry in prop.twins:
        if entry.clip or (isinstance(entry, Placement) and entry.keyframes):
            continue
        keyed = isinstance(entry, Placement) and any(each.keyframed for each in entry.sources)
        if keyed or any(each.deforming for each in entry.sources):
            message = "It moves or deforms, but becomes a Static Mesh, as it is at the start frame."
            remedy = "For its animation, export it as glTF, or by File > Export > FBX."
            yield Finding("unreal-still", "note", entry.name, message, remedy)


def _model(name: str, prop: _Prop, findings: list[Finding]) -> Model:
    meshes = enumerate(map(collision_mesh, prop.colliders))
    colliders = {f"{prefix}_{name}_{number:02}": mesh for number, (prefix, mesh) in meshes}
    if len(colliders) > MANY_COLLIDERS:
        message = f"{name}.fbx has {len(colliders):,} colliders, which is costly in Unreal."
        remedy = "Choose the Compound or Convex Hull shape for it, or a larger tolerance."
        findings.append(Finding("unreal-many-colliders", "note", prop.owner.name, message, remedy))
    if prop.owner.visual is not None:
        return Model(name, prop.owner, colliders)
    message = f"It is not drawn, but Unreal needs a mesh, so {name}.fbx shows its colliders."
    remedy = 'Tick "Hidden in Game" on it in Unreal.'
    findings += (Finding("unreal-unseen", "note", e.name, message, remedy) for e in prop.twins)
    stand_in = replace(prop.owner, visual=_joined(list(colliders.values())), sources=())
    return Model(name, stand_in, colliders)


def _joined(meshes: list[Surface]) -> Visual:
    firsts = np.cumsum([0, *(len(mesh.points) for mesh in meshes)])
    triangles = [mesh.triangles + first for mesh, first in zip(meshes, firsts, strict=False)]
    points = np.vstack([mesh.points for mesh in meshes])
    return Visual(points.astype(np.float32), np.vstack(triangles).astype(np.int32))
