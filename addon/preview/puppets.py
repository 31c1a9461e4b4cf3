"""Showing objects at other poses, while the file keeps its own.

The viewport draws evaluated copies of the objects. Poses are written to those, which nothing
saves, and which no undo step, render or export reads.

Blender lights a copy by the inverse of its matrix, and EEVEE keeps its shadow, until it evaluates
that copy again. So objects are also *relit*: given their poses, evaluated, and given their own
channels back, within one call. Nothing else runs in between, and no other add-on is told.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from time import perf_counter
from typing import Any

import bpy
import numpy as np

from ...engine.values import Array

_CHANNELS = {
    "location": 3,
    "rotation_euler": 3,
    "rotation_quaternion": 4,
    "rotation_axis_angle": 4,
    "scale": 3,
    "matrix_world": 16,  # which evaluating writes back
}


class Puppets:
    """K objects of one view layer, by their session_uid. Any of them may be deleted at any time."""

    def __init__(self, uids: Sequence[int]) -> None:
        self._uids = list(uids)
        self._census: Array = np.zeros(0, np.int32)  # the file's objects, when they were bound
        # Each (K, 4, 4): as last shown, as last evaluated, and as the file has them.
        self._shown, self._lit, self._own = np.full((3, len(uids), 4, 4), np.nan, np.float32)
        self.is_bound = False  # clear it when anything else has changed the scene
        self.is_lit = True  # whether the light fits the poses that are shown

    def show(self, layer: Any, matrices: Array, *, relight: bool) -> float:
        """Put the objects at `matrices`, (K, 4, 4). Returns the seconds spent on relighting."""
        graph = self._graph(layer)
        matrices = matrices.astype(np.float32)
        stale = self._relightable & (matrices != self._lit).any(axis=(1, 2))
        self.is_lit = relight or not stale.any()
        start, spent = perf_counter(), 0.0
        with _unannounced():
            if relight and stale.any():
                self._relight(graph, matrices, stale)
                spent = perf_counter() - start
            else:
                _restart_sampling(graph)
                self._reclaim()
            self._place(graph, matrices)
        return spent

    def restore(self, layer: Any) -> None:
        graph = self._graph(layer)
        with _unannounced():
            self._place(graph, self._own)
            self._tag(self._found & ~self._guarded)
            _restart_sampling(graph)

    def _graph(self, layer: Any) -> Any:
        """The layer's dependency graph, up to date, and with every object's row known."""
        layer.update()
        graph, census = layer.depsgraph, _read(bpy.data.objects, "session_uid", 1, np.int32)
        if not (self.is_bound and np.array_equal(census, self._census)):
            self._census = census
            self._bind(graph)
        self._reclaim()
        return graph

    def _reclaim(self) -> None:
        """Some updates, as of the selection, pass a copy's matrix on to its object. Undo that."""
        every, found = _read_matrices(bpy.data.objects, "matrix_world"), self._found
        now, shown = every[self._rows[found]], self._shown[found]
        leaked = (now == shown).all(axis=(1, 2), keepdims=True)
        self._own[found] = own = np.where(leaked, self._own[found], now)
        if (own != now).any():
            every[self._rows[found]] = own
            _write_matrices(bpy.data.objects, "matrix_world", every)

    def _bind(self, graph: Any) -> None:
        objects = list(bpy.data.objects)
        row_of = {obj.session_uid: row for row, obj in enumerate(objects)}
        slot_of = {copy.original.session_uid: slot for slot, copy in enumerate(graph.objects)}
        self._rows = _places(row_of, self._uids)  # (K,) in bpy.data.objects, or -1
        self._slots = _places(slot_of, self._uids)  # (K,) among the copies that show, or -1
        self._copies, self._found = len(slot_of), self._rows >= 0
        self._objects: list[Any] = [objects[row] if row >= 0 else None for row in self._rows]

        def each(test: Any) -> Array:
            return np.array([obj is not None and bool(test(obj)) for obj in self._objects], bool)

        simulated = _simulated(graph.scene)
        self._guarded = each(simulated.__contains__)
        self._foreign = each(lambda obj: obj.library or obj.override_library)
        self._relightable = self._found & ~self._guarded & ~self._foreign
        self._children = np.flatnonzero(each(lambda obj: obj.parent))
        parents = [self._objects[child].parent.session_uid for child in self._children]
        self._parents = _places(row_of, parents)
        self._lit[:] = np.nan
        self.is_bound = True

    def _place(self, graph: Any, matrices: Array) -> None:
        if len(graph.objects) != self._copies:
            self._bind(graph)
        shown = self._slots >= 0
        every = _read_matrices(graph.objects, "matrix_world")
        every[self._slots[shown]] = matrices[shown]
        _write_matrices(graph.objects, "matrix_world", every)
        # A write in bulk passes over what belongs to a library. One by one, it reads columns.
        for index in np.flatnonzero(self._foreign & shown).tolist():
            self._objects[index].evaluated_get(graph).matrix_world = matrices[index].T.tolist()
        self._shown = matrices.copy()

    def _relight(self, graph: Any, matrices: Array, stale: Array) -> None:
        objects, rows = bpy.data.objects, self._rows
        # A parent that is evaluated takes its children along, and they may be other bodies.
        stale = stale.copy()
        stale[self._children] |= np.isin(self._parents, rows[stale])
        stale &= self._relightable
        bases = _read_matrices(objects, "matrix_basis")
        bases[rows[stale]] = self._bases(matrices)[stale]
        with ExitStack() as undo:
            for name, width in _CHANNELS.items():
                undo.callback(objects.foreach_set, name, _read(objects, name, width))
            _write_matrices(objects, "matrix_basis", bases)
            self._tag(stale)
            graph.update()
        self._lit[stale] = matrices[stale]

    def _bases(self, matrices: Array) -> Array:
        """(K, 4, 4): the `matrix_basis` that gives each of `matrices`, under its parent."""
        if not len(self._children):
            return matrices
        objects, children = bpy.data.objects, self._children
        world = _read_matrices(objects, "matrix_world")
        world[self._rows[self._found]] = matrices[self._found]
        inverses = _read_matrices(objects, "matrix_parent_inverse")[self._rows[children]]
        above = np.nan_to_num(world[self._parents] @ inverses).astype(np.float64)
        above[np.linalg.det(above) == 0] = np.eye(4)  # what is flat has no light to get wrong
        bases = matrices.copy()
        bases[children] = np.linalg.solve(above, matrices[children])
        return bases

    def _tag(self, which: Array) -> None:
        transform = {"OBJECT"}
        for index in np.flatnonzero(which).tolist():
            self._objects[index].update_tag(refresh=transform)


def _simulated(scene: Any) -> set[Any]:
    """What must not be evaluated again, as that would outdate a simulation of Blender's own.

    With no bake, and at its first frame, there is no simulation to lose.
    """
    world = scene.rigidbody_world
    if world is None:
        return set()
    cache = world.point_cache
    if not cache.is_baked and not (world.enabled and scene.frame_current > cache.frame_start):
        return set()
    groups = filter(None, (world.collection, world.constraints))
    waiting = [obj for group in groups for obj in group.all_objects]
    waiting += [obj for obj in scene.objects if obj.field and obj.field.type != "NONE"]
    found: set[Any] = set()
    while waiting:
        if (obj := waiting.pop()) is not None and obj not in found:
            found.add(obj)
            waiting.append(obj.parent)
    return found


def _restart_sampling(graph: Any) -> None:
    """A viewport that has finished smoothing its picture keeps it, until something is evaluated."""
    scene = graph.scene
    (scene.world or scene.collection).update_tag()
    graph.update()


@contextmanager
def _unannounced() -> Iterator[None]:
    """Other add-ons would take a pose for the artist's edit."""
    with ExitStack() as undo:
        for handlers in (
            bpy.app.handlers.depsgraph_update_pre,
            bpy.app.handlers.depsgraph_update_post,
        ):
            undo.callback(handlers.extend, list(handlers))
            handlers.clear()
        yield


def _places(place_of: dict[int, int], uids: Sequence[int]) -> Array:
    return np.array([place_of.get(uid, -1) for uid in uids], np.int64)


def _read(objects: Any, name: str, width: int, dtype: type = np.float32) -> Array:
    values: Array = np.empty(len(objects) * width, dtype)
    objects.foreach_get(name, values)
    return values


def _read_matrices(objects: Any, name: str) -> Array:
    """(N, 4, 4). Blender stores them by columns."""
    return _read(objects, name, 16).reshape(-1, 4, 4).transpose(0, 2, 1)


def _write_matrices(objects: Any, name: str, matrices: Array) -> None:
    objects.foreach_set(name, matrices.transpose(0, 2, 1).ravel())
