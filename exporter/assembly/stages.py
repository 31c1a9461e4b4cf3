"""The stages from a Source to a Scene, in their order."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from ...engine.joints.definitions import Joint
from ..cloth.advice.giving import cloth_advice
from ..constraints import Constraint
from ..controls.rigging import rigged
from ..findings import Finding, RigidKitError
from ..properties import Properties
from ..ragdoll.assembling import with_ragdolls
from ..scene import Placement, Scene, SceneBody
from ..settings import Settings
from ..shapes import Fit
from ..shapes.bounds import bounds_along
from ..shapes.measuring.weighing import union_mass
from ..shapes.request import Progress
from ..shapes.stretching import stretched
from ..shapes.wording import distance_text
from ..soft.assembling import with_soft_bodies
from ..source import Source
from ..surroundings.water import with_water
from ..surroundings.winds import with_winds
from ..visual import Visual
from . import remarks
from .bodies import make_body
from .colliders import Fitter
from .digest import digest
from .fractures import Breaker, with_fractures
from .joints import Joiner
from .motion import keyframes_of
from .pieces import Pieces
from .plans import BodyPlan, carrier_of, plan_bodies
from .references import References
from .reuse import Reuse, plan_key
from .site import Site
from .spawns import with_templates
from .speed import Travel, fast_travels
from .tree import Node, grow, top_down
from .visuals import Visuals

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
    """A Scene in the making, and the caches that its objects share."""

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

        self._pieces, self._visuals = Pieces(), Visuals()
        self._fitter = Fitter(settings, self._pieces, self.findings)
        self._breaker = Breaker(settings.metrics, self._pieces, self._visuals, self.findings)
        self._weigh = cache(union_mass)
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
            key = plan_key(plan), self._properties[node]
            body, fit = self._recall(node, key, lambda: self._body(plan, progress))
            self.findings.extend(remarks.on_parents(plan, self._plans))
            self._fits[node.name] = plan, fit
            self._bodies.append(body)
            return body

        self.findings.extend(remarks.on_bodiless(node, plan, self._settings.auto))
        visual = None if plan else self._recall(node, node.source, lambda: self._visual([node]))
        lost = plan is None and node.is_helper  # one with no shape that we have
        properties, frame = self._properties[node], node.frame
        if visual is not None or properties or node in self._referenced or lost:
            pose = frame.position, frame.rotation
            placement = Placement(node.name, *pose, visual, properties, sources=(node.source,))
            if node.source.cloth is not None:
                placement = replace(placement, carrier=carrier_of(node, self._plans))
            (self._markers if visual is None else self._scenery).append(placement)
        return None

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
        bodies = (self._fast(e, fast[e.name]) if e.name in fast else e for e in self._bodies)
        scene = Scene(world, tuple(bodies), *placements, tuple(self._joints))
        known = self.nodes, self._plans, self._references, self._recall, self.findings
        site = Site(self._source, self._settings, *known)
        for stage in _LAST_STAGES:
            scene = stage(scene, site)
        return scene

    def _fast(self, entry: SceneBody, travel: Travel) -> SceneBody:
        """The body, made continuous, and stretched if that is asked for. Its mass stays."""
        plan, fit = self._fits[entry.name]
        fit = replace(fit, why=f"{fit.why}; continuous: {travel.cause}")
        control = plan.root.game.control
        if self._settings.stretch_fast and fit.colliders and (not control or control.stretches):
            start, end = travel.sweep(entry.body, self._settings.world.tick_rate)
            budget = self._settings.metrics.max_hull_vertices
            colliders = tuple(stretched(each, start, end, budget) for each in fit.colliders)
            why = f"{fit.why}; stretched by {distance_text(math.dist(start, end))}"
            fit = Fit(colliders, why, self._fitter.gauge.error(plan, colliders))
        body = replace(entry.body, shape=fit.colliders, continuous=True)
        return replace(entry, body=body, reason=fit.reason, error=entry.error and fit.error)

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

    def _body(self, plan: BodyPlan, progress: Progress) -> tuple[SceneBody, Fit]:
        root, fit = plan.root, Fit(())
        try:
            fit = self._fitter.fit(plan, progress)
            keyframes = keyframes_of(root, self._source.frame_rate, self.findings)
            body = make_body(plan, fit, keyframes, self._weigh)
        except ValueError as error:
            fault = str(error).removeprefix(f"body {root.name!r}: ")
            if fault.startswith(("inertia", "mass")) and fit.colliders:  # both follow its size
                length = np.ptp(bounds_along(fit.colliders, np.eye(3)), axis=0).max()
                fault += f", and it is {distance_text(length)} long"
            raise RigidKitError(
                "body-invalid",
                f"It cannot be a body: {fault}.",
                "Correct that setting, or the object's size.",
                path=self._source.path,
                object=root.name,
            ) from None
        self.findings.extend(remarks.on_body(plan, body, self._settings.auto))
        visual = self._visual([root, *plan.joined])
        properties = self._properties[root]
        measured = fit.error if fit.colliders else None
        members = dict.fromkeys((root, *plan.joined, *plan.parts, *plan.fitted))
        sources = tuple(node.source for node in members)
        game = properties, root.role, root.game.actor
        entry = SceneBody(body, visual, *game, fit.reason, measured, sources=sources)
        if fracture := self._breaker.fracture(entry, plan, progress):
            entry = replace(entry, fracture=fracture)
        return entry, fit

    def _visual(self, nodes: list[Node]) -> Visual | None:
        """What is drawn of `nodes`, in the frame of the first."""
        look = []
        for node in nodes:
            mesh = node.source.mesh
            if mesh is not None and node.is_drawn:
                piece = self._pieces.get(mesh, node.frame, nodes[0].frame)
                look.append((piece, node.source.materials))
                if dropped := self._visuals.welded(mesh).dropped:
                    self.findings.append(remarks.broken_visual(node, dropped))
        return self._visuals.get(tuple(look))
