"""`inspect` and `simulate` on scenes with controllers."""

import json
from dataclasses import replace

import pytest
from command_runs import run

from controlled_scenes import FLOOR, MASS, car, controlled
from rigidkit.engine import Body, Capsule, Character, Governor, Sphere
from rigidkit.exporter import save


def test_inspect_gives_a_vehicles_figures(tmp_path):
    """With no rolling resistance, power = drag x speed³. The brakes are stronger than the grip."""
    scene = car(rolling_resistance=0, drag_coefficient=0.4, frontal_area=2, power=0.49 * 50**3)
    save(scene, path := tmp_path / "car.rkb")
    (vehicle,) = json.loads(run("inspect", path, "--json").stdout)["controllers"]
    assert (vehicle["type"], vehicle["body"], len(vehicle["tires"])) == ("vehicle", "Car", 4)
    speed, power, distance = vehicle["figures"].values()
    assert (speed, power) == pytest.approx((50, 61250))
    assert distance == pytest.approx(50**2 / (2 * (9.81 + 0.49 * 50**2 / 2 / MASS)), rel=0.002)
    text = run("inspect", path).stdout
    assert "1 controller" in text and "4 ray-cast wheels, top speed 180 km/h on 61." in text


def test_simulate_counts_what_is_under_way_and_sees_cars_and_characters_fall(tmp_path):
    """The floor is far above the car, whose wheels must not pass for ground."""
    _, *parts = (entry.body for entry in car().bodies)
    scene = controlled(
        replace(FLOOR, position=(0, 0, 20)),
        *parts,
        *car().controllers,
        Body(Capsule(0.3, 1), name="Hero", motion="kinematic", position=(9, 0, 0)),
        Character("Hero"),
        Body(Sphere(0.5), name="Drone", position=(0, 0, 30), gravity_scale=0),
        Governor("Drone", (2, 0, 0), 1),
    )
    save(scene, path := tmp_path / "level.rkb")
    text = run("simulate", path, "--seconds", "0.2").stdout
    assert "governed, 2.00 m/s" in text
    assert "3 of 3 controlled bodies under way." in text
    assert "2 fell out of the world: Car, Hero" in text
