"""Which shape a mesh gets, and why."""

from __future__ import annotations

from dataclasses import replace

from ...engine import Collider, Hull, TriangleMesh
from ..findings import Finding
from ..settings import Metrics
from .cleaning import clean
from .fitting import best_of, fit_primitive, is_sheared_box, upright_capsule
from .primitives import LEAST_SIDES, Kind, Primitive
from .request import Fit, FittedType, Request, Surface
from .traits import Traits
from .wording import distance_text

# Each list runs from cheap to dear at run time, as the earlier shape wins a near tie.
RECOGNISED: tuple[Kind, ...] = ("sphere", "capsule", "box", "cylinder")
FOR_SMALL: tuple[Kind, ...] = ("sphere", "box", "cylinder")
FOR_COLLECTIBLES: tuple[Kind, ...] = ("sphere", "box")


def fit(surface: Surface, request: Request, metrics: Metrics) -> Fit:
    """The colliders for `surface`: of the type that `request` names, or else of a suitable one."""
    triangle_count = len(surface.triangles)
    # As in Blender, loose vertices shape a convex collider that the artist chose.
    surface, findings = clean(surface, keep_loose=request.shape not in (None, "mesh"))
    if not len(surface.points):
        result = Fit((), "none: the mesh is empty", findings=(_empty_mesh(),))
    else:
        traits = Traits(surface, metrics, request.up)
        if not traits.has_faces:
            findings.append(_no_faces())
        if request.shape is None:
            result = _automatic(traits, request)
        else:
            result = _chosen(traits, request.shape, request.dynamic)

    is_mesh = any(isinstance(collider.shape, TriangleMesh) for collider in result.colliders)
    if not is_mesh and len(surface.triangles) == triangle_count:
        # Welding alone changes nothing about a convex shape.
        findings = [finding for finding in findings if finding.code != "mesh-cleaned"]

    continuous = request.role == "projectile" or request.speed >= metrics.fast
    cause = "a projectile" if request.role == "projectile" else "fast"
    return replace(
        result,
        reason=f"{result.reason}; continuous: {cause}" if continuous else result.reason,
        continuous=continuous,
        findings=(*findings, *result.findings),
    )


def _chosen(traits: Traits, shape: FittedType, dynamic: bool) -> Fit:
    if shape == "hull":
        return _hull(traits, "as chosen")
    if shape == "mesh":
        if not traits.has_faces:
            return _hull(traits, "a mesh without faces has no triangles to collide")
        if dynamic:
            return _hull(traits, "a dynamic body cannot be a triangle mesh", _dynamic_mesh(traits))
        return _mesh(traits, "as chosen")
    if shape == "box" and is_sheared_box(traits.envelope):
        return _hull(traits, "a box cannot be sheared", _sheared_box())
    return _primitive(traits, fit_primitive(shape, traits.envelope), "as chosen")


def _automatic(traits: Traits, request: Request) -> Fit:
    envelope = traits.envelope
    if request.role == "actor":
        capsule = upright_capsule(traits.surface, envelope, request.up)
        return _primitive(traits, capsule, "an actor, which stands upright")
    if request.role == "collectible":
        candidates = _candidates(traits, FOR_COLLECTIBLES, may_roll=not request.dynamic)
        return _primitive(traits, best_of(candidates, envelope), "a collectible")

    level = _level_geometry(traits, request)
    if level and not traits.is_solid_convex():
        return _mesh(traits, f"{level}, and concave or open")

    candidates = _candidates(traits, RECOGNISED)
    errors = {candidate: candidate.error(envelope) for candidate in candidates}
    if matches := [c for c in candidates if errors[c] <= traits.tolerance - traits.concavity]:
        return _primitive(traits, best_of(matches, envelope), "the mesh is one, within tolerance")
    if level:
        if traits.hull[1] > traits.tolerance:
            return _mesh(traits, f"{level}, and too finely curved for a hull")
        return _hull(traits, f"{level}, and convex")
    if traits.size_class == "small":
        best = best_of([c for c in candidates if c.kind in FOR_SMALL], envelope)
        why = "small, and would not roll" if len(candidates) == 1 else "small, and fits best"
        return _primitive(traits, best, why, *_loose_fit(traits, best.kind, errors[best]))
    if matches := [c for c in candidates if errors[c] <= traits.tolerance]:
        best = best_of(matches, envelope)
        why = f"{traits.size_class}, and its hull is one, within tolerance"
        return _primitive(traits, best, why, *_loose_fit(traits, best.kind, errors[best]))
    why = "medium, and no primitive fits" if traits.size_class == "medium" else "large, and solid"
    return _hull(traits, why, *_loose_fit(traits, "hull", 0.0))


def _level_geometry(traits: Traits, request: Request) -> str | None:
    """Why the mesh is something to walk on or in, which no collider may bulge; None if it is not.

    Triggers and water never are: they need an inside, and a triangle mesh has none.
    """
    if request.dynamic or request.role in ("trigger", "water") or not traits.has_faces:
        return None
    if request.role == "terrain":
        return "terrain"
    if traits.size_class == "large":
        return "large, static"
    if traits.size_class == "medium" and (traits.is_sheet or traits.is_room):
        return "a static sheet" if traits.is_sheet else "a static room"
    return None


def _candidates(traits: Traits, kinds: tuple[Kind, ...], may_roll: bool = False) -> list[Primitive]:
    if not may_roll and len(traits.envelope.hull.points) < LEAST_SIDES:
        kinds = ("box",)
    fitted = (fit_primitive(kind, traits.envelope) for kind in kinds)
    return [c for c in fitted if may_roll or not c.rolls_falsely(traits.envelope)]


def _primitive(traits: Traits, primitive: Primitive, why: str, *findings: Finding) -> Fit:
    collider = primitive.collider(traits.envelope.noise)
    findings = (*traits.envelope_findings, *findings)
    return Fit((collider,), f"{primitive.kind}: {why}", findings=findings)


def _hull(traits: Traits, why: str, *findings: Finding) -> Fit:
    hull, error = traits.hull
    findings = (*traits.envelope_findings, *findings)
    if error:
        findings += (_hull_simplified(len(hull.points), error, traits.tolerance),)
    return Fit((Collider(Hull(hull.points)),), f"hull: {why}", findings=findings)


def _mesh(traits: Traits, why: str) -> Fit:
    mesh = TriangleMesh(traits.surface.points, traits.surface.triangles)
    return Fit((Collider(mesh),), f"mesh: {why}")


def _loose_fit(traits: Traits, kind: str, off_the_hull: float) -> list[Finding]:
    error = off_the_hull + traits.concavity
    if error <= traits.tolerance:
        return []
    finding = Finding(
        "loose-fit",
        "note",
        None,
        f"The {kind} chosen for it stands up to {distance_text(error)} off the mesh.",
        "If that matters, choose its shape yourself, or build a compound from convex parts.",
    )
    return [finding]


def _hull_simplified(vertices: int, error: float, tolerance: float) -> Finding:
    return Finding(
        "hull-simplified",
        "warning" if error > tolerance else "note",
        None,
        f"The hull was cut to {vertices} vertices, and the mesh sticks out of it by up to "
        f"{distance_text(error)}.",
        "For a closer fit, raise max_hull_vertices, or choose a round shape for a round mesh.",
    )


def _dynamic_mesh(traits: Traits) -> Finding:
    concave = traits.concavity > traits.tolerance
    cost = f", which stands up to {distance_text(traits.concavity)} off it" if concave else ""
    return Finding(
        "dynamic-mesh",
        "warning" if concave else "note",
        None,
        f"A dynamic body cannot be a triangle mesh, so it got the mesh's convex hull{cost}.",
        "Choose Convex Hull, or build a compound from convex parts to keep hollows open.",
    )


def _sheared_box() -> Finding:
    return Finding(
        "sheared-box",
        "note",
        None,
        "The box is sheared, so it became a convex hull of its corners.",
        "For a true box, remove the shear: it often comes from a parent with uneven scale.",
    )


def _no_faces() -> Finding:
    return Finding(
        "no-faces",
        "note",
        None,
        "The mesh has no faces, so the collider was fitted round its vertices.",
        "Give it faces if it should be concave, or be seen.",
    )


def _empty_mesh() -> Finding:
    return Finding(
        "empty-mesh",
        "warning",
        None,
        "The mesh has no usable vertices, so it gives no collider.",
        "Give the object some geometry, or remove its physics.",
    )
