"""Stepping through a cloth's frames in order, and keeping what it looks like at each."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from typing import Any

import bpy
import numpy as np

from ....engine.values import Array
from ....exporter.source import SourceMesh
from ..meshes import attribute, group_weights
from ..modifiers import is_physics_decimate, is_simulation
from ..objects import matrix_array
from ..smoothing import read_with_smoothing
from ..stage import staged
from ..stand_ins import StandIns
from ..text import name_of
from .cast import Cast
from .settings import simulation_of
from .stage import ClothStage, cloth_stage

# What these make of a mesh may depend on where its vertices are, or on the frame.
_FICKLE = frozenset(
    {"DECIMATE", "REMESH", "WELD", "BOOLEAN", "NODES", "TRIANGULATE", "EDGE_SPLIT", "MASK"}
    | {"BEVEL", "BUILD", "MIRROR", "ARRAY", "SKIN", "EXPLODE"}
)


@dataclass(frozen=True)
class Shoot:
    """What is to be recorded."""

    scene: Any
    cast: Cast
    frames: range  # from the cache's start
    later_modifiers: bool

    @property
    def steps(self) -> range:
        """Another cloth that it meets may start sooner."""
        simulations = filter(None, map(simulation_of, self.cast.copied))
        starts = [modifier.point_cache.frame_start for modifier in simulations]
        return range(min([self.frames.start, *starts]), self.frames.stop)

    @property
    def later(self) -> list[Any]:
        stack = list(self.cast.cloth.modifiers)
        return stack[stack.index(simulation_of(self.cast.cloth)) + 1 :]

    def switches(self, left_out: list[Any]) -> list[bool]:
        """All up to the simulation stays as it is, or the bake would not fit."""
        own, later = simulation_of(self.cast.cloth), self.later
        off = [one for one in later if is_physics_decimate(one) or is_simulation(one)]
        off += left_out if self.later_modifiers else later
        stack = self.cast.cloth.modifiers
        return [one == own or (one.show_viewport and one not in off) for one in stack]


@dataclass(frozen=True, eq=False)
class Recording:
    mesh: SourceMesh
    positions: Array  # (F, V, 3)
    pins: Array  # (V,)
    poses: list[Array]  # (F, 4, 4) for each of the cast's `posed`
    decimated: SourceMesh | None
    left_out: tuple[str, ...] = ()  # later modifiers that change the topology


def record(shoot: Shoot) -> Generator[float, None, Recording | None]:
    """None if the topology changes even with no later modifiers."""
    with cloth_stage(shoot.scene, shoot.cast, shoot.steps[0], shoot.steps[-1]) as stage:
        for left_out in _omissions(shoot):
            stage.switch(shoot.cast.cloth, shoot.switches(left_out))
            if recording := (yield from _take(shoot, stage)):
                return replace(recording, left_out=tuple(map(name_of, left_out)))
    return None


def _omissions(shoot: Shoot) -> Iterator[list[Any]]:
    """Ever more of the later modifiers, to try without."""
    yield []
    stack = zip(shoot.cast.cloth.modifiers, shoot.switches([]), strict=True)
    later = [modifier for modifier, on in stack if on and modifier in shoot.later]
    fickle = [modifier for modifier in later if modifier.type in _FICKLE]
    yield from ([modifier] for modifier in fickle)
    if len(fickle) > 1:
        yield fickle
    if later != fickle:
        yield later


def _take(shoot: Shoot, stage: ClothStage) -> Generator[float, None, Recording | None]:
    """None as soon as the topology changes."""
    cloth, steps, poses = shoot.cast.cloth, shoot.steps, []

    def pose() -> None:
        poses.append([matrix_array(stage.evaluated(obj).matrix_world) for obj in shoot.cast.posed])

    for frame in range(steps.start, shoot.frames.start):
        stage.go_to(frame)
        yield (frame - steps.start) / len(steps)
    stage.go_to(shoot.frames.start)
    evaluated = stage.evaluated(cloth)
    mesh = read_with_smoothing(evaluated.data)
    corners, pins = _corners(evaluated.data), _pins(evaluated)
    decimated = _decimated(shoot, evaluated)
    positions = np.empty((len(shoot.frames), *mesh.positions.shape), np.float32)
    for row, frame in enumerate(shoot.frames):
        if row:
            stage.go_to(frame)
        data = stage.evaluated(cloth).data
        if len(data.vertices) != len(pins) or not np.array_equal(_corners(data), corners):
            return None
        positions[row] = positions_of(data)
        pose()
        yield (frame + 1 - steps.start) / len(steps)
    if not shoot.cast.is_simulated and 0 in shoot.frames[1:-1]:  # a bake has no frame 0
        row = shoot.frames.index(0)
        positions[row] = (positions[row - 1] + positions[row + 1]) / 2
    positions.flags.writeable = False  # it is remembered, and shared by instances
    return Recording(mesh, positions, pins, list(np.array(poses).swapaxes(0, 1)), decimated)


def positions_of(mesh: Any) -> Array:
    return attribute(mesh, "position", "vector", np.float32, 3)


def _corners(mesh: Any) -> Array:
    return attribute(mesh, ".corner_vert", "value", np.int32, 1)


def _pins(evaluated: Any) -> Array:
    """Read from the evaluated mesh, as later modifiers carry weights to the vertices they make."""
    modifier, mesh = simulation_of(evaluated), evaluated.data
    settings = modifier.settings
    if modifier.type == "CLOTH":
        return group_weights(evaluated, mesh, name_of(settings, "vertex_group_mass"))
    if not settings.use_goal:
        return np.zeros(len(mesh.vertices), np.float32)
    if group := name_of(settings, "vertex_group_goal"):
        weights = group_weights(evaluated, mesh, group)
    else:
        weights = np.full(len(mesh.vertices), settings.goal_default, np.float32)
    goals: Array = settings.goal_min + weights * (settings.goal_max - settings.goal_min)
    return goals.clip(0, 1)


def _decimated(shoot: Shoot, evaluated: Any) -> SourceMesh | None:
    """One that is on before the simulation has done its work already."""
    decimates = [
        modifier
        for modifier in shoot.cast.cloth.modifiers
        if is_physics_decimate(modifier) and (modifier in shoot.later or not modifier.show_viewport)
    ]
    if not decimates:
        return None
    with StandIns() as stand_ins:
        frozen = stand_ins.frozen(evaluated, decimates)
        with staged(shoot.scene, [], [frozen], hidden=_hidden()) as depsgraph:
            return read_with_smoothing(frozen.evaluated_get(depsgraph).data)


def _hidden() -> set[Any]:
    return {obj for obj in bpy.data.objects if obj.hide_viewport}
