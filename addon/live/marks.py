"""What Blender's updates say may have changed. Moves are passed on at once; the rest is marked."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ...engine.values import Array
from ..background import modal_operators
from ..read.layout import view_layer_of
from ..read.objects import matrix_array
from .ledger import Ledger
from .reading import is_driven, is_shown, is_still
from .state import Model
from .survey import Survey


@dataclass
class Marks:
    everything: bool = True
    stale: set[int] = field(default_factory=set)  # objects to read again, by session_uid
    layout: bool = False  # anything that a survey sees
    visibility: bool = False  # or only the selection
    doubtful: dict[int, Any] = field(default_factory=dict)  # their settings may have changed
    moved: set[int] = field(default_factory=set)  # the ledger has these at their new poses
    placed: set[int] = field(default_factory=set)  # those of them whose own pose was seen
    poses: dict[int, Any] = field(default_factory=dict)  # each rigid body's, as last flagged
    data: set[int] = field(default_factory=set)  # meshes and the like that were edited
    dragged: list[Any] = field(default_factory=list)  # all that a drag's last step flagged

    @property
    def needs_reading(self) -> bool:
        return bool(self.everything or self.stale or self.layout or self.data)

    def surveyed(self) -> None:
        """All that was marked is now known to be either stale or sound."""
        self.everything = self.layout = False
        for marked in (self.doubtful, self.moved, self.placed, self.data, self.dragged):
            marked.clear()


def is_dragging() -> bool:
    return any(operator.bl_idname.startswith("TRANSFORM_OT") for operator in modal_operators())


class Batch:
    """The updates of one evaluation.

    Their flags say too much. Any edit of a rigid body flags the transform of all the others, and
    a move flags its own geometry. Deleting any object flags the geometry of them all.
    """

    def __init__(
        self, scene: Any, marks: Marks, survey: Survey, ledger: Ledger, model: Model
    ) -> None:
        self._scene, self._marks, self._survey = scene, marks, survey
        self._ledger, self._model = ledger, model
        self._objects: list[tuple[Any, bool, bool]] = []  # with the transform and geometry flags
        self._data: set[int] = set()  # meshes and other data-blocks whose geometry was flagged
        self._kinds: set[str] = set()
        self._rebuilt = False  # the scene's geometry was flagged, as on deleting
        self._echoed = False  # a rigid body was flagged, and has not moved
        self._shaded = False  # alone, for selecting in Edit Mode; with the scene, for a new graph

    def mark(self, depsgraph: Any, new_frame: bool) -> bool:
        """Returns whether there was more than a change of the frame or of the selection."""
        marks = self._marks
        # Selecting flags the scene, so without that flag a drag holds the objects that it held.
        in_drag = not new_frame and not depsgraph.id_type_updated("SCENE") and is_dragging()
        if in_drag and self._drag_goes_on(depsgraph):
            return True
        marks.dragged = []
        for update in depsgraph.updates:
            self._sort(update)
        is_new_graph = self._shaded and "SCENE" in self._kinds
        is_silent = not (self._objects or self._kinds or self._shaded)  # a disabled object's edit
        marks.layout |= is_new_graph or is_silent
        if new_frame and not any(geometry for _, _, geometry in self._objects):
            return marks.layout
        others = self._objects or self._data or self._kinds - {"SCENE", "MESH"}
        if not (others or is_new_graph or is_silent):
            return False
        marks.data |= self._data
        for evaluated, transform, geometry in self._objects:
            self._mark_object(evaluated, transform, geometry)
        # A move flags its collections and all rigid bodies. Without one, one of those was edited.
        any_transform = any(transform for _, transform, _ in self._objects)
        marks.layout |= "COLLECTION" in self._kinds and not any_transform
        marks.layout |= self._echoed and not marks.moved
        self._mark_active()
        if in_drag and not marks.needs_reading:
            marks.dragged = [evaluated.original for evaluated, _, _ in self._objects]
        return True

    def _drag_goes_on(self, depsgraph: Any) -> bool:
        """Whether all that was dragged has moved again. To list the updates visits every object."""
        dragged = self._marks.dragged
        for obj in dragged:
            if not self._follow(obj, obj.evaluated_get(depsgraph)):
                return False
            self._marks.placed.add(obj.session_uid)
            self._marks.doubtful[obj.session_uid] = obj
        return bool(dragged)

    def _mark_active(self) -> None:
        """It is what the panels edit, so it is checked even where the flags pass over it."""
        if active := view_layer_of(self._scene).objects.active:
            self._marks.doubtful[active.session_uid] = active
            if not is_shown(active, self._scene):
                self._marks.stale.add(active.session_uid)

    def _sort(self, update: Any) -> None:
        block = update.id
        kind, geometry = block.id_type, update.is_updated_geometry
        if kind == "OBJECT":
            transform, shading = update.is_updated_transform, update.is_updated_shading
            if transform or geometry or not shading:
                self._objects.append((block, transform, geometry))
            self._shaded |= shading
            self._marks.layout |= not (transform or geometry or shading)  # it may have a new name
            return
        self._kinds.add(kind)
        if kind == "SCENE":
            self._rebuilt |= geometry
            self._marks.visibility |= geometry or not update.is_updated_transform
        elif kind == "MATERIAL":
            self._marks.layout = True
        elif geometry and kind != "COLLECTION":
            self._data.add(block.original.session_uid)

    def _mark_object(self, evaluated: Any, transform: bool, geometry: bool) -> None:
        obj = evaluated.original
        uid, moved = obj.session_uid, False
        if transform and not self._is_echo(evaluated, uid, geometry):
            if moved := self._follow(obj, evaluated):
                self._marks.placed.add(uid)
            if moved or geometry or not obj.rigid_body:
                self._marks.doubtful[uid] = obj
        self._echoed |= transform and not moved and obj.rigid_body is not None
        if geometry and not (obj.rigid_body and (moved or self._rebuilt) and self._is_bare(obj)):
            self._marks.stale.add(uid)

    def _is_echo(self, evaluated: Any, uid: int, geometry: bool) -> bool:
        """Whether it is a rigid body that is flagged for another's sake, as thousands may be."""
        if evaluated.rigid_body is None:
            return False
        before, now = self._marks.poses.get(uid), evaluated.matrix_world.copy()
        self._marks.poses[uid] = now
        return not geometry and "ACTION" not in self._kinds and now == before

    def _is_bare(self, obj: Any) -> bool:
        """Whether the object's geometry is its data's, and that is untouched."""
        return not len(obj.modifiers) and not (obj.data and obj.data.session_uid in self._data)

    def _follow(self, obj: Any, evaluated: Any) -> bool:
        """Returns whether the object was only moved or turned."""
        uid, unit = obj.session_uid, self._model.metres_per_unit
        entry = self._ledger.entries.get(uid)
        if entry is None or not entry.placed:  # it is new, or only instanced
            self._marks.stale.add(uid)
            return False
        if not (is_still(obj, self._scene) and is_shown(obj, self._scene)):
            if is_driven(obj) and (not obj.rigid_body or "ACTION" in self._kinds):
                self._marks.stale.add(uid)
            return False
        pose = matrix_array(evaluated.matrix_world)
        pose[:3] *= unit
        if (pose == entry.pose).all() or (motion := self._move(uid, pose)) is None:
            return False
        riders = list(self._survey.riders.get(uid, ()))
        for rider in riders:  # grows as it goes
            if rider in self._ledger.entries:
                self._move(rider, motion @ self._ledger.entries[rider].pose)
                riders.extend(self._survey.riders.get(rider, ()))
        return True

    def _move(self, uid: int, pose: Array) -> Array | None:
        """Returns the motion, if it is rigid."""
        entry = self._ledger.entries[uid]
        motion = entry.move_to(pose)
        # Keyframes are in the world's frame, so they have to be recorded again.
        if motion is None or any(item.animation for item in entry.placed):
            self._marks.stale.add(uid)
        if motion is not None:
            self._marks.moved.add(uid)
            self._ledger.moved.add(uid)
            self._model.move((item.name for item in entry.placed), motion)
        return motion
