"""A plan as an entry of the Scene: its colliders, its body, its visual and its pieces."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import cache

import numpy as np

from ..findings import Finding, RigidKitError
from ..properties import Properties
from ..scene import SceneBody
from ..settings import Settings
from ..shapes import Fit
from ..shapes.bounds import bounds_along
from ..shapes.measuring.weighing import union_mass
from ..shapes.request import Progress
from ..shapes.stretching import stretched
from ..source import Source
from ..visual import Visual
from ..wording import distance_text
from . import body_remarks, remarks
from .bodies import make_body
from .colliders import Fitter
from .fractures import Breaker
from .motion import keyframes_of
from .pieces import Pieces
from .plans import BodyPlan
from .speed import Travel
from .tree import Node
from .twins import Twins
from .visuals import Visuals


class Entries:
    """Makes them, with the caches that a scene's objects share."""

    def __init__(self, source: Source, settings: Settings, findings: list[Finding]) -> None:
        self._source, self._settings, self._findings = source, settings, findings
        self._pieces, self._visuals, self._twins = Pieces(), Visuals(), Twins(findings)
        self._fitter = Fitter(settings, self._pieces, findings)
        self._breaker = Breaker(settings.metrics, self._pieces, self._visuals, findings)
        self._weigh = cache(union_mass)

    def body(
        self, plan: BodyPlan, properties: Properties, progress: Progress
    ) -> tuple[SceneBody, Fit]:
        return self._twins.body(plan, properties, lambda: self._body(plan, properties, progress))

    def visual(self, nodes: list[Node]) -> Visual | None:
        """What is drawn of `nodes`, in the frame of the first."""
        look = []
        for node in nodes:
            mesh = node.source.mesh
            if mesh is not None and node.is_drawn:
                piece = self._pieces.get(mesh, node.frame, nodes[0].frame)
                look.append((piece, node.source.materials))
                if dropped := self._visuals.welded(mesh).dropped:
                    self._findings.append(remarks.broken_visual(node, dropped))
        return self._visuals.get(tuple(look))

    def fast(self, entry: SceneBody, plan: BodyPlan, fit: Fit, travel: Travel) -> SceneBody:
        """The body, made continuous, and stretched if that is asked for. Its mass stays."""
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

    def _body(
        self, plan: BodyPlan, properties: Properties, progress: Progress
    ) -> tuple[SceneBody, Fit]:
        root, fit = plan.root, Fit(())
        try:
            fit = self._fitter.fit(plan, progress)
            keyframes = keyframes_of(root, self._source.frame_rate, self._findings)
            body = make_body(plan, fit, keyframes, self._weigh)
        except ValueError as error:
            raise self._refusal(root, fit, error) from None
        self._findings.extend(body_remarks.on_body(plan, body, self._settings.auto))
        visual = self.visual([root, *plan.joined])
        measured = fit.error if fit.colliders else None
        members = dict.fromkeys((root, *plan.joined, *plan.parts, *plan.fitted))
        sources = tuple(node.source for node in members)
        game = properties, root.role, root.game.actor
        entry = SceneBody(body, visual, *game, fit.reason, measured, sources=sources)
        if fracture := self._breaker.fracture(entry, plan, progress):
            entry = replace(entry, fracture=fracture)
        return entry, fit

    def _refusal(self, root: Node, fit: Fit, error: ValueError) -> RigidKitError:
        fault = str(error).removeprefix(f"body {root.name!r}: ")
        if fault.startswith(("inertia", "mass")) and fit.colliders:  # both follow its size
            length = np.ptp(bounds_along(fit.colliders, np.eye(3)), axis=0).max()
            fault += f", and it is {distance_text(length)} long"
        return RigidKitError(
            "body-invalid",
            f"It cannot be a body: {fault}.",
            "Correct that setting, or the object's size.",
            path=self._source.path,
            object=root.name,
        )
