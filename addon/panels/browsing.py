"""What the tab's lists hold, and where they stand. None of it is saved."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from collections import Counter, defaultdict
from operator import is_not
from typing import Any, NamedTuple, get_args

import bpy
from bpy.props import CollectionProperty, IntProperty, PointerProperty

from ...exporter.findings import Finding, Severity
from .. import live
from ..callbacks import weakly
from ..exporting import Outcome, last_outcome
from ..fields import field

MOST_OF_A_KIND = 50  # Blender visits each row of a list at each redraw, seen or not

_memory: dict[str, tuple[Any, Any]] = {}  # by subject: what it was made from, and the result


class Listing(NamedTuple):
    rows: list[Finding]  # the gravest first
    counts: Counter[str]  # of all findings, by severity
    left_out: int


def listing(scene: Any) -> Listing:
    """The live model's findings, and those that only the last export came upon."""
    exported = (last_outcome(scene) or Outcome()).late
    found: Listing = _remembered("findings", _listing, live.model(scene).findings, exported)
    return found


def joints_of(model: Any, body: str) -> list[Any]:
    return list(_remembered("joints", _joints_by_body, model.joint_named).get(body, ()))


def places(context: Any) -> Any:
    return context.window_manager.rigidkit_lists


def _remembered(subject: str, make: Any, *given: Any) -> Any:
    if subject not in _memory or any(map(is_not, _memory[subject][0], given)):
        _memory[subject] = given, make(*given)
    return _memory[subject][1]


def _listing(*groups: tuple[Finding, ...]) -> Listing:
    # That there are no bodies yet is where everyone starts, and the top of the tab says so.
    findings = tuple(one for group in groups for one in group if one.code != "no-bodies")
    kinds: dict[tuple[int, str], list[Finding]] = defaultdict(list)
    for finding in findings:
        kinds[get_args(Severity).index(finding.severity), finding.code].append(finding)
    rows = [finding for kind in sorted(kinds) for finding in kinds[kind][:MOST_OF_A_KIND]]
    return Listing(rows, Counter(one.severity for one in findings), len(findings) - len(rows))


def _joints_by_body(joints: dict[str, Any]) -> dict[str, list[Any]]:
    found = defaultdict(list)
    for joint in joints.values():
        for end in (joint.body, joint.base):
            found[end].append(joint)
    return found


def _show_finding(lists: Any, context: Any) -> None:
    rows, operators = listing(context.scene).rows, bpy.ops
    name = rows[lists.finding].object if lists.finding < len(rows) else None
    show = operators.rigidkit.show  # type: ignore[attr-defined]
    if name and show.poll():
        show("EXEC_DEFAULT", True, name=name)  # with an undo step, as for any selection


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
    _memory.clear()
