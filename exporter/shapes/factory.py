"""From a mesh and a request to colliders: the shape that the artist chose, or else the rule's."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ...engine import Collider, Hull, TriangleMesh
from ...engine.values import Array
from ..settings import Metrics
from . import notes, rule
from .cleaning import clean
from .convex.fitting import fit_primitive, is_sheared_box
from .memory import FORGETFUL, Memory, fingerprint
from .request import Fit, FitError, Progress, Request, Surface, unwatched
from .rungs import Rungs
from .traits import Traits


def fit(
    surface: Surface,
    request: Request,
    metrics: Metrics,
    progress: Progress = unwatched,
    *,
    regions: Array | None = None,
    memory: Memory = FORGETFUL,
) -> Fit:
    """The colliders for `surface`: of the type that `request` names, or else of a suitable one.

    `regions`, (T,), sorts the triangles by material. A triangle mesh keeps them apart.
    """
    key = fingerprint(surface.points, surface.triangles, regions), request, metrics
    return memory.recall(key, lambda: _fit(surface, request, metrics, progress, regions, memory))


def error_of(
    colliders: Sequence[Collider],
    surface: Surface,
    request: Request,
    metrics: Metrics,
    memory: Memory = FORGETFUL,
) -> FitError | None:
    """The error of colliders that were made some other way; None with nothing to compare."""

    def measured() -> FitError | None:
        cleaned, _ = clean(surface, keep_loose=False)
        if not (colliders and len(cleaned.points)):
            return None
        return Traits(cleaned, request, metrics).error(colliders)

    content = fingerprint(surface.points, surface.triangles)
    return memory.recall((content, tuple(map(_key, colliders)), request, metrics), measured)


def _key(collider: Collider) -> object:
    """One that does not keep a large shape alive."""
    shape = collider.shape
    if isinstance(shape, Hull | TriangleMesh):
        content = fingerprint(shape.points, None if isinstance(shape, Hull) else shape.triangles)
        return content, collider.position, collider.rotation
    return collider


def _fit(
    authored: Surface,
    request: Request,
    metrics: Metrics,
    progress: Progress,
    regions: Array | None,
    memory: Memory,
) -> Fit:
    # As in Blender, loose vertices shape a convex collider that the artist chose.
    surface, findings = clean(authored, keep_loose=request.is_convex)
    if not len(surface.points):
        result = Fit((), "the mesh is empty", findings=(notes.empty_mesh(),))
    else:
        traits = Traits(surface, request, metrics)
        if not traits.has_faces:
            findings.append(notes.no_faces())
        result = _choose(Rungs(traits, authored, regions, progress, memory))

    if not result.triangle_count and len(surface.triangles) >= len(authored.triangles):
        # Welding alone changes nothing about a convex shape.
        findings = [finding for finding in findings if finding.code != "mesh-cleaned"]
    return replace(result, findings=(*findings, *result.findings))


def _choose(rungs: Rungs) -> Fit:
    traits, request = rungs.traits, rungs.traits.request
    match request.shape:
        case None if request.role == "actor":
            return rule.for_actor(rungs)
        case None if request.role == "collectible" and not request.dynamic:
            return rule.for_collectible(rungs)
        case None | "compound":
            return rule.cheapest(rungs)
        case "mesh" if not traits.has_faces:
            return _hull(rungs, "a mesh without faces has no triangles to collide")
        case "mesh" if request.moves:
            result = rule.cheapest(rungs)
            findings = (notes.moving_mesh(result, request.dynamic), *result.findings)
            return replace(result, why="a moving body cannot be a mesh", findings=findings)
        case "mesh":
            result = rungs.mesh(traits.tolerance if request.simplify else 0.0)
            kept = len(traits.surface.triangles) == result.triangle_count
            why = "as chosen" if kept else "as chosen, simplified"
            return replace(result, why=why, findings=tuple(notes.on_fit(traits, result)))
        case "hull":
            return _hull(rungs, "as chosen")
        case "box" if is_sheared_box(traits.envelope):
            result = _hull(rungs, "a box cannot be sheared")
            return replace(result, findings=(*result.findings, notes.sheared_box()))
        case kind if request.upright:
            return replace(rungs.upright(kind), why="a character, which stands upright")
        case kind:
            result = rungs.primitive(fit_primitive(kind, traits.envelope))
            is_figure = request.role == "actor" and not traits.accepts(result.error)
            if is_figure and kind in rule.ACTOR_SHAPES:  # whose arms must not tip or widen it
                return replace(rungs.upright(kind), why="as chosen, upright for an actor")
            return replace(result, why="as chosen")


def _hull(rungs: Rungs, why: str) -> Fit:
    hull = rungs.hull
    cut = notes.on_cut_hull(hull, rungs.traits.tolerance)
    return replace(hull, why=why, findings=(*hull.findings, *cut))
