"""Advice from the meshes around a cloth: those that it ignores, and the one that wears it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from ....engine.facets import length
from ....engine.values import Array
from ...findings import Finding
from ...source import Source, SourceMesh, SourceObject
from .garment import on_pins
from .nearby import REACH, box_of, overlap, sample, tree_within
from .setup import ClothSetup

# A cloth lies on a mesh that is near this share of it. A flag's pole is near less.
DRAPED = 1 / 3
# A cape or a skirt is modelled flared, so that only this share of it is near its wearer.
WORN = 0.05


class Neighbours:
    """The meshes that are drawn and are no cloth, at the timeline's start."""

    def __init__(self, source: Source) -> None:
        self._meshes = [
            (item, item.mesh)
            for item in source.objects
            if item.mesh and len(item.mesh.triangles) and item.visible and item.renderable
            if item.deforming not in ("cloth", "soft body")
        ]

    def advice(self, setup: ClothSetup, name: str) -> Iterator[Finding]:
        if setup.pins.any() and setup.slip and (rig := setup.rig or self._rig_at_pins(setup)):
            yield on_pins(setup, name, rig)
        if not setup.free.any():
            return
        drops = setup.drop.any()
        if setup.distance is None:
            if drops:
                message = "It has no pins, and its Object Collisions are off, so it falls for ever."
                remedy = "Choose a Pin Group under Shape, or turn Object Collisions on."
                yield Finding("cloth-no-collider", "warning", name, message, remedy)
            return
        ignored, is_caught = self._draped_on(setup), True
        if ignored is None and drops:
            ignored, is_caught = self._fall(setup)
        if ignored is not None:
            message = f"It will pass through '{ignored}', which is not one of its colliders."
            remedy = (
                f"Give '{ignored}' Physics > Collision, and put it in the cloth's Collision "
                "Collection if there is one. If none is wanted, turn Object Collisions off."
            )
            yield Finding("cloth-no-collider", "warning", name, message, remedy)
        elif not is_caught:
            message = "It has no pins, and no collider is near it or below, so it falls for ever."
            remedy = "Choose a Pin Group under Shape, or put an object with Collision under it."
            yield Finding("cloth-no-collider", "warning", name, message, remedy)

    def _rig_at_pins(self, setup: ClothSetup) -> str | None:
        pins, reach = sample(setup.points[setup.pins > 0]), REACH * setup.size
        for item, points, triangles in self._within(box_of(pins, reach)):
            rig = setup.characters.get(item.name)
            if rig and _are_near(pins, points, triangles, reach).mean() > DRAPED:
                return rig
        return None

    def _draped_on(self, setup: ClothSetup) -> str | None:
        """A collider near by stands for what is drawn there, as a simple copy of a body does."""
        samples, reach = sample(setup.points[setup.free]), REACH * setup.size
        bare = np.ones(len(samples), bool)
        for obstacle in setup.obstacles:
            bare &= ~_are_near(samples, obstacle.points, obstacle.triangles, reach)
        shares = {}
        for item, points, triangles in self._ignored(setup, box_of(samples, reach)):
            near = _are_near(samples, points, triangles, reach)
            share = (bare & near).mean()
            is_worn = item.deforming == "skin" and share > max(WORN, near.mean() / 2)
            if is_worn or share > DRAPED:
                shares[item.name] = share
        return max(shares, key=shares.__getitem__, default=None)

    def _fall(self, setup: ClothSetup) -> tuple[str | None, bool]:
        """The first mesh that it would drop through, and whether any collider is in its way."""
        upright, reach = _upright(setup.drop), REACH * setup.size
        samples = sample(setup.points[setup.free]) @ upright.T
        shaft = box_of(samples)
        shaft[0, 2] = -np.inf
        wider = shaft + np.array([[-reach], [reach]])
        boxes = [box_of(obstacle.points @ upright.T) for obstacle in setup.obstacles]
        tops = [box[1, 2] for box in boxes if overlap(box, wider)]
        floor = max(tops, default=-np.inf) + reach
        landings = {}
        for item, points, triangles in self._ignored(setup, shaft, upright):
            if tree := tree_within(points, triangles, shaft):
                ends = samples.copy()
                ends[:, 2] = min(points[:, 2].min(), samples[:, 2].min()) - reach
                rays, shares = tree.crossings(samples, ends)
                heights = samples[rays, 2] + shares * (ends - samples)[rays, 2]
                if (heights > floor).any():
                    landings[item.name] = heights.max()
        return max(landings, key=landings.__getitem__, default=None), bool(tops)

    def _ignored(
        self, setup: ClothSetup, box: Array, turn: Array | None = None
    ) -> Iterator[tuple[SourceObject, Array, Array]]:
        known = setup.riders | {obstacle.name for obstacle in setup.obstacles}
        found = self._within(box, turn)
        return (each for each in found if (each[0].original or each[0].name) not in known)

    def _within(
        self, box: Array, turn: Array | None = None
    ) -> Iterator[tuple[SourceObject, Array, Array]]:
        """Those that may reach into `box`, with their points and triangles, in a turned world."""
        turn = np.eye(3) if turn is None else turn
        centers, radii = self._spheres
        centers = centers @ turn.T
        with np.errstate(invalid="ignore"):
            reaching = length(centers - centers.clip(*box)) <= radii
        for index in np.flatnonzero(reaching):
            item, mesh = self._meshes[index]
            matrix = turn @ item.matrix[:3]
            yield item, mesh.positions @ matrix[:, :3].T + matrix[:, 3], mesh.triangles

    @cached_property
    def _spheres(self) -> tuple[Array, Array]:
        """Centres, (N, 3), and radii, (N,). Those of a mesh that is not finite reach nothing."""
        boxes = _boxes([mesh for _, mesh in self._meshes])
        matrices = np.array([item.matrix[:3] for item, _ in self._meshes]).reshape(-1, 3, 4)
        axes, origins = matrices[..., :3], matrices[..., 3]
        with np.errstate(invalid="ignore"):
            centers = np.einsum("nij,nj->ni", axes, boxes.mean(axis=1)) + origins
            halves = np.einsum("nij,nj->ni", np.abs(axes), boxes[:, 1] - boxes[:, 0]) / 2
        return centers, length(halves)


def _boxes(meshes: Sequence[SourceMesh]) -> Array:
    """(N, 2, 3). A level's objects share few meshes."""
    known = {mesh: box_of(mesh.positions) for mesh in set(meshes)}
    return np.array([known[mesh] for mesh in meshes], np.float64).reshape(-1, 2, 3)


def _are_near(samples: Array, points: Array, triangles: Array, reach: float) -> Array:
    tree = tree_within(points, triangles, box_of(samples, reach))
    return tree.distances(samples, reach) <= reach if tree else np.zeros(len(samples), bool)


def _upright(down: Array) -> Array:
    """(3, 3): the reflection that takes `down` to -Z. Nothing here minds a mirror."""
    normal = down + np.array([0, 0, 1])
    if length(normal) < 1e-9:
        return np.eye(3)
    mirror: Array = np.eye(3) - 2 * np.outer(normal, normal) / (normal @ normal)
    return mirror
