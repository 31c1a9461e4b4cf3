"""Colliders, joints and contacts, drawn over the viewport."""

from . import switches
from .runs import RunView, Wants
from .switches import switch_on, wants

__all__ = ["RunView", "Wants", "register", "show_run", "switch_on", "unregister", "wants"]


def show_run(view: RunView | None) -> None:
    switches.redraw()


register, unregister = switches.register, switches.unregister
