"""What the settings of every kind of controller can say and do."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, ClassVar

from ...engine import Controller
from ...engine.definitions import Motion

if TYPE_CHECKING:
    from .rigging import Rig


class Control(ABC):
    """One object's controller as the artist set it, in SI units: a frozen dataclass."""

    motion: ClassVar[Motion]  # of its body, whatever the role or a rigid body says

    @property
    def names(self) -> tuple[str, ...]:
        """Those of the Blender objects that it points at."""
        return ()

    @abstractmethod
    def rig(self, rig: Rig) -> Controller | None:
        """Its controller, if it gives one. Raises ValueError for what the engine refuses."""
