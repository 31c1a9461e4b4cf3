"""The motion of a cloth's object as a whole, which keyframes carry more cheaply than targets."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ...engine import Keyframes
from ...engine.values import Array, Quaternion, Vector
from ..assembly.frames import Frame, split
from ..assembly.thinning import ANGLE_TOLERANCE, POSITION_TOLERANCE, needed_keys
from ..rotations import nearest_axes, quaternion, unflipped
from ..source import SourceObject
from ..tidying import NOISE
from .bake import ClothBake


@dataclass(frozen=True, eq=False)
class Course:
    """A rigid frame at each of a bake's F rows, and what it leaves of the object's matrix."""

    origins: Array  # (F, 3), in the world, with the carrier held where it starts
    axes: Array  # (F, 3, 3)
    residues: Array  # (F, 3, 3): scale, mirror and shear
    rest: Frame  # the object's, at the timeline's start
    noise: float  # m: how unsure Blender's float32 is of a place, so far out in the world

    def shifted(self, offsets: Array) -> Course:
        """With its origins moved by (F, 3) offsets along its own axes."""
        return replace(self, origins=self.origins + np.einsum("fij,fj->fi", self.axes, offsets))

    def track(self, reach: float) -> Array:
        """(F, 3, 3): the tips of its axes, `reach` metres long, which show moves and turns."""
        tips: Array = self.origins[:, None] + reach * self.axes.transpose(0, 2, 1)
        return tips

    def pose(self, row: int) -> tuple[Vector, Quaternion]:
        frame = self.rest
        if self._strays([row], np.array(frame.position), frame.axes):
            frame = split(np.column_stack([self.axes[row], self.origins[row]]))
        return frame.position, frame.rotation

    def keyframes(self, rows: Array, times: Array, *, loop: bool) -> Keyframes | None:
        """For evenly spaced `times`. None if it does not move in those `rows`."""
        if not self._strays(rows, self.origins[rows[0]], self.axes[rows[0]]):
            return None
        positions = self.origins[rows]
        rotations = unflipped(np.array([quaternion(axes) for axes in self.axes[rows]]))
        kept = needed_keys(positions, rotations)
        return Keyframes(times[kept], positions[kept], rotations[kept], loop=loop)

    def _strays(self, rows: Array | list[int], origin: Array, axes: Array) -> bool:
        moved = np.abs(self.origins[rows] - origin).max() > POSITION_TOLERANCE + self.noise
        return bool(moved or np.abs(self.axes[rows] - axes).max() > ANGLE_TOLERANCE)


def course_of(item: SourceObject, bake: ClothBake, carrier: str | None) -> Course:
    """`carrier` names the object whose motion the game supplies, and which is taken out here."""
    matrices, rest = bake.matrices[item.name], split(item.matrix)
    origins, axes = matrices[:, :3, 3], _axes(matrices, rest)
    noise = NOISE * float(np.abs(origins).max())

    residues = axes.transpose(0, 2, 1) @ matrices[:, :3, :3]
    unscaled = np.abs(residues - rest.residue).max(axis=(1, 2)) <= NOISE * abs(rest.residue).max()
    residues[unscaled] = rest.residue  # with no noise, so that what is still stays still

    if carrier is not None and carrier in bake.matrices:
        row = int(np.clip(bake.timeline_start - bake.start, 0, len(matrices) - 1))
        carrying = bake.matrices[carrier]
        undo = _axes(carrying, split(carrying[row])).transpose(0, 2, 1)
        origins, axes = np.einsum("fij,fj->fi", undo, origins - carrying[:, :3, 3]), undo @ axes
        # The carrier starts wherever it puts the object at rest: the bake may not reach back there.
        held = rest.axes @ axes[row].T
        origins, axes = rest.position + (origins - origins[row]) @ held.T, held @ axes
    return Course(origins, axes, residues, rest, noise)


def _axes(matrices: Array, rest: Frame) -> Array:
    return nearest_axes(matrices[:, :3, :3], np.eye(3) if rest.collapsed else rest.residue)
