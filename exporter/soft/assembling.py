"""A last stage of the assembly: each object that is a rope, a cloth or particles, pinned."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..assembly.pieces import Pieces
from ..assembly.plans import carrier_of
from ..assembly.tree import Node
from ..assembly.visuals import Visuals
from ..ragdoll.riders import limb_of
from ..scene import Placement, Scene
from . import notes
from .entry import SceneSoftBody
from .fastening import Mooring, pins_of
from .settings import Hold, SoftSettings
from .touching import Neighbourhood
from .weaving import Unweavable, weave

if TYPE_CHECKING:
    from ..assembly.site import Site

TOUCHING_GAP = 0.03  # of the world's length scale: what an artist leaves who places things by eye


def with_soft_bodies(scene: Scene, site: Site) -> Scene:
    """One that cannot be made stays where it is, as scenery."""
    wanted = [(node, node.source.soft) for node in site.nodes if node.source.soft]
    if not wanted:
        return scene
    loom = _Loom(scene, site)
    entries: list[SceneSoftBody] = []
    for node, soft in wanted:
        if made := loom.soft_bodies(node, _with_bevel(node, soft)):
            entries += made
        elif (still := loom.at_rest(node)).visual:
            scene = replace(scene, scenery=(*scene.scenery, still))
        else:
            scene = replace(scene, markers=(*scene.markers, still))
    taken = {node.name for node in site.nodes} | {entry.name for entry in scene.entries}
    return replace(scene, soft_bodies=tuple(_named_apart(entry, taken) for entry in entries))


def _named_apart(entry: SceneSoftBody, taken: set[str]) -> SceneSoftBody:
    """An object may already have the name of one of several ropes."""
    name = entry.name
    while name != entry.sources[0].name and name in taken:
        name += "'"
    taken.add(name)
    return entry if name == entry.name else replace(entry, body=replace(entry.body, name=name))


def may_be_repinned(entries: Sequence[SceneSoftBody], moved: Scene) -> bool:
    """Whether any of them may be another, now that the part `moved` of their scene has moved."""
    if not entries:
        return False
    names, gap = {each.name for each in moved.bodies}, TOUCHING_GAP * moved.settings.length_scale
    neighbourhood = Neighbourhood([each.body for each in moved.bodies])
    return bool(moved.soft_bodies) or any(
        neighbourhood.near(body.points, body.radius + gap)
        or any(pin.body in names for pin in body.pins)
        for body in (entry.body for entry in entries)
    )


def _with_bevel(node: Node, soft: SoftSettings) -> SoftSettings:
    """A rope is as thick as its curve looks. Under an uneven scale it takes the middle one."""
    if (web := node.source.web) is None or web.radius is None:
        return soft
    scale = np.median(np.linalg.norm(node.frame.residue, axis=0))
    return replace(soft, radius=float(f"{web.radius * scale:.6g}") or soft.radius)


class _Loom:
    def __init__(self, scene: Scene, site: Site) -> None:
        self._site, self._scene, self._world = site, scene, scene.settings
        self._names = {entry.name for entry in scene.bodies}
        self._neighbourhood = Neighbourhood([entry.body for entry in scene.bodies])

    def soft_bodies(self, node: Node, soft: SoftSettings) -> list[SceneSoftBody]:
        mooring = self._mooring(node, soft)
        properties = self._site.references.resolved(node)

        def make() -> Iterator[SceneSoftBody]:
            for woven in weave(node, soft, findings):
                body = replace(woven.body, pins=pins_of(woven.body, woven.pinned, mooring))
                findings.extend(notes.on_soft_body(node, body))
                yield SceneSoftBody(body, woven.surface, properties, sources=(node.source,))

        def attempt() -> list[SceneSoftBody]:
            findings.extend(notes.on_overruled(node, soft))
            try:
                return list(make())
            except Unweavable as error:
                findings.append(notes.unweavable(node.name, soft, *error.args))
                return []

        findings = self._site.findings
        return self._site.recall(node, (node.source, node.game, properties, mooring), attempt)

    def at_rest(self, node: Node) -> Placement:
        item, frame, visual = node.source, node.frame, None
        if item.mesh is not None and node.is_drawn:
            visual = Visuals().get(((Pieces().get(item.mesh, frame, frame), item.materials),))
        properties = self._site.references.resolved(node)
        pose = frame.position, frame.rotation
        return Placement(node.name, *pose, visual, properties, sources=(item,))

    def _mooring(self, node: Node, soft: SoftSettings) -> Mooring:
        gap, web = TOUCHING_GAP * self._world.length_scale, node.source.web
        pins, start, end = (self._resolved(node, hold) for hold in (soft.pins, *soft.ends))
        nearby = self._neighbourhood.near(web.placed(node.frame), soft.radius + gap) if web else ()
        return Mooring(pins, (start, end), self._carrier(node), nearby, gap, self._world.gravity)

    def _resolved(self, node: Node, hold: Hold) -> Hold:
        """As a Mooring has it."""
        if hold.to in ("auto", "free"):
            return hold
        name = None
        if hold.to == "parent":
            name = self._carrier(node)
        elif hold.body is not None and (chosen := self._site.references.find(hold.body, node)):
            plan = self._site.plans.get(chosen)
            name = plan.root.name if plan else self._carrier(chosen)
        if name not in self._names and hold.to != "world":
            self._site.findings.append(notes.holder_missing(node.name, hold))
        return Hold("body", name if name in self._names else None)

    def _carrier(self, node: Node) -> str | None:
        limb = limb_of(node, self._scene, self._site)
        name = limb.name if limb else carrier_of(node, self._site.plans)
        return name if name in self._names else None
