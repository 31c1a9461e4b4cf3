"""What a target says of a feature. The manual's table and the findings both come from these."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass
from typing import Literal

from .conversions import Conversion
from .usage import Users


@dataclass(frozen=True)
class Held:
    """The target has it, with the same meaning."""

    how: str  # as the table shows it, such as "`BoxShape3D`"


@dataclass(frozen=True)
class Converted:
    """It becomes something else that behaves alike. Those that use it get a finding."""

    into: str  # completes "it becomes ...", such as "a hull"
    _: KW_ONLY
    remedy: str = "Nothing needs doing."
    severity: Literal["warning", "note"] = "note"  # a warning if it fails without the remedy
    by: Conversion | None = None  # applied to each collider beforehand; None: the writer does it
    only: Limitation | None = None


@dataclass(frozen=True)
class Lost:
    """It is left out. Those that use it get a finding."""

    outcome: str  # completes "it is left out, so ...", such as "the joint never breaks"
    remedy: str
    _: KW_ONLY
    severity: Literal["warning", "note"] = "warning"
    only: Limitation | None = None
    key: str = ""  # features that share it are told in one finding for the file, under this key


@dataclass(frozen=True)
class Limitation:
    """Narrows a conversion or a loss to some cases. The others are held."""

    how: str  # the others are held, as the table shows it
    what: str  # the cases, as the subject of a sentence: "An elliptic cone"
    users: Users


Ability = Held | Converted | Lost
