"""Which bodies' collision layers let them meet."""

from __future__ import annotations

from ..engine import Body


def layers_agree(one: Body, other: Body) -> bool:
    return bool(one.group & other.mask and other.group & one.mask)
