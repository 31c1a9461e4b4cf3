"""The stages from a Source to a Scene, in their order."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ...engine.joints.definitions import Joint
from ..cloth.advice.giving import cloth_advice
from ..constraints import Constraint
from ..controls.rigging import rigged
from ..findings import Finding, RigidKitError
from ..garbage import rare_collections
from ..properties import Properties
from ..ragdoll.assembling import with_ragdolls
from ..scene import Placement, Scene, SceneBody
from ..settings import Settings
from ..shapes import Fit
from ..shapes.request import Progress
from ..soft.assembling import with_soft_bodies
from ..source import Source
from ..surroundings.water import with_water
from ..surroundings.winds import with_winds
from . import body_remarks, remarks
from .digest import digest
from .entries import Entries
from .fractures import with_fractures
from .joints import Joiner
from .planning import plan_bodies
from .plans import BodyPlan, carrier_of
from .references import References
from .reuse import Reuse, plan_key
from .site import Site
from .spawns import with_templates
from .speed import fast_travels
from .tree import Node, grow, top_down

# Told how many objects are done, with a fraction for the one in hand, and of how many.
ObjectProgress = Callable[[float, int], None]

# Each may refer to the bodies of those before it.
_LAST_STAGES = (
    with_ragdolls,
    rigged,
    with_water,
    with_winds,
    with_soft_bodies,
    with_fractures,
    with_templates,
)


@rare_collections()
def assemble(
    source: Source,
    settings: Settings,
    progress: ObjectProgress | None = None,
    *,
    reuse: Reuse | None = None,
    on_body: Callable[[SceneBody], None] | None = None,
) -> tuple[Scene, tuple[Finding, ...]]:
    """What the game gets, and the findings: first the Source's, then those that came up here.

    `progress` is called after each object and during long fits. It cancels the work by raising.
    With the `reuse` of an earlier call, only what differs is made again. `on_body` sees each body
    as it is made, before it is known which are fast.
    """
    assembly = _Assembly(source, settings, reuse or Reuse())
    watcher = _Watcher(progress, len(assembly.nodes))
    for node in assembly.nodes:
        try:
            body = assembly.add(node, watcher.within_object)
        except RigidKitError:
            if watcher.raised is None:
                raise
            raise watcher.raised from None  # a cancellation must not pass for a faulty body
        if body is not None and on_body is not None:
            on_body(body)
        watcher.next_object()
    return assembly.finish(), digest(source.findings) + digest(assembly.findings)


class _Watcher:
    """Turns each fit's own progress into the whole scene's, which never runs backward."""

    def __init__(self, progress: ObjectProgress | None, total: int) -> None:
        self._progress, self._total = progress, total
        self._done, self._share = 0, 0.0
        self.raised: Exception | None = None

    def within_object(self, share: float) -> None:
        self._share = max(self._share, min(share, 1.0))
        try:
            if self._progress is not None:
                self._progress(self._done + self._share, self._total)
        except Exception as error:
            self.raised = error
            raise

    def next_object(self) -> None:
        self._done, self._share = self._done + 1, 0.0
        self.within_object(0)


def _vary_instances(properties: dict[Node, Properties]) -> None:
    """An instancer's property replaces the one of that name on its instances, at any depth."""
    stated: dict[str | None, Properties] = {}  # by instancer; the outermost wins
    for node in top_down(list(properties)):
        own, outer = properties[node], stated.get(node.source.instancer, {})
        stated[node.name] = {**own, **outer} if node.passes_settings_on else outer
        if outer:
            properties[node] = {name: outer.get(name, value) for name, value in own.items()}


class _Assembly:
    """A Scene in the making."""

    def __init__(self, source: Source, settings: Settings, reuse: Reuse) -> None:
        self._source, self._settings = source, settings
        self.findings: list[Finding] = []
        self.nodes = grow(source, settings, self.findings)
        self._plans = plan_bodies(self.nodes, settings.auto, self.findings)
        self._recall = reuse.recaller((settings, source.frame_rate), self.nodes, self.findings)

        kept = {node: self._kept_properties(node) for node in self.nodes}
        _vary_instances(kept)
        references = self._references = References(kept, self._plans, self.findings)
        self._properties = {node: references.resolved(node) for node in self.nodes}
        self._referenced = references.targets
        self._joiner = Joiner(self._plans, references, source.force_unit, self.findings)

        self._entries = Entries(source, settings, self.findings)
        self._bodies: list[SceneBody] = []
        self._fits: dict[str, tuple[BodyPlan, Fit]] = {}  # by the body's name
        self._joints: list[Joint] = []
        self._scenery: list[Placement] = []
        self._markers: list[Placement] = []

    def add(self, node: Node, progress: Progress) -> SceneBody | None:
        """Returns the body whose root is `node`, if there is one."""
        constraint = node.source.constraint
        if constraint is not None and (joint := self._joint(node, constraint)):
            self._joints.append(joint)
        if node.source.soft is not None:
            return None  # it waits for the bodies that it may be pinned to
        plan = self._plans.get(node)
        if plan is not None and plan.root is node:
            return self._add_body(plan, progress)
        self._add_bodiless(node, plan)
        return None

    def _add_body(self, plan: BodyPlan, progress: Progress) -> SceneBody:
        properties = self._properties[plan.root]
        key = plan_key(plan), properties
        body, fit = self._recall(
            plan.root, key, lambda: self._entries.body(plan, properties, progress)
        )
        if plan.root.parent is not None:
            self.findings.extend(body_remarks.on_parents(plan, self._plans))
        self._fits[body.name] = plan, fit
        self._bodies.append(body)
        return body

    def _add_bodiless(self, node: Node, plan: BodyPlan | None) -> None:
        """As scenery, as a marker or not at all. `plan` is the body that it belongs to."""
        self.findings.extend(remarks.on_bodiless(node, plan, self._settings.auto))
        visual = None
        if plan is None:
            visual = self._recall(node, node.source, lambda: self._entries.visual([node]))
        lost = plan is None and node.is_helper  # one with no shape that we have
        properties, frame = self._properties[node], node.frame
        if visual is not None or properties or node in self._referenced or lost:
            pose = frame.position, frame.rotation
            placement = Placement(node.name, *pose, visual, properties, sources=(node.source,))
            if node.source.cloth is not None:
                placement = replace(placement, carrier=carrier_of(node, self._plans))
            (self._markers if visual is None else self._scenery).append(placement)

    def finish(self) -> Scene:
        self.findings.extend(cloth_advice(self._source))
        if not self._settings.keep_addon_properties:
            self.findings.extend(remarks.on_leftovers(self.nodes))
        if not (self._bodies or any(node.source.rig or node.source.soft for node in self.nodes)):
            self.findings.append(remarks.no_bodies(self.nodes, self._settings.auto))
        try:
            world = replace(self._settings.world, gravity=self._source.gravity)
        except ValueError as error:
            raise RigidKitError(
                "world-invalid",
                f"The world cannot be simulated: {error}.",
                "Correct the scene's gravity.",
                path=self._source.path,
            ) from None
        placements = tuple(self._scenery), tuple(self._markers)
        absent = {node.name for node in self.nodes if node.template}
        fast = fast_travels(self._bodies, world.gravity, self._settings.metrics.fast, absent)
        bodies = tuple(
            self._entries.fast(entry, *self._fits[name], fast[name])
            if (name := entry.body.name) in fast
            else entry
            for entry in self._bodies
        )
        scene = Scene(world, bodies, *placements, tuple(self._joints))
        known = self.nodes, self._plans, self._references, self._recall, self.findings
        site = Site(self._source, self._settings, *known)
        for stage in _LAST_STAGES:
            scene = stage(scene, site)
        return scene

    def _joint(self, node: Node, constraint: Constraint) -> Joint | None:
        try:
            return self._joiner.joint(node, constraint)
        except ValueError as error:
            raise RigidKitError(
                "joint-invalid",
                f"It cannot be a joint: {str(error).removeprefix(f'joint {node.name!r}: ')}.",
                "Correct that setting of its constraint.",
                path=self._source.path,
                object=node.name,
            ) from None

    def _kept_properties(self, node: Node) -> Properties:
        if self._settings.keep_addon_properties:
            return {**node.source.addon_properties, **node.source.properties}
        return node.source.properties
