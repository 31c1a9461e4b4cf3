"""Tells a vehicle's chassis from its wheels and its front from its back. It needs no Blender."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...engine.facets import cross, length, unit
from ...engine.values import Array, Vector
from ...exporter.assembly.frames import split
from ...exporter.controls.wheel_discs import Disc, common_axle, disc_of, points_of, upmost
from ...exporter.findings import RigidKitError
from ...exporter.source import SourceObject
from ...exporter.wording import counted

LEAST_WHEELS = 3  # nothing balances a vehicle that has fewer
ROUND = 0.8  # a wheel's least span, of its diameter: a hexagon's is 0.87, a square's 0.71
WIDEST = 3.5  # radii: more than a slick or a twin tire, less than both ends of an axle
LEVEL = 0.5  # the greatest sine of the camber; a wheel that lies flatter is a load
# In a wheel's radii: how far above the lowest one it may hang, and still not be a spare; and how
# far along the vehicle from another, on the same axle.
GROUNDED, ABREAST = 0.5, 0.5
# A rim or a hub cap lies within so many radii of the axle, and so many widths of the hub.
SNUG, FLUSH = 1.1, 0.9
ALONG = 0.57  # a cosine that one of any three axes reaches: just under 1 / √3
LEAST_BULK = 1.25  # of a wheel's, for a chassis: a monster truck's has twice as much
OUTRIGGED = 4.0  # radii that a hub may lie beside the chassis; a racing car's lies under 2
NEAR = 0.25  # of the vehicle's diagonal: what reaches farther out of its bounds is no part of it

_FRONT = frozenset({"front", "fore", "f", "fl", "fr", "lf", "rf"})
_BACK = frozenset({"rear", "back", "b", "bl", "br", "lb", "rb", "rl", "rr", "lr"})
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SPOKES = np.array([(np.cos(a), np.sin(a)) for a in np.linspace(0, np.pi, 8, endpoint=False)])


@dataclass(frozen=True, eq=False)
class Piece:
    """An object, with all that it instances."""

    source: SourceObject
    points: Array  # (N, 3), in the world, in metres
    depth: int  # how many ancestors it has

    @property
    def name(self) -> str:
        return self.source.name


@dataclass(frozen=True, eq=False)
class Survey:
    chassis: Piece
    axles: list[dict[Piece, Disc]]  # the wheels, from the front to the back
    parts: dict[Piece, Piece]  # each of the rest that belongs to it, and what carries that
    forward: Array  # (3,), in the world

    @property
    def wheels(self) -> dict[Piece, Disc]:
        return {piece: disc for axle in self.axles for piece, disc in axle.items()}


def pieces_under(objects: Sequence[SourceObject], names: set[str]) -> list[Piece]:
    """Those of `names` and of their descendants that have a mesh."""
    by_name = {item.name: item for item in objects}
    members: dict[str, list[SourceObject]] = {}
    for item in objects:
        holder = item
        while holder.instancer in by_name:
            holder = by_name[holder.instancer]
        members.setdefault(holder.name, []).append(item)
    pieces = []
    for name, items in members.items():
        line = lineage(name, by_name)
        if not names.isdisjoint(line) and len(points := points_of(items)):
            pieces.append(Piece(by_name[name], points, len(line) - 1))
    return pieces


def lineage(name: str, by_name: Mapping[str, SourceObject]) -> list[str]:
    """The name, and those of the object's ancestors."""
    line = [name]
    while (above := by_name[line[-1]].parent or by_name[line[-1]].instancer or "") in by_name:
        line.append(above)
    return line


def survey(pieces: Sequence[Piece], gravity: Vector, *, flip: bool = False) -> Survey:
    """Raises RigidKitError if they make no vehicle."""
    if not pieces:
        raise no_vehicle(None, "The selection holds no mesh.", "Select a chassis and its wheels.")
    chassis = max(pieces, key=_bulk)
    rest = [piece for piece in pieces if piece is not chassis]
    up, level = upmost(split(chassis.source.matrix).axes, gravity)
    narrow = level[np.ptp(chassis.points @ level.T, axis=0).argsort()]  # the likely axle first
    wheels = _wheels(rest, up, narrow[0])
    _check(chassis, wheels, up, level)

    side = common_axle(list(wheels.values()), narrow)
    ahead = unit(cross(up, side))
    if _faces_back(chassis, wheels, ahead) != flip:
        ahead = -ahead
    axles = _axles(wheels, ahead)
    if len(axles) < 2:
        message = "Its wheels are all on one axle, so it would fall over."
        raise no_vehicle(chassis.name, message, "Select the other wheels too.")
    loose = [piece for piece in rest if piece not in wheels]
    return Survey(chassis, axles, _parts(loose, chassis, wheels), ahead)


def no_vehicle(name: str | None, message: str, remedy: str) -> RigidKitError:
    return RigidKitError("vehicle-not-found", message, remedy, object=name)


def _bulk(piece: Piece) -> float:
    """The area of its box: an aerial may be longer than a chassis, and a wheel fatter."""
    x, y, z = np.ptp(piece.points @ split(piece.source.matrix).axes, axis=0)
    return float(x * y + y * z + z * x)


def _wheels(pieces: Sequence[Piece], up: Array, side: Array) -> dict[Piece, Disc]:
    """Those that are round, stand upright, reach the ground and are not a part of another."""
    discs = {piece: disc_of(piece.points, side) for piece in pieces}
    discs = {piece: disc for piece, disc in discs.items() if _rolls(piece, disc, up)}
    bottoms = {piece: disc.hub @ up - disc.radius for piece, disc in discs.items()}
    ground = min(bottoms.values(), default=0.0)
    tires: list[Disc] = []
    for piece, disc in sorted(discs.items(), key=lambda item: -item[1].radius):
        is_down = bottoms[piece] - ground <= GROUNDED * disc.radius
        if is_down and not any(_holds(tire, piece) for tire in tires):
            tires.append(disc)

    def holder(tire: Disc) -> Piece:
        """A tire may be the child of its rim."""
        within = (piece for piece in discs if _holds(tire, piece))
        return min(within, key=lambda piece: (piece.depth, -discs[piece].radius))

    return {holder(tire): tire for tire in tires}


def _rolls(piece: Piece, disc: Disc, up: Array) -> bool:
    if abs(disc.axis @ up) > LEVEL or not 0 < disc.width <= WIDEST * disc.radius:
        return False
    ahead = unit(cross(up, disc.axis))
    spokes = _SPOKES @ np.array([ahead, cross(disc.axis, ahead)])
    return bool(np.ptp(piece.points @ spokes.T, axis=0).min() >= ROUND * 2 * disc.radius)


def _holds(wheel: Disc, piece: Piece) -> bool:
    """Whether the piece lies in the wheel, or is a cap on it. A twin tire beside it is neither."""
    offsets = piece.points - wheel.hub
    along = offsets @ wheel.axis
    reach = length(offsets - np.outer(along, wheel.axis)).max()
    middle = (along.min() + along.max()) / 2
    return bool(reach <= SNUG * wheel.radius and abs(middle) <= FLUSH * wheel.width)


def _check(chassis: Piece, wheels: dict[Piece, Disc], up: Array, level: Array) -> None:
    """`level`, (2, 3), has the chassis' other two axes."""
    if len(wheels) < LEAST_WHEELS:
        found = counted(len(wheels), "wheel") if wheels else "no wheel"
        raise no_vehicle(
            chassis.name,
            f"The selection has {found} for it, and a vehicle needs {LEAST_WHEELS}.",
            "Select each wheel: a round object of its own that reaches the ground. Where one mesh "
            "holds several, apply its Mirror or Array and use Separate > By Loose Parts.",
        )
    if (chassis.points @ up).max() <= min(disc.hub @ up for disc in wheels.values()):
        raise no_vehicle(
            chassis.name,
            "It is the largest of the selection, but lies below the wheels, so it is no chassis.",
            "Select only the vehicle.",
        )
    if _bulk(chassis) < LEAST_BULK * max(map(_bulk, wheels)):
        raise no_vehicle(None, "The selection holds only wheels.", "Select the chassis too.")
    footprint = chassis.points @ level.T
    for piece, disc in wheels.items():
        hub = level @ disc.hub
        beside = hub - hub.clip(footprint.min(axis=0), footprint.max(axis=0))
        if length(beside) > OUTRIGGED * disc.radius:
            message = f'It is too far from "{chassis.name}" to be one of its wheels.'
            raise no_vehicle(piece.name, message, "Select one vehicle at a time.")


def _axles(wheels: dict[Piece, Disc], ahead: Array) -> list[dict[Piece, Disc]]:
    axles: list[dict[Piece, Disc]] = []
    places = {piece: float(disc.hub @ ahead) for piece, disc in wheels.items()}
    last = np.inf
    for piece in sorted(wheels, key=places.__getitem__, reverse=True):
        if last - places[piece] > ABREAST * wheels[piece].radius:
            axles.append({})
        axles[-1][piece], last = wheels[piece], places[piece]
    return axles


def _faces_back(chassis: Piece, wheels: dict[Piece, Disc], ahead: Array) -> bool:
    """Whether the front is against `ahead`, by the first of these signs that says anything."""
    places = np.array([float(disc.hub @ ahead) for disc in wheels.values()])
    places -= (places.min() + places.max()) / 2
    words = [{word.lower() for word in _WORDS.findall(piece.name)} for piece in wheels]
    named = [bool(each & _FRONT) - bool(each & _BACK) for each in words]
    own = unit(chassis.source.matrix[:3, :3].T)
    signs = (
        np.sign(places) @ named,
        # A lorry has more wheels at the back, and a tricycle too.
        -np.sign(places.round(3)).sum(),
        # Blender's front is -Y. What lies the other way is most often modelled toward +X.
        *(ahead @ axis for axis in (-own[1], own[0], own[2]) if abs(ahead @ axis) > ALONG),
    )
    return bool(next((sign for sign in signs if sign), 0) < 0)


def _parts(loose: Sequence[Piece], chassis: Piece, wheels: dict[Piece, Disc]) -> dict[Piece, Piece]:
    points = np.concatenate([piece.points for piece in (chassis, *wheels)])
    low, high = points.min(axis=0), points.max(axis=0)
    slack = NEAR * length(high - low)
    return {
        piece: next((wheel for wheel, disc in wheels.items() if _holds(disc, piece)), chassis)
        for piece in loose
        if ((piece.points >= low - slack) & (piece.points <= high + slack)).all()
    }
