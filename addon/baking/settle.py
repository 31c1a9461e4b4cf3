"""Settle: the selected objects drop onto everything else, and stay where they come to rest."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...engine import Body
from ...engine.values import Array
from ...exporter import pipeline
from ...exporter.assembly import ObjectProgress
from ...exporter.assembly.roles import MOVING
from ...exporter.assembly.tree import Node, grow
from ...exporter.findings import Finding, RigidKitError
from ...exporter.settings import Metrics
from ...exporter.source import Source
from ...exporter.wording import counted
from ..editable.children import host_of
from ..read import read
from ..read.baked import rotation_path
from ..read.layout import object_names
from ..settings import controls
from .channels import Channels, solve
from .dropping import LONGEST, Landing, drop
from .hindrances import against_pose
from .surroundings import settings_of
from .targets import Outcome, Targets, Timeline, carried, is_usable
from .things import Dropper, Ground, is_seen, is_solid, sort_out

FITTING_SHARE = 0.5  # of the progress bar


@dataclass(frozen=True)
class Run:
    matrices: dict[str, Array]  # by name: (4, 4), in Blender's units
    findings: list[Finding]


@dataclass(frozen=True)
class Settle:
    """Its three steps. The first and the last need Blender's main thread."""

    source: Source
    timeline: Timeline
    targets: Targets
    selected: frozenset[str]
    wheels: dict[str, str]  # the chassis, by the name of each wheel that falls with one
    guides: frozenset[str]  # drawn as wires and never rendered, like a Boolean's cutter
    at_start: bool  # whether the artist is looking at the start frame
    findings: tuple[Finding, ...]

    @staticmethod
    def of(scene: Any, selection: Sequence[Any]) -> Settle:
        if not selection:
            raise RigidKitError("nothing-to-settle", "Nothing is selected.", "Select what to drop.")
        # After adjusting a collider, the artist still has that selected, and means its body.
        names, selection = object_names(), [host_of(obj) for obj in selection]
        wheels = _wheels_of(set(selection), scene)
        hindrances = {obj: against_pose(obj, names[obj]) for obj in (*selection, *wheels)}
        free = {obj for obj, hindrance in hindrances.items() if hindrance is None}
        return Settle(
            read(scene),
            Timeline.of(scene),
            Targets(),
            frozenset(names[obj] for obj in free),
            {names[wheel]: names[chassis] for wheel, chassis in wheels.items()},
            frozenset(name for obj, name in names.items() if _is_guide(obj)),
            scene.frame_current == scene.frame_start,
            tuple(one for obj, one in hindrances.items() if one and not _is_under(obj, free)),
        )

    def simulate(self, progress: ObjectProgress = lambda done, total: None) -> Run:
        """The long part, which changes nothing. Raises RigidKitError."""
        settings, findings = pipeline.settings_for(self.source), list(self.findings)
        families, others = sort_out(grow(self.source, settings, []), self.selected)
        riders = self._mount_wheels(families)
        bodies = self._bodies(families, settings.metrics, progress, findings)
        if not bodies:
            raise _nothing_to_drop(findings)
        solids = [node for node in others if self._shows(node) and is_solid(node)]
        solids = [node for node in solids if not node.template]  # those are not in the level
        if not solids:
            message = "Nothing else is visible for the selection to land on."
            raise RigidKitError("nothing-to-settle", message, "Leave the ground unselected.")
        ground, rest = Ground(solids), 1 - FITTING_SHARE
        landing = drop(
            list(bodies.values()),
            ground,
            self.source.gravity,
            lambda share: progress(FITTING_SHARE + rest * share, 1),
        )
        findings += _on_landing(landing)
        if not self.at_start and any(map(_may_be_elsewhere, [*bodies, *ground.reached])):
            findings.append(_at_start_frame(self.timeline.frames[0]))
        return Run(dict(self._matrices(bodies, riders, landing)), findings)

    def write(self, run: Run) -> Outcome:
        scene, findings = self.timeline.scene(), list(run.findings)
        found = self.targets.find(run.matrices, findings)
        settings = settings_of(scene, list(found.values()), frames=1)
        solved = solve([run.matrices[name][None] for name in found], settings)
        for (name, obj), channels in zip(found.items(), solved, strict=True):
            findings += _pose(obj, name, channels)
        return Outcome(f"Settled {counted(len(found), 'object')}", tuple(findings))

    def _shows(self, node: Node) -> bool:
        return is_seen(node) and node.original not in self.guides

    def _mount_wheels(self, families: dict[Node, list[Node]]) -> dict[Node, list[Node]]:
        """Join each wheel's family to its chassis'. Returns those wheels, by chassis."""
        roots, mounted = {root.name: root for root in families}, defaultdict(list)
        for wheel, chassis in self.wheels.items():
            if wheel in roots and chassis in roots and chassis not in self.wheels:
                families[roots[chassis]] += families.pop(roots[wheel])
                mounted[roots[chassis]].append(roots[wheel])
        return mounted

    def _bodies(
        self,
        families: dict[Node, list[Node]],
        metrics: Metrics,
        progress: ObjectProgress,
        findings: list[Finding],
    ) -> dict[Node, Body]:
        dropper, bodies, done = Dropper(metrics), {}, 0

        def report(share: float) -> None:
            progress(FITTING_SHARE * (done + share), len(families))

        for root, family in families.items():
            seen = [node for node in family if self._shows(node)]
            # A crate does not rest on its trigger, but a coin is all trigger.
            meshes = list(filter(is_solid, seen)) or seen
            body = dropper.body(root, meshes, report) if meshes and is_usable(root.source) else None
            if body is not None:
                bodies[root] = body
            else:
                message = "It stays put, as neither it nor a child has a visible surface."
                remedy = "Parent it to an object that falls."
                findings.append(Finding("settle-skipped", "note", root.name, message, remedy))
            done += 1
            report(0)
        return bodies

    def _matrices(
        self, bodies: dict[Node, Body], riders: dict[Node, list[Node]], landing: Landing
    ) -> Iterator[tuple[str, Array]]:
        unit = self.timeline.metres_per_unit
        for node, body in bodies.items():
            if node.name in landing.poses:
                position, rotation = landing.poses[node.name]
                poses = np.array([body.position, position]), np.array([body.rotation, rotation])
                for each in (node, *riders.get(node, ())):
                    yield each.name, carried(each.source.matrix, *poses, unit)[1]


def _wheels_of(selection: set[Any], scene: Any) -> dict[Any, Any]:
    """The wheels that point at a selected chassis, and that chassis. They need not be under it."""
    wheels = (obj for obj in scene.objects if controls.type_of(obj) == "WHEEL")
    pairs = ((wheel, controls.group_of(wheel).chassis) for wheel in wheels)
    return {wheel: chassis for wheel, chassis in pairs if chassis in selection}


def _pose(obj: Any, name: str, channels: Channels) -> list[Finding]:
    obj.location = channels.location[0].tolist()
    setattr(obj, rotation_path(obj.rotation_mode), channels.rotation[0].tolist())
    if channels.parent_inverse is None:
        return []
    obj.matrix_parent_inverse = channels.parent_inverse[0].T  # Blender reads an array by columns
    message = "Its parent's scale is uneven. To keep its shape, its parent inverse was changed."
    remedy = "Apply the parent's scale before parenting."
    return [Finding("parent-inverse-changed", "note", name, message, remedy)]


def _is_guide(obj: Any) -> bool:
    return bool(obj.hide_render and obj.display_type in ("WIRE", "BOUNDS"))


def _is_under(obj: Any, others: set[Any]) -> bool:
    while obj := obj.parent:
        if obj in others:
            return True
    return False


def _may_be_elsewhere(node: Node) -> bool:
    rigid = node.source.rigid_body
    return node.source.keyframed or node.role in MOVING or (rigid is not None and rigid.active)


def _nothing_to_drop(findings: list[Finding]) -> RigidKitError:
    if not findings:
        return RigidKitError("nothing-to-settle", "Nothing can fall.", "Select a visible mesh.")
    first = findings[0]
    return RigidKitError("nothing-to-settle", first.message, first.remedy, object=first.object)


def _on_landing(landing: Landing) -> Iterator[Finding]:
    for name in landing.lost:
        message = "It fell past everything, and was put back."
        yield Finding("settle-lost", "warning", name, message, "Move it above something solid.")
    for name in landing.restless:
        message = f"It was still moving after {LONGEST:g} seconds, and stays where it had got to."
        yield Finding("settle-restless", "warning", name, message, "Settle it again, or undo.")
    for name, holder in landing.buried.items():
        message = f'It was buried in "{holder}", and has come to rest inside it.'
        remedy = "Move it out and settle it again. If that mesh is a room, flip its normals."
        yield Finding("settle-buried", "warning", name, message, remedy)


def _at_start_frame(frame: int) -> Finding:
    message = f"Things were settled as they stand at frame {frame}, where the level starts."
    return Finding("settle-at-start", "note", None, message, "Go to that frame to see the result.")
