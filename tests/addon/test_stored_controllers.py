"""frozen/controllers_1.blend stands for the files that users have saved: never make it anew.

Blender 4.2 wrote it. It has an object for each kind of controller, with every number and switch
away from its default, and one for each item of each menu, named as in "governor.goal.PATROL".
"""

from functools import reduce
from pathlib import Path

import pytest

FROZEN = Path(__file__).parent / "frozen" / "controllers_1.blend"
STORED = {
    "governor": {
        **{"target": (1, 2, 3), "curve": "Track", "leader": "path", "distance": 5, "speed": 6},
        **{"scale": 0.75, "gain": 7, "max_correction": 8, "use_max_force": True, "max_force": 9},
        **{"axes": (False, False, True), "use_turn": False, "turn_rate": 1.5},
    },
    "character": {
        **{"target": (3, 2, 1), "speed": 2, "acceleration": 9, "air_control": 1, "use_turn": False},
        **{"turn_rate": 3, "absorption": 0.25, "step_height": 0.5, "slope_limit": 0.125},
        **{"jump_height": 4, "gravity_scale": 5, "push_force": 60},
    },
    "vehicle": {
        **{"torque": 10, "use_power": False, "power": 20, "use_speed_limit": True},
        **{"speed_limit": 30, "reverse_speed": 4, "brake_torque": 50, "steer_angle": 0.25},
        **{"steer_time": 2, "use_cornering": True, "cornering": 3, "frequency": 2.5, "grip": 1.5},
        **{"damping_ratio": 0.75, "bump": 0.5, "droop": 0.375, "rolling_resistance": 0.125},
        **{"drag_coefficient": 0.625, "frontal_area": 6, "throttle": -1, "brake": 1},
        "steering": 0.5,
    },
    "wheel": {
        **{"chassis": "vehicle", "steers": True, "drives": False, "brakes": False},
        **{"use_radius": True, "radius": 2},
    },
    "path": {
        **{"curve": "Track", "leader": "governor", "speed": -3, "use_acceleration": False},
        **{"acceleration": 4, "pause": 5, "wheelbase": 6},
    },
    "dummy": {"use_mass": True, "mass": 70},
}
MENU_ITEMS = 42


@pytest.fixture
def objects(bpy):
    with bpy.data.libraries.load(str(FROZEN)) as (stored, wanted):
        wanted.objects = stored.objects
    return bpy.data.objects


def plain(value):
    value = getattr(value, "name", value)
    return value if isinstance(value, str | int | float) else tuple(value)


def test_every_number_switch_and_pointer_comes_back(objects):
    for kind, values in STORED.items():
        controller = objects[kind].rigidkit.controller
        assert controller.type == kind.upper()
        assert {key: plain(getattr(getattr(controller, kind), key)) for key in values} == values


def test_every_item_of_every_menu_keeps_its_meaning(objects):
    chosen = {obj: obj.name.split(".") for obj in objects if "." in obj.name}
    assert len(chosen) == MENU_ITEMS
    for obj, (*path, item) in chosen.items():
        assert reduce(getattr, path, obj.rigidkit.controller) == item
