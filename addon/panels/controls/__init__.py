"""The Controller section, and a panel for each kind."""

from . import base, character, dummy, governor, path, vehicle, wheel

_KINDS = (governor, character, vehicle, wheel, path, dummy)
CLASSES = (base.RIGIDKIT_PT_controller, *(one for kind in _KINDS for one in kind.CLASSES))
