"""Finds the mesh that each collider-only helper, such as UCX_Crate_00, stands in for."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...engine.values import Array
from ..findings import Finding
from .hints import Hint, stem
from .tree import Node


@dataclass
class _Family:
    """The meshes that go by one name, but for `.001`."""

    members: list[Node]

    @cached_property
    def boxes(self) -> Array:
        return np.array([_world_box(node) for node in self.members])

    @cached_property
    def _sides(self) -> Array:
        """(2, 3, N): the same in long rows, which are quick to compare."""
        return self.boxes.transpose(1, 2, 0).copy()

    def touching(self, box: Array) -> list[tuple[Node, Array]]:
        """The members whose boxes meet `box`, with those boxes."""
        lows, highs = self._sides
        meets = ((lows <= box[1, :, None]) & (highs >= box[0, :, None])).all(axis=0)
        return [(self.members[k], self.boxes[k]) for k in meets.nonzero()[0].tolist()]


class Subjects:
    """The meshes that a helper may stand in for. Names never match across instances."""

    def __init__(self, nodes: list[Node]) -> None:
        self._families: dict[tuple[str | None, str], _Family] = defaultdict(lambda: _Family([]))
        for node in filter(_can_be_subject, nodes):
            self._families[node.source.instancer, stem(_plain_name(node))].members.append(node)

    def find(self, helper: Node, hint: Hint, findings: list[Finding]) -> Node | None:
        stems = dict.fromkeys(map(stem, hint.subjects))
        parent = helper.parent if helper.parent and _can_be_subject(helper.parent) else None
        if parent is not None and stem(_plain_name(parent)) in stems:
            return parent

        keys = [(helper.source.instancer, name) for name in stems]
        families = [self._families[key] for key in keys if key in self._families]
        named, gap = _nearest(helper, hint, families) if families else (None, np.inf)
        if not hint.unreal:
            return named if gap == 0 else None  # Godot's helpers may well stand alone
        if parent is None or gap <= _gaps(_world_box(helper), _world_box(parent)[None])[0]:
            return named
        findings.append(
            Finding(
                "collider-misnamed",
                "note",
                helper.name,
                f'It lies on its parent, "{parent.name}", but is not named after it. It is used '
                "as the parent's collider.",
                f'Rename it to "{hint.tag}{parent.original}_00", or the next free number.',
            )
        )
        return parent


def _can_be_subject(node: Node) -> bool:
    return node.source.mesh is not None and not node.is_helper


def _plain_name(node: Node) -> str:
    """The name without a Godot suffix: Crate for Crate-rigid."""
    return node.hint.subjects[0] if node.hint else node.original


def _nearest(helper: Node, hint: Hint, families: list[_Family]) -> tuple[Node, float]:
    """The best of the meshes that the name may mean, and its distance in metres.

    Blender numbers a duplicated mesh and its duplicated helpers each on their own, so where they
    lie says more than their `.001`. The name decides among meshes that the helper touches.
    """
    box = _world_box(helper)
    near = [pair for family in families for pair in family.touching(box)]
    if len(near) == 1:
        return near[0][0], 0.0
    nodes = [node for node, _ in near] or [node for family in families for node in family.members]
    boxes = np.array([each for _, each in near]) if near else np.vstack([f.boxes for f in families])
    gaps = _gaps(box, boxes)
    apart = np.linalg.norm((boxes - box).sum(axis=1), axis=1).tolist()
    ranks = {name: rank for rank, name in enumerate(hint.subjects)}

    def order(index: int) -> tuple[int, float]:
        return ranks.get(_plain_name(nodes[index]), len(ranks)), apart[index]

    best = min((gaps == gaps.min()).nonzero()[0].tolist(), key=order)
    return nodes[best], float(gaps[best])


def _gaps(box: Array, boxes: Array) -> Array:
    """The distance from one box, (2, 3), to each of many, (N, 2, 3); zero where they overlap."""
    between = np.maximum(boxes[:, 0] - box[1], box[0] - boxes[:, 1])
    result: Array = np.linalg.norm(np.maximum(between, 0), axis=1)
    return result


def _world_box(node: Node) -> Array:
    """(2, 3): the least and the greatest corner of a box around the object."""
    mesh, frame = node.source.mesh, node.frame
    points = np.empty((0, 3)) if mesh is None else mesh.positions
    points = points[np.isfinite(points).all(axis=1)]
    if not len(points):
        return np.array([frame.position, frame.position])
    low, high, linear = points.min(axis=0), points.max(axis=0), frame.axes @ frame.residue
    center = linear @ (low + high) / 2 + frame.position
    reach = np.abs(linear) @ (high - low) / 2
    return np.array([center - reach, center + reach])
