"""Bodies that break as they are recorded. Their pieces play for them, from the first frame on.

Until the break the pieces move as one, and fit so well that they show the whole. So no player needs
to hide or to reveal anything.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from ...engine import World
from ...engine.maths import compose, matrix_of, rotate
from ...engine.values import Array
from ..findings import Finding
from ..scene import Scene, SceneBody
from ..settings import Playback
from . import remarks
from .running import simulated_rows


@dataclass(frozen=True, eq=False)
class Played:
    """A body, and its pose at each of F frames."""

    entry: SceneBody
    form: Playback
    positions: Array  # (F, 3)
    rotations: Array  # (F, 4)


class Breaks:
    """Watches the bodies of `forms`, which go by their places in the Scene."""

    def __init__(self, world: World, scene: Scene, forms: Mapping[int, Playback]) -> None:
        self._scene, self._forms = scene, forms
        self._piece_rows: dict[int, range] = {}  # by the whole's row
        first = len(scene.bodies)
        for row, entry in enumerate(scene.bodies):
            if entry.fracture:
                self._piece_rows[row] = range(first, first := first + len(entry.fracture.pieces))
        self._wholes = {r: world[scene.bodies[r].name] for r in forms if r in self._piece_rows}
        self._frames_whole = dict.fromkeys(self._wholes, 0)
        # In the world: what is to be recorded.
        self.rows = [*forms, *(row for whole in self._wholes for row in self._piece_rows[whole])]

    def look(self) -> None:
        """Call it at each frame."""
        for row, whole in self._wholes.items():
            self._frames_whole[row] += whole.in_play

    def played(self, positions: Array, rotations: Array, findings: list[Finding]) -> list[Played]:
        """From the poses of `rows`. A whole that broke stays for its name, with nothing to draw."""
        poses = dict(zip(self.rows, zip(positions, rotations, strict=True), strict=True))
        moving, result = set(simulated_rows(self._scene)), []
        for row, form in self._forms.items():
            whole = Played(self._scene.bodies[row], form, *poses[row])
            frames = self._frames_whole.get(row, len(whole.positions))
            if frames < len(whole.positions):
                pieces = list(_pieces(whole, frames, [poses[r] for r in self._piece_rows[row]]))
                findings.append(remarks.broke(whole.entry.name, len(pieces), frames))
                result += [_unseen(whole, frames), *pieces]
            elif row in moving:  # a wall that stood is still a wall
                result.append(whole)
                if whole.entry.fracture:
                    findings.append(remarks.unbroken(whole.entry.name))
        return result


def _unseen(whole: Played, frames: int) -> Played:
    """It stays where it was last whole."""
    held = np.minimum(np.arange(len(whole.positions)), frames - 1)
    entry = replace(whole.entry, visual=None)
    return Played(entry, "nodes", whole.positions[held], whole.rotations[held])


def _pieces(whole: Played, frames: int, poses: list[tuple[Array, Array]]) -> Iterator[Played]:
    """For the first `frames` they were out of play, and go with the whole."""
    assert whole.entry.fracture is not None
    origins, turns = whole.positions[:frames].T, whole.rotations[:frames].T
    axes = matrix_of(turns)
    for piece, (positions, rotations) in zip(whole.entry.fracture.pieces, poses, strict=True):
        offset, turn = (np.tile(each, (frames, 1)).T for each in (piece.position, piece.rotation))
        positions[:frames] = (origins + rotate(axes, offset)).T
        rotations[:frames] = compose(turns, turn).T
        start = replace(piece.body, position=positions[0].tolist(), rotation=rotations[0].tolist())
        yield Played(replace(piece, body=start), whole.form, positions, rotations)
