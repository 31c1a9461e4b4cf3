"""Simulations, remembered by all that went into them.

Keys, drivers, constraints and modifiers can change a cloth's surroundings in endless ways. So the
key is taken from a rehearsal: every frame is played with the simulations off, which is quick, and
whatever the solver would be given is hashed.
"""

from __future__ import annotations

import hashlib
from collections.abc import Generator, Iterator
from typing import Any

import bpy
import numpy as np

from ...steps import part
from ..meshes import bulk, read_mesh
from ..text import name_of
from .recording import Recording, Shoot, positions_of, record
from .settings import simulation_of
from .stage import cloth_stage

_MOST_BYTES = 256 << 20  # of older recordings: some 16 of 5,000 vertices and 250 frames
_REHEARSAL_SHARE = 0.05  # of the progress
# What Blender changes by itself, or what only concerns its interface.
_IGNORED = frozenset(
    {"rna_type", "point_cache", "solver_result", "execution_time", "is_active", "show_expanded"}
)
_DEEPEST = 3  # a modifier, its settings, their effector weights

_remembered: dict[bytes, Recording] = {}  # the least recently used comes first


def recall(shoot: Shoot) -> Generator[float, None, Recording | None]:
    """As `record`, but simulates only what it has not simulated before."""
    key = yield from part(_rehearse(shoot), 0, _REHEARSAL_SHARE)
    recording = _remembered.pop(key, None)
    if recording is None:
        recording = yield from part(record(shoot), _REHEARSAL_SHARE, 1)
    while sum(one.positions.nbytes for one in _remembered.values()) > _MOST_BYTES:
        del _remembered[next(iter(_remembered))]
    if recording is not None:
        _remembered[key] = recording
    return recording


def _rehearse(shoot: Shoot) -> Generator[float, None, bytes]:
    cast, steps, digest = shoot.cast, shoot.steps, hashlib.blake2b()
    render = shoot.scene.render

    def add(*values: Any) -> None:
        for value in values:
            digest.update(
                value.tobytes() if isinstance(value, np.ndarray) else ascii(value).encode()
            )

    add(shoot.frames, steps, shoot.switches([]), shoot.scene.frame_start)
    add(render.fps, render.fps_base, render.frame_map_old, render.frame_map_new)
    add([[name_of(obj) for obj in some] for some in (cast.everyone, cast.around, cast.posed)])
    with cloth_stage(shoot.scene, cast, steps[0], steps[-1]) as stage:
        for obj in filter(simulation_of, cast.copied):
            own = simulation_of(obj)
            add(own.point_cache.frame_start, own.point_cache.frame_end, *_make(obj))
            stage.switch(obj, [one.show_viewport and one != own for one in obj.modifiers])
        for row, frame in enumerate(steps):
            stage.go_to(frame)
            add(stage.gravity)
            for obj in cast.everyone:
                add(*_state(stage.evaluated(obj), obj == cast.cloth, is_first=not row))
            yield (row + 1) / len(steps)
    return digest.digest()


def _make(obj: Any) -> Iterator[Any]:
    """What the solver reads of a cloth's mesh, beside its shape."""
    if obj.type == "MESH":
        yield bulk(obj.data.edges, "vertices", np.int32, 2)
        for key in obj.data.shape_keys.key_blocks if obj.data.shape_keys else ():
            yield bulk(key.data, "co", np.float32, 3)


def _state(evaluated: Any, is_cloth: bool, *, is_first: bool) -> Iterator[Any]:
    yield np.array(evaluated.matrix_world)
    acts = is_cloth or any(one.type == "COLLISION" for one in evaluated.modifiers)
    if evaluated.field and evaluated.field.type != "NONE":
        acts = True
        yield from _settings(evaluated.field)
    if not acts:
        return
    yield [list(_settings(one)) for one in (*evaluated.modifiers, evaluated.collision) if one]
    if evaluated.type == "CURVE":  # a Curve Guide
        for spline in evaluated.data.splines:
            yield [list(_settings(point)) for point in (*spline.points, *spline.bezier_points)]
    if evaluated.type != "MESH":
        return
    yield positions_of(evaluated.data)
    if is_first:
        mesh = read_mesh(evaluated.data)
        yield from (mesh.triangles, mesh.normals, mesh.slots, [*mesh.uv_maps, *mesh.color_maps])
        yield from (*mesh.uv_maps.values(), *mesh.color_maps.values())
        yield [name_of(group) for group in evaluated.vertex_groups]
        yield [[(one.group, one.weight) for one in v.groups] for v in evaluated.data.vertices]


def _settings(struct: Any, depth: int = 1) -> Iterator[Any]:
    for field in struct.bl_rna.properties:
        name = field.identifier
        if name in _IGNORED or field.type == "COLLECTION":
            continue
        if isinstance(struct, bpy.types.ID) and name in bpy.types.ID.bl_rna.properties:
            continue
        value = name_of(struct, name) if field.type == "STRING" else getattr(struct, name)
        if field.type != "POINTER" or value is None:
            is_array = getattr(field, "is_array", False)
            yield np.array(value).tolist() if is_array else _ordered(value)
        elif isinstance(value, bpy.types.ID) and not isinstance(value, bpy.types.Texture):
            yield name_of(value)
        elif depth < _DEEPEST:
            yield from _settings(value, depth + 1)


def _ordered(value: Any) -> Any:
    return sorted(value) if isinstance(value, set) else value
