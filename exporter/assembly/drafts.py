"""Fitted colliders as objects to be, which an artist can edit and which give the same again."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, product

import numpy as np

from ...engine import Box, Capsule, Collider, Cone, Cylinder, Hull, Material, MultiSphere, Sphere
from ...engine.hull import convex_hull, hull_faces
from ...engine.values import IDENTITY, ORIGIN, Array, Quaternion, Vector
from ..findings import Finding, RigidKitError
from ..rotations import rotation_matrix
from ..settings import Settings
from ..shapes.request import Progress
from ..source import ShapeType, Source, SourceSurface
from .bodies import own_material
from .colliders import Fitter
from .pieces import Pieces
from .planning import plan_bodies
from .plans import BodyPlan
from .stages import ObjectProgress
from .surfaces import PLAIN, material_of
from .tree import Node, grow

SEGMENTS = 16  # round a primitive: few to edit, and a vertex on each axis gives the exact radius
_CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))

Slot = tuple[str, SourceSurface] | None  # a Blender material's name and physics; None is empty


@dataclass(frozen=True, eq=False)
class Draft:
    """One object, in metres, in the frame of its body or of the draft that holds it."""

    shape: ShapeType
    position: Vector
    rotation: Quaternion
    points: Array | None  # (V, 3); None for an empty
    faces: list[list[int]]
    slots: tuple[Slot, ...] = ()  # with none, it has the surface of its parent
    face_slots: Array | None = None  # (F,)
    children: tuple[Draft, ...] = ()


@dataclass(frozen=True, eq=False)
class BodyDrafts:
    name: str  # of the body's root, which is to be their parent
    residue: Array  # (3, 3): the root's scale, mirror and shear, which they must not inherit
    drafts: tuple[Draft, ...]


def drafts_for(
    source: Source, settings: Settings, names: Collection[str], progress: ObjectProgress
) -> tuple[list[BodyDrafts], dict[str, str]]:
    """Those of the bodies that the named objects are part of, and why any object has none."""
    findings: list[Finding] = []  # an export reports these
    nodes = grow(source, settings, findings)
    plans = plan_bodies(nodes, settings.auto, findings)
    # A lamp or a camera that was selected along with the rest needs no word.
    chosen = [n for n in nodes if n.name in names and (n in plans or n.has_faces or n.children)]
    refused = {node.name: why for node in chosen if (why := _obstacle(node, plans.get(node)))}
    wanted = dict.fromkeys(plans[node] for node in chosen if node.name not in refused)
    fitter, made = Fitter(settings, Pieces(), findings), []
    for done, plan in enumerate(wanted):
        root = plan.root

        def within_body(share: float, done: int = done) -> None:
            progress(done + share, len(wanted))

        within_body(0)
        colliders = _fitted(fitter, plan, within_body, source.path)
        if colliders:
            slots = _slots(plan)
            drafts = tuple(_draft(collider, slots) for collider in colliders)
            made.append(BodyDrafts(root.name, root.frame.residue, drafts))
        else:
            refused[root.name] = "has no collider"
    return made, refused


def _obstacle(node: Node, plan: BodyPlan | None) -> str:
    """What keeps the object's body from being made editable, to follow its name."""
    if plan is None and any(child.source.instancer == node.name for child in node.children):
        return "is an instance: edit the objects of its collection"
    if plan is None:
        return "is not a body: press Auto, or give it a role"
    if plan.root.source.instancer is not None:
        return "is part of an instance: edit the objects of its collection"
    if plan.root.is_helper or (plan.parts and not plan.fitted):
        return "has collider objects already"
    return "has a scale of zero" if plan.root.frame.collapsed else ""


def _fitted(fitter: Fitter, plan: BodyPlan, progress: Progress, path: str) -> tuple[Collider, ...]:
    """Those that the factory made. The parts that the artist made stay as they are."""
    try:
        return fitter.fit(replace(plan, parts=[], subjects=[]), progress).colliders
    except ValueError as error:
        message, remedy = f"It cannot be a body: {error}.", "Correct the object's size."
        name = plan.root.name
        raise RigidKitError("body-invalid", message, remedy, path=path, object=name) from None


def _slots(plan: BodyPlan) -> dict[Material, Slot]:
    """A slot that gives each of the body's materials; none if there is no choice to keep."""
    base = own_material(plan.root)
    found: dict[Material, Slot] = {}
    for node in plan.fitted or [plan.root]:
        materials = node.source.materials or (None,)
        surfaces = node.source.surfaces or (PLAIN,) * len(materials)
        for material, surface in zip(materials, surfaces, strict=False):
            if surface.collides:
                slot: Slot = None if material is None else (material.name, surface)
                found.setdefault(material_of(surface, base), slot)
    return found if len(found) > 1 else {}


def _draft(collider: Collider, slots: dict[Material, Slot]) -> Draft:
    shape, pose = collider.shape, (collider.position, collider.rotation)
    materials = collider.region_materials or (collider.material,)
    own = tuple(slots.get(material) for material in materials) if slots else ()
    match shape:
        case Box(size):
            return Draft("box", *pose, *_polyhedron(_CORNERS * size), own)
        case Sphere(radius):
            return Draft("sphere", *pose, *_turned(_rounded(radius, 0)), own)
        case Capsule(radius, height):
            return Draft("capsule", *pose, *_turned(_rounded(radius, height)), own)
        case Cylinder(radius, height):
            profile = [(radius, -height / 2), (radius, height / 2)]
            return Draft("cylinder", *pose, *_turned(profile), own)
        case Cone(radius, height):
            return Draft("cone", *pose, *_turned([(radius, -height / 2), (0, height / 2)]), own)
        case MultiSphere(centers, radii):
            spheres = (
                Draft("sphere", center, IDENTITY, *_turned(_rounded(radius, 0)), own)
                for center, radius in zip(centers, radii, strict=True)
            )
            return Draft("hull", *pose, None, [], children=tuple(spheres))
        case Hull():  # its origin goes to its middle, so that it turns and grows in place
            points = shape.points.astype(np.float64)
            middle = (points.min(axis=0) + points.max(axis=0)) / 2
            x, y, z = (rotation_matrix(collider.rotation) @ middle + collider.position).tolist()
            return Draft("hull", (x, y, z), collider.rotation, *_polyhedron(points - middle), own)
    regions = shape.regions if own and collider.region_materials else None
    return Draft("mesh", *pose, shape.points, shape.triangles.tolist(), own, regions)


def _polyhedron(points: Array) -> tuple[Array, list[list[int]]]:
    return points, hull_faces(points, convex_hull(points))


def _rounded(radius: float, height: float) -> list[tuple[float, float]]:
    """The profile of a capsule, from pole to pole."""
    angles = np.linspace(0, math.pi / 2, SEGMENTS // 4 + 1)
    lower = [(radius * math.sin(a), -radius * math.cos(a) - height / 2) for a in angles]
    upper = [(distance, -z) for distance, z in reversed(lower)]
    return lower + (upper if height else upper[1:])


def _turned(profile: list[tuple[float, float]]) -> tuple[Array, list[list[int]]]:
    """The closed surface of a profile of distances from Z and heights, which runs upward."""
    angles = np.arange(SEGMENTS) * math.tau / SEGMENTS
    circle = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles]).round(15)
    points: list[Array] = []
    rings: list[list[int]] = []
    for distance, z in profile:
        ring = distance * circle + (0, 0, z) if distance else np.add([ORIGIN], (0, 0, z))
        rings.append([len(points) + k % len(ring) for k in range(SEGMENTS)])
        points.extend(ring)

    def faces() -> Iterator[list[int]]:
        for low, high in pairwise(rings):
            yield from ([low[k - 1], low[k], high[k], high[k - 1]] for k in range(SEGMENTS))
        yield from (rings[0][::-1], rings[-1])

    distinct = (list(dict.fromkeys(face)) for face in faces())  # a pole is one point
    return np.array(points), [face for face in distinct if len(face) > 2]
