"""The objects that a simulation is to move, held in a way that outlasts undo and deletion."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...engine.values import Array
from ...exporter.findings import Finding, RigidKitError
from ...exporter.source import SourceObject
from ..blocks import by_uid
from ..read.layout import object_names
from ..units import frame_rate, metres_per_unit
from .rotations import matrices_of


@dataclass(frozen=True)
class Outcome:
    summary: str  # one line, for the status bar
    findings: tuple[Finding, ...] = ()


@dataclass(frozen=True)
class Timeline:
    """The scene, and what its keys and lengths mean."""

    session_uid: int
    frames: range
    frame_rate: float
    metres_per_unit: float

    @staticmethod
    def of(scene: Any) -> Timeline:
        frames = range(scene.frame_start, scene.frame_end + 1)
        return Timeline(scene.session_uid, frames, frame_rate(scene), metres_per_unit(scene))

    def scene(self) -> Any:
        """Raises RigidKitError unless it is as it was."""
        for scene in bpy.data.scenes:
            if Timeline.of(scene) == self:
                return scene
        message = "The scene's frames or units changed during the simulation, so it was not kept."
        raise RigidKitError("scene-changed", message, "Start it again.")


class Targets:
    """The file's objects by their names in a Source, as they were when it was read."""

    def __init__(self) -> None:
        self._noted = {name: (o.session_uid, _pose(o)) for o, name in object_names().items()}

    def find(self, names: Iterable[str], findings: list[Finding]) -> dict[str, Any]:
        """Those that are still there, and that the artist has not moved since."""
        present, found = by_uid(bpy.data.objects), {}
        for name in names:
            session_uid, pose = self._noted[name]
            obj = present.get(session_uid)
            if obj is not None and _pose(obj) == pose:
                found[name] = obj
            elif obj is not None:
                message = "It was moved during the simulation, and stays where it was put."
                findings.append(Finding("moved-meanwhile", "warning", name, message, "Try again."))
        return found


def _pose(obj: Any) -> object:
    """What changes when the artist moves it, but not when the frame does."""
    return None if obj.animation_data else np.array(obj.matrix_basis, np.float32).tobytes()


def outermost(item: SourceObject, by_name: Mapping[str, SourceObject]) -> SourceObject:
    """The object of the scene that brings `item` in, which may be itself."""
    while item.instancer in by_name:
        item = by_name[item.instancer or ""]
    return item


def carried(matrix: Array, positions: Array, rotations: Array, metres_per_unit: float) -> Array:
    """(F, 4, 4) in Blender's units: a Source's `matrix`, on a body that takes these F poses.

    The first pose is the one at which `matrix` holds.
    """
    axes = matrices_of(rotations)
    local = axes[0].T @ np.column_stack([matrix[:3, :3], matrix[:3, 3] - positions[0]])
    result = np.zeros((len(axes), 4, 4))
    result[:, :3], result[:, 3, 3] = axes @ local, metres_per_unit
    result[:, :3, 3] += positions
    return result / metres_per_unit


def is_usable(item: SourceObject) -> bool:
    return bool(np.isfinite(item.matrix).all())
