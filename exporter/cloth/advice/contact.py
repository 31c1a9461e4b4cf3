"""Advice on a cloth and one collider: inside it, kept too far from it, or over a hole in it."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ....engine.facets import area_vectors, length
from ....engine.values import Array
from ...findings import Finding
from ...shapes.cleaning import clean
from ...shapes.edges import edge_ends, edge_keys, half_edges
from ...shapes.measuring.nearest import TriangleTree
from ...shapes.measuring.topology import border, lids, pieces
from ...shapes.measuring.winding import Winding
from ...shapes.request import Surface
from ...wording import counted, distance_text
from .nearby import REACH, box_of, overlap, sample, tree_within
from .setup import ClothSetup, Obstacle

LEAST_DISTANCE = 0.001  # m: the least that Blender lets each of the two be
# Less than this share of the cloth's size is rounding, or too little to see.
SLIGHT = 1e-3
# A garment is crowded if this share of it starts too near. Less is a collar or a cuff.
CROWDED = 0.1
# A gap of this share of its size makes any cloth hover, wherever it starts.
HOVERING = 0.1
# A collider of this many times the cloth's size that holds most of it is a room, and no body.
ROOM = 3.0
# An opening of more than this share of its piece's area is a sheet's rim. A dome's is a half.
RIM = 0.4
# Cloth with no pins meets what lies up to this many times its size below it.
FALL = 2.0


def on_contact(setup: ClothSetup, obstacle: Obstacle, name: str) -> Iterator[Finding]:
    assert setup.distance is not None
    free, gap = setup.points[setup.free], setup.distance + obstacle.thickness
    reach = max(REACH * setup.size, gap)
    box = box_of(np.vstack([free, free + FALL * setup.size * setup.drop]), reach)
    if not overlap(box, box_of(obstacle.points)):
        return
    # Seams that an importer left split are no holes.
    surface, _ = clean(Surface(obstacle.points, obstacle.triangles), keep_loose=False)
    if not len(surface.triangles):
        return
    is_large = length(np.ptp(surface.points, axis=0)) > ROOM * setup.size
    tree = (
        tree_within(surface.points, surface.triangles, box) if is_large else TriangleTree(surface)
    )
    if tree and (depths := _depths(setup, surface, tree, bool(is_large))):
        yield _inside(setup, obstacle, name, *depths)
        return  # all distances would be those of a cloth in the wrong place
    samples = sample(free)
    distances = tree.distances(samples) if tree else np.full(len(samples), length(box[1] - box[0]))
    yield from _on_distance(setup, obstacle, name, distances, gap)
    if holes := tree_within(surface.points, _holes(surface, gap), box):
        to_hole = holes.distances(samples)
        gets_there = (to_hole < reach) | setup.drop.any()
        if (gets_there & (to_hole < distances - SLIGHT * setup.size)).any():
            message = f"Its collider '{obstacle.name}' has a hole where it lies, and may let it in."
            remedy = (
                "Fill the hole, put Collision above any Mask modifier, or collide with a closed, "
                "simple copy of the body."
            )
            yield Finding("cloth-collider-open", "warning", name, message, remedy)


def _depths(
    setup: ClothSetup, surface: Surface, tree: TriangleTree, is_large: bool
) -> tuple[int, float] | None:
    """How many vertices are inside, and how deep. Cloth may also cut through with none."""
    free = setup.points[setup.free]
    inside = np.abs(Winding(surface.points, surface.triangles).numbers(free)) > 0.5
    if is_large and inside.mean() > 0.5:
        inside = ~inside
    depths = tree.distances(free[inside]) if inside.any() else np.empty(0)
    depths = depths[depths > SLIGHT * setup.size]

    edges = edge_ends(np.unique(edge_keys(*half_edges(setup.triangles))))
    starts, ends = setup.points[edges[:, setup.free[edges].all(axis=0)]]
    crossing, shares = tree.crossings(starts, ends)
    # In an open basket the winding number is high too, but there no edge crosses the surface.
    is_swallowed = inside.all() and not len(border(surface.triangles))
    if len(depths) and (len(crossing) or is_swallowed):
        return len(depths), float(depths.max())
    beyond = np.minimum(shares, 1 - shares) * length((ends - starts)[crossing])
    return (0, 0.0) if (beyond > SLIGHT * setup.size).any() else None


def _inside(setup: ClothSetup, obstacle: Obstacle, name: str, count: int, depth: float) -> Finding:
    fault = f"it cuts through '{obstacle.name}'"
    if count:
        vertices = counted(count, "vertex", "vertices")
        fault = f"it has {vertices} inside '{obstacle.name}', up to {distance_text(depth)} deep"
    message = f"On frame {setup.frame}, where its simulation starts, {fault}. It will stick there."
    remedy = (
        "Move it clear, for example with a Shrinkwrap above Cloth that is set to Outside, or "
        "start the character in its rest pose."
    )
    return Finding("cloth-starts-inside", "warning", name, message, remedy)


def _on_distance(
    setup: ClothSetup, obstacle: Obstacle, name: str, distances: Array, gap: float
) -> Iterator[Finding]:
    assert setup.distance is not None
    room = float(np.quantile(distances, CROWDED))
    if room + max(SLIGHT * setup.size, LEAST_DISTANCE) < gap:
        fault = f"{(distances < gap).mean():.0%} of it starts nearer, and will be pushed out"
    elif gap > HOVERING * setup.size:
        fault = f"It is only {distance_text(setup.size)} across, and will hover"
    else:
        return
    message = (
        f"Its collision Distance of {distance_text(setup.distance)} and the Thickness Outer of "
        f"'{obstacle.name}', {distance_text(obstacle.thickness)}, keep them "
        f"{distance_text(gap)} apart. {fault}."
    )
    fitting = min(room, HOVERING / 2 * setup.size)
    remedy = f"Lower the two to {distance_text(fitting)} in all, or model it looser."
    if fitting < 2 * LEAST_DISTANCE:
        remedy = "Lower both, and move it out until it is clear of the collider by their sum."
    yield Finding("cloth-distance-too-large", "warning", name, message, remedy)


def _holes(surface: Surface, gap: float) -> Array:
    """(L, 3): triangles that would close the openings through which a cloth can pass."""
    points, triangles = surface.points, surface.triangles
    covers = lids(border(triangles))
    if not len(covers):
        return covers
    openings, parts = pieces(covers, len(points)), pieces(triangles, len(points))

    def area_of_whole(labels: Array, faces: Array) -> Array:
        """(L,): for each cover, the area of all `faces` that have its label."""
        areas = np.bincount(labels[faces[:, 0]], length(area_vectors(points[faces])), len(points))
        return areas[labels[covers[:, 0]]]

    opening, part = area_of_whole(openings, covers), area_of_whole(parts, triangles)
    holes: Array = covers[(opening > gap**2) & (opening < RIM * part)]
    return holes
