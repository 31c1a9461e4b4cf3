"""Vehicles, parked: pybullet has nothing to drive them with."""

from __future__ import annotations

import copy

import numpy as np

from .scenes import ORIGIN, Data
from .trees import LOCKED

FOOT = 0.5  # of the tire's radius: a ball of all of it would stick far out of the vehicle's side


def parked(scene: Data) -> tuple[Data, dict[str, str]]:
    """A scene in which every vehicle stands; and the chassis' name for each ray-cast wheel's.

    A chassis gains a ball in place of each ray. A jointed wheel is held straight, and is braked.
    """
    vehicles = [one for one in scene.get("controllers", ()) if one["type"] == "vehicle"]
    if not vehicles:
        return scene, {}
    scene = scene | {key: copy.deepcopy(scene.get(key, [])) for key in ("bodies", "joints")}
    scene["shapes"] = list(scene.get("shapes", ()))
    bodies, joints = ({one.get("name"): one for one in scene[key]} for key in ("bodies", "joints"))
    carried = {}
    for vehicle in vehicles:
        for tire in vehicle["tires"]:
            if tire.get("joint"):
                brake = {"speed": 0, "max_force": vehicle.get("brake_torque", 6000)}
                joints[tire["joint"]] |= {"steer": LOCKED, "spin": {"motor": brake}}
            else:
                _add_foot(scene, bodies[vehicle["body"]], tire, vehicle.get("up", (0, 0, 1)))
            if tire.get("body"):
                carried[tire["body"]] = vehicle["body"]
    return scene, carried


def _add_foot(scene: Data, chassis: Data, tire: Data, up: list[float]) -> None:
    """It reaches as low as the tire does, and has the chassis' first material."""
    drop = np.multiply(up, (1 - FOOT) * tire["radius"] / np.linalg.norm(up))
    foot = {"shape": len(scene["shapes"]), "position": list(tire.get("position", ORIGIN) - drop)}
    scene["shapes"].append({"type": "sphere", "radius": FOOT * tire["radius"]})
    first = next(iter(chassis["colliders"]), {})
    chassis["colliders"].append(foot | {"material": first.get("material")})
