"""The stages from a Source to a Scene, in their order."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from ...engine.joints.definitions import Joint
from ...engine.mass import mass_properties
from ..constraints import Constraint
from ..findings import Finding, RigidKitError
from ..properties import Properties
from ..scene import Placement, Scene, SceneBody
from ..settings import Settings
from ..source import Source
from ..visual import Visual
from . import remarks
from .bodies import make_body
from .colliders import Fitter
from .digest import digest
from .joints import Joiner
from .motion import keyframes_of
from .pieces import Pieces
from .plans import BodyPlan, plan_bodies
from .references import References
from .tree import Node, grow, top_down
from .visuals import Visuals


def assemble(
    source: Source, settings: Settings, progress: Callable[[int, int], None] | None = None
) -> tuple[Scene, tuple[Finding, ...]]:
    """What the game gets, and the findings: first the Source's, then those that came up here.

    `progress` is told after each object how many are done, and of how many.
    """
    assembly = _Assembly(source, settings)
    for done, node in enumerate(assembly.nodes, 1):
        assembly.add(node)
        if progress is not None:
            progress(done, len(assembly.nodes))
    return assembly.finish(), digest(source.findings) + digest(assembly.findings)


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

    def __init__(self, source: Source, settings: Settings) -> None:
        self._source, self._settings = source, settings
        self.findings: list[Finding] = []
        self.nodes = grow(source, settings, self.findings)
        self._plans = plan_bodies(self.nodes, settings.auto, self.findings)

        kept = {node: self._kept_properties(node) for node in self.nodes}
        _vary_instances(kept)
        references = References(kept, self._plans, self.findings)
        self._properties = {node: references.resolved(node) for node in self.nodes}
        self._referenced = references.targets
        self._joiner = Joiner(self._plans, references, source.force_unit, self.findings)

        self._pieces, self._visuals = Pieces(), Visuals()
        self._fitter = Fitter(settings, self._pieces, self.findings)
        self._weigh = cache(mass_properties)
        self._bodies: list[SceneBody] = []
        self._joints: list[Joint] = []
        self._scenery: list[Placement] = []
        self._markers: list[Placement] = []

    def add(self, node: Node) -> None:
        constraint = node.source.constraint
        if constraint is not None and (joint := self._joint(node, constraint)):
            self._joints.append(joint)
        plan = self._plans.get(node)
        if plan is not None and plan.root is node:
            self._bodies.append(self._body(plan))
            return

        self.findings.extend(remarks.on_bodiless(node, plan, self._settings.auto))
        visual = self._visual([node]) if plan is None else None
        lost = plan is None and node.is_helper  # one with no shape that we have
        properties, frame = self._properties[node], node.frame
        if visual is not None or properties or node in self._referenced or lost:
            placement = Placement(node.name, frame.position, frame.rotation, visual, properties)
            (self._markers if visual is None else self._scenery).append(placement)

    def finish(self) -> Scene:
        if not self._settings.keep_addon_properties:
            self.findings.extend(remarks.on_leftovers(self.nodes))
        if not self._bodies:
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
        return Scene(world, tuple(self._bodies), *placements, tuple(self._joints))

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

    def _body(self, plan: BodyPlan) -> SceneBody:
        root = plan.root
        try:
            fit = self._fitter.fit(plan)
            keyframes = keyframes_of(root, self._source.frame_rate, self.findings)
            body = make_body(plan, fit, keyframes, self._weigh)
        except ValueError as error:
            raise RigidKitError(
                "body-invalid",
                f"It cannot be a body: {str(error).removeprefix(f'body {root.name!r}: ')}.",
                "Correct that setting, or the object's size.",
                path=self._source.path,
                object=root.name,
            ) from None
        self.findings.extend(remarks.on_body(plan, body, self._settings.auto))
        self.findings.extend(remarks.on_parents(plan, self._plans))
        visual = self._visual([root, *plan.joined])
        properties = self._properties[root]
        return SceneBody(body, visual, properties, root.role, root.game.actor, fit.reason)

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
