"""What a target is, and what it asks of Blender."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from ..findings import Finding
from ..scene import Placement, Scene, SceneBody
from ..shapes import Surface
from .abilities import Ability
from .features import Feature


@dataclass(frozen=True)
class Model:
    """What one FBX file holds, in its owner's frame, in metres, Z up."""

    name: str  # of the render mesh
    owner: SceneBody | Placement  # whose visual that is
    colliders: Mapping[str, Surface]  # by their names


class Painter(Protocol):
    """Makes the files that hold Blender's materials, for one Scene. `addon.visuals` has it."""

    def glb(self) -> bytes:
        """All that is seen, with no physics, Y up.

        The default scene's first root nodes are the Scene's `entries`, in their order: each with
        its name, at its start pose, with no scale and no extras. Bodies are not animated, nor is
        scenery that has keyframes, a clip or a carrier. A clip's mesh is that of its first frame,
        and lists its `morphs.ORIGINS`.
        """

    def fbx(self, models: Sequence[Model]) -> list[bytes]:
        """A file for each."""


@dataclass(frozen=True)
class Order:
    """All that a target needs to write its files."""

    scene: Scene  # adapted to it: the painter's entries, with other colliders and joints
    stem: str  # the name of the output, less its suffix
    painter: Painter
    findings: list[Finding]  # for whatever comes up in writing


@dataclass(frozen=True, eq=False)
class Target:
    name: str  # as in --format
    title: str  # as in a sentence
    suffix: str  # of its main file; empty for a folder
    hull_vertices: int  # the most that a hull may have
    abilities: Mapping[Feature, Ability]  # for every feature
    # Each file's content, by what follows the stem in its path: ".glb", or "/Crate.fbx".
    write: Callable[[Order], dict[str, bytes]]
    # Changes to the Scene that come before all others. It may add to the findings.
    prepare: Callable[[Scene, list[Finding]], Scene] = lambda scene, findings: scene
