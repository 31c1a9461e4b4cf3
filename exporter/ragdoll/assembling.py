"""A last stage of the assembly: each ragdoll becomes ordinary bodies and joints."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ...engine import Body, Ragdoll
from ...engine.joints.definitions import Joint
from ...engine.ragdolls import FLESH
from ...engine.values import ALL_BITS, Array, vector
from ..assembly.frames import split
from ..assembly.pieces import Pieces
from ..assembly.tree import Node
from ..assembly.visuals import Visuals
from ..findings import Finding, RigidKitError
from ..rotations import quaternion
from ..scene import Scene, SceneBody
from ..source import GameSettings, SourceObject
from ..visual import Visual
from ..wording import shapes_text
from . import remarks
from .bones import Bone
from .cutting import cut
from .figures import matrix_of_body
from .fitting import Fit, fit_limbs
from .rig import Rig

if TYPE_CHECKING:
    from ..assembly.site import Site

_Made = tuple[tuple[SceneBody, ...], tuple[Joint, ...]]


def with_ragdolls(scene: Scene, site: Site) -> Scene:
    wardrobes: dict[Node | None, list[Node]] = defaultdict(list)
    for node in site.nodes:
        if (skin := node.source.skin) and node.in_ragdoll and node.has_faces:
            wardrobes[site.references.find(skin.armature, node)].append(node)
    for node in site.nodes:
        if (rig := node.source.rig) is not None:
            scene = _with_ragdoll(scene, site, node, rig, wardrobes[node])
    return scene


def _with_ragdoll(scene: Scene, site: Site, node: Node, rig: Rig, worn: list[Node]) -> Scene:
    key = node.source, node.game, [each.source for each in worn]
    try:
        bodies, joints = site.recall(node, key, partial(_made, node, rig, worn, site.findings))
        _check_names(bodies, site)
    except ValueError as error:
        raise RigidKitError(
            "ragdoll-invalid",
            f"It cannot be a ragdoll: {error}.",
            "Correct that, or remove the ragdoll.",
            path=site.source.path,
            object=node.name,
        ) from None
    if not bodies:
        return scene
    scene = replace(scene, bodies=scene.bodies + bodies, joints=scene.joints + joints)
    on_limbs = {each.name for each in worn} if rig.settings.cuts_skin else set()
    scene = _without_scenery(scene, on_limbs, {each.name for each in site.references.targets})
    markers = (
        replace(each, carrier=bodies[0].name) if each.name in (node.name, *on_limbs) else each
        for each in scene.markers
    )
    return replace(scene, markers=tuple(markers))


def _without_scenery(scene: Scene, names: set[str], wanted: set[str]) -> Scene:
    """One that has properties, or that a property points at, stays as a marker."""
    gone = (entry for entry in scene.scenery if entry.name in names)
    left = (replace(each, visual=None) for each in gone if each.properties or each.name in wanted)
    scenery = tuple(entry for entry in scene.scenery if entry.name not in names)
    return replace(scene, scenery=scenery, markers=(*scene.markers, *left))


def _check_names(bodies: tuple[SceneBody, ...], site: Site) -> None:
    if taken := {entry.name for entry in bodies} & {node.name for node in site.nodes}:
        raise ValueError(f'an object has the name of its limb "{min(taken)}"')


def _made(node: Node, rig: Rig, worn: list[Node], findings: list[Finding]) -> _Made:
    if node.frame.collapsed or not _has_size(rig):
        findings.append(remarks.unusable(node.name))
        return (), ()
    for each in (node, *worn):
        if each.source.rigid_body or each.game.control:
            findings.append(remarks.overruled(each.name, node.name))
    seen = [each.source for each in worn if each.is_drawn]
    fit = fit_limbs(node.source, rig, seen or [each.source for each in worn], findings)
    ragdoll = _ragdoll(node, rig, fit)
    parts: dict[int, list[SourceObject]] = defaultdict(list)
    if seen and rig.settings.cuts_skin:
        findings.append(remarks.skin_cut(node.name))
        for item in seen:
            for limb, mesh in cut(item, rig, fit.choice).items():
                name = f"{ragdoll.bodies[limb].name}/{item.name}"
                parts[limb].append(replace(_stand_in(item, name, item.matrix), mesh=mesh))
    elif seen:
        findings.append(remarks.skin_whole(node.name))
    pairs = enumerate(zip(ragdoll.bodies, _bones(node.source, rig, fit, ragdoll), strict=True))
    return tuple(_entry(node, *pair, parts[limb]) for limb, pair in pairs), ragdoll.joints


def _has_size(rig: Rig) -> bool:
    return bool(np.isfinite(rig.pose).all() and np.linalg.det(rig.pose).any())


def _ragdoll(node: Node, rig: Rig, fit: Fit) -> Ragdoll:
    settings, game = rig.settings, node.game
    return Ragdoll(
        fit.limbs,
        name=node.name,
        mass=settings.mass,
        stiffness=settings.stiffness,
        material=replace(FLESH, friction=settings.friction),
        velocity=game.velocity,
        group=1 if game.group is None else game.group,
        mask=ALL_BITS if game.mask is None else game.mask,
        asleep=settings.asleep,
    )


def _bones(armature: SourceObject, rig: Rig, fit: Fit, ragdoll: Ragdoll) -> Iterator[Bone]:
    for limb, (bone, body) in enumerate(zip(fit.choice.bones, ragdoll.bodies, strict=True)):
        frame = split(np.linalg.inv(matrix_of_body(body)) @ armature.matrix @ rig.pose[bone])
        members = np.flatnonzero(fit.choice.of_bone == limb).tolist()
        followers = tuple(rig.names[each] for each in members if each != bone)
        pose = vector("position", frame.position), quaternion(frame.axes)
        yield Bone(armature.name, rig.names[bone], *pose, followers)


def _entry(node: Node, body: Body, bone: Bone, parts: list[SourceObject]) -> SceneBody:
    root = _stand_in(node.source, body.name, matrix_of_body(body))
    root = replace(root, game=GameSettings(playback=node.game.playback))
    reason = f"{shapes_text(body.colliders)}: a ragdoll's limb"
    return SceneBody(body, _visual(root, parts), reason=reason, bone=bone, sources=(root, *parts))


def _stand_in(item: SourceObject, name: str, matrix: Array) -> SourceObject:
    """One that looks like `item`, but is no object of Blender's, so nothing moves or bends it."""
    return SourceObject(
        name,
        matrix,
        collections=item.collections,
        materials=item.materials,
        material_uids=item.material_uids,
        visible=item.visible,
    )


def _visual(root: SourceObject, parts: list[SourceObject]) -> Visual | None:
    pieces, owner = Pieces(), split(root.matrix)
    look = ((pieces.get(p.mesh, split(p.matrix), owner), p.materials) for p in parts if p.mesh)
    return Visuals().get(tuple(look))
