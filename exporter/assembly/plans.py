"""A body's plan: which objects make it, and how it moves."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from ...engine.definitions import Motion
from .motion import phases
from .tree import Node


@dataclass(eq=False)
class BodyPlan:
    """The objects that make one body."""

    root: Node  # gives the name, the pose and the settings
    motion: Motion
    fitted: list[Node] = field(default_factory=list)  # their meshes are fitted as one
    parts: list[Node] = field(default_factory=list)  # each gives a shape of its own
    joined: list[Node] = field(default_factory=list)  # drawn with the root
    subjects: list[Node] = field(default_factory=list)  # the meshes that its helpers stand for
    by_hand: bool = False  # the artist made the collider, so no joined mesh is added to it

    @property
    def moves(self) -> bool:
        return self.motion != "static"

    @property
    def is_fitted(self) -> bool:
        return self.root.game.control is None or self.root.game.control.is_fitted

    @property
    def is_steered(self) -> bool:
        """Whether a controller, and no keyframes, moves it."""
        control = self.root.game.control
        return control is not None and self.moves and not control.follows_keys

    @property
    def is_ever_dynamic(self) -> bool:
        source = self.root.source
        if source.rigid_body is None or source.animation is None or self.root.game.control:
            return self.motion == "dynamic"
        return bool(phases(source.rigid_body, source.animation).free.any())


def body_above(node: Node, plans: Mapping[Node, BodyPlan]) -> BodyPlan | None:
    """The nearest body above `node`."""
    above = node.parent
    while above is not None and above not in plans:
        above = above.parent
    return None if above is None else plans[above]


def carrier_of(node: Node, plans: Mapping[Node, BodyPlan]) -> str | None:
    """The name of the body that takes `node` along in the game."""
    above = body_above(node, plans)
    return None if above is None else above.root.name
