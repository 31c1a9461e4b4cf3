"""Whether a bake is still what the scene would give.

Blender's own flag cannot tell, as it is cleared whenever the first frame is shown. So the first few
frames are simulated again, and compared.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from ...steps import finished
from .caches import CacheState
from .cast import Casting
from .recording import Shoot, record
from .settings import simulation_of

_FRAMES = 4  # the rest pose and three steps: about a hundredth of a usual bake's time
_ALIKE = 0.01  # of the farthest that a vertex has moved by then; rounding gives far less
_NOISE = 1e-5  # of the cloth's size


def is_stale(scene: Any, casting: Casting, cloth: Any, cache: CacheState) -> bool:
    """False where it cannot be told: for a soft body, and among falling rigid bodies."""
    baked, simulated = casting.cast(cloth, []), casting.cast(cloth, [], simulate=True)
    if simulation_of(cloth).type != "CLOTH" or simulated.falling:
        return False
    frames = range(cache.start, cache.last + 1)[:_FRAMES]
    takes = (record(Shoot(scene, cast, frames, False)) for cast in (baked, simulated))
    old, new = map(finished, takes)
    if old is None or new is None:
        return False
    rows = [row for row, frame in enumerate(frames) if frame]  # a bake has no frame 0
    moved = np.abs(new.positions - new.positions[0]).max(initial=0)
    slack = _ALIKE * moved + _NOISE * np.abs(new.positions).max(initial=0)
    return bool(np.abs(old.positions[rows] - new.positions[rows]).max(initial=0) > slack)
