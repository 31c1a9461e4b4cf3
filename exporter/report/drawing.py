"""A small rasterizer that needs no graphics card."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from ...engine.maths import runs
from ...engine.values import Array
from .solids import Part, bounds_of

_LIGHT = np.array([-0.3, -0.55, 0.78])
_OVERSAMPLING = 2
_FILLED = 0.9  # of a picture's width or height, by what it frames
_BATCH = 2**21  # pixels under the triangles that are drawn at once, which bounds the memory


@dataclass(frozen=True)
class Camera:
    """It has no perspective, so equal lengths look equal."""

    view: Array  # (3, 3): to x right, y down, z away
    center: Array  # (3,), along those axes
    scale: float  # pixels a metre
    width: int
    height: int

    def pixels(self, points: Array) -> Array:
        """(..., 3): x and y from the picture's top left corner, and depth."""
        middle = np.array([self.width, self.height, 0]) / 2
        return (points @ self.view.T - self.center) * self.scale + middle


def framing(
    clouds: Iterable[Array], width: int, height: int, heading: float, pitch: float
) -> Camera:
    """One that sees all the points, (N, 3) each. Angles are in degrees; zeros look along Y."""
    turn, tilt = np.radians([heading, pitch])
    right = np.array([np.cos(turn), np.sin(turn), 0])
    ahead = np.array([-np.sin(turn) * np.cos(tilt), np.cos(turn) * np.cos(tilt), -np.sin(tilt)])
    view = np.array([right, np.cross(ahead, right), ahead])
    low, high = bounds_of(np.vstack([bounds_of(own @ view.T) for own in clouds if len(own)]))
    scale = _FILLED / max(((high - low)[:2] / (width, height)).max(), 1e-12)
    return Camera(view, (low + high) / 2, scale, width, height)


def draw(parts: Sequence[Part], camera: Camera) -> Array:
    """(height, width, 4): sRGB, and how much of each pixel is covered."""
    parts = [seen for part in parts if len((seen := _seen(part, camera)).corners)]
    if not parts:
        return np.zeros((camera.height, camera.width, 4))
    corners = np.concatenate([part.corners for part in parts])
    owner = np.repeat(np.arange(len(parts)), [len(part.corners) for part in parts])
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
    normals *= np.where(normals[:, 2:] > 0, -1, 1)  # either side of a face is lit
    # Of two parts' faces in one plane, the earlier part's shows, and not a speckle of both.
    corners[:, :, 2] += min(0.02, 0.5 / len(parts)) * owner[:, None]
    face, depth = rasterize(corners, camera.width * _OVERSAMPLING, camera.height * _OVERSAMPLING)

    light = 0.3 + 0.72 * np.maximum(normals @ (camera.view @ _LIGHT), 0) - 0.1 * normals[:, 2]
    colors = np.ones((len(corners) + 1, 4), np.float32)
    lit = np.concatenate([part.colors for part in parts]) * light[:, None]
    colors[:-1, :3], colors[-1] = lit.clip(0, 1) ** (1 / 2.2), 0
    samples = colors.take(face, axis=0)
    crease = np.array([part.crease for part in parts])[owner]
    samples[_lines(face, depth, owner, normals, crease), :3] *= 0.55
    steps = range(_OVERSAMPLING)
    rows = reduce(np.add, (samples[y::_OVERSAMPLING] for y in steps))
    picture = reduce(np.add, (rows[:, x::_OVERSAMPLING] for x in steps))
    picture[..., :3] /= np.maximum(picture[..., 3:], 1)
    picture[..., 3] /= _OVERSAMPLING**2
    return picture


def _seen(part: Part, camera: Camera) -> Part:
    """In samples, and less the triangles that fall between them, as most of a far mesh's do."""
    corners = camera.pixels(part.points).reshape(-1, 3, 3) * _OVERSAMPLING
    low, high = _boxes(corners, camera.width * _OVERSAMPLING, camera.height * _OVERSAMPLING)
    kept = (high[:, 0] > low[:, 0]) & (high[:, 1] > low[:, 1])
    return Part(corners[kept], part.colors[kept], part.crease)


def _boxes(corners: Array, width: int, height: int) -> tuple[Array, Array]:
    """(T, 2) each: the first pixel that a triangle may cover, and the one after the last."""
    a, b, c = corners[:, :, :2].transpose(1, 0, 2)
    bounds = np.array([np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)])
    low, high = np.ceil(bounds - 0.5).clip(0, (width, height)).astype(np.int64)
    return low, high


def rasterize(corners: Array, width: int, height: int) -> tuple[Array, Array]:
    """Each pixel's nearest triangle, or -1, and its depth. `corners`, (T, 3, 3), are in pixels."""
    low, high = _boxes(corners, width, height)
    areas = (high - low).prod(axis=1)
    shown = np.flatnonzero(areas)
    depth, face = np.full(height * width, np.inf), np.full(height * width, -1)
    batches = np.cumsum(areas[shown]) // _BATCH
    for batch in np.split(shown, np.flatnonzero(np.diff(batches)) + 1):
        rows = high[batch, 1] - low[batch, 1]
        triangle, y = np.repeat(batch, rows), runs(low[batch, 1], rows)
        row, x, z = _spans(corners[triangle], y, width)
        pixel = y[row] * width + x
        np.minimum.at(depth, pixel, z)
        nearest = z == depth[pixel]
        face[pixel[nearest]] = triangle[row[nearest]]
    return face.reshape(height, width), depth.reshape(height, width)


def _spans(start: Array, y: Array, width: int) -> tuple[Array, Array, Array]:
    """The pixels whose centers each triangle covers in its row: which triangle, x and depth."""
    end, level = np.roll(start, 1, axis=1), y[:, None] + 0.5
    crosses = (start[:, :, 1] <= level) != (end[:, :, 1] <= level)
    share = (level - start[:, :, 1]) / np.where(crosses, (end - start)[:, :, 1], 1)
    hits = start + share[:, :, None] * (end - start)
    rows = np.arange(len(y))
    left = hits[rows, np.where(crosses, hits[:, :, 0], np.inf).argmin(axis=1)]
    right = hits[rows, np.where(crosses, hits[:, :, 0], -np.inf).argmax(axis=1)]
    first, last = (np.ceil(at[:, 0] - 0.5).clip(0, width).astype(np.int64) for at in (left, right))
    row, x = np.repeat(rows, last - first), runs(first, last - first)
    slope = (right - left)[:, 2] / np.maximum((right - left)[:, 0], 1e-9)
    return row, x, (left[:, 2] + slope * (0.5 - left[:, 0]))[row] + slope[row] * x


def _lines(face: Array, depth: Array, owner: Array, normals: Array, crease: Array) -> Array:
    """The pixels at an outline, a crease, a step in depth or the border of two parts."""
    lines = np.zeros(face.shape, bool)
    for here, there in (np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1]):
        at = face[here] != face[there]
        a, b = face[here][at], face[there][at]
        step = np.abs(depth[here][at] - depth[there][at])
        steepest = np.maximum(np.minimum(-normals[a, 2], -normals[b, 2]), 0.02)
        bent = (normals[a] * normals[b]).sum(axis=1) < crease[a]
        lines[here][at] |= (a < 0) | (owner[a] != owner[b]) | bent | (step > 2 / steepest) | (b < 0)
        lines[there][at] |= a < 0  # an outline is drawn on the side that is covered
    return lines
