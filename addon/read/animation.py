"""Which objects are moved by keyframes, drivers or constraints."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .baked import authored_curves, is_off_for_bake
from .curves import strips_of
from .text import name_of

_TRANSFORM = ("location", "rotation_", "scale", "delta_", "constraints[")
HANDOVER_PATHS = frozenset({"rigid_body.kinematic", "rigid_body.enabled"})


def animated_paths(block: Any) -> set[str]:
    """The data paths that a data-block's action, NLA strips and drivers write to, unbaked."""
    data = getattr(block, "animation_data", None)
    if data is None:
        return set()
    users = (data, *strips_of(data))
    curves = [*data.drivers, *(curve for user in users for curve in authored_curves(block, user))]
    return {name_of(curve, "data_path") for curve in curves if not curve.mute}


def lineage(obj: Any) -> Iterator[Any]:
    """The object, its parent, and so on."""
    while obj is not None:
        yield obj
        obj = obj.parent


class Keyframes:
    """Answers for each object once."""

    def __init__(self) -> None:
        self._moves: dict[Any, bool] = {}

    def moves(self, obj: Any) -> bool:
        """Whether the object, or anything that it follows, has an animated transform."""
        if obj not in self._moves:
            self._moves[obj] = self._search(obj)
        return self._moves[obj]

    def _search(self, obj: Any) -> bool:
        pending, seen = [obj], {obj}  # a search, as constraints may form a cycle
        while pending:
            follower = pending.pop()
            if follower in self._moves:
                if self._moves[follower]:
                    return True
                continue
            if any(path.startswith(_TRANSFORM) for path in animated_paths(follower)):
                return True
            for leader, by_bone in _leaders(follower):
                if by_bone and any(path.startswith("pose.") for path in animated_paths(leader)):
                    return True
                if leader.type == "CURVE" and "eval_time" in animated_paths(leader.data):
                    return True
                if leader not in seen:
                    seen.add(leader)
                    pending.append(leader)
        return False


def _leaders(obj: Any) -> Iterator[tuple[Any, bool]]:
    """The objects that `obj` follows, and whether it follows a bone of theirs."""
    if obj.parent:
        yield obj.parent, obj.parent_type == "BONE"
    for constraint in obj.constraints:
        target = getattr(constraint, "target", None)
        if target and (constraint.enabled or is_off_for_bake(obj, constraint)):
            yield target, target.type == "ARMATURE"
