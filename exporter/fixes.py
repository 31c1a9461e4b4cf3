"""Changes that mend a finding, and are safe to make unseen. The panel offers each as a button."""

from __future__ import annotations

from dataclasses import dataclass

from ..engine.values import Vector


@dataclass(frozen=True)
class Move:
    offset: Vector  # m, along the world's axes


@dataclass(frozen=True)
class SetMass:
    mass: float  # kg


@dataclass(frozen=True)
class JoinLayer:
    """Be on the first collision layer."""


@dataclass(frozen=True)
class Refit:
    """Leave the choice of shape to the factory."""


Fix = Move | SetMass | JoinLayer | Refit
