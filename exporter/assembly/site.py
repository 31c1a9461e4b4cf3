"""What the last stages of an assembly work with, once the bodies and joints are made."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..findings import Finding
from ..settings import Settings
from ..source import Source
from .plans import BodyPlan
from .references import References
from .reuse import Recall
from .tree import Node


@dataclass(frozen=True)
class Site:
    source: Source
    settings: Settings
    nodes: Sequence[Node]
    plans: Mapping[Node, BodyPlan]
    references: References
    recall: Recall  # one value for each node, which for the root of a body is that body
    findings: list[Finding]
