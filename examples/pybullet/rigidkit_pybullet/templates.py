"""Templates start disabled, and pybullet cannot switch a body off."""

from __future__ import annotations

from .scenes import Data

_NAMED = ("bodies", "scenery", "markers", "soft_bodies")


def without_templates(scene: Data) -> tuple[Data, list[str]]:
    """The scene without them and all that needs them, and their names."""
    names = [e["name"] for key in _NAMED for e in scene.get(key, ()) if not e.get("enabled", True)]
    absent = set(names)

    def keep(key: str, *cited: str) -> list[Data]:
        return [e for e in scene.get(key, ()) if absent.isdisjoint(map(e.get, cited))]

    kept = {key: keep(key, "name", "carrier") for key in _NAMED}
    kept |= {key: keep(key, "body", "base") for key in ("joints", "controllers", "surroundings")}
    return scene | kept, names
