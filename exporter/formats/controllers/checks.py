"""Whether a Scene's controllers suit the bodies and joints that they name."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from ....engine import Controller, Vehicle, World
from ...scene import Scene
from ...spelling import quote
from ..faults import Fault


def check_controllers(scene: Scene) -> None:
    """The engine is the judge, so that whatever loads also runs. Raises Fault."""
    if not scene.controllers:
        return
    bodies = {entry.name: entry.body for entry in scene.bodies}
    joints = {joint.name: joint for joint in scene.joints}
    world = World(**vars(scene.settings), threads=1)
    waiting = dict(bodies)  # the world gets only those that matter: a level may have thousands
    unjoined = dict(joints)
    for index, controller in enumerate(scene.controllers):
        try:
            own = [known("joint", name, joints) for name in _joints_of(controller)]
            ends = (end for name in own for end in (joints[name].body, joints[name].base) if end)
            for name in (controller.body, *controller._other_bodies, *ends):
                if known("body", name, bodies) in waiting:
                    world.add(waiting.pop(str(name)))
            for name in own:
                if name in unjoined:
                    world.add(unjoined.pop(name))
            world.add(controller)
        except (Fault, ValueError) as error:
            fault = error if isinstance(error, Fault) else Fault(str(error))
            fault.owner = str(controller.body)
            raise fault.inside(index).inside("controllers") from None


def _joints_of(controller: Controller) -> Iterator[object]:
    tires = controller.tires if isinstance(controller, Vehicle) else ()
    return (tire.joint for tire in tires if tire.joint is not None)


def known(kind: str, name: object, names: Collection[str]) -> str:
    if not isinstance(name, str):
        raise Fault(f"a {kind} goes by its name here, not by its handle")
    if name not in names:
        raise Fault(f"no {kind} is named {quote(name)}")
    return name
