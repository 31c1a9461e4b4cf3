"""The Recover button."""

from __future__ import annotations

from typing import Any

import bpy

from ...exporter.findings import Finding, RigidKitError
from .. import preview
from ..background import BUSY, LongOperator
from ..legacy import opened
from ..legacy.games import is_recovered
from . import watch
from .recovery import Outcome, recover

_last: list[tuple[opened.Original | None, Outcome]] = []


def last_outcome() -> Outcome | None:
    """For the open file."""
    return next((outcome for file, outcome in _last if file is opened.kept()), None)


class RIGIDKIT_OT_recover(bpy.types.Operator):
    bl_idname = "rigidkit.recover"
    bl_label = "Recover Game Engine Data"
    bl_description = (
        "Turn the game engine's physics and properties into rigid bodies, RigidKit's settings "
        "and custom properties, in all scenes"
    )
    bl_options = {"UNDO"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: Any) -> bool:
        if preview.is_running():
            cls.poll_message_set("Stop the preview first")
        elif LongOperator.running is not None:
            cls.poll_message_set(BUSY)
        else:
            return True
        return False

    def execute(self, context: Any) -> set[Any]:
        if is_recovered():
            self.report({"INFO"}, "The file is recovered already.")
            return {"CANCELLED"}
        file = watch.original(wait=True)
        if file and context.mode != "OBJECT":  # the undo step of another would not hold objects
            bpy.ops.object.mode_set(mode="OBJECT")
        try:
            outcome = recover(context.scene)
        except RigidKitError as error:
            self.report({"ERROR"}, f"{error.finding.message}\n{error.finding.remedy}")
            return {"CANCELLED"}
        _last[:] = [(file, outcome)]
        for finding in outcome.findings:
            self.report({"INFO" if finding.severity == "note" else "WARNING"}, told(finding))
        self.report({"INFO"}, f"{outcome.summary} Save under a new name to keep the original.")
        watch.redraw()
        return {"FINISHED"}


def told(finding: Finding) -> str:
    """The remedies of reading a game are mostly to press Recover, so they are left out."""
    remedy = "" if finding.code.startswith("game-") else f" {finding.remedy}"
    return ": ".join(filter(None, (finding.object, finding.message + remedy)))


CLASSES = (RIGIDKIT_OT_recover,)
