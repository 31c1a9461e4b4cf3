"""A character as the artist set it, and the engine's Character that it makes."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Literal

import numpy as np

from ...engine import Body, Capsule, Character, Collider, Cylinder, Sphere, WorldSettings
from ...engine.controllers.base import up_of
from ...engine.controllers.character.definition import Rule
from ...engine.controllers.character.suitability import check_body, stands_upright
from ...engine.definitions import Motion
from ...engine.maths import frame_around
from ...engine.values import ORIGIN, Vector
from ..findings import Finding
from ..rotations import quaternion, rotation_matrix
from ..shapes import Fit
from ..shapes.bounds import bounds_along
from .control import Control

if TYPE_CHECKING:
    from .rigging import Rig

Figure = Literal["capsule", "cylinder", "sphere"]

USUAL_MASS = 80.0  # kg, where neither a rigid body nor a density gives one
USUAL_BOUNDS = np.array([[-0.3, -0.3, 0.0], [0.3, 0.3, 1.8]])  # m, for an object with no shape


@dataclass(frozen=True)
class CharacterControl(Control):
    """Its fields are the Character's, but for the first two, which are the body's."""

    motion: ClassVar[Motion] = "kinematic"
    stretches: ClassVar[bool] = False

    shape: Figure = "capsule"
    gravity_scale: float = 1.0
    target: Vector = ORIGIN
    speed: float = 4.0
    acceleration: float = 30.0
    air_control: float = 0.3
    forward: Vector = (0.0, -1.0, 0.0)
    turn_rate: float = 4 * math.pi
    rule: Rule = "deflect"
    absorption: float = 0.5
    step_height: float = 0.3
    slope_limit: float = math.pi / 4
    jump_height: float = 1.0
    push_force: float = 500.0

    @property
    def upright_shape(self) -> Figure:
        return self.shape

    def rig(self, rig: Rig) -> Character:
        node, body = rig.node, rig.body
        rig.findings.extend(_overruled(rig, self.shape))
        rig.change(
            node.name,
            trigger=False,
            angular_velocity=ORIGIN,
            mass=body.mass or USUAL_MASS,
            gravity_scale=self.gravity_scale,
        )
        if not stands_upright(body, rig.world):
            _stand_up(rig, self.shape)
        settings: dict[str, Any] = dict(vars(self), forward=node.frame.axis_in_body(self.forward))
        del settings["shape"], settings["gravity_scale"]
        character = Character(node.name, **settings)
        check_body(rig.body, character, rig.world)
        return character


def _stand_up(rig: Rig, figure: Figure) -> None:
    """Replace colliders that the factory did not fit for a character with one that bounds them."""
    body, name = rig.body, rig.node.name
    collider = upright_collider(body, rig.world, figure)
    rig.findings.append(_reshaped(name, figure, had_shape=bool(body.colliders)))
    rig.change(name, shape=(collider,), center_of_mass=collider.position)
    reason = Fit((collider,), "a character, which stands upright").reason
    rig.bodies[name] = replace(rig.bodies[name], reason=reason, error=None)


def upright_collider(body: Body, world: WorldSettings, figure: Figure) -> Collider:
    """One that is as tall and as wide as all of the body's."""
    up = rotation_matrix(body.rotation).T @ up_of(world)
    axes = frame_around(up[:, None])[..., 0]
    low, high = bounds_along(body.colliders, axes) if body.colliders else USUAL_BOUNDS
    x, y, half = ((high - low) / 2).tolist()
    half = half or max(x, y)  # a flat sheet has no height
    radius = max(x, y) or half
    shapes: dict[Figure, Capsule | Cylinder | Sphere] = {
        "capsule": Capsule(min(radius, half), 2 * max(half - radius, 0)),
        "cylinder": Cylinder(radius, 2 * half),
        "sphere": Sphere(half),
    }
    collider = Collider(shapes[figure], tuple(axes @ (low + high) / 2), quaternion(axes))
    if body.colliders:
        collider = replace(collider, material=body.colliders[0].material)
    return collider


def _reshaped(name: str, figure: Figure, had_shape: bool) -> Finding:
    if had_shape:
        what = f"its colliders are replaced by an upright {figure} of their height and width"
        remedy = "Leave its collider to the Controller panel, or make it one upright round shape."
    else:
        what = f"it gets a {figure} of 1.8 m that stands on its origin"
        remedy = "To give it another size, parent a mesh to it."
    message = f"A character needs one upright capsule, cylinder or sphere, so {what}."
    if had_shape:
        return Finding("character-reshaped", "warning", name, message, remedy)
    return Finding("character-shapeless", "note", name, message, remedy)


def _overruled(rig: Rig, figure: Figure) -> list[Finding]:
    """The object's other settings that a character has no use for."""
    game = rig.node.game
    causes = (
        (rig.body.trigger, "is solid, and no trigger", "Untick Ghost, or give it another role."),
        (any(game.angular_velocity), "does not start spinning", "Set its start spin to zero."),
        (any(rig.body.lock_position), "has no locked location", "Unlock its location."),
        (
            game.shape not in (None, figure),
            f"has the Controller panel's shape, a {figure}",
            "Set the Collider panel's shape back to automatic.",
        ),
    )
    return [
        Finding("character-overrules", "warning", rig.node.name, f"A character {what}.", remedy)
        for applies, what, remedy in causes
        if applies
    ]
