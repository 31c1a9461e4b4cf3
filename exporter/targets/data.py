"""What a target cannot act on, as data that goes along with its bodies. All of it is Y up."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any

from ...engine import Water
from ...engine.controllers.governor.definition import Route
from ...engine.values import Vector
from ..formats.controllers import CONTROLLER
from ..scene import Scene
from . import axes

Data = dict[str, Any]
Speller = Callable[[Vector], object]  # gives a vector in the target's own form


def data_of(scene: Scene, vector: Speller) -> dict[str, Data]:
    """By the names of the bodies that have any. The keys are the native format's."""
    data: dict[str, Data] = defaultdict(dict)
    for controller in scene.controllers:
        kind = {"type": CONTROLLER.tag(controller)}
        data[str(controller.body)]["controller"] = kind | _settings(controller, vector)
    for water in (each for each in scene.surroundings if isinstance(each, Water)):
        data[str(water.body)]["water"] = _settings(water, vector)
    for entry in scene.bodies:
        if entry.body.watertight:
            data[entry.name]["watertight"] = True
        if fracture := entry.fracture:
            pieces = [piece.name for piece in fracture.pieces]
            data[entry.name]["fracture"] = {**vars(fracture), "pieces": pieces}
        if bone := entry.bone:
            names = {"armature": bone.armature, "name": bone.name}
            data[entry.name]["bone"] = {**names, "followers": list(bone.followers)}
    return dict(data)


def _settings(definition: object, vector: Speller) -> Data:
    """All of its fields but `body`."""

    def plain(value: Any) -> Any:
        match value:
            case (bool(), bool(), bool()):
                return list(axes.per_axis(value))
            case (float(), float(), float()):
                return vector(axes.vector(value))
            case tuple():
                return list(map(plain, value))
        if not is_dataclass(value):
            return value
        tag = {"type": type(value).__name__.lower()} if isinstance(value, Route) else {}
        return tag | {field.name: plain(getattr(value, field.name)) for field in fields(value)}

    return {key: value for key, value in plain(definition).items() if key != "body"}
