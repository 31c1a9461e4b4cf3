"""What Settle drops, and what that can land on: the meshes that the artist sees."""

from __future__ import annotations

from collections.abc import Container, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from ...engine import Body, Collider, Material, TriangleMesh
from ...engine.values import Array
from ...exporter.assembly import roles
from ...exporter.assembly.bodies import DEFAULT_DENSITY, DEFAULT_MASS
from ...exporter.assembly.pieces import Piece, Pieces, surface
from ...exporter.assembly.requests import MEMORY, metrics_for, placed, with_up
from ...exporter.assembly.tree import Node, top_down
from ...exporter.settings import Metrics
from ...exporter.shapes import Fit, Request, fit
from ...exporter.shapes.cleaning import clean
from ...exporter.shapes.measuring.weighing import union_mass
from ...exporter.shapes.measuring.winding import Winding
from ...exporter.shapes.request import Progress, unwatched
from ...exporter.source import SourceMesh

# Whatever the game's materials say, things are to stay near where they land. A ball stops on
# slopes of up to 6°, and a box on those of up to 35°.
SURFACE = Material(0.7, friction_combine="maximum", rolling_friction=0.1)
LINEAR_DAMPING = 0.3  # 1/s
ANGULAR_DAMPING = 2.0

# A winding number. It is 1 inside a closed mesh, and 5/6 in the middle of a crate with no lid.
ENCLOSED = 0.98

GROUND, DROPPED = 1, 2  # their bits, for queries


def sort_out(
    nodes: list[Node], selected: Container[str]
) -> tuple[dict[Node, list[Node]], list[Node]]:
    """Each selected node with all that is under it, and all other nodes."""
    families: dict[Node, list[Node]] = {}
    head: dict[Node | None, Node | None] = {None: None}
    for node in top_down(nodes):
        top = head[node] = head[node.parent] or (node if node.name in selected else None)
        if top is not None:
            families.setdefault(top, []).append(node)
    return families, [node for node in nodes if head[node] is None]


def is_seen(node: Node) -> bool:
    """A collider that stands for another mesh is left out, since that mesh is what shows."""
    stands_in = node.game.collider or (node.hint is not None and node.hint.unreal)
    return node.has_faces and node.source.visible and not stands_in


def is_solid(node: Node) -> bool:
    return node.collides and not node.game.ghost and node.role not in roles.SENSING


class Ground:
    """The meshes that stay put. Each becomes a body only when something comes near it."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self._nodes, self._pieces = list(nodes), Pieces()
        self._shape, bounds = cache(_as_it_is), cache(_bounds)
        centers, halves = np.empty((2, len(nodes), 3))
        for row, node in enumerate(nodes):
            linear, (center, half) = node.frame.axes @ node.frame.residue, bounds(node.source.mesh)
            centers[row], halves[row] = linear @ center + node.frame.position, np.abs(linear) @ half
        self._centers, self._halves = centers, halves  # of their boxes
        self._waiting = np.ones(len(nodes), bool)

    @property
    def reached(self) -> list[Node]:
        return [self._nodes[row] for row in np.flatnonzero(~self._waiting)]

    def depth(self, down: Array) -> float:
        """How far along `down` its lowest point lies."""
        return float((self._centers @ down + self._halves @ np.abs(down)).max())

    def newly_within(self, centers: Array, radii: Array) -> list[Body]:
        """The bodies that these spheres, (N, 3) and (N,), may touch, and no earlier ones did."""
        low, high = (centers - radii[:, None]).min(axis=0), (centers + radii[:, None]).max(axis=0)
        near = (np.abs(self._centers - (low + high) / 2) <= self._halves + (high - low) / 2).all(1)
        bodies = []
        for row in np.flatnonzero(near & self._waiting):
            gaps = np.maximum(np.abs(centers - self._centers[row]) - self._halves[row], 0)
            if (np.linalg.norm(gaps, axis=1) <= radii).any():
                self._waiting[row] = False
                bodies.append(self._body(self._nodes[row]))
        return bodies

    def enclosing(self, points: Array) -> dict[int, Node]:
        """For each row of `points`, (N, 3), that is inside a mesh with outward faces: that mesh."""
        found: dict[int, Node] = {}
        for row in np.flatnonzero(~self._waiting):
            is_near = (np.abs(points - self._centers[row]) < self._halves[row]).all(axis=1)
            if is_near.any() and not self._holds_all(row):
                node, near = self._nodes[row], np.flatnonzero(is_near)
                numbers = self._winding_numbers(node, points[near])
                found |= dict.fromkeys(near[numbers > ENCLOSED].tolist(), node)
        return found

    def _holds_all(self, row: int) -> bool:
        """Whether all other obstacles are well inside it, as in a sky."""
        reaches = np.abs(self._centers - self._centers[row]) + self._halves
        return bool(0 < (reaches < self._halves[row]).all(axis=1).sum() == len(self._nodes) - 1)

    def _winding_numbers(self, node: Node, points: Array) -> Array:
        assert node.source.mesh is not None
        frame = node.frame
        for collider in self._shape(self._pieces.get(node.source.mesh, frame, frame)):
            mesh = collider.shape
            assert isinstance(mesh, TriangleMesh)
            winding = Winding(mesh.points.astype(np.float64), mesh.triangles.astype(np.int64))
            return winding.numbers((points - frame.position) @ frame.axes)
        return np.zeros(len(points))

    def _body(self, node: Node) -> Body:
        assert node.source.mesh is not None
        frame = node.frame
        return Body(
            self._shape(self._pieces.get(node.source.mesh, frame, frame)),
            motion="static",
            position=frame.position,
            rotation=frame.rotation,
            ray_mask=GROUND,
        )


class Dropper:
    """Makes the bodies that fall. However small, a bowl is hollow, and a ring has its hole."""

    def __init__(self, metrics: Metrics) -> None:
        self._metrics, self._pieces = replace(metrics, small=0.0, tolerance=None), Pieces()
        self._progress: Progress = unwatched
        self._fit, self._weigh = cache(self._fit_pieces), cache(union_mass)

    def body(self, root: Node, meshes: Sequence[Node], progress: Progress) -> Body | None:
        """None if nothing in `meshes` has a size."""
        self._progress, frame = progress, root.frame
        pieces = tuple(
            self._pieces.get(node.source.mesh, node.frame, frame)
            for node in meshes
            if node.source.mesh
        )
        request, metrics = placed(Request(dynamic=True), root), metrics_for(self._metrics, root)
        request = with_up(request, root, self._fit(pieces, request, metrics))
        colliders = self._fit(pieces, request, metrics).colliders
        if not colliders:
            return None
        solid = self._weigh(colliders)
        mass = DEFAULT_DENSITY * solid.volume or DEFAULT_MASS
        return Body(
            colliders,
            name=root.name,
            position=frame.position,
            rotation=frame.rotation,
            mass=mass,
            center_of_mass=solid.center.tolist(),
            inertia=(solid.inertia * mass).tolist(),
            linear_damping=LINEAR_DAMPING,
            angular_damping=ANGULAR_DAMPING,
            lock_position=root.source.lock_location,
            lock_rotation=root.source.lock_rotation,
            continuous=True,
            ray_mask=DROPPED,
        )

    def _fit_pieces(self, pieces: tuple[Piece, ...], request: Request, metrics: Metrics) -> Fit:
        result = fit(surface(pieces), request, metrics, self._progress, memory=MEMORY)
        colliders = tuple(replace(each, material=SURFACE) for each in result.colliders)
        return replace(result, colliders=colliders)


def _as_it_is(piece: Piece) -> tuple[Collider, ...]:
    cleaned, _ = clean(surface([piece]), keep_loose=False)
    if not len(cleaned.triangles):
        return ()
    return (Collider(TriangleMesh(cleaned.points, cleaned.triangles), material=SURFACE),)


def _bounds(mesh: SourceMesh) -> tuple[Array, Array]:
    """The centre and the half sides of its box."""
    points = mesh.positions[np.isfinite(mesh.positions).all(axis=1)].astype(np.float64)
    low, high = (points.min(axis=0), points.max(axis=0)) if len(points) else np.zeros((2, 3))
    return (low + high) / 2, (high - low) / 2
