"""The factory's findings. They name no object: fits are shared, so the caller does."""

from __future__ import annotations

import math
from collections.abc import Iterator

from ...engine import Hull
from ..findings import Finding
from ..wording import counted, distance_text, shapes_text
from .request import Fit
from .traits import Traits


def on_fit(traits: Traits, fit: Fit) -> Iterator[Finding]:
    """What the rule took the mesh to be, and where a limit kept it from the tolerance."""
    if traits.has_faces and not (fit.triangle_count or traits.keeps_openings or traits.is_lump):
        yield from _on_openings(traits)
    if fit.triangle_count > (traits.metrics.max_triangles or math.inf):
        yield from _over_budget(traits, fit)
    if traits.accepts(fit.error) or not traits.has_faces:
        return
    missed = (
        f"up to {distance_text(fit.error.worst)} from the mesh. The tolerance is "
        f"{distance_text(traits.tolerance)}."
    )
    if fit.triangle_count:
        limit, name = counted(fit.triangle_count, "triangle"), "max_triangles"
    elif not traits.is_held_to_one_shape:
        limit = counted(len(fit.colliders), "part")  # which may be well under the budget
        name = f"max_parts (now {traits.metrics.max_parts})"
    else:
        cause = "small" if traits.size_class == "small" else "a volume made of one sheet"
        yield Finding(
            "loose-fit",
            "note",
            None,
            f"It is {cause}, so it gets a single shape. Its hull lies {missed}",
            "If that matters, choose the shape Compound, or lower the metric small, in the panel "
            "or in rigidkit.toml.",
        )
        return
    yield Finding(
        "budget-reached",
        "warning",
        None,
        f"With {limit}, the collider lies {missed}",
        f"Raise {name} or the tolerance, in the panel or in rigidkit.toml.",
    )


def _over_budget(traits: Traits, fit: Fit) -> Iterator[Finding]:
    if traits.request.simplify is not False:  # or else the artist's Decimate has the last word
        yield Finding(
            "budget-reached",
            "warning",
            None,
            f"The collider has {counted(fit.triangle_count, 'triangle')}, over the budget of "
            f"{traits.metrics.max_triangles}: its borders and loose parts need them.",
            "Raise max_triangles, or give it a Decimate modifier named physics.",
        )


def _on_openings(traits: Traits) -> Iterator[Finding]:
    if traits.solid.is_open_vessel:
        yield Finding(
            "open-vessel",
            "note",
            None,
            "The mesh is open at the top and has no thickness, so it was taken to be hollow.",
            "If it is solid, fill the missing face, or choose Convex Hull.",
        )
    elif traits.solid.closed_openings:
        yield Finding(
            "opening-closed",
            "note",
            None,
            "The mesh lacks faces, and was taken to be solid behind them.",
            "If it is hollow, give its walls thickness, as a Solidify modifier does.",
        )


def on_cut_hull(fit: Fit, tolerance: float) -> Iterator[Finding]:
    shape = fit.colliders[0].shape
    if fit.error.sink and isinstance(shape, Hull):
        bulge = fit.error.bulge
        stands_off = f", and it stands up to {distance_text(bulge)} off the mesh" if bulge else ""
        yield Finding(
            "hull-simplified",
            "warning" if fit.error.sink > tolerance else "note",
            None,
            f"The hull was cut to {len(shape.points)} vertices. The mesh sticks out of it by up to "
            f"{distance_text(fit.error.sink)}{stands_off}.",
            "For a closer fit, raise max_hull_vertices, or choose a round shape for a round mesh.",
        )


def moving_mesh(fit: Fit, dynamic: bool) -> Finding:
    article = "a " if len(fit.colliders) == 1 else ""
    return Finding(
        "moving-mesh",
        "note",
        None,
        "A moving body cannot be a triangle mesh, so it got "
        f"{article}{shapes_text(fit.colliders)}.",
        "Choose Compound or a convex shape, or make the body static. What it seals in is solid"
        + (" now." if dynamic else " now, unless its faces look inward."),
    )


def sheared_box() -> Finding:
    return Finding(
        "sheared-box",
        "note",
        None,
        "The box is sheared, so it became a convex hull of its corners.",
        "For a true box, remove the shear: it often comes from a parent with uneven scale.",
    )


def no_faces() -> Finding:
    return Finding(
        "no-faces",
        "note",
        None,
        "The mesh has no faces, so the collider was fitted round its vertices.",
        "Give it faces if it should be concave, or be seen.",
    )


def empty_mesh() -> Finding:
    return Finding(
        "empty-mesh",
        "warning",
        None,
        "The mesh has no usable vertices, so it gives no collider.",
        "Give the object some geometry, or remove its physics.",
    )
