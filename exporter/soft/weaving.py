"""The soft bodies of one object, before they are pinned: their particles, links and visuals."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...engine import Cloth, Particles, Rope, SoftBody
from ...engine.facets import area_vectors, length, weld
from ...engine.values import ALL_BITS, LARGEST, Array
from ..assembly.bodies import DEFAULT_DENSITY
from ..assembly.tree import Node
from ..cloth import corners  # the module, as it may be the one that is importing this
from ..cloth.bake import HELD
from ..findings import Finding
from ..source import SourceMesh
from . import notes
from .dressing import dressed
from .entry import Surface
from .lines import chains, line_length, resampled
from .settings import SoftSettings, Web
from .tubes import beads, tube

ROPE_DENSITY = 700.0  # kg/m³: laid hemp or polyester, with the air between its strands
CLOTH_WEIGHT = 0.3  # kg/m²: a light canvas
_SEGMENTS = 8, 48  # of a rope: enough to sag in a curve, and few enough to cost little
_SEGMENT_RADII = 4  # a shorter segment shows no more of a bend
_SHARED = "stiffness", "max_stretch", "strength", "damping", "drag", "friction", "gravity_scale"


class Unweavable(Exception):
    """The object gives no soft body. Its arguments are why, and the remedy."""


@dataclass(frozen=True, eq=False)
class Woven:
    body: SoftBody  # with no pins
    surface: Surface | None
    pinned: Array  # the particles of the pin group


def weave(node: Node, soft: SoftSettings, findings: list[Finding]) -> list[Woven]:
    """One, or a rope for each chain of edges. Raises Unweavable."""
    weaver = _Weaver(node, soft, findings)
    kinds = {"rope": weaver.ropes, "cloth": weaver.cloth, "particles": weaver.particles}
    try:
        return list(kinds[soft.kind]())
    except ValueError as error:
        raise Unweavable(str(error).rpartition("': ")[2], "Correct that setting.") from None


class _Weaver:
    def __init__(self, node: Node, soft: SoftSettings, findings: list[Finding]) -> None:
        self._node, self._item, self._soft, self._findings = node, node.source, soft, findings
        web = _checked(node.source.web)
        self._mirrored = np.linalg.det(node.frame.residue) < 0
        self._vertices = web.placed(node.frame).astype(np.float32) + np.float32(0)
        # An imported mesh is split along its seams, where it would fall apart.
        firsts, self._particle = weld(self._vertices)
        self._points = self._vertices[firsts]
        ends = np.sort(self._particle[web.edges], axis=1)
        self._edges = np.unique(ends[ends[:, 0] != ends[:, 1]], axis=0)
        self._held = np.bincount(self._particle, web.weights >= HELD) > 0
        if web.weights.any() and not self._held.any():
            findings.append(notes.weights_too_light(node.name))

    def ropes(self) -> Iterator[Woven]:
        if (found := chains(self._edges)) is None:
            remedy = "Split it where it branches, or make it Cloth or Particles."
            raise Unweavable("three or more of its edges meet at a vertex", remedy)
        if not found:
            raise Unweavable("it has no edge with a length", "Use a curve, or a chain of edges.")
        if any(chain[0] == chain[-1] for chain in found):
            self._findings.append(notes.ring_opened(self._node.name))
        for number, chain in enumerate(found, 1):
            yield self._rope(self._node.name + f"/{number}" * (len(found) > 1), chain)

    def cloth(self) -> Iterator[Woven]:
        mesh = self._faces()
        used, triangles = np.unique(self._particle[mesh.triangles], return_inverse=True)
        points, triangles = self._points[used], triangles.reshape(-1, 3)
        if loose := len(self._points) - len(used):
            self._findings.append(notes.loose_left_out(self._node.name, loose))
        area = float(length(area_vectors(points[triangles].astype(np.float64))).sum())
        body = Cloth(points, triangles, **self._fields(CLOTH_WEIGHT * area), **self._bending())
        yield self._woven(body, mesh, used.searchsorted(self._particle), self._held[used])

    def particles(self) -> Iterator[Woven]:
        points, radius = self._points, self._soft.radius
        fields = self._fields(DEFAULT_DENSITY * len(points) * 4 / 3 * math.pi * radius**3)
        body = Particles(points, self._edges, **fields)
        if self._node.has_faces:  # such as a jelly, whose faces ride on its springs
            yield self._woven(body, self._faces(), self._particle, self._held)
        else:
            yield self._woven(body, *beads(points, radius), self._held)

    def _rope(self, name: str, chain: list[int]) -> Woven:
        soft, line = self._soft, self._points[chain].astype(np.float64)
        span = line_length(line)
        segments = soft.segments or np.clip(span / (_SEGMENT_RADII * soft.radius), *_SEGMENTS)
        points, pinned = resampled(line, np.flatnonzero(self._held[chain]), span / segments)
        rest = float(f"{span * (1 + soft.slack):.7g}")  # the points are no surer than float32
        fields = self._fields(ROPE_DENSITY * math.pi * soft.radius**2 * rest)
        fields["name"] = name
        body = Rope(points, length=rest, **fields, **self._bending())
        held = np.isin(np.arange(len(points)), pinned)
        return self._woven(body, *tube(body.points.astype(np.float64), soft.radius), held)

    def _faces(self) -> SourceMesh:
        """Its mesh in the world, less the triangles that have two corners in one place."""
        mesh = self._item.mesh
        triangles = self._particle[mesh.triangles] if mesh else np.zeros((0, 3))
        kept = np.flatnonzero((triangles != np.roll(triangles, 1, axis=1)).all(axis=1))
        if mesh is None or not len(kept):
            raise Unweavable("it has no faces", "Give it faces, or make it a Rope or Particles.")
        # A mirror turns triangles inside out; swapping two corners turns them back.
        winding = (0, 2, 1) if self._mirrored else (0, 1, 2)
        return replace(corners.reordered(mesh, kept, winding), positions=self._vertices)

    def _fields(self, own_mass: float) -> dict[str, Any]:
        soft, game = self._soft, self._node.game
        return {name: getattr(soft, name) for name in _SHARED} | {
            "name": self._node.name,
            "mass": float(f"{own_mass:.6g}") if soft.mass is None else soft.mass,
            "radius": soft.radius,
            "velocity": game.velocity,
            "group": 1 if game.group is None else game.group,
            "mask": ALL_BITS if game.mask is None else game.mask,
            "can_sleep": not game.never_sleeps,
        }

    def _bending(self) -> dict[str, Any]:
        return {"bend_stiffness": self._soft.bend_stiffness, "max_bend": self._soft.max_bend}

    def _woven(self, body: SoftBody, mesh: SourceMesh, riders: Array, held: Array) -> Woven:
        surface = dressed(self._item, mesh, riders) if self._item.renderable else None
        return Woven(body, surface, np.flatnonzero(held))


def _checked(web: Web | None) -> Web:
    if web is None or not len(web.positions):
        raise Unweavable("it has no vertices", "Use a mesh or a curve that is not empty.")
    if not (np.abs(web.positions) <= LARGEST).all():
        remedy = "Delete those vertices, or mend the modifier that makes them."
        raise Unweavable("it has vertices that are infinite, huge or not a number", remedy)
    return web
