"""The picture of a running preview: made once, and then posed by whole arrays."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from ...engine.controllers.base import up_of
from ...engine.maths import compose, matrix_of
from ...engine.values import IDENTITY, ORIGIN, Array
from ...exporter.scene import Scene, SceneBody
from ...exporter.wires.curves import lines
from . import palette
from .pictures import Picture
from .runs import RunView
from .sheets import COLOR, POSITION, ROTATION, Page, dots, loose_page, strokes

LOOKAHEAD = 0.25  # s: a velocity is drawn as the way that the body goes in this time
NORMAL_LENGTH = 0.15  # of the world's length scale
_INVERSE = np.array([-1, -1, -1, 1])


class RunPicture(Picture):
    def __init__(self, scene: Scene, only: Collection[str] | None = None) -> None:
        """Of all its bodies and joints, or of `only` those bodies."""
        super().__init__()
        self.scene, self.only = scene, only
        self.loose = loose_page({})
        wanted = None if only is None else set(only)
        entries = [*scene.bodies, *_pieces(scene)]
        rows = [i for i, e in enumerate(entries) if wanted is None or e.name in wanted]
        for row in rows:
            self.put(entries[row])
        self.put_vehicles(scene.controllers)
        self._rows = np.array(rows, np.int64)
        bodies = [entry.body for entry in self.entries.values()]
        self._colors = np.array([palette.color_of(body) for body in bodies]).reshape(-1, 3)
        self._centers = np.array([body.center_of_mass or ORIGIN for body in bodies]).reshape(-1, 3)
        self._can_rest = np.array([body.motion == "dynamic" for body in bodies], bool)
        self._shown: tuple[object, ...] = ()

        for joint in scene.joints if only is None else ():
            self.put_joint(joint, tied=False)
        row_of = {name: row for row, name in enumerate(self.entries)}
        joints = [joint for joint, _ in self.glyphs.values()]
        # The body of each side of each joint. The row -1 is the world.
        ends = [-1 if end is None else row_of[str(end)] for j in joints for end in (j.body, j.base)]
        self._sides = np.array(ends, np.int64)
        self._starts = np.array([*(body.position for body in bodies), ORIGIN])[self._sides]
        self._unturns = np.array([*(b.rotation for b in bodies), IDENTITY])[self._sides] * _INVERSE
        self._anchors = np.array([glyph.tie for _, glyph in self.glyphs.values()]).reshape(-1, 3)
        self._tied = np.array([glyph.is_tied for _, glyph in self.glyphs.values()], bool)

    def show(self, view: RunView, *, sleeping: bool) -> None:
        """Take the poses of `view`. With `sleeping`, the bodies that sleep turn grey."""
        if self._shown == (view, sleeping, self.focus):
            return
        self._shown = view, sleeping, self.focus
        self.put_signs(self.scene.surroundings, (), up_of(self.scene.settings))
        positions, rotations = view.positions[self._rows], view.rotations[self._rows]
        self.bodies.fill(POSITION, positions)
        self.bodies.fill(ROTATION, rotations)
        grey = np.asarray(view.asleep, bool)[self._rows] & self._can_rest & sleeping
        self.bodies.fill(COLOR, np.where(grey[:, None], palette.ASLEEP, self._colors))

        layers = {}
        if self.glyphs:
            layers["joints"] = self._pose_joints(positions, rotations, view.broken)
        if view.velocities is not None and self.only is None:
            layers["velocities"] = self._arrows(positions, rotations, view.velocities[self._rows])
        if view.contacts is not None and self.only is None:
            points, normals = view.contacts
            tips = points + NORMAL_LENGTH * self.scene.settings.length_scale * normals
            layers["contacts"] = dots(points, palette.CONTACT)
            layers["normals"] = strokes(lines(points, tips), palette.CONTACT)
        self.loose = loose_page(layers)

    def _pose_joints(self, positions: Array, rotations: Array, broken: Collection[str]) -> Array:
        """Carry each side as far as its body has come. Returns the strokes of rods and ropes."""
        turns = compose(np.vstack([rotations, IDENTITY])[self._sides].T, self._unturns.T).T
        shifts = np.vstack([positions, ORIGIN])[self._sides] - turned(turns, self._starts)
        self.joints.fill(POSITION, shifts)
        self.joints.fill(ROTATION, turns)
        holds = np.ones(len(self._tied), bool)
        if broken:
            holds = np.isin(list(self.glyphs), list(broken), invert=True)
        colors = np.where(holds[:, None], palette.JOINT, palette.ERROR)
        self.joints.fill(COLOR, colors.repeat(2, axis=0))
        seen = _seen(self.joints.pages)[: len(self._sides) : 2]
        ties = (shifts + turned(turns, self._anchors)).reshape(-1, 2, 3)
        return strokes(ties[self._tied & holds & seen], palette.POINTER)

    def _arrows(self, positions: Array, rotations: Array, velocities: Array) -> Array:
        moves = velocities.any(axis=1) & _seen(self.bodies.pages)[: len(velocities)]
        centers = positions[moves] + turned(rotations[moves], self._centers[moves])
        return strokes(lines(centers, centers + LOOKAHEAD * velocities[moves]), palette.POINTER)


def _pieces(scene: Scene) -> Iterator[SceneBody]:
    """They are hidden and selected with the objects of their whole."""
    for whole in scene.bodies:
        pieces = whole.fracture.pieces if whole.fracture else ()
        yield from (replace(piece, sources=whole.sources) for piece in pieces)


def grab_page(view: RunView) -> Page:
    ends = np.array(view.grab or np.empty((0, 3)))
    line = strokes(ends.reshape(-1, 2, 3), palette.POINTER)
    return loose_page({"grab": line, "handles": dots(ends, palette.POINTER)})


def turned(rotations: Array, vectors: Array) -> Array:
    """Each of `vectors`, (N, 3), turned by its unit quaternion, (N, 4)."""
    return np.asarray(np.einsum("ijn,nj->ni", matrix_of(rotations.T), vectors))


def _seen(pages: list[Page]) -> Array:
    return np.concatenate([np.empty(0), *(page.poses[:, COLOR, 3] for page in pages)]) > 0
