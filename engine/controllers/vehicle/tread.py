"""What each row of a ray-cast tire would give, before its bounds: the force `bias - damping x v`.

v is the row's speed when the tick ends, so every row is implicit, and stable however stiff.

**The tread** is a spring and a damper between the wheel and the patch that sticks to the road. It
holds a parked vehicle with a few millimetres of stretch s, and no creep. Rolling at speed u lays
down fresh rubber, which relaxes the sideways stretch over a length L:

    F = -k s - c ds/dt        ds/dt = v - |u| s / L

A steady slip angle v / |u| thus gives the force k L times that angle, as a real tire does.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...values import Array
from .ground import Footing
from .records import RayTires

# The carried mass would swing on the tread at this rate (rad/s), were it not critically damped.
# One g then stretches it by 6 mm.
TREAD_RATE = 40.0

# L, in m: 3 and 2 degrees of slip at one g. A softer front keeps a vehicle straight at speed.
FRONT_RELAXATION = 0.12
REAR_RELAXATION = 0.18

# rad for each m/s² of cornering: how much more the front slips than the rear.
UNDERSTEER = (1 / FRONT_RELAXATION - 1 / REAR_RELAXATION) / (TREAD_RATE * TREAD_RATE)


@dataclass
class Laws:
    bias: Array  # (3, T) N
    damping: Array  # (3, T) N s/m
    sprung: Array  # (T,) N: the spring's part of the normal row's bias
    mass: Array  # (2, T) kg that the tread's k and c are made for


def laws_of(tires: RayTires, footing: Footing, speed: Array, give: Array, tick: float) -> Laws:
    """`speed`, (3, T), is each row's now, and `give`, (3, T) 1/kg, the ground's under it.

    Ground that gives softens a row by as much as a solve for both bodies would. It may well be
    held up by something else, so the damper makes up over the next ticks for what it lost.
    """
    spring, damper = TREAD_RATE * TREAD_RATE, 2 * TREAD_RATE / tick  # k and c / tick, for 1 kg
    mass = tires.carried / (1 + tires.carried * give[:2] * ((spring + damper) * tick * tick))
    kept = np.full_like(mass, spring + damper)
    kept[1] /= 1 + np.abs(speed[0]) * tick / tires.relaxation
    bias, damping = np.empty((2, 3, len(tires)))
    bias[:2], damping[:2] = mass * (damper - kept) * tires.stretch, mass * kept * tick

    stiffness, shock, rest = tires.spring
    touching = (footing.ground >= 0) & (footing.offset >= tires.travel[0])
    sprung = stiffness * (np.minimum(footing.offset, tires.travel[1]) - rest) * touching
    strut = (shock + stiffness * (tick / 2)) / footing.lean * touching
    firm = 1 / (1 + strut * give[2] * tick)
    bias[2], damping[2] = sprung + (1 - firm) * tires.damped, strut * firm
    return Laws(bias, damping, sprung, mass)


def stretch_after(tires: RayTires, laws: Laws, force: Array, tick: float) -> Array:
    """(2, T) m: the stretch that goes with the `force` that it gave, whether it stuck or slid."""
    spring, damper = TREAD_RATE * TREAD_RATE, 2 * TREAD_RATE / tick
    return (damper * tires.stretch - force[:2] / laws.mass) / (spring + damper)
