"""A scene's surroundings, soft bodies and fractures, in a few words each and for `--json`."""

from __future__ import annotations

from typing import Any

from ...engine import Surrounding
from ...exporter.formats.kinds import Writer
from ...exporter.formats.soft import SOFT_BODY
from ...exporter.formats.surroundings import SURROUNDING
from ...exporter.scene import Scene
from ...exporter.soft.entry import SceneSoftBody
from ...exporter.wording import number_text
from .phrases import settings_in_words

_UNSAID = ("type", "name", "body", "rotation", "keyframes", "strengths")


def extra_tables(scene: Scene) -> dict[tuple[str, ...], list[tuple[str, ...]]]:
    """Rows by their titles."""
    return {
        ("Surrounding", "Type", "Settings"): list(map(_surrounding_row, scene.surroundings)),
        ("Soft body", "Type", "Mass", "Particles", "Pinned to"): list(
            map(_soft_row, scene.soft_bodies)
        ),
        ("Breakable", "Pieces", "Threshold"): [
            (entry.name, str(len(fracture.pieces)), f"{number_text(fracture.threshold)} N s")
            for entry in scene.bodies
            if (fracture := entry.fracture)
        ],
    }


def extra_details(scene: Scene) -> dict[str, Any]:
    return {
        "surroundings": [_surrounding_details(each) for each in scene.surroundings],
        "soft_bodies": [_soft_details(entry) for entry in scene.soft_bodies],
        "fractures": [
            {"body": entry.name, "pieces": len(fracture.pieces), "threshold": fracture.threshold}
            for entry in scene.bodies
            if (fracture := entry.fracture)
        ],
    }


def _surrounding_details(surrounding: Surrounding) -> dict[str, Any]:
    details = SURROUNDING.write(surrounding, Writer())
    return details | ({"keyframes": True} if "keyframes" in details else {})


def _surrounding_row(surrounding: Surrounding) -> tuple[str, ...]:
    details = _surrounding_details(surrounding)
    said = {key: value for key, value in details.items() if key not in _UNSAID}
    name = details.get("name") or details.get("body") or "(world)"
    return name, details["type"].replace("_", " "), settings_in_words(said)


def _soft_details(entry: SceneSoftBody) -> dict[str, Any]:
    body = entry.body
    return {
        "name": entry.name,
        "type": SOFT_BODY.tag(entry),
        "mass": body.mass,
        "particles": len(body.points),
        "pinned_to": list(dict.fromkeys(pin.body for pin in body.pins)),
    }


def _soft_row(entry: SceneSoftBody) -> tuple[str, ...]:
    name, kind, mass, particles, holders = _soft_details(entry).values()
    pinned_to = ", ".join(holder or "(world)" for holder in holders) or "-"
    return name, kind, f"{number_text(mass)} kg", f"{particles:,}", pinned_to
