"""The open scene as the game would get it, kept up to date while someone looks.

keeper         the handlers and the timer: when to work
marks          what an update of Blender's may have changed
survey         what has changed among the things that updates do not name
session        the steps from those to the objects that must be read
reading        reading only some objects
ledger, links  what was read, and which objects bear on which
assembling     from that to bodies, on a thread
state          the model itself
"""

from .keeper import (
    is_staging,
    model,
    pause,
    paused,
    reconsider,
    refresh,
    register,
    reread,
    resume,
    unregister,
)
from .state import Basis, Changes, Model

__all__ = [
    "Basis",
    "Changes",
    "Model",
    "is_staging",
    "model",
    "pause",
    "paused",
    "reconsider",
    "refresh",
    "register",
    "reread",
    "resume",
    "unregister",
]
