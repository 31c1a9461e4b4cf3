"""Absurd masses, densities and sizes, and extreme ratios: told once, and only where meant."""

import random
from dataclasses import replace

import pytest
from rest_levels import blamed, box, floor, level, link

from hand_built import thing
from rigidkit.engine import WorldSettings
from rigidkit.exporter.checks.masses import absurd_bodies
from rigidkit.exporter.checks.ratios import extreme_ratios
from rigidkit.exporter.fixes import SetMass
from rigidkit.exporter.settings import Metrics

# Of 400, 500 and 600 kg/m³.
REAL = (
    box("A", 1, 400, (5, 0, 0.5)),
    box("B", 0.5, 62.5, (7, 0, 1)),
    box("C", 0.8, 307.2, (9, 0, 1)),
)
UNSET = box("A", 2, 1), box("B", 1, 1), box("C", 3, 1)


@pytest.mark.parametrize(
    ("odd", "among", "code"),
    [
        (box("X", 1.1, 400_000), (), "mass-absurd"),  # grams for kilograms
        (box("X", 1.1, 0.001), (), "mass-absurd"),
        (box("X", 1.1, 0.4), REAL, "mass-absurd"),  # tonnes for kilograms
        (box("X", 1.1, 0.4), UNSET, None),
        (box("X", 1.1, 60_000), REAL, "mass-absurd"),
        (box("X", 0.1, 19.3), REAL, None),  # gold
        (box("X", 0.6, 0.4), REAL, None),  # a beach ball
        (box("X", (2, 1, 0.001), 150), REAL, None),  # a steel plate, modelled as a sheet
        (box("X", 2.5, 1), REAL, "mass-absurd"),  # forgotten
        (box("X", 1.1, 1), REAL, None),
        (box("X", 8, 1), UNSET, None),
        (box("X", 0.03, 1), (), None),
        (box("X", 1.1, 1e6, active=False), REAL, None),
        (box("X", 1.1, 1e6, game={"ghost": True}), REAL, None),
        (box("X", game={"density": 0.7}), (), "density-absurd"),  # g/cm³
        (box("X", game={"density": 78_000}), (), "density-absurd"),
        (box("X", game={"density": 7800}), (), None),
        (box("X", 60, 100), REAL, "size-absurd"),  # centimeters for meters
        (box("X", 0.006, 100), REAL, "size-absurd"),
        (thing("X", scale=(60,) * 3, inside=["Props"]), REAL, "size-absurd"),
        (thing("X", scale=(0.006,) * 3, inside=["Props"]), REAL, "size-absurd"),
        (thing("X", scale=(0.009,) * 3, inside=["Projectiles"]), REAL, None),
        (box("X", (60, 10, 5), 900_000), REAL, None),  # a ship
        (box("X", 0.01, 0.002), REAL, None),  # a die
        (box("X", 500, 1), (), "size-absurd"),
        (box("X", (5000, 5000, 1), active=False), REAL, None),
        (box("X", 0.0005, active=False), REAL, "size-absurd"),
    ],
)
def test_the_likeliest_slip_is_told_and_real_things_are_not(odd, among, code):
    subject = level(*among, odd)
    assert blamed(absurd_bodies(subject)) == ([(code, "X")] if code else [])


def test_the_fix_is_the_mass_of_its_twins_or_else_the_usual_density():
    twins = [box(f"Twin{number}", 2, 90) for number in range(2)]
    (finding,) = absurd_bodies(level(*REAL, *twins, box("X", 2, 0.09)))
    assert finding.fix == SetMass(90)
    (finding,) = absurd_bodies(level(*REAL, box("X", 2, 1)))
    assert finding.fix == SetMass(500 * 2**3)
    assert "default mass of 1 kg" in finding.message and "0.125 kg/m³" in finding.message


def test_a_file_in_the_wrong_unit_is_one_finding_until_the_size_is_meant():
    giants = [box(f"G{size}", size, 1) for size in (60, 100, 150, 250)]
    (finding,) = absurd_bodies(level(*giants))
    assert finding.object is None and len(finding.others) == 4
    meant = {"world": WorldSettings(length_scale=100), "metrics": Metrics(50, 400)}
    assert not list(absurd_bodies(level(*giants, **meant)))


def test_in_random_real_levels_only_a_unit_slip_is_told_even_in_an_export():
    rng = random.Random(1)
    for _ in range(8):
        sizes = [10 ** rng.uniform(-1.3, 0.6) for _ in range(6)]
        masses = [size**3 * 10 ** rng.uniform(1.5, 3) for size in sizes]
        sound = [box(f"P{n}", *pair) for n, pair in enumerate(zip(sizes, masses, strict=True))]
        assert not list(absurd_bodies(level(*sound)))
        subject = level(*sound[1:], box("P0", sizes[0], masses[0] * rng.choice([1e-3, 1e3])))
        loaded = tuple(replace(entry, sources=()) for entry in subject.scene.bodies)
        exported = replace(subject, scene=replace(subject.scene, bodies=loaded), source=None)
        for each in subject, exported:
            assert [finding.object for finding in absurd_bodies(each)] == ["P0"]


def chain(*masses, load):
    """Links of 20 cm that hang from the world, and a 1 m cube under them."""
    names = [None, *(f"L{number}" for number in range(len(masses))), "Load"]
    links = [box(f"L{n}", 0.2, mass, (0, 0, 9.9 - 0.2 * n)) for n, mass in enumerate(masses)]
    pins = [link(f"J{n}", *names[n : n + 2], (0, 0, 10 - 0.2 * n)) for n in range(len(masses) + 1)]
    return *links, *pins, box("Load", 1, load, (0, 0, 9.5 - 0.2 * len(masses)))


def stack(*masses):
    return floor(), *(box(f"S{n}", 1, mass, (0, 0, 0.5 + n)) for n, mass in enumerate(masses))


def with_aerial(mass):
    aerial = box("Aerial", 0.1, mass, (0, 0, 1.05))
    return floor(), box("Car", 1, 1000), aerial, link("J", "Car", "Aerial", (0, 0, 1), "fixed")


@pytest.mark.parametrize(
    ("objects", "culprit"),
    [
        (chain(5, 5, 5, load=400), None),
        (chain(5, 5, 5, load=9000), "Load"),
        (chain(5, 0.02, 5, 5, load=100), "L1"),
        (with_aerial(2), None),  # it carries nothing
        (with_aerial(0.02), "Aerial"),
        (stack(50, 50, 4000), None),
        (stack(50, 50, 9000), "S2"),
        ((*stack(1, 1, 500), box("Toy", 0.5, 1, (5, 0, 1))), "S2"),  # the one mass that was typed
        ((*stack(1, 500), box("A", 2, 1, (5, 0, 1)), box("B", 3, 1, (9, 0, 2))), "S1"),
        (stack(9000, 50, 50), None),  # the heavy one is below
        (stack(300, 2, 300, 300), "S1"),
        ((*stack(900), box("Pebble", 0.1, 1, (0.3, 0, -0.05))), None),  # the floor bears it
        ((*stack(900), box("Beside", 1, 2, (1, 0, 0.5))), None),
        (stack(50, 50, 5e6), None),  # which is told as absurd
    ],
)
def test_a_ratio_is_blamed_on_the_odd_one_where_the_light_one_bears_it(objects, culprit):
    assert blamed(extreme_ratios(level(*objects))) == ([("mass-ratio", culprit)] if culprit else [])


def test_the_fix_of_a_ratio_mends_it():
    (finding,) = extreme_ratios(level(*chain(5, 5, 5, load=9000)))
    assert "1,800 to 1" in finding.message and finding.others == ("L2",)
    assert not list(extreme_ratios(level(*chain(5, 5, 5, load=finding.fix.mass))))
    (finding,) = extreme_ratios(level(*stack(300, 2, 300, 300)))
    assert finding.fix == SetMass(300)
