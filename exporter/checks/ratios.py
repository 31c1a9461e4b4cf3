"""Heavy bodies that hang from light ones, or rest on them.

RigidKit's own solver bears these. The iterative solvers of game engines do not: the joint
stretches, and the stack sinks and trembles. So no trial run would show them.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ...engine import Wheel
from ..findings import Finding
from ..fixes import SetMass
from ..wording import figure_text, mass_text
from .bulks import AIR, OSMIUM, Bulk, Bulks
from .joint_facts import holds_nothing
from .masses import LIGHTEST_TYPED, absurd_among, was_left_active
from .subject import Subject

# Where the light body bears the heavy one. See heavy100 in docs/benchmarks.md: at this ratio other
# engines let a stack drift by up to three centimeters.
EXTREME = 100
# Where it only dangles from it, and so has just itself to carry.
EXTREME_UNLOADED = 1000
COMFORTABLE = 20  # what a remedy aims for
BEARING = 0.5  # a contact bears weight if its normal is within 60° of up


@dataclass(frozen=True)
class _Load:
    heavy: Bulk
    light: Bulk
    through: Literal["joint", "contact"]

    @property
    def ratio(self) -> float:
        return self.heavy.mass / self.light.mass


def extreme_ratios(subject: Subject) -> Iterator[Finding]:
    bulks = subject.bulks
    masses = [bulk.mass for bulk in bulks.kinds]
    if not masses or not _is_extreme(max(masses), min(masses)):
        return
    frame = _Frame(subject, bulks)
    loads = [*frame.on_joints(), *frame.in_stacks()]
    told = absurd_among(subject) if loads else set()
    lights = {load.light for load in loads}
    told |= {light.name for light in lights if was_left_active(subject, light)}
    blamed: dict[Bulk, list[_Load]] = defaultdict(list)
    for load in loads:
        if not told & {load.heavy.name, load.light.name}:
            blamed[_odd_one(load, bulks)].append(load)
    for culprit, own in blamed.items():
        yield _finding(culprit, own, frame.better_mass(culprit, own))


def _is_extreme(heavy: float, light: float, limit: float = EXTREME) -> bool:
    return heavy >= limit * light * (1 - 1e-6)  # Blender's masses are float32


class _Frame:
    """What holds each body up: its joints, and what it rests on. None is the fixed world."""

    def __init__(self, subject: Subject, bulks: Bulks) -> None:
        self._bulks = bulks
        self._joined: dict[Bulk, list[Bulk | None]] = defaultdict(list)
        self._under: dict[Bulk, list[Bulk | None]] = defaultdict(list)
        self._over: dict[Bulk, list[Bulk | None]] = defaultdict(list)
        for joint in subject.scene.joints:
            body, base = self._weighty(joint.body), self._weighty(joint.base)
            for end, other in () if holds_nothing(joint) else ((body, base), (base, body)):
                if end is not None:
                    self._joined[end].append(other)
            if isinstance(joint, Wheel) and body is not None:  # it will land, if it has not
                self._under[body].append(None)
        up = subject.layout.up
        for contact in subject.contacts if any(subject.scene.settings.gravity) else ():
            lift = up @ contact.normal
            upper, lower = (contact.body, contact.other)[:: 1 if lift > 0 else -1]
            if abs(lift) > BEARING and (top := self._weighty(upper)):
                self._under[top].append(support := self._weighty(lower))
                if support is not None:
                    self._over[support].append(top)

    def on_joints(self) -> Iterator[_Load]:
        for heavy, partners in self._joined.items():
            for light in dict.fromkeys(partners):
                if light is not None and _is_extreme(heavy.mass, light.mass):
                    is_wild = _is_extreme(heavy.mass, light.mass, EXTREME_UNLOADED)
                    if is_wild or self._bears(light, heavy):
                        yield _Load(heavy, light, "joint")

    def in_stacks(self) -> Iterator[_Load]:
        """A crate that stands on the floor is none the worse for a pebble under its edge."""
        for heavy, under in self._under.items():
            supports = [each for each in under if each is not None]
            is_held = None in under or None in self._joined.get(heavy, ())
            if not is_held and _is_extreme(heavy.mass, sum(each.mass for each in supports)):
                yield from (_Load(heavy, light, "contact") for light in supports)

    def better_mass(self, culprit: Bulk, loads: list[_Load]) -> float | None:
        """A real one that ends these ratios, and starts no other."""
        is_light = culprit is loads[0].light
        eased = (
            max(load.heavy.mass for load in loads) / COMFORTABLE
            if is_light
            else min(load.light.mass for load in loads) * COMFORTABLE
        )
        near = (each.get(culprit, ()) for each in (self._joined, self._under, self._over))
        partners = [other.mass for others in near for other in others if other is not None]
        for mass in (self._bulks.usual_mass(culprit), float(f"{eased:.2g}")):
            if not (
                mass and mass >= LIGHTEST_TYPED and AIR <= mass / culprit.form.volume <= OSMIUM
            ):
                continue
            if not any(_is_extreme(max(mass, other), min(mass, other)) for other in partners):
                return mass
        return None

    def _bears(self, light: Bulk, heavy: Bulk) -> bool:
        """Whether joints lead on from `light` to something that can pull against `heavy`."""
        seen, waiting = {heavy, light}, [light]
        while waiting:
            link = waiting.pop()
            stands = any(support is not heavy for support in self._under.get(link, ()))
            if stands and heavy not in self._under:  # or else it merely trails on the floor
                return True
            for other in self._joined[link]:
                if other is None:
                    return True
                if other not in seen:
                    if other.mass * COMFORTABLE > heavy.mass:
                        return True
                    seen.add(other)
                    waiting.append(other)
        return False

    def _weighty(self, name: object) -> Bulk | None:
        bulk = self._bulks.get(str(name)) if name else None
        return bulk if bulk is not None and bulk.has_weight else None


def _odd_one(load: _Load, bulks: Bulks) -> Bulk:
    """The one whose mass is further out, from others of its shape or from the level's density."""

    def excess(bulk: Bulk) -> float:
        usual = bulks.usual_mass(bulk)
        by_density = math.log(bulk.density / (bulks.usual_density or bulks.middle_density))
        if usual is None:
            return by_density
        # Its twins are the surer sign: to differ from them counts double; to agree, half.
        return by_density / 2 if usual == bulk.mass else 2 * math.log(bulk.mass / usual)

    return load.heavy if excess(load.heavy) > -excess(load.light) else load.light


def _finding(culprit: Bulk, loads: list[_Load], better: float | None) -> Finding:
    worst = max(loads, key=lambda load: load.ratio)
    is_light = culprit is worst.light
    other = worst.heavy if is_light else worst.light
    verb = "is joined to" if worst.through == "joint" else "lies under" if is_light else "rests on"
    outcome = "the joint stretches" if worst.through == "joint" else "the stack sinks and trembles"
    partners = (bulk.name for load in loads for bulk in (load.heavy, load.light))
    return Finding(
        "mass-ratio",
        "warning",
        culprit.name,
        f'It weighs {mass_text(culprit.mass)}, and {verb} "{other.name}" of '
        f"{mass_text(other.mass)}. At {figure_text(worst.ratio)} to 1, {outcome} in most engines.",
        f"Give it a Mass of about {mass_text(better)}."
        if better
        else f"Change the Mass of either, so that the two are within {COMFORTABLE} to 1.",
        others=tuple(name for name in dict.fromkeys(partners) if name != culprit.name),
        fix=SetMass(better) if better else None,
    )
