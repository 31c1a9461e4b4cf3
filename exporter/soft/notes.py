"""What an artist should know of their ropes, cloth and particles."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...engine import Cloth, SoftBody
from ..assembly.tree import Node
from ..findings import Finding
from ..wording import counted
from .settings import Hold, SoftSettings

MANY_PARTICLES = 2500  # a cloth of 50 by 50 takes much of a tick
FEW_PARTICLES = 16  # a cloth of 3 by 3 quads has no folds
_CALLED = {"rope": "a rope", "cloth": "cloth", "particles": "particles"}


def unweavable(name: str, soft: SoftSettings, why: str, remedy: str) -> Finding:
    message = f"It cannot be {_CALLED[soft.kind]}: {why}. It is exported at rest, with no physics."
    return Finding("soft-invalid", "warning", name, message, remedy)


def on_overruled(node: Node, soft: SoftSettings) -> Iterator[Finding]:
    item, game = node.source, node.source.game
    stated = {
        "rigid body": item.rigid_body,
        "role": game.role not in (None, "none"),
        "controller": game.control,
    }
    if unused := [name for name, given in stated.items() if given]:
        yield Finding(
            "soft-overrules",
            "note",
            node.name,
            f"It is {_CALLED[soft.kind]}, and so no rigid body. Its {' and '.join(unused)} "
            f"{'are' if unused[1:] else 'is'} not used.",
            "Remove what is not used, or set its Soft Body type to None.",
        )


def on_soft_body(node: Node, body: SoftBody) -> Iterator[Finding]:
    count, item = len(body.points), node.source
    if count > MANY_PARTICLES:
        yield Finding(
            "soft-dense",
            "warning",
            node.name,
            f"It has {count:,} particles, which may be too many for real time.",
            "Use a coarser mesh, or export it as a clip by its Playback.",
        )
    elif isinstance(body, Cloth) and count <= FEW_PARTICLES:
        yield Finding(
            "soft-coarse",
            "note",
            node.name,
            f"Cloth bends only along its edges, and with {count} vertices it has few.",
            "Subdivide it, in Edit Mode or by a modifier.",
        )
    is_rigged = item.deforming == "skin" and body.pins
    if is_rigged or (item.keyframed and any(pin.body is None for pin in body.pins)):
        yield Finding(
            "soft-pins-still",
            "warning",
            node.name,
            "Pins follow bodies alone, so its keyframes and its armature do not move it.",
            "Pin it to an Animated rigid body, which may be the child of a bone.",
        )


def weights_too_light(name: str) -> Finding:
    message = "No vertex has the full weight in its pin group, so none is pinned."
    return Finding(
        "soft-pins-light", "warning", name, message, "Paint the pins with a weight of 1."
    )


def holder_missing(name: str, hold: Hold) -> Finding:
    if hold.to == "parent":
        fault = "its parent, but none of its parents is a body"
    else:
        fault = f'"{hold.body}", which is no body here' if hold.body else "a body, but names none"
    return Finding(
        "soft-holder-missing",
        "warning",
        name,
        f"It is pinned to {fault}. It is pinned to the world instead.",
        "Give that object a role or a rigid body, or choose another.",
    )


def ring_opened(name: str) -> Finding:
    message = "A rope has two ends, so its ring is opened at its first point."
    remedy = "For a closed loop, make a ring of edges Particles."
    return Finding("soft-ring-opened", "note", name, message, remedy)


def loose_left_out(name: str, count: int) -> Finding:
    message = f"Cloth is made of faces, which leaves out {counted(count, 'vertex', 'vertices')}."
    remedy = "Delete them, or make them a Rope or Particles of their own."
    return Finding("soft-loose-left-out", "note", name, message, remedy)


def played(name: str, frames: int, formats: Sequence[str]) -> Finding:
    """`formats` are those that hold no soft bodies; none where the artist asked for a clip."""
    what = f"a clip of {counted(frames, 'frame')} of its simulation, which nothing can push"
    where = ", ".join([*formats[:-2], " and ".join(formats[-2:])])
    return Finding(
        "soft-played",
        "note",
        name,
        f"In {where} it is {what}." if formats else f"By its Playback it is {what}.",
        "Choose its frames and its loop under Soft Body > Clip. The JSON and binary formats can "
        "hold its physics.",
    )


def tethered(name: str, count: int) -> Finding:
    return Finding(
        "soft-tethered",
        "note",
        name,
        f"A clip holds nothing, so {counted(count, 'distance joint')} of the rope's length will "
        "hold its bodies. Its clip does not follow them.",
        "To keep them together, set those bodies' Playback to Nodes.",
    )


def let_go(name: str, body: str) -> Finding:
    return Finding(
        "soft-lets-go",
        "warning",
        name,
        f'As a clip it no longer holds "{body}", which the game simulates.',
        "Set that body's Playback to Nodes, or hold it by a constraint too.",
    )
