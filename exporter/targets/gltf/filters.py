"""Groups and masks as named collision systems.

The specification asks whether all of a collider's systems are in the other's list, and loaders ask
whether any is. With one system for each collider the two agree. So each distinct group is a system,
and a mask becomes the list of the systems with which it shares no bit.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ....engine import Body
from ...findings import Finding
from ..glb import Json

MOST_SYSTEMS = 32  # loaders give each a bit of a 32-bit mask


class Filters:
    def __init__(self, bodies: Iterable[Body]) -> None:
        pairs = {(body.group, body.mask) for body in bodies}
        # No mask meets group 0, so no list is empty: some loaders take that to meet nothing.
        self._groups = sorted({0, *(group for group, _ in pairs)})
        self._needed = any(group != 1 or not mask & 1 for group, mask in pairs)

    def of(self, body: Body) -> Json | None:
        """None if the whole scene is on the first layer, and meets itself."""
        if not self._needed:
            return None
        shunned = [_system(group) for group in self._groups if not group & body.mask]
        return {"collisionSystems": [_system(body.group)], "notCollideWithSystems": shunned}

    def findings(self) -> Iterator[Finding]:
        if len(self._groups) > MOST_SYSTEMS:
            yield Finding(
                "gltf-systems",
                "warning",
                None,
                f"Its combinations of collision layers make {len(self._groups)} collision systems "
                f"in glTF. The file is exact, but most loaders tell only {MOST_SYSTEMS} apart.",
                "Use fewer combinations of layers.",
            )


def _system(group: int) -> str:
    """Layers count from 1, as in Blender."""
    layers = [f"{bit + 1}" for bit in range(group.bit_length()) if group >> bit & 1]
    return "_".join(["layer", *(layers or ["none"])])
