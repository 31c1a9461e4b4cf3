"""What targets that hold only rigid bodies say of water, air, soft bodies and fractures."""

from __future__ import annotations

from . import features
from .abilities import Ability, Converted, Held, Lost
from .fractures import INFIX

_RECORD = "To keep the motion that it gives, set Playback to Nodes."
_FROM_NATIVE = f"Have the game read it from the JSON or binary format. {_RECORD}"


def beyond_rigid(data: str) -> dict[features.Feature, Ability]:
    """For a target that keeps a body's other settings in its `data`, such as "metadata"."""
    return {
        features.WATER: Lost(
            "bodies fall through its trigger",
            f"Have the game lift them: the settings are in the water's {data}. {_RECORD}",
        ),
        features.AIR: Lost("bodies fly farther, and no wind blows", _FROM_NATIVE),
        features.FORCE_FIELD: Lost("it pushes nothing", _FROM_NATIVE),
        features.EXPLOSION: Lost("it never goes off", _FROM_NATIVE),
        features.SOFT_BODY: Converted("a clip"),
        features.BONES: Held(f"As {data}"),
        features.FRACTURE: Converted(
            f"a whole one and its `NAME{INFIX}` files",
            remedy=f"Have the game swap it for them: the threshold is in its {data}. To have the "
            "break play by itself, set Playback to Nodes.",
            severity="warning",
        ),
    }
