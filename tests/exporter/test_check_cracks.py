"""Cracks between floor pieces, and the gaps that are none."""

from itertools import product

import numpy as np
import pytest
from placed_bodies import fixed, loose, mesh, slab, subject_of, turned

import surfaces
from rigidkit.engine import Hull, WorldSettings
from rigidkit.exporter.checks.cracks import cracks

KINDS = ["box", "hull", "mesh", "sheet"]


def found_in(*bodies, **fields):
    return list(cracks(subject_of(*bodies, **fields)))


def pair(gap, y=0.0, kinds=("box", "box"), sides=(4, 4, 0.3), z=0.0, rise=0.0, **fields):
    return [
        slab(kinds[0], f"Left {y}", (-sides[0] / 2, y, z), sides, **fields),
        slab(kinds[1], f"Right {y}", (sides[0] / 2 + gap, y, z + rise), sides, **fields),
    ]


def tiles(kind="box", side=2.0, moved=(), by=(0, 0, 0)):
    return [
        slab(
            kind,
            f"{i}{j}",
            np.add((2 * i, 2 * j, 0), by if (i, j) in moved else 0),
            (side, side, 0.2),
        )
        for i, j in product(range(4), repeat=2)
    ]


@pytest.mark.parametrize("seed", range(4))
def test_any_two_kinds_of_floor_at_any_slope_and_heading(seed):
    random = np.random.default_rng(seed)
    kinds = list(product(KINDS, repeat=2))
    widths = random.integers(12, 200, len(kinds))
    cracked = [body for i, w in enumerate(widths) for body in pair(w / 1000, 10 * i, kinds[i])]
    sound = [
        body
        for i, each in enumerate(kinds)
        for body in pair(random.choice([-0.05, 0, 0.002, 0.6]), -10 - 10 * i, each)
    ]
    slope = random.uniform(-20, 20, 2) * (seed > 0)
    found = found_in(*turned(cracked + sound, *slope, random.uniform(0, 360), offset=(900, 0, 7)))
    assert [{each.object, *each.others} for each in found] == [
        {f"Left {10 * i}", f"Right {10 * i}"} for i in range(len(kinds))
    ]
    told = [10 * float(each.message.split()[2]) for each in found]  # from centimetres
    assert told == pytest.approx(widths, rel=0.07 if seed else 1e-3)  # it is measured level


def test_the_finding_says_where_and_how_large():
    (each,) = found_in(*pair(0.03))
    assert (each.code, each.severity, each.object) == ("floor-crack", "warning", "Right 0.0")
    assert 'A crack 3 cm wide and 4 m long lies between it and "Left 0.0".' in each.message
    assert each.position[::2] == pytest.approx((0.015, 0))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("moved", [(1, 1), (3, 0), (1, 3)])
def test_the_tile_that_was_moved_is_blamed(kind, moved):
    (each,) = found_in(*tiles(kind, moved=[moved], by=(0.05, 0, 0)))
    assert each.object == "{}{}".format(*moved)


def test_one_cause_of_many_cracks_is_told_once():
    (small,) = found_in(*tiles(side=1.97))
    assert len(small.others) == 15
    half = list(product((2, 3), range(4)))
    (parted,) = found_in(*tiles(moved=half, by=(0.04, 0, 0)))
    assert parted.object[0] == "2"
    assert "3 more cracks" in parted.message


def test_a_turned_piece_leaves_a_wedge():
    left, right = pair(0)
    (each,) = found_in(left, *turned([right], 0, 0, 2))
    assert each.position[1] < 0


def test_a_ramp_that_falls_short_of_its_landing():
    ramp = turned([slab("hull", "Ramp", (2, 0, 0), (4, 2, 0.2))], 0, -25, 0, offset=(0.04, 0, 0))
    (each,) = found_in(pair(0)[0], *ramp)
    assert "4 cm wide and 2 m long" in each.message


def test_a_crack_within_one_mesh():
    halves = (surfaces.placed(surfaces.box(4, 4, 0.3), offset=(x, 0, 0)) for x in (-2, 2.05))
    (each,) = found_in(fixed("Level", (0, 0, 0), mesh(surfaces.joined(*halves))))
    assert "5 cm wide and 4 m long lies between two of its parts" in each.message


def test_an_upper_floor_can_crack_but_furniture_cannot():
    found = found_in(
        fixed("Ground", (0, 0, -0.5), (100, 100, 1)),
        *pair(0.04, 0, z=3),
        *pair(0.04, 10, sides=(1.6, 0.8, 0.04), z=0.75),  # tables
        *pair(0.04, 20, sides=(2, 2, 2), z=2),  # crates
        *pair(0.04, 30, sides=(2.4, 6, 2.6), z=2.6, kinds=("mesh", "mesh")),  # containers
    )
    assert [each.object for each in found] == ["Right 0"]


def test_gaps_that_are_meant_or_harmless_raise_nothing():
    planks = [
        surfaces.placed(surfaces.box(0.2, 2, 0.05), offset=(0.23 * i, 0, 0)) for i in range(9)
    ]
    chamfered = Hull(
        np.vstack([surfaces.box(4, 4, 0.2).points, surfaces.box(3.9, 3.9, 0.3).points])
    )
    assert not found_in(
        *pair(0.03, 0, sides=(0.25, 2, 0.05)),
        fixed("Bridge", (0, 10, 0), mesh(surfaces.joined(*planks))),
        *pair(0.2, 20, sides=(0.8, 0.8, 0.3)),  # stepping stones
        *pair(0.03, 30, sides=(2, 2, 0.05)),
        slab("sheet", "Screed", (0, 30, -0.05), (6, 6, 1)),
        *pair(0.03, 40),
        fixed("Wall", (0, 40, 1.5), (0.2, 4, 3)),
        *pair(0.03, 50),
        fixed("Threshold", (0, 50, 0), (0.2, 4, 0.02)),
        *pair(0.03, 60, rise=0.5),
        *pair(0.03, 70, trigger=True),
        slab("box", "Landing", (-2, 80, 0), (4, 4, 0.3)),
        loose("Lift", (2.03, 80, -0.15), (4, 4, 0.3), motion="kinematic"),
        *(fixed(f"Flag {x}", (x, 90, 0), chamfered) for x in (0, 4)),
        *pair(0.03, 100),
        fixed("Hollow wall", (0, 100, 1.5), mesh(surfaces.box(0.2, 4, 3))),
        *turned(pair(0, 120)[:1], 0, 35, 0, offset=(-0.2, 0, 0)),  # the eaves of two roofs
        *turned(pair(0, 120)[1:], 0, -35, 0),
        *pair(0.2, 130, sides=(3, 1, 1)),  # boulders
        slab("box", "Corner", (-2, 110, 0), (4, 4, 0.3)),
        slab("box", "Opposite", (2.03, 113.9, 0), (4, 4, 0.3)),
    )


def test_up_is_against_gravity_and_lengths_follow_the_scale():
    upright = turned(pair(0.03), -90, 0, 0)
    assert not found_in(*upright)
    assert len(found_in(*upright, settings=WorldSettings(gravity=(0, -9.81, 0)))) == 1
    toy = pair(0.003, sides=(0.4, 0.4, 0.03))
    assert not found_in(*toy)
    assert len(found_in(*toy, settings=WorldSettings(length_scale=0.1))) == 1
