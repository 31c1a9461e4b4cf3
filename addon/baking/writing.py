"""Putting a run onto the artist's objects, and onto new ones where those cannot show it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...engine.values import Array
from ...exporter.findings import Finding
from ...exporter.soft.entry import SceneSoftBody
from ...exporter.soft.filming import Film
from ..preview.cast import VANISHED
from . import actions, rotations
from .bones import key_figure
from .channels import Channels, Setting, solve
from .hindrances import against_hiding, against_keys
from .making import Maker
from .morphing import add_double
from .recording import Fall, Recording, Run, reaches
from .reduction import kept_frames
from .rubble import add_pieces
from .surroundings import settings_of
from .targets import carried

# Objects are keyed in batches of this many poses, which bounds the memory of a long bake.
BATCH = 200_000


@dataclass(frozen=True)
class Writer:
    """For a scene with no bake. Each step returns how many objects it has changed or made."""

    scene: Any
    objects: dict[str, Any]  # by their names in the Source
    maker: Maker
    frames: Array  # (F,)
    tolerance: float  # in Blender's units
    findings: list[Finding]

    def write(self, run: Run) -> int:
        """Ragdolls come first, since a body's keys make up for the bone that it hangs on."""
        return (
            sum(map(self._fall, run.falls)) + self._bodies(run.recordings) + self._soft(run.films)
        )

    def _fall(self, fall: Fall) -> int:
        if (obj := self._free(fall.figure.item.name, against_keys)) is None:
            return 0
        keys = fall.positions, fall.rotations, self.frames, self.maker.metres_per_unit
        self.findings.extend(key_figure(self.scene, obj, fall.figure, *keys, self.tolerance))
        return len(actions.baked_among([obj]))

    def _bodies(self, recordings: list[Recording]) -> int:
        chosen = {obj: r for r in recordings if (obj := self._free(r.item.name, against_keys))}
        for batch in _parents_first(chosen, max(1, BATCH // len(self.frames))):
            self._key(batch, [chosen[obj] for obj in batch])
        pieces = (add_pieces(self.maker, r, self.frames, self.tolerance) for r in chosen.values())
        return len(chosen) + sum(pieces)

    def _soft(self, films: list[tuple[SceneSoftBody, Film]]) -> int:
        # A curve comes once for each of its splines.
        originals = {e.name: self._free(e.sources[0].name, against_hiding) for e, _ in films}
        doubled = [(entry, film) for entry, film in films if originals[entry.name]]
        for entry, film in doubled:
            add_double(self.maker, entry, film, self.frames, self.tolerance)
        for obj in (hidden := set(filter(None, originals.values()))):
            actions.hide(obj)
        return len(doubled) + len(hidden)

    def _free(self, name: str, against: Callable[[Any, str], Finding | None]) -> Any:
        """The object of this name, unless it is gone or something hinders it."""
        obj = self.objects.get(name)
        if obj is not None and (hindrance := against(obj, name)):
            self.findings.append(hindrance)
            return None
        return obj

    def _key(self, objects: list[Any], recordings: list[Recording]) -> None:
        frames, unit = self.frames, self.maker.metres_per_unit
        settings = settings_of(self.scene, objects, len(frames))
        matrices = [carried(r.item.matrix, r.positions, r.rotations, unit) for r in recordings]
        solved, kept = solve(matrices, settings), np.ones((len(objects), len(frames)), bool)
        if self.tolerance > 0:
            kept = _reduced(solved, settings, np.array(reaches(recordings)) / unit, self.tolerance)
        for each, channels, setting, keys in zip(recordings, solved, settings, kept, strict=True):
            if each.gone_from is not None:
                _vanish(channels, setting, keys, each.gone_from)
            self.findings.extend(_on_shear(each.item.name, channels))
        models: dict[Any, Any] = {}
        for obj, channels, keys in zip(objects, solved, kept, strict=True):
            actions.write(obj, channels, frames, keys, models)


def _parents_first(objects: Iterable[Any], most: int) -> Iterator[list[Any]]:
    """Batches in which no object is under another, as its keys make up for those above it."""
    members, generations = dict.fromkeys(objects), defaultdict(list)
    for obj in members:
        above, count = obj.parent, 0
        while above:
            above, count = above.parent, count + (above in members)
        generations[count].append(obj)
    for _, generation in sorted(generations.items()):
        yield from (generation[start : start + most] for start in range(0, len(generation), most))


def _reduced(
    solved: list[Channels], settings: list[Setting], radii: Array, tolerance: float
) -> Array:
    """(N, F) bool: the frames to key. An object whose parent inverse is keyed keeps them all."""
    shape = len(solved), len(solved[0].location)
    locations, turns = np.empty((*shape, 3)), np.zeros((*shape, 4))
    for row, (channels, setting) in enumerate(zip(solved, settings, strict=True)):
        spaces, sizes = setting.spaces, np.abs(setting.scales)
        stretch = 1 if spaces is None else np.linalg.norm(spaces[:, :3, :3], 2, (1, 2)).max()
        growth = (sizes / np.where(sizes[0], sizes[0], 1)).max()
        weights = rotations.leverage(setting.mode) * radii[row] * growth
        locations[row] = channels.location * stretch
        turns[row, :, : len(weights)] = channels.rotation * weights
    kept = kept_frames(locations, turns, tolerance)
    kept[[channels.parent_inverse is not None for channels in solved]] = True
    return kept


def _vanish(channels: Channels, setting: Setting, keys: Array, frame: int) -> None:
    """Shrink it to nothing within the frame before `frame`. Unlike hiding, that takes its parts."""
    if channels.scale is None:
        own = setting.scales / np.where(setting.delta_scales == 0, 1, setting.delta_scales)
        channels.scale = np.broadcast_to(own, channels.location.shape).copy()
    keys |= bool(np.ptp(channels.scale, axis=0).any())
    channels.scale[frame:] *= VANISHED
    keys[frame - 1 : frame + 1] = True


def _on_shear(name: str, channels: Channels) -> Iterator[Finding]:
    if channels.parent_inverse is not None:
        message = (
            "Its parent's scale is uneven or animated. To keep its shape, its parent inverse is "
            "keyed too, at every frame."
        )
        remedy = "Apply the parent's scale if another program is to read these keys."
        yield Finding("parent-inverse-changed", "note", name, message, remedy)
    if not channels.is_exact:
        message = "A constraint shears it, which keys cannot do, so it is baked without the shear."
        remedy = "Give the constraint's target an even scale."
        yield Finding("shear-not-baked", "warning", name, message, remedy)
