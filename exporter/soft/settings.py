"""What the artist wants of a rope, a cloth or particles, and what they are made from."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from ...engine.values import Array
from ..cloth.bake import ClothSettings

if TYPE_CHECKING:
    from ..assembly.frames import Frame

SoftKind = Literal["rope", "cloth", "particles"]


@dataclass(frozen=True)
class Hold:
    """What some particles are pinned to."""

    # "auto" is the body that they touch, else the parent's, else the world.
    to: Literal["auto", "world", "parent", "body", "free"] = "auto"
    body: str | None = None  # the object that is chosen for "body"


@dataclass(frozen=True, eq=False)
class Web:
    """Vertices and edges in their object's own coordinates. Faces are the object's `mesh`."""

    positions: NDArray[np.float32]  # (V, 3)
    edges: NDArray[np.int32]  # (E, 2)
    weights: NDArray[np.float32]  # (V,), in the pin group
    radius: float | None = None  # a curve's round bevel, which beats the setting

    def placed(self, frame: Frame) -> Array:
        """(V, 3) m, in the world."""
        with np.errstate(invalid="ignore"):  # a broken vertex stays broken, to be reported
            result: Array = self.positions @ (frame.axes @ frame.residue).T + frame.position
        return result


@dataclass(frozen=True)
class SoftSettings:
    """RigidKit's settings on it, in SI units. Most are named as the engine's."""

    kind: SoftKind
    mass: float | None = None  # None: by its size
    radius: float = 0.02
    segments: int | None = None  # of a rope; None: by its length and radius
    slack: float = 0.0  # the share by which a rope is longer than its line
    stiffness: float | None = None
    max_stretch: float | None = None
    strength: float | None = None
    bend_stiffness: float = 0.05
    max_bend: float | None = None
    damping: float = 0.5
    drag: float = 1.0
    friction: float = 0.5
    gravity_scale: float = 1.0
    pin_group: str = ""
    pins: Hold = Hold()  # for the pin group
    ends: tuple[Hold, Hold] = Hold(), Hold()  # of a rope
    clip: ClothSettings = ClothSettings()  # noqa: RUF009 (it is frozen)
    timeline_start: int = 1  # the frame from which the clip's frames are counted

    @property
    def names(self) -> list[str]:
        """The objects that it points at."""
        return [hold.body for hold in (self.pins, *self.ends) if hold.body is not None]
