"""From the objects that a playtest names to the Scene's bodies and places."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from ...engine.values import Array
from ..checks.subject import Subject
from ..scene import SceneBody
from ..templates import disabled_in
from .outcome import Incomplete

_CHOOSE = "Choose one in the Playtests panel, or remove the playtest."


class Names:
    """A part of a body stands for that body, and so does the empty that instances it alone."""

    def __init__(self, subject: Subject) -> None:
        scene, objects = subject.scene, subject.source.objects if subject.source else ()
        self._bodies: dict[str, dict[str, SceneBody]] = defaultdict(dict)
        for entry in scene.bodies:
            for item in entry.sources:
                for name in filter(None, (item.name, item.instancer, item.original)):
                    self._bodies[name][entry.name] = entry
        self._bodies |= {entry.name: {entry.name: entry} for entry in scene.bodies}
        self._templates = disabled_in(subject.whole)
        self._places = {entry.name: np.array(entry.position) for entry in scene.entries}
        self._places |= {item.name: item.matrix[:3, 3] for item in objects}

    def body(self, name: str | None, what: str) -> SceneBody:
        """`what` is the part that it plays, such as "trigger". Raises Incomplete."""
        if entry := self.only_body(name):
            return entry
        if (count := len(self._bodies.get(name or "", ()))) > 1:
            remedy = "Make the instance real, and choose one of them."
            raise Incomplete(f"{name} stands for {count} bodies.", remedy)
        if name in self._templates:
            remedy = f"Untick its Template, or choose another {what}."
            raise Incomplete(f"{name} is a template, which is not in the level.", remedy)
        self.place(name, what)
        raise Incomplete(f"{name} is no rigid body.", f"Give it a role, or choose another {what}.")

    def only_body(self, name: str | None) -> SceneBody | None:
        found = list(self._bodies.get(name or "", {}).values())
        return found[0] if len(found) == 1 and found[0].body.colliders else None

    def place(self, name: str | None, what: str) -> Array:
        """(3,) m. Raises Incomplete."""
        if name is None:
            raise Incomplete(f"No {what} is chosen.", _CHOOSE)
        if name not in self._places:
            raise Incomplete(f"The {what} {name} is not in this scene.", _CHOOSE)
        return self._places[name]
