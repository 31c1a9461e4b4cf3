"""What the tab's lists hold, and where they stand. None of it is saved."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from collections import defaultdict
from typing import Any

import bpy
from bpy.props import CollectionProperty, IntProperty, PointerProperty

from ...exporter.findings import Finding
from ..callbacks import weakly
from ..checking import results
from ..checking.listing import listing
from ..remembering import forget_all, remembered
from ..settings.fields import field


def chosen_finding(context: Any) -> Finding | None:
    rows = listing(context.scene).rows
    return rows[min(places(context).finding, len(rows) - 1)] if rows else None


def where(finding: Finding) -> dict[str, Any]:
    """The settings of `rigidkit.show`."""
    return {"name": finding.object} | ({"position": finding.position} if finding.position else {})


def joints_of(model: Any, body: str) -> list[Any]:
    return list(remembered("joints", _joints_by_body, model.joint_named).get(body, ()))


def places(context: Any) -> Any:
    return context.window_manager.rigidkit_lists


def _joints_by_body(joints: dict[str, Any]) -> dict[str, list[Any]]:
    found = defaultdict(list)
    for joint in joints.values():
        for end in (joint.body, joint.base):
            found[end].append(joint)
    return found


def _show_finding(lists: Any, context: Any) -> None:
    finding = chosen_finding(context)
    show = bpy.ops.rigidkit.show  # type: ignore[attr-defined]
    if finding and finding.object and show.poll():
        show("EXEC_DEFAULT", True, **where(finding))  # with an undo step, as for any selection


class RigidKitRow(bpy.types.PropertyGroup):
    """Stands for the finding of the same index, since a list needs a collection to scroll."""


class RigidKitLists(bpy.types.PropertyGroup):
    findings: CollectionProperty(type=RigidKitRow, options={"SKIP_SAVE"})
    finding: IntProperty(
        name="Finding",
        description="Click to select and frame its object",
        min=0,
        update=weakly(_show_finding),
    )
    collection: IntProperty(name="Collection", min=0)


def register() -> None:
    bpy.utils.register_class(RigidKitRow)
    bpy.utils.register_class(RigidKitLists)
    owner: Any = bpy.types.WindowManager
    owner.rigidkit_lists = field(PointerProperty, "Lists", "", type=RigidKitLists, override=set())


def unregister() -> None:
    owner: Any = bpy.types.WindowManager
    del owner.rigidkit_lists
    bpy.utils.unregister_class(RigidKitLists)
    bpy.utils.unregister_class(RigidKitRow)
    forget_all()
    results.forget()
