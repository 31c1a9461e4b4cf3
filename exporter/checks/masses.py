"""Masses, densities and sizes that nothing has.

A figure is absurd if it is impossible and its level shows that the artist wants real ones, or if it
is so far out that no game could mean it. A body gets one finding, on the likeliest slip.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from statistics import median_high, median_low

import numpy as np

from ...engine import Water
from ..assembly.bodies import DEFAULT_DENSITY
from ..findings import Finding
from ..fixes import SetMass
from ..wording import figure_text, length_text, mass_text
from .bulks import AIR, OSMIUM, Bulk, Bulks
from .subject import Subject

# In any level. Games fake small, heavy shot and huge, light props, but not by more than this.
WILDEST_DENSITIES = AIR / 100, OSMIUM * 10
# Among real masses, an impossible density must also be this many times off the usual one.
ODD_DENSITY = 10
# Blender's 1 kg was not typed, and serves a metre's crate or a plum. It gets this much more room.
DEFAULT_LEEWAY = 4
# kg. Game engines clamp masses near here, whatever the size.
HEAVIEST = 1e9
LIGHTEST_TYPED = 0.001  # kg: the least that Blender's field takes

# In units of the world's length scale. Game engines keep a margin of millimeters round a shape,
# and their float32 positions step by millimeters some tens of kilometers out.
SMALLEST, LARGEST_MOVING, LARGEST_FIXED = 0.002, 200.0, 50_000.0
# Centimeters taken for meters are a hundredfold; props differ among themselves some fivefold.
ODD_SIZE = 20
# Such a size must also be this many times the metric `large`, or this share of `small`.
HUGE, MINUTE = 6, 1 / 40

_SCALE_REMEDY = "Correct its scale. If it was imported, check the unit that it was made in."


def absurd_bodies(subject: Subject) -> Iterator[Finding]:
    bulks = subject.bulks
    walkers = {str(controller.body) for controller in subject.scene.controllers}
    movers = {name for name, one in bulks.items() if one.has_weight or name in walkers}
    sizes = _Sizes(subject, [bulk for name, bulk in bulks.items() if name in movers])
    if whole := sizes.of_the_whole():
        yield whole
    told: set[str] = set(whole.others if whole else ())
    for name, bulk in bulks.items():
        # A ragdoll is one thing, however many limbs it has.
        thing = bulk.entry.sources[0].name if bulk.entry.bone and bulk.entry.sources else name
        if name in told or thing in told:
            continue
        skew = _skew(bulk, bulks) if bulk.has_weight else 0
        finding = sizes.of_mover(bulk, skew) if name in movers else sizes.of_fixture(bulk)
        if finding is None and (skew or (bulk.has_weight and bulk.mass > HEAVIEST)):
            finding = None if was_left_active(subject, bulk) else _wrong_mass(bulk, bulks)
        if finding is not None:
            told.add(thing)
            yield finding


def absurd_among(subject: Subject) -> set[str | None]:
    """The bodies that `absurd_bodies` speaks of."""
    found = subject.found_by(absurd_bodies)
    return {name for each in found for name in (each.object, *each.others)}


def _skew(bulk: Bulk, bulks: Bulks) -> int:
    """1 if it is absurdly dense, -1 if it is absurdly light, and otherwise 0."""
    least, most = (0.0, math.inf) if bulk.origin == "default mass" else WILDEST_DENSITIES
    if bulk.origin == "density":
        least, most = AIR, OSMIUM * 1.01  # which leaves room for the volume of a compound
    elif usual := bulks.usual_density:
        leeway = DEFAULT_LEEWAY if bulk.origin == "default mass" else 1
        least = max(least, min(AIR / leeway, usual / ODD_DENSITY))
        most = min(most, max(OSMIUM * leeway, usual * ODD_DENSITY))
    if bulk.entry.body.continuous:  # shot is made heavy on purpose, to knock things over
        most *= ODD_DENSITY
    return (bulk.density > most) - (bulk.density < least)


def was_left_active(subject: Subject, bulk: Bulk) -> bool:
    """A piece of the level with no mass typed and no ground under it. The trial tells its fall."""
    layout, is_large = subject.layout, bulk.size >= subject.settings.metrics.large
    rows = np.array([layout.rows[bulk.name]])
    if bulk.origin != "default mass" or not is_large or layout.jointed[rows[0]]:
        return False
    has_ground = bool((layout.bodies.static & ~layout.bodies.trigger).any())
    may_float = any(isinstance(each, Water) for each in subject.scene.surroundings)
    falls = has_ground and any(subject.scene.settings.gravity) and not may_float
    return falls and bool(layout.cast(layout.hearts(rows), -layout.up).body[0] < 0)


def _wrong_mass(bulk: Bulk, bulks: Bulks) -> Finding:
    density, size = f"{figure_text(bulk.density)} kg/m³", length_text(bulk.size)
    verdict = "denser than any metal" if bulk.density > OSMIUM else "lighter than air"
    if bulk.is_real:
        verdict = "more than game engines take"
    if bulk.origin == "density":
        return Finding(
            "density-absurd",
            "warning",
            bulk.name,
            f"Its density is {density}, so it weighs {mass_text(bulk.mass)}: {verdict}.",
            "Give its Density in kg/m³: wood has 500, water 1,000 and steel 7,800.",
        )
    twins = bulks.usual_mass(bulk)
    if twins is None or twins == bulk.mass or not AIR <= twins / bulk.form.volume <= OSMIUM:
        twins = None
    likely = twins or float(f"{(bulks.usual_density or DEFAULT_DENSITY) * bulk.form.volume:.2g}")
    has = "still has Blender's default mass of" if bulk.origin == "default mass" else "weighs"
    like = "Others of its shape weigh" if twins else "At a usual density it would weigh"
    can_fix = LIGHTEST_TYPED <= likely <= HEAVIEST
    return Finding(
        "mass-absurd",
        "warning",
        bulk.name,
        f"It {has} {mass_text(bulk.mass)} and is {size} long, which makes {density}: {verdict}.",
        f"Correct its Mass, or its scale. {like} {mass_text(likely)}.",
        fix=SetMass(likely) if can_fix else None,
    )


class _Sizes:
    def __init__(self, subject: Subject, movers: list[Bulk]) -> None:
        self._movers, self._metrics = movers, subject.settings.metrics
        self._radii = dict(zip(subject.layout.names, subject.layout.sizes.tolist(), strict=True))
        self._unit = subject.scene.settings.length_scale
        self._largest = max(LARGEST_MOVING * self._unit, HUGE * self._metrics.large)
        self._smallest = min(SMALLEST * self._unit, MINUTE * self._metrics.small)
        sizes = [form.sides[0] for form in {bulk.form for bulk in movers}] or [1.0]
        # Of two kinds, each is measured by the other.
        self._usual = median_low(sizes), median_high(sizes)

    def of_the_whole(self) -> Finding | None:
        """Where most of what moves is out the same way, the file's unit is to blame."""
        for out in (
            [bulk for bulk in self._movers if bulk.size > self._largest / 5],
            [bulk for bulk in self._movers if bulk.size < self._smallest * 2],
        ):
            forms = {bulk.form for bulk in out}
            is_most = len(forms) > max(2, len({bulk.form for bulk in self._movers}) / 2)
            if is_most and any(not self._smallest <= one.size <= self._largest for one in out):
                size = length_text(median_high(bulk.size for bulk in out))
                return Finding(
                    "size-absurd",
                    "warning",
                    None,
                    f"Most of what moves is about {size} long, so the file's unit may be wrong.",
                    "Correct the scene's Unit Scale. If the size is meant, set length_scale under "
                    "[world] in rigidkit.toml.",
                    others=tuple(bulk.name for bulk in out),
                )
        return None

    def of_fixture(self, bulk: Bulk) -> Finding | None:
        largest = LARGEST_FIXED * self._unit
        if 2 * self._smallest < self._radii[bulk.name] < largest / 2:  # most need no measuring
            return None
        return None if self._smallest <= bulk.size <= largest else self._beyond_engines(bulk)

    def of_mover(self, bulk: Bulk, skew: int) -> Finding | None:
        """An odd size is a slip if its mass belies it, and meant if a typed mass bears it out."""
        if not self._smallest <= bulk.size <= self._largest:
            return self._beyond_engines(bulk)
        if bulk.origin == "mass" and bulk.has_weight and not skew:
            return None
        body, (lower, upper) = bulk.entry.body, self._usual
        is_huge = skew < 0 or (not skew and bulk.size > HUGE * self._metrics.large)
        is_minute = skew > 0 or (not skew and bulk.size < MINUTE * self._metrics.small)
        if is_huge and bulk.size > ODD_SIZE * lower and bulk.size > self._metrics.large:
            return _odd_size(bulk, lower)
        is_small = bulk.size < min(upper / ODD_SIZE, self._metrics.small / 10)
        if is_minute and is_small and not (body.continuous or bulk.entry.bone):
            return _odd_size(bulk, upper)
        return None

    def _beyond_engines(self, bulk: Bulk) -> Finding:
        how = "small" if bulk.size < self._smallest else "large"
        return Finding(
            "size-absurd",
            "warning",
            bulk.name,
            f"It is {length_text(bulk.size)} long, which is too {how} for a game's physics.",
            _SCALE_REMEDY,
        )


def _odd_size(bulk: Bulk, usual: float) -> Finding:
    weight = f" and weighs {mass_text(bulk.mass)}" if bulk.has_weight else ""
    return Finding(
        "size-absurd",
        "warning",
        bulk.name,
        f"It is {length_text(bulk.size)} long{weight}, where other things that move are about "
        f"{length_text(usual)}.",
        _SCALE_REMEDY,
    )
