"""Each tool's attempt at a mesh. Only the call that does the work is timed."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from colliders.child import Failed, in_child
from colliders.parts import index_count, number_count, points_of
from colliders.props import judge
from colliders.scores import COACD, OURS, Large, Score
from rigidkit.engine.facets import cross, unit, weld
from rigidkit.engine.values import Array
from rigidkit.exporter.settings import Metrics
from rigidkit.exporter.shapes import Request, Surface, fit
from studies import peak_memory

COMPOUND = Request(shape="compound", dynamic=True)
LARGE = {"dynamic compound": COMPOUND, "static": Request()}
Peer = Callable[[Surface], tuple[list[Array], float]]  # each hull's vertices, and CPU seconds


def ours(prop: str, mesh: Any, tolerance: float, metrics: Metrics) -> Score:
    """`tolerance` is a share of the diagonal, as errors are."""
    diagonal = float(np.linalg.norm(mesh.extents))
    surface, metrics = _surface(mesh), replace(metrics, tolerance=tolerance * diagonal)
    start = time.process_time()
    result = fit(surface, COMPOUND, metrics)
    seconds = time.process_time() - start
    kinds = Counter(type(collider.shape).__name__ for collider in result.colliders)
    return Score(
        prop,
        OURS,
        parts=len(result.colliders),
        numbers=sum(map(number_count, result.colliders)),
        indices=sum(map(index_count, result.colliders)),
        seconds=seconds,
        error=max(judge().collider_error(mesh, [points_of(part) for part in result.colliders])),
        own_error=result.error.worst / diagonal,
        kinds=dict(kinds.most_common()),
    )


def peers(prop: str, mesh: Any, seconds: float) -> list[Score]:
    """Each has `seconds` on the clock."""

    def attempt(tool: str, peer: Peer, surface: Surface) -> Score:
        try:
            hulls, taken = in_child(partial(peer, surface), seconds)
            error = _judged(mesh, hulls)
        except Failed as failure:
            return Score(prop, tool, failure=str(failure))
        numbers = sum(hull.size for hull in hulls)
        return Score(prop, tool, len(hulls), numbers, seconds=taken, error=error)

    surface = _surface(mesh)
    # Without its preprocessing CoACD needs a manifold, which files split along their seams.
    kept, places = weld(surface.points)
    welded = Surface(surface.points[kept], places[surface.triangles])
    cut = partial(_coacd, decimate=True, max_ch_vertex=32)
    scores = [
        attempt(COACD, _coacd, surface),
        attempt(
            "CoACD, 32 vertices, no preprocessing", partial(cut, preprocess_mode="off"), welded
        ),
    ]
    if scores[-1].failure:
        scores.append(attempt("CoACD, 32 vertices", cut, welded))
    return [*scores, attempt("V-HACD", _vhacd, surface)]


def large(name: str, metrics: Metrics, seconds: float) -> Large:
    """In a fresh process, whose peak memory is then this fit's."""
    try:
        return in_child(partial(_fit_knot, name, metrics), seconds)
    except Failed as failure:
        return Large(name, failure=str(failure))


def knot(rings: int = 500, sides: int = 100) -> Surface:
    """A rippled tube tied in a trefoil, 6 m across: concave, and nowhere flat."""
    t = np.linspace(0, 2 * np.pi, rings, endpoint=False)[:, None]
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    path = np.dstack([np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t), -np.sin(3 * t)])
    ahead = unit(np.roll(path, -1, axis=0) - np.roll(path, 1, axis=0))
    side = unit(cross(ahead, np.array([0.0, 0.0, 1.0])))
    outward = side * np.cos(angles)[:, None] + cross(ahead, side) * np.sin(angles)[:, None]
    radii = 0.4 + 0.04 * np.sin(24 * t) * np.cos(5 * angles)
    a = np.arange(rings * sides, dtype=np.int64).reshape(rings, sides)
    b, c, d = np.roll(a, -1, 1), np.roll(a, (-1, -1), (0, 1)), np.roll(a, -1, 0)
    points = (path + radii[..., None] * outward).reshape(-1, 3)
    return Surface(points, np.dstack([a, b, c, a, c, d]).reshape(-1, 3))


def _fit_knot(name: str, metrics: Metrics) -> Large:
    surface = knot()
    start = time.process_time()
    result = fit(surface, LARGE[name], metrics)
    return Large(name, time.process_time() - start, peak_memory(), result.reason)


def _judged(mesh: Any, hulls: list[Array]) -> float:
    try:
        return max(judge().collider_error(mesh, hulls))
    except (RuntimeError, ValueError) as error:  # no hulls, or one without volume
        raise Failed(f"its {len(hulls)} hulls cannot be judged") from error


def _surface(mesh: Any) -> Surface:
    return Surface(np.array(mesh.vertices, np.float64), np.array(mesh.faces, np.int64))


def _coacd(surface: Surface, **settings: Any) -> tuple[list[Array], float]:
    import coacd

    coacd.set_log_level("off")
    start = time.process_time()
    hulls = coacd.run_coacd(coacd.Mesh(surface.points, surface.triangles), **settings)
    return [points for points, _ in hulls], time.process_time() - start


def _vhacd(surface: Surface) -> tuple[list[Array], float]:
    import vhacdx

    # As VTK lists them: each face's corner count, then its corners.
    faces = np.insert(surface.triangles, 0, 3, axis=1).astype(np.uint32).ravel()
    start = time.process_time()
    hulls = vhacdx.compute_vhacd(surface.points, faces)
    return [points for points, _ in hulls], time.process_time() - start
