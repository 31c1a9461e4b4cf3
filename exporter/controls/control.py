"""What the settings of every kind of controller can say and do."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, ClassVar

from ...engine import Controller
from ...engine.definitions import Motion

if TYPE_CHECKING:
    from ..source import ShapeType
    from .rigging import Rig


class Control(ABC):
    """One object's controller as the artist set it, in SI units: a frozen dataclass."""

    motion: ClassVar[Motion]  # of its body, whatever the role or a rigid body says
    is_fitted: ClassVar[bool] = True  # if not, its body has no colliders until `rig` gives it some
    leads: ClassVar[bool] = True  # if not, it goes where another body takes it
    stretches: ClassVar[bool] = True  # if not, a fast body keeps the shape that it stands by
    follows_keys: ClassVar[bool] = False  # its object's, with or without a rigid body

    @property
    def names(self) -> tuple[str, ...]:
        """Those of the Blender objects that it points at."""
        return ()

    @property
    def upright_shape(self) -> ShapeType | None:
        """What its body is fitted with, standing up, whatever else was chosen."""
        return None

    @abstractmethod
    def rig(self, rig: Rig) -> Controller | None:
        """Its controller, if it gives one. Raises ValueError for what the engine refuses."""
