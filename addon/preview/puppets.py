"""Showing objects at other poses, while the file keeps its own.

The viewport draws evaluated copies of the objects. Poses are written to those, which nothing
saves, and which no undo step, render or export reads.

Blender lights a copy by the inverse of its matrix, and EEVEE keeps its shadow, until it evaluates
that copy again. So objects are also *relit*: given their poses, evaluated, and given their own
channels back, within one call. Nothing else runs in between, and no other add-on is told.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from time import perf_counter
from typing import Any

import bpy
import numpy as np

from ...engine.values import Array
from .. import handlers
from . import bystanders
from .bulk import Columns, by_columns, by_rows

# All that setting `matrix_basis` changes, and the matrix that evaluating writes back.
_CHANNELS = (
    *("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale"),
    "matrix_world",
)
_TRANSFORM = {"OBJECT"}


class Puppets:
    """K objects of one view layer, by their session_uid. Any of them may be deleted at any time."""

    def __init__(self, uids: Sequence[int]) -> None:
        self._uids = list(uids)
        self._census: Array = np.zeros(0, np.int32)  # the file's objects, when they were bound
        # Their matrices, each (K, 16): as last shown, as last evaluated, and as the file has them.
        self._shown, self._lit, self._own = np.full((3, len(uids), 16), np.nan, np.float32)
        self.is_bound = False  # clear it when anything else has changed the scene
        self.is_lit = True  # whether the light fits the poses that are shown
        self.unlit = 0  # how many are never relit

    def show(self, layer: Any, matrices: Array, *, relight: bool) -> float:
        """Put the objects at `matrices`, (K, 4, 4). Returns the seconds spent on relighting."""
        graph, columns, spent = self._graph(layer), by_columns(matrices), 0.0
        with handlers.muted():
            if relight:
                start = perf_counter()
                self._relight(graph, columns)
                spent = perf_counter() - start
            else:
                self._restart_sampling(graph)
            self._place(graph, columns)
        self.is_lit = relight
        return spent

    def restore(self, layer: Any) -> None:
        graph = self._graph(layer)
        self._reclaim()
        with handlers.muted():
            self._place(graph, self._own)
            self._tag(self._found & ~self._guarded)
            self._restart_sampling(graph)

    def _graph(self, layer: Any) -> Any:
        """The layer's dependency graph, up to date, and with every object's place in it known."""
        layer.update()
        graph, census = layer.depsgraph, np.empty(len(bpy.data.objects), np.int32)
        bpy.data.objects.foreach_get("session_uid", census)
        is_same = self.is_bound and np.array_equal(census, self._census)
        if not (is_same and len(graph.view_layer_eval.objects) == self._copies.count):
            self._census = census
            self._bind(graph)
            self._reclaim()
        return graph

    def _bind(self, graph: Any) -> None:
        # Not `graph.objects`: a write to those counts as an edit of the scene.
        objects, copies = list(bpy.data.objects), list(graph.view_layer_eval.objects)
        self._file = Columns(bpy.data.objects, objects)
        self._copies = Columns(graph.view_layer_eval.objects, copies)
        self._rows = _places(objects, self._uids)  # (K,) in the file, or -1
        self._slots = _places([copy.original for copy in copies], self._uids)  # likewise
        self._found = self._rows >= 0
        self._objects: list[Any] = [objects[row] if row >= 0 else None for row in self._rows]

        guarded = bystanders.guarded(graph.scene)
        self._spare = bystanders.spare(graph, {*guarded, *self._objects})
        self._guarded = np.array([obj in guarded for obj in self._objects], bool)
        self._linked = np.append(self._file.locked(), False)[self._rows]
        self._relightable = self._found & ~self._guarded & ~self._linked
        self.unlit = int((self._found & ~self._relightable).sum())
        self._children = np.flatnonzero([bool(obj and obj.parent) for obj in self._objects])
        parents = [self._objects[child].parent.session_uid for child in self._children]
        self._parents = _places(objects, parents)
        self._lit[:] = np.nan
        self.is_bound = True

    def _reclaim(self) -> None:
        """Some updates, as of the selection, pass a copy's matrix on to its object. Undo that."""
        every, found = self._file.read("matrix_world"), self._found
        now = every[self._rows[found]]
        leaked = (now == self._shown[found]).all(axis=1, keepdims=True)
        self._own[found] = every[self._rows[found]] = np.where(leaked, self._own[found], now)
        if leaked.any():
            self._file.write("matrix_world", every)

    def _place(self, graph: Any, columns: Array) -> None:
        self._copies.collection = graph.view_layer_eval.objects  # an update may have replaced it
        every, shown = self._copies.read("matrix_world"), self._slots >= 0
        every[self._slots[shown]] = columns[shown]
        self._copies.write("matrix_world", every)
        for index in np.flatnonzero(self._linked & shown).tolist():
            copy = self._objects[index].evaluated_get(graph)
            copy.matrix_world = columns[index].reshape(4, 4).tolist()
        self._shown = columns.copy()
        graph.update()  # evaluates nothing; it uses up the notice that those writes leave

    def _relight(self, graph: Any, columns: Array) -> None:
        stale = self._relightable & (columns != self._lit).any(axis=1)
        if not stale.any():
            self._restart_sampling(graph)
            return
        # A parent that is evaluated takes its children along, and they may be other bodies.
        stale[self._children] |= np.isin(self._parents, self._rows[stale])
        stale &= self._relightable
        bases = self._file.read("matrix_basis")
        bases[self._rows[stale]] = self._bases(columns)[stale]
        with ExitStack() as undo:
            for name in _CHANNELS:
                undo.callback(self._file.write, name, self._file.read(name))
            self._file.write("matrix_basis", bases)
            self._tag(stale)
            graph.update()
        self._lit[stale] = columns[stale]

    def _bases(self, columns: Array) -> Array:
        """(K, 16): the `matrix_basis` that gives each of these matrices, under its parent."""
        if not len(children := self._children):
            return columns
        world = self._file.read("matrix_world")
        world[self._rows[self._found]] = columns[self._found]
        inverses = self._file.read("matrix_parent_inverse")[self._rows[children]]
        above = np.nan_to_num(by_rows(world[self._parents]) @ by_rows(inverses)).astype(np.float64)
        above[np.linalg.det(above) == 0] = np.eye(4)  # what is flat has no light to get wrong
        bases = columns.copy()
        bases[children] = by_columns(np.linalg.solve(above, by_rows(columns[children])))
        return bases

    def _restart_sampling(self, graph: Any) -> None:
        """A viewport keeps the picture that it has smoothed, until something is evaluated."""
        if self._spare is not None:
            self._spare.update_tag(refresh=_TRANSFORM)
            graph.update()
        else:
            graph.scene.collection.update_tag()  # which visits every object
            graph.update()
            self._reclaim()

    def _tag(self, which: Array) -> None:
        for index in np.flatnonzero(which).tolist():
            self._objects[index].update_tag(refresh=_TRANSFORM)


def _places(objects: Sequence[Any], uids: Sequence[int]) -> Array:
    place_of = {obj.session_uid: place for place, obj in enumerate(objects)}
    return np.array([place_of.get(uid, -1) for uid in uids], np.int64)
