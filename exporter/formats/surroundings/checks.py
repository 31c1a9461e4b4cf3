"""Whether a Scene's surroundings suit the bodies that they name, and each other."""

from __future__ import annotations

from ....engine import World
from ...scene import Scene
from ..controllers.checks import known
from ..faults import Fault


def check_surroundings(scene: Scene) -> None:
    """The engine is the judge, so that whatever loads also runs. Raises Fault."""
    if not scene.surroundings:
        return
    bodies = {entry.name: entry.body for entry in scene.bodies}
    world = World(**vars(scene.settings), threads=1)
    for index, surrounding in enumerate(scene.surroundings):
        try:
            for name in (known("body", body, bodies) for body in surrounding._bodies):
                if name not in world:
                    world.add(bodies[name])
            world.add(surrounding)
        except (Fault, ValueError) as error:
            fault = error if isinstance(error, Fault) else Fault(str(error))
            raise fault.inside(index).inside("surroundings") from None
