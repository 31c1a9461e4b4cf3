"""Advice on the cloth itself: its pieces, its fineness and what moves its pins."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ....engine.dynamics.sleep import islands
from ....engine.facets import length
from ....engine.values import Array
from ...findings import Finding
from ...shapes.measuring.topology import border
from ...wording import distance_text
from .setup import ClothSetup

# Borders this near, as a share of an edge, look like one seam.
SEAM = 0.05
# A fold takes some four edges. With fewer than this along its diagonal, a cloth has only a few.
FINE = 32
# Measured: from a self collision distance of this share of an edge, a flat grid stirs by itself.
PUCKERING = 0.4


def on_garment(setup: ClothSetup, name: str) -> Iterator[Finding]:
    corners = setup.points[setup.triangles]
    edge = float(np.median(length(corners - corners[:, (1, 2, 0)]).min(axis=1)))
    yield from _on_pieces(setup, name, edge)
    if setup.smoothed_by is not None and edge * FINE > setup.size:
        message = (
            f"'{setup.smoothed_by}' comes after Cloth, so it only smooths a simulation whose edges "
            f"are {distance_text(edge)} long, and adds no wrinkles."
        )
        remedy = "For wrinkles, move it above Cloth. The simulation then takes longer."
        yield Finding("cloth-subdivided-late", "note", name, message, remedy)
    if setup.self_distance is not None and setup.self_distance > PUCKERING * edge > 0:
        message = (
            f"Its self collision Distance of {distance_text(setup.self_distance)} is too large for "
            f"edges of {distance_text(edge)}: neighbouring faces repel each other, and it puckers."
        )
        remedy = f"Lower Self Collisions > Distance to {distance_text(edge / 3)} or less."
        yield Finding("cloth-distance-too-large", "warning", name, message, remedy)


def _on_pieces(setup: ClothSetup, name: str, edge: float) -> Iterator[Finding]:
    links = np.hstack([setup.triangles.T[:2], setup.triangles.T[1:], setup.threads.T])
    labels = islands(links, len(setup.points))
    pieces = np.unique(labels[setup.triangles[:, 0]])
    if len(pieces) < 2:
        return
    said = f"It is in {len(pieces):,} loose pieces"
    unpinned = np.setdiff1d(pieces, labels[setup.pins > 0])
    if _have_seam(setup, labels, SEAM * edge):
        message = f"{said}, whose borders meet but are not joined, so those seams will open."
        remedy = (
            "Join them with Mesh > Merge > By Distance. For parts of several colours, use "
            "materials or paint: the export splits them."
        )
        yield Finding("cloth-in-pieces", "warning", name, message, remedy)
    elif 0 < len(unpinned) < len(pieces):
        message = f"{said}. Nothing holds {len(unpinned):,} of them, which will fall off."
        remedy = "Pin or sew them, or make them an object of their own with a Surface Deform."
        yield Finding("cloth-in-pieces", "warning", name, message, remedy)
    else:
        message = f"{said}, each of which moves by itself."
        remedy = "If they are one garment, merge their vertices, or link them with sewing edges."
        yield Finding("cloth-in-pieces", "note", name, message, remedy)


def _have_seam(setup: ClothSetup, labels: Array, near: float) -> bool:
    """Whether free vertices on the borders of two pieces share a cell of one of two grids."""
    ends = np.unique(border(setup.triangles))
    ends = ends[setup.free[ends]]
    if not len(ends) or near == 0:
        return False
    for shift in (0.25, 0.75):  # a cell's wall may part a pair, but hardly in both grids
        cells = np.floor(setup.points[ends] / near + shift)
        by_piece = np.unique(np.column_stack([cells, labels[ends]]), axis=0)
        if len(by_piece) > len(np.unique(cells, axis=0)):
            return True
    return False


def on_pins(setup: ClothSetup, name: str, rig: str) -> Finding:
    """For pins that lie on a character whom `rig` poses, and do not follow it."""
    if setup.slip == "armature after":
        fault = "its Armature modifier comes after Cloth, so the cloth never feels that motion"
        remedy = "Move the Armature modifier above Cloth."
    elif setup.slip == "no weights":
        fault = "its pins have no weight on any bone, so they stay behind"
        remedy = "Weight them to the bones, for example with Object > Parent > Automatic Weights."
    else:
        fault = "no armature moves its pins, so they stay behind"
        remedy = f"Add an Armature modifier for '{rig}' above Cloth, and weight the pins to bones."
    message = f"It is pinned to a character that '{rig}' poses, but {fault}."
    return Finding("cloth-pins-unrigged", "warning", name, message, remedy)
