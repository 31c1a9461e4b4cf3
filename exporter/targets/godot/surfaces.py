"""Friction and bounce under Godot's rules for two surfaces that meet.

Ours multiply by default. In Godot, on either back end, the friction is |min(a, b)| and the bounce
is a + b, kept between 0 and 1, where "rough" and "absorbent" make a value negative. Copying 0.5
across would double a crate's friction on the floor. So each material gets the value that best gives
our results against those that it can meet: above all, what stands on it or what it stands on.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ....engine import Body, Collider, Material
from ....engine.collision.surfaces import Surfaces
from ....engine.values import Array
from ...findings import Finding
from ...rotations import rotation_matrix
from ...shapes.stretching import outline
from .kinds import is_pushed
from .text import Fields, real

# How much a pair counts. Props meet the level more than each other, and their own ground most.
ON_GROUND, ON_LEVEL, ON_PROP = 100.0, 1.0, 0.25
PARTNERS = 32  # each material is fitted to this many, which keeps a fit of thousands quick
SWEEPS = 4  # each improves every value in turn, until one changes nothing
NOTICEABLE = 0.05  # a smaller error in friction or bounce is less than the engines' own

Rule = Callable[[Array, Array], Array]


@dataclass(frozen=True)
class Patch:
    """Colliders of one body that share one PhysicsMaterial."""

    body: Body
    material: Material
    colliders: tuple[Collider, ...]

    @property
    def surface(self) -> tuple[Material, bool]:
        return self.material, is_pushed(self.body)


def fit_materials(
    patches: Sequence[Patch], findings: list[Finding]
) -> dict[tuple[Material, bool], Fields]:
    """The PhysicsMaterial for each patch's `surface`."""
    owners = {patch.surface: patch.body.name for patch in reversed(patches)}
    surfaces = list(dict.fromkeys(patch.surface for patch in patches))
    # A lone prop will land on some floor, and a bare level will get props: plain ones, we suppose.
    absent = {False, True} - {pushed for _, pushed in surfaces}
    surfaces += [(Material(), pushed) for pushed in sorted(absent)]
    pushed = np.array([pushed for _, pushed in surfaces])
    weights = _weights(patches, surfaces, pushed)
    names = [owners.get(surface) for surface in surfaces]
    wanted = _combined([material for material, _ in surfaces])

    frictions = _fit_friction(wanted[0], weights, pushed)
    bounces = _fit_bounce(wanted[1], weights, pushed)
    findings += _misfit(
        "friction", _friction(frictions[:, None], frictions), wanted[0], weights, names
    )
    findings += _misfit("bounce", _bounce(bounces[:, None], bounces), wanted[1], weights, names)
    return dict(zip(surfaces, map(_fields, frictions.tolist(), bounces.tolist()), strict=True))


def _friction(a: Array, b: Array) -> Array:
    return np.asarray(np.abs(np.minimum(a, b)))


def _bounce(a: Array, b: Array) -> Array:
    return np.asarray(np.clip(a + b, 0, 1))


def _combined(materials: Sequence[Material]) -> tuple[Array, Array]:
    """(S, S) each: the friction and the bounce that our engine gives every pair."""
    table, count = Surfaces(), len(materials)
    numbers = table.starts_of([(material,) for material in materials])
    pairs = table.between(numbers.repeat(count), np.tile(numbers, count))
    friction, _, bounce, _ = pairs.astype(np.float64).reshape(4, count, count)
    return friction, np.minimum(bounce, 1)


def _weights(
    patches: Sequence[Patch], surfaces: Sequence[tuple[Material, bool]], pushed: Array
) -> Array:
    """(S, S): how much each pair of surfaces counts."""
    place = {surface: index for index, surface in enumerate(surfaces)}
    own = np.array([place[patch.surface] for patch in patches], np.int64)
    counts = np.bincount(own, minlength=len(surfaces)).clip(min=1).astype(np.float64)
    props, level = counts * pushed, counts * ~pushed
    weights: Array = np.outer(props, ON_LEVEL * level / level.sum())
    weights += (np.outer(props, props) - np.diag(props)) * (ON_PROP / 2 / props.sum())
    for prop, ground in grounds(patches):
        weights[own[prop], own[ground]] += ON_GROUND
    return np.asarray(weights + weights.T)


def grounds(patches: Sequence[Patch]) -> Iterator[tuple[int, int]]:
    """Each prop with the part of the level that is next below it, going by their bounds."""
    level = [index for index, patch in enumerate(patches) if not is_pushed(patch.body)]
    if not level or len(level) == len(patches):
        return
    bounds = np.array([_bounds(patch) for patch in patches])  # (P, 2, 3)
    low, high = bounds[level, 0].T.copy(), bounds[level, 1].T.copy()
    areas = (high[0] - low[0]) * (high[1] - low[1])
    for index, (x, y, z) in enumerate(bounds.mean(axis=1).tolist()):
        if is_pushed(patches[index].body):
            over = (low[0] <= x) & (x <= high[0]) & (low[1] <= y) & (y <= high[1]) & (low[2] <= z)
            if len(below := np.flatnonzero(over)):  # of a ramp and the room around it, the ramp
                order = np.lexsort((areas[below], -np.minimum(high[2, below], z)))
                yield index, level[below[order[0]]]


def _bounds(patch: Patch) -> tuple[Array, Array]:
    points = np.vstack([outline(collider) for collider in patch.colliders])
    points = points @ rotation_matrix(patch.body.rotation).T + patch.body.position
    return points.min(axis=0), points.max(axis=0)


def _fit_friction(wanted: Array, weights: Array, pushed: Array) -> Array:
    """Starts with each surface as high as its partners need, which min() then lowers.

    Further starts let the props alone decide, and then the level alone.
    """
    weighty = weights >= weights.max(axis=1, keepdims=True).clip(max=ON_GROUND)
    starts = [np.where(pairs, wanted, 0).max(axis=1) for pairs in (weights > 0, weighty)]
    foremost = _with_foremost(wanted, weights)
    starts += [np.where(side, foremost, starts[0]) for side in (pushed, ~pushed)]

    def exact(wanted: Array, others: Array) -> Array:
        return np.concatenate([wanted, -wanted])

    return _best(starts, wanted, weights, _friction, exact)


def _fit_bounce(wanted: Array, weights: Array, pushed: Array) -> Array:
    """Starts with all the bounce in the props, and again with all of it in the level."""
    starts = [_with_foremost(wanted, weights) * side for side in (pushed, ~pushed)]

    def exact(wanted: Array, others: Array) -> Array:
        return np.asarray(np.clip(wanted - others, -1, 1))

    return _best(starts, wanted, weights, _bounce, exact)


def _with_foremost(wanted: Array, weights: Array) -> Array:
    """(S,): what is wanted of each surface with the partner that counts most."""
    return np.asarray(wanted[np.arange(len(wanted)), weights.argmax(axis=1)])


def _best(starts: list[Array], wanted: Array, weights: Array, rule: Rule, exact: Rule) -> Array:
    """Coordinate descent on the weighted sum of absolute errors, from each start.

    That sum is least where some pair is exact, so only such values are tried.
    """
    partners = np.argsort(-weights, axis=1, kind="stable")[:, :PARTNERS]
    for values in starts:
        for _ in range(SWEEPS):
            before = values.copy()
            for own, others in enumerate(partners):
                goal, theirs = wanted[own, others], values[others]
                tries = np.r_[values[own], goal[others == own] / 2, exact(goal, theirs)][:, None]
                results = rule(tries, np.where(others == own, tries, theirs))
                errors = (np.abs(results - goal) * weights[own, others]).sum(axis=1)
                values[own] = tries[errors.round(6).argmin(), 0]
            if (values == before).all():
                break
    totals = [(np.abs(rule(each[:, None], each) - wanted) * weights).sum() for each in starts]
    return starts[int(np.round(totals, 6).argmin())]


def _misfit(
    what: str, got: Array, wanted: Array, weights: Array, names: Sequence[str | None]
) -> Iterator[Finding]:
    """One finding, for the pair that matters most of those that are noticeably off."""
    errors, present = np.abs(got - wanted), np.array([name is not None for name in names])
    errors *= weights * np.outer(present, present) * (errors > NOTICEABLE)
    if errors.any():
        a, b = divmod(int(errors.argmax()), len(errors))
        other = "another body of its material" if a == b else f'"{names[b]}"'
        count = np.count_nonzero(np.triu(errors)) - 1
        more = f" {count} more pairs of materials are off too." if count > 1 else ""
        yield Finding(
            "godot-surfaces-differ",
            "note",
            names[a],
            f"Its {what} against {other} is {got[a, b]:.2g} in Godot, not {wanted[a, b]:.2g}: "
            f"Godot combines two surfaces by another rule, and no values fit every pair.{more}",
            f"If that pair matters, give fewer bodies a {what} of their own.",
        )


def _fields(friction: float, bounce: float) -> Fields:
    # Our engine holds these as float32, whose last digit is noise.
    fields: Fields = {"friction": real(round(abs(friction), 6))}
    if friction < 0:
        fields["rough"] = True
    if round(bounce, 6):
        fields["bounce"] = real(round(abs(bounce), 6))
        if bounce < 0:
            fields["absorbent"] = True
    return fields
