"""Playing the scene's frames on a stage, to record how Animated bodies move."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ...engine.values import Array
from ...exporter.source import Animation
from ..settings.controls import read_control
from ..settings.explosion import explodes
from .animation import HANDOVER_PATHS, Keyframes, animated_paths
from .baked import has_animated_flag
from .fields import has_field, has_keyed_strength
from .layout import Layout, instanced_collection
from .scatter import Path, Scattered, path_of
from .stage import played
from .stand_ins import StandIns
from .text import name_of

Scatter = Mapping[Any, list[Scattered]]  # by instancer


def is_animated(evaluated: Any) -> bool:
    """Whether keyframes decide, at any time, where its body or field is, or what moves it."""
    obj = evaluated.original
    if has_keyed_strength(obj) or ((has_field(obj) or explodes(obj)) and Keyframes().moves(obj)):
        return True
    if control := read_control(obj, 1.0, name_of):
        return control.follows_keys
    if evaluated.rigid_body is None:
        return False
    return _hands_over(obj) or has_animated_flag(evaluated, frame=0)  # never keyed


def record(
    layout: Layout,
    bodies: list[Any],
    scattered: Scatter,
    stand_ins: StandIns,
    simulated: Container[Any],
) -> tuple[dict[Any, Animation], Scatter]:
    """The animation of `bodies` and of their instancers, and `scattered` with its own."""
    wanted = _with_instancers(layout, bodies, scattered)
    copies = {
        (instancer, item.path): [item.matrix]
        for instancer, items in scattered.items()
        for item in items
        if item.source in wanted
    }
    # A follower has only the pose worked out. Scattering needs the mesh, and a handover the flags.
    whole = {instancer for instancer, _ in copies} | set(filter(_hands_over, bodies))
    whole.update(filter(has_keyed_strength, bodies))
    cast = [*map(stand_ins.follower_of, wanted), *whole]
    frames: dict[Any, list[tuple[Any, bool, bool, float]]] = {obj: [] for obj in wanted}
    with played(layout.scene, cast, hidden=simulated) as depsgraphs:
        for frame, depsgraph in enumerate(depsgraphs):
            for obj, states in frames.items():
                states.append(
                    _state(obj.evaluated_get(depsgraph), layout.scene.frame_start + frame)
                )
            if copies and frame:
                now = dict(_instances(depsgraph, copies))
                for key, matrices in copies.items():  # one that has gone stays where it last was
                    matrices.append(now.get(key, matrices[-1]))

    def moved(instancer: Any, item: Scattered) -> Scattered:
        matrices = copies.get((instancer, item.path))
        return item if matrices is None else replace(item, matrices=np.array(matrices))

    return (
        {
            obj: Animation(*map(np.array, zip(*states, strict=True)))
            for obj, states in frames.items()
        },
        {obj: [moved(obj, item) for item in items] for obj, items in scattered.items()},
    )


def _hands_over(obj: Any) -> bool:
    return bool(animated_paths(obj) & HANDOVER_PATHS)


def _with_instancers(layout: Layout, bodies: list[Any], scattered: Scatter) -> set[Any]:
    """`bodies`, and each object that brings one of them in by a collection, at any depth."""
    wanted = set(bodies)
    instancers = [(obj, instanced_collection(obj)) for obj in layout.objects()]
    while True:
        held = wanted | {
            obj for obj, items in scattered.items() if any(one.source in wanted for one in items)
        }
        bringing = {one for one, members in layout.instanced.items() if held & members.keys()}
        more = {obj for obj, collection in instancers if collection in bringing} - wanted
        if not more:
            return wanted
        wanted |= more


def _state(evaluated: Any, frame: int) -> tuple[Array, bool, bool, float]:
    body = evaluated.rigid_body
    matrix = np.array(evaluated.matrix_world, np.float64)
    flags = bool(body and has_animated_flag(evaluated, frame)), bool(body and body.enabled)
    return matrix, *flags, evaluated.field.strength if evaluated.field else 0.0


def _instances(
    depsgraph: Any, wanted: Container[tuple[Any, Path]]
) -> Iterator[tuple[tuple[Any, Path], Array]]:
    for instance in depsgraph.object_instances:
        if (
            instance.is_instance
            and (key := (instance.parent.original, path_of(instance))) in wanted
        ):
            yield key, np.array(instance.matrix_world, np.float64)
