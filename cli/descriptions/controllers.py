"""A scene's controllers, in a few words each and for `--json`."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from ...engine import Character, Controller, Follow, Governor, PathFollower, Patrol, Vehicle
from ...engine.controllers.path.definition import repeat_of
from ...engine.controllers.vehicle.figures import power_at, stopping_distance, top_speed
from ...engine.curves import Curve, segments_of
from ...exporter.formats.controllers import CONTROLLER
from ...exporter.formats.kinds import Writer
from ...exporter.scene import Scene
from ...exporter.wording import counted, number_text
from .phrases import settings_in_words


def controller_row(controller: Controller, scene: Scene) -> tuple[str, str, str]:
    kind = CONTROLLER.tag(controller).replace("_", " ")
    return str(controller.body), kind, ", ".join(_phrases(controller, scene))


def controller_details(controller: Controller, scene: Scene) -> dict[str, Any]:
    details = CONTROLLER.write(controller, Writer())
    if isinstance(controller, Vehicle):
        details["figures"] = _figures(controller, scene)
    return details


def _figures(vehicle: Vehicle, scene: Scene) -> dict[str, float | None]:
    """On level ground of the default material. None stands for what has no bound."""
    bodies = {entry.name: entry.body for entry in scene.bodies}
    own = {tire.joint for tire in vehicle.tires}
    parts = [vehicle.body, *(joint.body for joint in scene.joints if joint.name in own)]
    mass = sum(bodies[str(name)].mass for name in parts)
    gravity = math.hypot(*scene.settings.gravity) * abs(bodies[str(vehicle.body)].gravity_scale)
    speed = top_speed(vehicle, mass, gravity)
    figures = {
        "top_speed": speed,
        "power": power_at(vehicle, mass, speed, gravity),
        "stopping_distance": stopping_distance(vehicle, mass, speed, gravity),
    }
    return {key: value if math.isfinite(value) else None for key, value in figures.items()}


def _phrases(controller: Controller, scene: Scene) -> Iterator[str]:
    match controller:
        case Governor():
            yield from _governor(controller)
        case Character():
            yield f"{number_text(controller.speed)} m/s"
            yield f"steps of {number_text(controller.step_height)} m"
            yield f"slopes of {number_text(math.degrees(controller.slope_limit))} deg"
            yield f"jumps {number_text(controller.jump_height)} m"
            yield f"{controller.rule}s at obstacles"
        case Vehicle():
            yield from _vehicle(controller, _figures(controller, scene))
        case PathFollower():
            yield _course(controller, controller.speed)
            yield repeat_of(controller).replace("_", " ")
            if controller.wagons:
                yield counted(len(controller.wagons), "wagon")


def _governor(governor: Governor) -> Iterator[str]:
    strength = "gain" if governor.form == "servo" else "scale"
    yield governor.form
    yield settings_in_words({strength: getattr(governor, strength)})
    match governor.route:
        case Patrol() as patrol:
            yield f"patrols {_course(patrol, governor.speed)}"
        case Follow(leader, distance):
            yield f"keeps {number_text(distance)} m from {leader or 'a place'}"
        case _:
            yield settings_in_words({"target": governor.target}) + " m/s"


def _course(curve: Curve, speed: float) -> str:
    return f"{number_text(segments_of(curve).end)} m at {number_text(speed)} m/s"


def _vehicle(vehicle: Vehicle, figures: dict[str, float | None]) -> Iterator[str]:
    jointed = sum(tire.joint is not None for tire in vehicle.tires)
    wheels = {"ray-cast wheel": len(vehicle.tires) - jointed, "jointed wheel": jointed}
    yield from (counted(count, kind) for kind, count in wheels.items() if count)
    speed, power, distance = figures.values()
    if speed is None or power is None:
        yield "no top speed"
        return
    yield f"top speed {number_text(speed * 3.6)} km/h on {number_text(power / 1000)} kW"
    yield "never stops" if distance is None else f"stops from that in {number_text(distance)} m"
