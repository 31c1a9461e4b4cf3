"""The open scene as the game would get it, kept up to date while someone looks.

keeper    the handlers and the timer: when to work
marks     what an update of Blender's may have changed
survey    what has changed among the things that updates do not name
reading   reading only those objects, into the ledger
session   the steps from marks to a model
state     the model itself
"""

from .keeper import model, pause, paused, refresh, register, resume, unregister
from .state import Changes, Model

__all__ = [
    "Changes",
    "Model",
    "model",
    "pause",
    "paused",
    "refresh",
    "register",
    "resume",
    "unregister",
]
