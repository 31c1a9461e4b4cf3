"""Findings on a body whose settings will not do what the artist may expect."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping

from ...engine import Body, Capsule, Cone, Cylinder, Hull
from ...engine.values import ORIGIN
from ..findings import Finding
from ..fixes import JoinLayer
from ..rotations import unturned
from ..shapes.request import UP
from ..source import RigidBody
from .plans import BodyPlan
from .tree import Node

# An offset shows in how a body rests or tips once it passes this share of the mesh's diagonal.
NOTICEABLE_OFFSET = 0.05
# An axis counts as turned away from Z beyond about 8 degrees.
LEAST_ALIGNMENT = 0.99


def on_body(plan: BodyPlan, body: Body, auto: bool) -> Iterator[Finding]:
    node = plan.root
    yield from _on_motion(node, body)
    yield from _on_moving_parts(plan)
    if node.source.rigid_body is not None:
        yield from _on_rigid_body(node.source.rigid_body, body)
        if node.source.rigid_body.in_world and body.colliders:
            yield from _on_playback(plan, body, auto)
    elif node.hidden and node.hint is None and node.game.role is None and node.role is not None:
        yield Finding(
            "hidden-body",
            "note",
            node.name,
            f"It is hidden in viewports and renders, but its collection gives it the role "
            f"{node.role}. It collides, and is not drawn.",
            "If it should not collide, set its role to None or move it to another collection.",
        )


def on_parents(plan: BodyPlan, plans: Mapping[Node, BodyPlan]) -> Iterator[Finding]:
    """A static or keyframed body cannot follow a parent whose way only the simulation knows."""
    if plan.motion == "dynamic" or plan.is_steered:
        return
    above = plan.root.parent
    while above is not None and not (
        above in plans
        and (plans[above].is_steered or (plan.moves and plans[above].is_ever_dynamic))
    ):
        above = above.parent
    if above is not None and plans[above].is_steered:
        yield Finding(
            "parent-simulated",
            "warning",
            plan.root.name,
            f"It is a body of its own, so it stays behind when the controller of "
            f'"{plans[above].root.name}" moves that.',
            "Clear its role and rigid body to make it a part, or make it dynamic and join the two.",
        )
    elif above is not None:
        yield Finding(
            "parent-simulated",
            "warning",
            plan.root.name,
            f'It is Animated, under the dynamic body "{plans[above].root.name}". It does not move '
            "with that body, as it does in Blender's playback.",
            "Make it a part of a compound, or untick Animated and join the two by a constraint.",
        )


def _on_motion(node: Node, body: Body) -> Iterator[Finding]:
    control = node.game.control
    if node.source.keyframed and control and not control.follows_keys:
        yield Finding(
            "keyframes-unused",
            "note",
            node.name,
            "Its controller decides how it moves, so it does not follow its keyframes.",
            "For that, set its controller to None, or make it a dummy that is Animated.",
        )
    elif node.source.keyframed and body.motion != "kinematic" and body.keyframes is None:
        yield Finding(
            "keyframes-unused",
            "note",
            node.name,
            f"It is {body.motion}, so it does not follow its keyframes.",
            "For that, give it a rigid body and tick Animated.",
        )
    steered = body.motion == "kinematic" and body.keyframes is not None
    if (body.motion == "static" or steered) and any(
        (*node.game.velocity, *node.game.angular_velocity)
    ):
        yield Finding(
            "velocity-unused",
            "note",
            node.name,
            f"It {'follows its keyframes' if steered else 'is static'}, so its start velocity is "
            "not applied.",
            "Make it dynamic, or Animated with no keyframes; or clear the velocity.",
        )
    if body.motion == "dynamic" and body.trigger and body.colliders and not body.lock_position[2]:
        yield Finding(
            "trigger-falls",
            "note",
            node.name,
            "It is dynamic and only reports overlaps, so it falls through every floor.",
            "To keep it in place, make it passive or lock its Z location.",
        )


def _on_moving_parts(plan: BodyPlan) -> Iterator[Finding]:
    for part in (*plan.parts, *plan.fitted):
        if part.source.keyframed and not plan.root.source.keyframed:
            yield Finding(
                "keyframes-unused",
                "note",
                part.name,
                f'It is a part of the collider of "{plan.root.name}", which is rigid, so it does '
                "not follow its keyframes.",
                "For that, make it a body of its own and tick Animated.",
            )


def _on_rigid_body(rigid: RigidBody, body: Body) -> Iterator[Finding]:
    if rigid.layers == 0 and not (body.group and body.mask):
        yield Finding(
            "no-collision-layer",
            "warning",
            body.name,
            "It is in none of the collision collections, so it collides with nothing.",
            "Switch one on under Physics > Rigid Body > Collections.",
            fix=JoinLayer(),
        )
    if rigid.margin:
        yield Finding(
            "margin-ignored",
            "note",
            body.name,
            f"Its collision margin of {rigid.margin * 1000:.3g} mm is not applied: RigidKit's "
            "shapes touch at their surfaces.",
            "If it needs a gap around it, make its collider larger.",
        )
    if not rigid.in_world:
        yield Finding(
            "outside-world",
            "note",
            body.name,
            "Blender does not simulate it, as it is not in the rigid body world's collection. It "
            "is exported all the same.",
            "Add it to that collection, or remove its rigid body.",
        )


def _on_playback(plan: BodyPlan, body: Body, auto: bool) -> Iterator[Finding]:
    """Blender centres primitives and mass on the origin, and lays round shapes along Z."""
    node, collider = plan.root, body.colliders[0]
    as_chosen = (
        not (auto or plan.parts or node.game.shape) and node.game.bounds and _is_primitive(node)
    )
    if as_chosen and not isinstance(collider.shape, Hull):
        offset = math.hypot(*collider.position)
        upright = abs(unturned(UP, collider.rotation)[2]) > LEAST_ALIGNMENT
        if _is_noticeable(offset, node):
            yield Finding(
                "shape-off-origin",
                "note",
                node.name,
                f"Its shape is fitted to the mesh, {offset:.3g} m from the origin. Blender's "
                "own physics centres it on the origin, and so differs.",
                "To make them agree, use Object > Set Origin > Origin to Geometry, on its bounds.",
            )
            return  # which says all that the next would
        if isinstance(collider.shape, (Capsule, Cylinder, Cone)) and not upright:
            yield Finding(
                "shape-turned",
                "note",
                node.name,
                "Its shape runs along the mesh. Blender's own physics lays it along the object's "
                "Z axis, and so differs.",
                "To make them agree, turn the mesh onto Z in Edit Mode, and turn the object back.",
            )
    offset = math.hypot(*(body.center_of_mass or ORIGIN))
    tumbles = body.motion == "dynamic" and not all(body.lock_rotation)
    if tumbles and node.game.center_of_mass is None and _is_noticeable(offset, node):
        yield Finding(
            "mass-off-origin",
            "note",
            node.name,
            f"Its centre of mass is the shape's, {offset:.3g} m from the origin. Blender's "
            "own physics uses the origin, so it tips differently there.",
            "To keep Blender's balance, set its Centre of Mass to Origin in RigidKit's panel.",
        )


def _is_primitive(node: Node) -> bool:
    rigid = node.source.rigid_body
    return rigid is not None and rigid.shape not in ("hull", "mesh", "compound")


def _is_noticeable(offset: float, node: Node) -> bool:
    """Beside the diagonal of the box around the mesh. With no mesh to compare with, none is."""
    mesh = node.collision_mesh
    if not offset or mesh is None or not len(mesh.positions):
        return False
    along_axes = mesh.positions.T.copy()  # NumPy searches long rows faster than long columns
    lows, highs = along_axes.min(axis=1).tolist(), along_axes.max(axis=1).tolist()
    scales = (math.hypot(*column) for column in node.frame.residue.T.tolist())
    sides = (scale * (high - low) for scale, low, high in zip(scales, lows, highs, strict=True))
    return offset > NOTICEABLE_OFFSET * math.hypot(*sides)
