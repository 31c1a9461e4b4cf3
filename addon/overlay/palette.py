"""The overlay's colours, in sRGB. They keep clear of the orange of Blender's own selection."""

from __future__ import annotations

from ...engine import Body

Color = tuple[float, float, float]

STATIC: Color = (0.25, 0.6, 1.0)
DYNAMIC: Color = (0.35, 0.95, 0.3)
KINEMATIC: Color = (0.8, 0.45, 1.0)
TRIGGER: Color = (1.0, 0.9, 0.2)
ASLEEP: Color = (0.45, 0.48, 0.52)
TEMPLATE: Color = (0.72, 0.6, 0.45)
JOINT: Color = (0.1, 0.95, 0.9)
ERROR: Color = (1.0, 0.25, 0.3)
CONTACT: Color = (1.0, 0.35, 0.6)
WATER: Color = (0.6, 0.85, 1.0)
BLAST: Color = (1.0, 0.35, 0.15)
CRACK: Color = (1.0, 0.95, 0.85)
POINTER: Color = (1.0, 1.0, 1.0)  # velocities, the joints' needles and the grab
AXES: tuple[Color, ...] = ((1.0, 0.2, 0.32), (0.55, 0.86, 0.0), (0.16, 0.56, 1.0))  # as Blender's

LEGEND = (
    ("Dynamic", DYNAMIC),
    ("Static", STATIC),
    ("Animated", KINEMATIC),
    ("Trigger", TRIGGER),
    ("Asleep", ASLEEP),
    ("Template", TEMPLATE),
    ("Joint", JOINT),
    ("Water", WATER),
    ("Explosion", BLAST),
)
_BY_MOTION = {"static": STATIC, "kinematic": KINEMATIC, "dynamic": DYNAMIC}


def color_of(body: Body) -> Color:
    if not body.enabled:
        return TEMPLATE
    return TRIGGER if body.trigger else _BY_MOTION[body.motion]
