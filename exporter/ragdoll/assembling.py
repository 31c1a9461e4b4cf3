"""A last stage of the assembly."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..scene import Scene

if TYPE_CHECKING:
    from ..assembly.site import Site


def with_ragdolls(scene: Scene, site: Site) -> Scene:
    return scene
