"""What a preview draws in place of objects: soft bodies, the pieces of what broke, and water."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import numpy as np

from ...engine import Water
from ...exporter.scene import Scene, SceneBody
from ...exporter.soft.entry import SceneSoftBody
from ...exporter.visual import Visual
from .figures import Figure, corner_colors, figure_of
from .sights import Sight, SoftState

WATER_OPACITY = 0.55  # a waterline shows clearly, and what has sunk can still be made out
WATER_COLOR = (0.05, 0.3, 0.6, 1.0)  # linear; for water with no material


class Doubles:
    """What has not changed since the last look keeps its arrays, and so stays on the GPU."""

    def __init__(self, scene: Scene) -> None:
        self._soft = [
            _Soft(entry, row)
            for row, entry in enumerate(scene.soft_bodies)
            if entry.visual and not is_hidden(entry)
        ]
        self._rubble = [
            _Rubble(scene.bodies[whole], rows)
            for whole, rows in piece_rows(scene).items()
            if not is_hidden(scene.bodies[whole])
        ]
        waters = ((row, scene.bodies[row].visual) for row in water_rows(scene))
        self._waters = {row: _see_through(visual) for row, visual in waters if visual}

    def __bool__(self) -> bool:
        return bool(self._soft or self._rubble or self._waters)

    def figures(self, sight: Sight) -> list[Figure]:
        """In the order in which to draw them."""
        broken = (each for each in self._rubble if sight.in_play[each.rows].any())
        return [
            *(each.figure(sight.soft[each.row]) for each in self._soft),
            *(_posed(each.figure, sight, each.rows) for each in broken),
            *(_posed(water, sight, slice(row, row + 1)) for row, water in self._waters.items()),
        ]


def is_hidden(entry: SceneBody | SceneSoftBody) -> bool:
    unseen = bool(entry.sources) and not any(source.visible for source in entry.sources)
    return unseen or not entry.enabled


def piece_rows(scene: Scene) -> dict[int, slice]:
    """Where the pieces are among a world's bodies, by the row of their whole."""
    found, start = {}, len(scene.bodies)
    for row, entry in enumerate(scene.bodies):
        if entry.fracture:
            found[row] = slice(start, start := start + len(entry.fracture.pieces))
    return found


def water_rows(scene: Scene) -> list[int]:
    """Of the bodies that hold water, and can be seen."""
    names = {each.body for each in scene.surroundings if isinstance(each, Water)}
    wet = ((row, entry) for row, entry in enumerate(scene.bodies) if entry.name in names)
    return [row for row, entry in wet if entry.visual and not is_hidden(entry)]


class _Soft:
    def __init__(self, entry: SceneSoftBody, row: int) -> None:
        assert entry.visual is not None
        self.row, self._entry, self._triangles = row, entry, entry.visual.triangles
        self._colors = corner_colors(entry.visual).reshape(-1, 3, 4)
        self._last: tuple[SoftState, Figure] | None = None

    def figure(self, state: SoftState) -> Figure:
        if self._last is None or not all(map(np.array_equal, state, self._last[0])):
            positions, normals, whole = self._entry.mesh(*state)
            corners, colors = self._triangles[whole].ravel(), self._colors[whole].reshape(-1, 4)
            self._last = state, Figure(positions[corners], normals[corners], colors)
        return self._last[1]


class _Rubble:
    """All pieces of one whole as one mesh, so that hundreds cost one draw call."""

    def __init__(self, whole: SceneBody, rows: slice) -> None:
        assert whole.fracture is not None
        self.rows, self._pieces = rows, whole.fracture.pieces

    @cached_property
    def figure(self) -> Figure:
        drawn = {part: figure_of(p.visual) for part, p in enumerate(self._pieces) if p.visual}
        return Figure(
            np.concatenate([each.positions for each in drawn.values()]),
            np.concatenate([each.normals for each in drawn.values()]),
            np.concatenate([each.colors for each in drawn.values()]),
            parts=np.repeat(list(drawn), [len(each.positions) for each in drawn.values()]),
        )


def _see_through(visual: Visual) -> Figure:
    figure = replace(figure_of(visual), opacity=WATER_OPACITY)
    if not visual.parts and visual.colors is None:
        figure.colors[:] = WATER_COLOR
    return figure


def _posed(figure: Figure, sight: Sight, rows: slice) -> Figure:
    return replace(figure, poses=(sight.positions[rows], sight.rotations[rows]))
