"""`rigidkit simulate`."""

from __future__ import annotations

import math
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

from ..engine.population import WorldFullError
from ..engine.values import Quaternion, Vector
from ..exporter.checks.trial.falling import Underside, held_by, loose_in, walkers_of
from ..exporter.formats.controllers import CONTROLLER
from ..exporter.scene import Scene
from ..exporter.templates import at_start, disabled_in
from ..exporter.wording import counted
from .opening import open_scene
from .reports import file_entry, finding_lines, name_list, unexpected
from .terminal import Terminal, table

if TYPE_CHECKING:
    from ..engine import SoftBodyHandle, World
    from ..engine.joints.definitions import End

_UNDER_WAY = 0.005  # m/s: the least that the table does not round to nothing


@dataclass(frozen=True)
class _Ending:
    """How a body ended. `--json` prints these fields."""

    name: str
    motion: str
    position: Vector
    rotation: Quaternion
    velocity: Vector
    angular_velocity: Vector
    moved: float  # m from where it started
    asleep: bool
    fell: bool  # out of the world
    controller: str | None  # the type of its own
    broke: bool  # into pieces, which are then among the bodies


@dataclass(frozen=True)
class _SoftEnding:
    """How a rope, a cloth or particles ended. `--json` prints these fields."""

    name: str
    low: Vector  # the corners of the box around its particles
    high: Vector
    asleep: bool
    torn: int  # links


@dataclass(frozen=True)
class _JointEnding:
    """How a joint ended. `--json` prints these fields."""

    name: str
    body: End  # in a Scene, a name or None
    base: End
    broke_at: float | None  # s


def run(options: Namespace, terminal: Terminal) -> bool:
    scene, findings = open_scene(options, terminal, with_cloth=False)
    terminal.say(*finding_lines(findings, options.verbose))
    templates, scene = disabled_in(scene), at_start(scene)
    try:
        world = scene.world()
    except WorldFullError as error:
        raise unexpected(error, str(options.file)) from None
    joints = _advance(world, options.seconds, terminal)
    endings = _endings(scene, world, joints)
    soft = list(map(_soft_ending, world.soft_bodies))
    if options.json:
        lists = {
            "bodies": list(map(asdict, endings)),
            "joints": list(map(asdict, joints)),
            "soft_bodies": list(map(asdict, soft)),
            "templates": templates,
        }
        terminal.result_json(file_entry(options.file, findings, seconds=world.time, **lists))
        return True
    movers = [ending for ending in endings if ending.motion != "static"]
    terminal.result(f"{options.file} after {world.time:.6g} s", "")
    if movers:
        header = ("Body", "X", "Y", "Z", "Moved", "State")
        terminal.result(*table([header, *map(_row, movers)], right=range(1, 5)), "")
    terminal.result(*_summary(endings, options.verbose))
    if joints:
        terminal.result(_joint_summary(joints, options.verbose))
    if broken := [ending.name for ending in endings if ending.broke]:
        terminal.result(f"{len(broken):,} broke into pieces: {name_list(broken, options.verbose)}")
    if soft:
        terminal.result(_soft_summary(soft, options.verbose))
    if templates:
        names = name_list(templates, options.verbose)
        terminal.result(f"{len(templates):,} stayed disabled, as templates: {names}")
    return True


def _advance(world: World, seconds: float, terminal: Terminal) -> list[_JointEnding]:
    """A tick at a time, to show progress; the result is that of one `world.step(seconds)`."""
    terminal.announce(f"Simulating {seconds:g} s")
    tick_rate = world.settings.tick_rate
    ticks = math.floor(seconds * tick_rate + 1e-9)
    joints, broke_at = world.joints, {}  # those of a body that breaks leave the world
    for tick in range(ticks):
        world.step(1 / tick_rate)
        for event in world.events:
            if event.kind == "joint_break":
                broke_at[event.joint] = world.time
        if tick % 6 == 0:
            terminal.status(f"Simulating {seconds:g} s: {tick / ticks:.0%}")
    return [
        _JointEnding(joint.name, joint.definition.body, joint.definition.base, broke_at.get(joint))
        for joint in joints
    ]


def _endings(scene: Scene, world: World, joints: Sequence[_JointEnding]) -> list[_Ending]:
    bodies = [entry.body for entry in scene.bodies]
    kinds = {controller.body: CONTROLLER.tag(controller) for controller in scene.controllers}
    walkers, loose = walkers_of(scene), loose_in(scene)
    underside = Underside(bodies, scene.settings.gravity, loose)
    broken = {fracture.body for fracture in world.fractures if fracture.broken}
    pieces = (piece for piece in world.bodies[len(bodies) :] if piece.in_play)
    present = [(now.definition, now) for now in (*world.bodies[: len(bodies)], *pieces)]
    for body, now in present:
        if now.motion == "kinematic" and not body.trigger and body.name not in loose:
            underside.lower_to(body, now.position, now.rotation)
    untorn = [soft for soft in world.soft_bodies if not soft.torn.any()]
    held = held_by(
        [None, *({now.name for now in world.bodies if now.motion != "dynamic"} - loose)],
        [
            *((joint.body, joint.base) for joint in joints if joint.broke_at is None),
            *((soft, pin.body) for soft in untorn for pin in soft.definition.pins),
        ],
    )
    return [
        _Ending(
            body.name,
            now.motion,
            now.position,
            now.rotation,
            now.velocity,
            now.angular_velocity,
            moved=math.dist(body.position, now.position),
            asleep=now.motion == "dynamic" and now.asleep,
            fell=(now.motion == "dynamic" or body.name in walkers)
            and not (body.name and body.name in held)
            and underside.has_lost(body, now.position, now.rotation, now.velocity),
            controller=kinds.get(body.name),
            broke=now in broken,
        )
        for body, now in present
    ]


def _soft_ending(soft: SoftBodyHandle) -> _SoftEnding:
    points = soft.positions
    low, high = (tuple(corner.tolist()) for corner in (points.min(axis=0), points.max(axis=0)))
    return _SoftEnding(soft.name, low, high, soft.asleep, int(soft.torn.sum()))


def _soft_summary(endings: Sequence[_SoftEnding], verbose: bool) -> str:
    asleep, total = sum(each.asleep for each in endings), len(endings)
    torn = [each.name for each in endings if each.torn]
    tears = f"{len(torn):,} tore: {name_list(torn, verbose)}" if torn else "None tore."
    return f"{asleep:,} of {counted(total, 'soft body', 'soft bodies')} asleep. {tears}"


def _row(ending: _Ending) -> tuple[str, ...]:
    place = (f"{value:z.3f}" for value in ending.position)
    return (ending.name, *place, f"{ending.moved:.3f} m", _state(ending))


def _state(ending: _Ending) -> str:
    if ending.fell:
        return "fell out of the world"
    if ending.asleep:
        return "asleep"
    state = "awake" if ending.motion == "dynamic" else ending.motion
    if ending.controller:
        state = (
            "governed" if ending.controller == "governor" else ending.controller.replace("_", " ")
        )
    return f"{state}, {math.hypot(*ending.velocity):.2f} m/s"


def _summary(endings: Sequence[_Ending], verbose: bool) -> list[str]:
    dynamic = [ending for ending in endings if ending.motion == "dynamic"]
    controlled = [ending for ending in endings if ending.controller]
    if not dynamic and not controlled:
        return [f"No dynamic body among {counted(len(endings), 'body', 'bodies')}."]
    asleep = sum(ending.asleep for ending in dynamic)
    going = sum(math.hypot(*ending.velocity) > _UNDER_WAY for ending in controlled)
    fallen = [ending.name for ending in endings if ending.fell]
    tallies = (asleep, dynamic, "dynamic", "asleep"), (going, controlled, "controlled", "under way")
    return [
        *(
            f"{count:,} of {counted(len(among), f'{kind} body', f'{kind} bodies')} {state}."
            for count, among, kind, state in tallies
            if among
        ),
        f"{len(fallen):,} fell out of the world: {name_list(fallen, verbose)}"
        if fallen
        else "None fell out of the world.",
    ]


def _joint_summary(joints: Sequence[_JointEnding], verbose: bool) -> str:
    broken = [
        f"{joint.name or joint.body or joint.base} at {joint.broke_at:.2f} s"
        for joint in sorted(joints, key=lambda joint: joint.broke_at or 0.0)
        if joint.broke_at is not None
    ]
    if not broken:
        return "No joint broke."
    total = counted(len(joints), "joint")
    return f"{len(broken):,} of {total} broke: {name_list(broken, verbose)}"
