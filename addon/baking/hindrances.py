"""What would keep an object from showing new keys, or a new pose."""

from __future__ import annotations

from typing import Any

from ...exporter.findings import Finding
from ..read.animation import animated_paths
from ..read.baked import ANIMATED_PATH, is_baked, is_constraint_switch, is_made_by_bake
from ..read.curves import played_by, strips_of
from ..read.stubs import constraints_of
from ..read.text import name_of

_POSE = ("location", "rotation_")
_MAKE_LOCAL = "Make it local, or instance its collection."


def against_keys(obj: Any, name: str) -> Finding | None:
    """For an object that has no bake."""
    reason: tuple[str, str] | None
    if obj.library or obj.override_library:
        reason = "it belongs to a library", _MAKE_LOCAL
    elif obj.animation_data is None or not (reason := _in_animation(obj.animation_data)):
        return None
    message = f"It is simulated, but gets no keys, as {reason[0]}."
    return Finding("bake-skipped", "warning", name, message, reason[1])


def against_hiding(obj: Any, name: str) -> Finding | None:
    """For a soft body, which a double is to stand in for."""
    if not (obj.library or obj.override_library):
        return None
    message = "It is simulated, but gets no keys, as it belongs to a library."
    return Finding("bake-skipped", "warning", name, message, "Make it local.")


def against_pose(obj: Any, name: str) -> Finding | None:
    if obj.library or (obj.override_library and obj.override_library.is_system_override):
        reason = "it belongs to a library", _MAKE_LOCAL
    elif is_baked(obj) or is_made_by_bake(obj):
        reason = "it is baked", "Use Clear Bake first."
    elif any(path.startswith(_POSE) for path in animated_paths(obj)):
        reason = "keys or drivers would move it back", "Remove those of its location and rotation."
    elif any(each.enabled and each.influence for each in constraints_of(obj)):
        reason = "its constraints would move it again", "Apply them, or turn them off."
    else:
        return None
    return Finding("settle-skipped", "warning", name, f"It stays put, as {reason[0]}.", reason[1])


def _in_animation(data: Any) -> tuple[str, str] | None:
    if _replaced(data.drivers):
        return "drivers would overrule them", "Turn the drivers of its pose and flags into keys."
    if data.use_tweak_mode or any(track.is_solo for track in data.nla_tracks):
        return "one NLA strip or track plays alone", "Leave Tweak Mode, and turn off Solo."
    blending = data.action_blend_type, data.action_extrapolation, data.action_influence
    if blending != ("REPLACE", "HOLD", 1):
        return "its action is blended", "In the NLA editor, set it to Replace, Hold and 1."
    # Reading a baked object could not tell what these strips say from what the bake replaced.
    layered = _replaced([curve for strip in strips_of(data) for curve in played_by(strip)])
    if ANIMATED_PATH in layered or layered & _replaced(played_by(data)):
        return "NLA strips share its pose or key its flags", "Merge them with Bake Action."
    return None


def _replaced(curves: Any) -> set[str]:
    paths = {name_of(curve, "data_path") for curve in curves if not curve.mute}
    return {p for p in paths if p.startswith((*_POSE, ANIMATED_PATH)) or is_constraint_switch(p)}
