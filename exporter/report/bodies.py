"""The bodies: a card for each kind, with its mesh beside its collider."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...engine.definitions import is_ever_dynamic
from ...engine.values import Array
from ..findings import Finding
from ..rotations import rotation_matrix
from ..scene import Scene, SceneBody
from ..soft.entry import SceneSoftBody
from ..wording import counted, error_text, figure_text, number_text, shapes_text
from .drawing import draw, framing
from .facts import Cost, cost_of
from .markup import Content, Html, aside, figure, fold, listed, name, row, table, tag
from .remarks import gravity
from .solids import collider_part, visual_part

MOST_CARDS = 120  # each takes about 30 ms to draw and 8 kB to store
MOST_ROWS = 3000  # a longer table makes a browser stall
_MOST_TRIANGLES = 3_000_000  # in all the pictures of a file: a few seconds of drawing
_SIZE = 176  # pixels
_HEADING, _PITCH = 32, 28  # degrees: three sides of a box show, each in its own shade
_TITLES = ("Body", "Motion", "Collider", "Why", "Error", "Cost")


@dataclass(frozen=True)
class Kind:
    """Bodies that differ only in name, place and mass."""

    members: Sequence[SceneBody]
    cost: Cost  # of each
    findings: Sequence[Finding]  # errors and warnings, the gravest first
    anchor: str

    @property
    def first(self) -> SceneBody:
        return self.members[0]


def kinds_of(scene: Scene, grave: Sequence[Finding], prefix: str) -> list[Kind]:
    """Those that are to blame for something come first, and then the dearest."""
    blamed = defaultdict(list)
    for finding in grave:
        blamed[finding.object].append(finding)
    groups = defaultdict(list)
    for entry in scene.bodies:
        codes = frozenset(finding.code for finding in blamed.get(entry.name, ()))
        looks = entry.visual, entry.body.colliders, entry.reason, entry.error
        groups[looks, _motion(entry), cost_of(entry), codes].append(entry)
    kinds = [
        Kind(members, cost, blamed.get(members[0].name, ()), f"{prefix}-{number}")
        for number, ((_, _, cost, _), members) in enumerate(groups.items())
    ]
    return sorted(kinds, key=_rank)


def _rank(kind: Kind) -> tuple[float, int]:
    gravest = min(map(gravity, kind.findings), default=np.inf)
    return gravest, -kind.cost.elements * len(kind.members)


def anchors_of(kinds: Sequence[Kind]) -> Mapping[str, str]:
    """Where each body that the report lists stands in it."""
    return {entry.name: kind.anchor for kind in kinds[:MOST_ROWS] for entry in kind.members}


def bodies(kinds: Sequence[Kind]) -> Iterator[Content]:
    if not kinds:
        yield aside("There are none.")
        return
    shown, drawn = kinds[:MOST_ROWS], _to_draw(kinds[:MOST_ROWS])
    yield aside(
        "Those with findings come first, then the dearest. Equal bodies stand together. Bulge is "
        "how far the collider stands off the mesh, and sink how far the mesh sticks out of it. "
        "A ring marks the worst place, which may be on the far side."
    )
    yield tag("div", (_card(kind) for kind in shown if kind.anchor in drawn), class_="cards")
    if plain := [kind for kind in shown if kind.anchor not in drawn]:
        more = counted(sum(len(kind.members) for kind in plain), "more body", "more bodies")
        words = f"{more}, with no picture, to keep the page small"
        yield fold(words, table(_TITLES, map(_row, plain), "bodies"))
    if rest := sum(len(kind.members) for kind in kinds[MOST_ROWS:]):
        yield aside(f"And {rest:,} more bodies, which rigidkit check --json lists.")


def _to_draw(kinds: Sequence[Kind]) -> set[str]:
    """Their anchors. A forest of one tree in many sizes must not crowd out all else."""
    seen, turns = Counter[object](), {}
    for kind in kinds:
        family = kind.cost, shapes_text(kind.first.body.colliders), bool(kind.findings)
        turns[kind.anchor] = not kind.findings, seen[family]
        seen[family] += 1
    drawn, triangles = set[str](), 0
    for kind in sorted(kinds, key=lambda kind: turns[kind.anchor]):
        more = kind.cost.collision_triangles + kind.cost.visual_triangles
        if len(drawn) < MOST_CARDS and triangles + more <= _MOST_TRIANGLES:
            drawn.add(kind.anchor)
            triangles += more
    return drawn


def soft_bodies(entries: Sequence[SceneSoftBody]) -> Html:
    rows = (
        row(
            name(entry.name),
            type(entry.body).__name__.lower(),
            counted(len(entry.body.points), "particle"),
            counted(len(entry.visual.triangles), "triangle") if entry.visual else "none",
        )
        for entry in entries
    )
    return table(("Soft body", "Kind", "Cost", "Mesh"), rows, "bodies")


def _card(kind: Kind) -> Html:
    entry, (pictures, size) = kind.first, _pictures(kind)
    lines = {"Why": _why(entry), "Error": _error(entry), "Cost": _cost(kind), "Size": size}
    return tag(
        "article",
        pictures,
        tag("h4", name(entry.name), _copies(kind)),
        tag("p", listed([_motion(entry), *_masses(kind)], " · "), class_="traits"),
        _flags(kind),
        tag("dl", ((tag("dt", key), tag("dd", words)) for key, words in lines.items() if words)),
        _others(kind),
        id=kind.anchor,
    )


def _row(kind: Kind) -> Html:
    entry = kind.first
    return row(
        (name(entry.name), _copies(kind), _flags(kind), _others(kind)),
        listed([_motion(entry), *_masses(kind)]),
        shapes_text(entry.body.colliders),
        _why(entry),
        _error(entry),
        _cost(kind),
        id=kind.anchor,
    )


def _pictures(kind: Kind) -> tuple[Html | None, str]:
    """Both at one scale, and turned as the body is. With them comes its size."""
    entry, count = kind.first, kind.cost.visual_triangles
    axes = rotation_matrix(entry.rotation)
    mesh = [visual_part(entry.visual, axes)] if entry.visual and count else []
    parts = [collider_part(each, index, axes) for index, each in enumerate(entry.body.colliders)]
    if not mesh and not parts:
        return None, ""
    camera = framing([part.points for part in mesh + parts], _SIZE, _SIZE, _HEADING, _PITCH)
    ring = None
    if entry.error and entry.error.where and entry.error.worst * camera.scale >= 1:
        x, y, _ = camera.pixels(axes @ entry.error.where).round(1).tolist()
        ring = [tag("circle", cx=x, cy=y, r=7, class_=part) for part in ("halo", "ring")]
    sides = (
        ("Mesh", mesh, counted(count, "triangle")),
        ("Collider", parts, shapes_text(entry.body.colliders)),
    )
    figures = (
        tag(
            "figure",
            figure(draw(shown, camera), title, ring) if shown else tag("div", class_="blank"),
            tag("figcaption", f"{title}: {caption if shown else 'none'}"),
        )
        for title, shown, caption in sides
    )
    points = np.vstack([part.points for part in parts or mesh])
    return tag("div", figures, class_="pair"), _size(np.ptp(points @ axes, axis=0))


def _size(sides: Array) -> str:
    scale, unit = (1, "m") if sides.max() >= 0.1 else (1000, "mm")
    figures = map(figure_text, (scale * sides).round(4))
    return " \N{MULTIPLICATION SIGN} ".join(figures) + f" {unit}"


def _copies(kind: Kind) -> Html | None:
    more = len(kind.members) - 1
    return tag("span", f" and {more:,} more", class_="copies") if more else None


def _others(kind: Kind) -> Html | None:
    names = [name(entry.name) for entry in kind.members]
    return fold("Their names", listed(names)) if len(names) > 1 else None


def _flags(kind: Kind) -> Html | None:
    flags = {finding.code: finding.severity for finding in reversed(kind.findings)}
    chips = [tag("span", code, class_=f"chip {flags[code]}") for code in reversed(flags)]
    return tag("p", listed(chips, " ")) if chips else None


def _motion(entry: SceneBody) -> str:
    body = entry.body
    traits = {body.motion: True, "trigger": body.trigger, "continuous": body.continuous}
    traits["template"] = not body.enabled
    return ", ".join(trait for trait, present in traits.items() if present)


def _masses(kind: Kind) -> list[str]:
    masses = [entry.body.mass for entry in kind.members if is_ever_dynamic(entry.body)]
    ends = (min(masses), max(masses)) if masses else ()
    words = dict.fromkeys(map(number_text, ends))
    return [f"{' to '.join(words)} kg"] if words else []


def _why(entry: SceneBody) -> str:
    """The reason, less the shape and the error with which it starts: they have their own places."""
    start, colon, why = entry.reason.partition(": ")
    return why if colon and start.startswith(shapes_text(entry.body.colliders)) else entry.reason


def _error(entry: SceneBody) -> str:
    if entry.error is None:
        return "not measured"
    ways = {"bulge": error_text(entry.error.bulge), "sink": error_text(entry.error.sink)}
    return ", ".join(f"{way} {far}" for way, far in ways.items() if far != error_text(0)) or "none"


def _cost(kind: Kind) -> str:
    cost = kind.cost
    counts = {
        ("hull vertex", "hull vertices"): cost.hull_vertices,
        ("triangle", ""): cost.collision_triangles,
        ("piece when broken", "pieces when broken"): cost.pieces,
    }
    words = [counted(count, *noun) for noun, count in counts.items() if count]
    return ", ".join([counted(cost.colliders, "collider"), *words]) + " each" * (
        len(kind.members) > 1
    )
