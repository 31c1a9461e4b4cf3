"""What a scene may have and pybullet cannot hold."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from .scenes import (
    Data,
    keys_of,
    motion_of,
    surfaces_of,
)
from .trees import axes_of

_UNCONTROLLED = {
    "governor": "Nothing drives a governed body",
    "character": "A character neither walks nor falls",
    "vehicle": "A vehicle is parked, with a ball in place of each ray",
    "path_follower": "A path body stays where it starts",
}
_UNFELT = {
    "water": "Bodies fall through water",
    "air": "There is no air resistance and no wind",
    "force_field": "A force field pushes nothing",
    "explosion": "An explosion never goes off",
}


def losses(scene: Data) -> Iterator[tuple[str, str]]:
    """Each loss, with the name of a body, a joint or scenery that has it."""
    for body in scene.get("bodies", ()):
        surfaces, dynamic = surfaces_of(scene, body), motion_of(body) == "dynamic"
        modes = {v for one in surfaces for key, v in one.items() if key.endswith("_combine")}
        grips = (
            one.get(key) for one in surfaces for key in ("static_friction", "rolling_friction")
        )
        keys = keys_of(scene, body)
        lost = {
            "Only the first material is used": any(one != surfaces[0] for one in surfaces),
            "Friction and bounce always multiply": modes - {"multiply"},
            "Static and rolling friction are left out": any(grips),
            "Position locks are left out": any(body.get("lock_position", ())),
            "A lock on one axis of rotation is left out": sum(body.get("lock_rotation", ())) == 1,
            "Continuous collision is left out": body.get("continuous"),
            "A breakable body stays whole": body.get("fracture"),
            "Nothing starts asleep": body.get("asleep"),
            "Keyframes never hand over to physics, or take over": keys.get("handovers"),
            "With no inertia given, it is 1 kg m2": dynamic and not body.get("inertia"),
        }
        yield from ((what, body["name"]) for what, applies in lost.items() if applies)
    for entry in (*scene.get("bodies", ()), *scene.get("scenery", ())):
        moves = entry.get("keyframes") is not None or entry.get("carrier") is not None
        lost = {
            "Cloth is drawn at its first frame": entry.get("clip") is not None,
            "Scenery stays where it starts": moves and "colliders" not in entry,
        }
        yield from ((what, entry["name"]) for what, applies in lost.items() if applies)
    for controller in scene.get("controllers", ()):
        yield _UNCONTROLLED.get(controller["type"], "A controller is left out"), controller["body"]
    for each in scene.get("surroundings", ()):
        name = each.get("name") or each.get("body") or each["type"]
        yield _UNFELT.get(each["type"], "A surrounding is left out"), name
    for soft in scene.get("soft_bodies", ()):
        yield "A soft body is left out, and holds nothing up", soft["name"]
    for joint in scene.get("joints", ()):
        lost = {
            "Joints never break": joint.get("break_force") or joint.get("break_torque"),
            "A cone-twist is a ball joint, with no limits": joint["type"] == "cone_twist",
            "Friction in a joint is left out": joint.get("friction"),
            "Joints start at zero": joint["type"] != "distance"
            and (joint.get("base_rotation") or joint.get("base_position")),
            "A motor replaces the spring on its axis": any(
                axis.freedom.get("motor") and axis.freedom.get("spring") for axis in axes_of(joint)
            ),
        }
        yield from ((what, joint.get("name", "")) for what, applies in lost.items() if applies)


def told(lost: list[tuple[str, str]]) -> Iterator[str]:
    """A line for each kind of loss."""
    names = defaultdict(list)
    for what, name in lost:
        names[what].append(name)
    for what, each in names.items():
        more = f" and {len(each) - 3} more" if each[3:] else ""
        yield f"{what}: {', '.join(map(repr, each[:3]))}{more}."
