"""Colliders that are far from their meshes.

A collider may be simpler than its mesh on purpose: a box for a chair, a trunk for a tree, a thick
slab under a thin floor. So the error alone says little, and the two bounding boxes are asked how
it came about. Who chose the shape is read from the words of its `reason`, since an exported file
has nothing else.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...engine import TriangleMesh
from ...engine.maths import TINY
from ...engine.values import Array, vector
from ..findings import Finding
from ..fixes import Refit
from ..rotations import rotation_matrix
from ..scene import SceneBody
from ..shapes.request import FitError
from ..shapes.traits import tolerance_for
from ..wording import counted, length_text, shapes_text
from .subject import Subject

TOLERANCES = 3.0  # no error under so many times the tolerance is worth a word
SHIFTED = 0.15  # of the mesh's side: both ends of the collider lie this far the same way
OUTSIZED = 0.25  # of the mesh's longest side: one reaches this far beyond the other
TRUNK = 1.5  # a post is at least so many times as slender as the tree or the sign that it holds
WALL = 0.4  # m of thin air that a player is stopped by, or stands on
WALL_SHARE = 0.02  # and of the mesh's diagonal, for mountains
INWARD = 0.2  # the worst place is on the collider's skin, and is looked at this far to its middle

_BY_HAND = "Move and scale its collider to fit the mesh, or delete that and let RigidKit fit one."
_CHOSEN = "Choose a shape that suits it: Compound, or Mesh if it is static, keeps every hollow."


@dataclass(frozen=True)
class Bounds:
    """Of a mesh and of its colliders, on their body's axes: (2, 3) m, the low corner first."""

    mesh: Array
    collider: Array
    up: int  # the axis that is nearest to the world's up

    @property
    def sides(self) -> Array:
        return self.mesh[1] - self.mesh[0]

    @property
    def overhang(self) -> Array:
        """(2, 3) m: how far the collider reaches beyond the mesh at each side."""
        return (self.collider - self.mesh) * [[-1], [1]]

    @property
    def error(self) -> FitError:
        """The least that the error can be."""
        return FitError(max(self.overhang.max(), 0.0), max(-self.overhang.min(), 0.0))

    @property
    def shift(self) -> Array:
        """(3,) m: how far both of the collider's ends lie to one side of the mesh's."""
        low, high = self.collider - self.mesh
        return np.where(low * high > 0, np.minimum(np.abs(low), np.abs(high)), 0)

    @property
    def is_trunk(self) -> bool:
        """Whether the collider is a post in the mesh, rather than a small copy of it."""
        own, whole = self.collider[1] - self.collider[0], self.sides
        width, spread = (np.delete(sides, self.up).max() for sides in (own, whole))
        slender = own[self.up] * spread > TRUNK * whole[self.up] * width
        return bool(slender and own[self.up] > width)


def stray_colliders(subject: Subject) -> Iterator[Finding]:
    """Instances of one object get one finding."""
    layout, bodies = subject.layout, subject.scene.bodies
    alike: dict[object, list[tuple[SceneBody, str]]] = defaultdict(list)
    for row, entry in enumerate(bodies):
        if not (entry.error and entry.visual and entry.visual.positions.size and _is_judged(entry)):
            continue
        # The collider's size stands in for the mesh's here, to spare most bodies all the rest.
        is_close = entry.error.worst <= tolerance_for(subject.settings.metrics, layout.sizes[row])
        if is_close and not _has_base_mesh(entry):
            continue
        bounds = _bounds(subject, row)
        # The error is measured against a base mesh, not against what the modifiers make of it.
        error = bounds.error if _has_base_mesh(entry) and len(entry.sources) == 1 else entry.error
        if fault := _fault(subject, entry, error, bounds):
            original = entry.sources[0].original if entry.sources else ""
            alike[original or entry.name].append((entry, fault))
    if not alike:
        return
    pushed: dict[str, list[str]] = defaultdict(list)
    for contact in subject.contacts:
        if contact.depth > 0:
            pushed[contact.body].append(contact.other)
            pushed[contact.other].append(contact.body)
    for (entry, fault), *rest in alike.values():
        copies = [copy.name for copy, _ in rest]
        near = (name for own in (entry.name, *copies) for name in pushed[own])
        loose = [name for name in near if layout.loose[layout.rows[name]]]
        also = f" So it is with {counted(len(copies), 'more instance')}." if copies else ""
        where = entry.error.where if entry.error else None
        yield Finding(
            "collider-far-from-mesh",
            "warning",
            entry.name,
            f"Its collider ({shapes_text(entry.body.colliders)}) {fault}.{also}",
            _remedy(entry),
            where and vector("a place", rotation_matrix(entry.rotation) @ where + entry.position),
            tuple(name for name in dict.fromkeys((*copies, *loose)) if name != entry.name),
            closer_fit(entry),
        )


def closer_fit(entry: SceneBody) -> Refit | None:
    """The factory can do better where the artist chose the shape, and made nothing by hand."""
    return Refit() if _is_chosen(entry) and not _has_base_mesh(entry) else None


def _is_chosen(entry: SceneBody) -> bool:
    return ": as chosen" in entry.reason and "; and " not in entry.reason


def _has_base_mesh(entry: SceneBody) -> bool:
    return any(each.collision_mesh is not None for each in entry.sources)


def _remedy(entry: SceneBody) -> str:
    if _has_base_mesh(entry):
        return "Set the rigid body's Source to Final, so that its modifiers count."
    if "bounds are off" in entry.reason:
        return "Tick Bounds, or set its Radius to suit the mesh."
    return _CHOSEN if _is_chosen(entry) else _BY_HAND


def _is_judged(entry: SceneBody) -> bool:
    """A trigger has no surface, a skin moves, and a Decimate's error is told when it is made."""
    if entry.body.trigger or entry.bone or entry.clip or not entry.body.colliders:
        return False
    return not any(each.decimated for each in entry.sources) and "stretched" not in entry.reason


def _bounds(subject: Subject, row: int) -> Bounds:
    entry, layout = subject.scene.bodies[row], subject.layout
    assert entry.visual is not None
    axes, points = rotation_matrix(entry.rotation), entry.visual.positions
    high, low = layout.reach(np.full(6, row), np.hstack([axes, -axes])).reshape(2, 3)
    mesh = np.array([points.min(axis=0), points.max(axis=0)], np.float64)
    collider = np.array([-low, high]) - np.array(entry.position) @ axes
    return Bounds(mesh, collider, int(np.abs(layout.up @ axes).argmax()))


def _fault(subject: Subject, entry: SceneBody, error: FitError, bounds: Bounds) -> str | None:
    """What is wrong with the collider, as the end of a sentence."""
    sides, overhang = bounds.sides, bounds.overhang
    diagonal = float(np.linalg.norm(sides))
    least = TOLERANCES * tolerance_for(subject.settings.metrics, diagonal)
    if error.worst <= least:
        return None
    shifted = bounds.shift > np.maximum(SHIFTED * sides, least)
    if shifted.any():
        return f"lies {length_text(float(np.linalg.norm(bounds.shift)))} away from its mesh"

    far, is_fixed = max(OUTSIZED * sides.max(), least), entry.body.motion != "dynamic"
    if is_fixed:  # it may be thicker than its mesh below, where nothing goes
        overhang[int(rotation_matrix(entry.rotation)[2, bounds.up] < 0), bounds.up] = 0
    if _stands_for_a_figure(subject, entry):
        far *= 2  # arms and tails stick out of a capsule
    if min(overhang.max(), error.bulge) > far:
        return f"reaches {length_text(overhang.max())} beyond its mesh"
    if min(-overhang.min(), error.sink) > far and not (is_fixed and bounds.is_trunk):
        return f"leaves {length_text(error.sink)} of its mesh sticking out"

    wall = max(WALL * subject.scene.settings.length_scale, WALL_SHARE * diagonal, least)
    is_convex = not isinstance(entry.body.colliders[0].shape, TriangleMesh)
    suspect = is_fixed and is_convex and _is_chosen(entry) and error.bulge > wall
    if suspect and _is_opening(entry, error, bounds):
        return f"fills an opening or a hollow, up to {length_text(error.bulge)} from its mesh"
    return None


def _is_opening(entry: SceneBody, error: FitError, bounds: Bounds) -> bool:
    """Whether the mesh lies on opposite sides of the worst place, as a gate does and no tree.

    Seen from that place, the mesh's level section then leaves no half of the horizon free.
    """
    if entry.visual is None or error.where is None:
        return False
    place = error.where + INWARD * (bounds.collider.mean(axis=0) - error.where)
    starts = entry.visual.positions[entry.visual.triangles] - place
    starts, ends = starts.reshape(-1, 3), starts[:, [1, 2, 0]].reshape(-1, 3)
    crosses = (starts[:, bounds.up] < 0) != (ends[:, bounds.up] < 0)
    starts, ends = starts[crosses], ends[crosses]
    section = starts + (ends - starts) * (starts / (starts - ends + TINY))[:, [bounds.up]]
    angles = np.sort(np.arctan2(*np.delete(section, bounds.up, axis=1).T))
    return len(angles) > 0 and np.diff(angles, append=angles[0] + 2 * np.pi).max() < np.pi


def _stands_for_a_figure(subject: Subject, entry: SceneBody) -> bool:
    row = subject.layout.rows[entry.name]
    is_character = subject.layout.loose[row] and entry.body.motion == "kinematic"
    return bool(is_character or entry.role == "actor")
