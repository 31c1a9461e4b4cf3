"""Making props of the objects that an importer gave."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

import numpy as np

from ...engine.values import Array
from ..assembly import hints, roles
from ..findings import Finding, RigidKitError
from ..settings import Role, Settings
from ..source import GameSettings, Source, SourceCollection, SourceObject
from .packs import enclosing, side_by_side

_LEVEL_OF_DETAIL = re.compile(r"(.*)_LOD(\d+)", re.IGNORECASE | re.DOTALL)
_LISTED = 5  # names that a finding gives: enough to recognise the rest


@dataclass(frozen=True)
class _Branch:
    """An object, first, and all that is under it."""

    objects: list[SourceObject]

    @cached_property
    def box(self) -> Array:
        """(2, 3): the least and the greatest corner of its meshes."""
        return enclosing(np.array([_box(item) for item in self.objects if _has_faces(item)]))

    @property
    def is_drawn(self) -> bool:
        return any(_has_faces(item) and not _is_helper(item) for item in self.objects)


def as_props(source: Source, name: str, folder: str, settings: Settings) -> Source:
    """`source` with its meshes in one prop called `name`, or in several if it is plainly a pack.

    The names of the file and of its `folder` give a role, as those of collections do.
    """
    findings = list(source.findings)
    objects = _wanted(source.objects, findings)
    if not any(map(_has_faces, objects)):
        message = "The file holds no mesh with faces."
        raise RigidKitError("no-mesh", message, "Export it again, with its meshes as polygons.")
    if any(hint and not hint.unreal for hint in map(_hint, objects)):
        findings += [] if settings.auto else _on_unnamed(objects)
    else:
        role = _role((name, folder), settings)
        findings += [] if role else _on_large(objects, settings.metrics.large)
        objects = _grouped(objects, name, role or "prop", findings)
    objects.sort(key=lambda item: item.name)
    return replace(source, objects=tuple(objects), findings=tuple(findings))


def _wanted(objects: Sequence[SourceObject], findings: list[Finding]) -> list[SourceObject]:
    """All the objects, but with no mesh for those that would spoil the prop."""
    levels = {item.name: _LEVEL_OF_DETAIL.fullmatch(item.name) for item in objects}
    finest = {match[1] for match in levels.values() if match and not int(match[2])}
    coarse = {name for name, at in levels.items() if at and int(at[2]) and at[1] in finest}
    hidden = {item.name for item in objects if not (item.visible or item.renderable)}
    left_out = {item.name for item in objects if item.mesh} & (coarse | hidden)
    if left_out:
        message = f"Coarser levels of detail and hidden meshes are left out: {_listed(left_out)}."
        remedy = "If the game needs them, put them in files of their own."
        findings.append(Finding("meshes-left-out", "note", None, message, remedy))
    # An importer's collections and a stray copy of RigidKit's settings are not the artist's word.
    plain = (replace(item, collections=(), game=GameSettings()) for item in objects)
    return [replace(item, mesh=None) if item.name in left_out else item for item in plain]


def _role(names: Iterable[str], settings: Settings) -> Role | None:
    given = (roles.collection_role(SourceCollection(name), settings.roles) for name in names)
    return next((role for role in given if role is not None and role != "none"), None)


def _grouped(
    objects: list[SourceObject], name: str, role: Role, findings: list[Finding]
) -> list[SourceObject]:
    if role not in roles.MOVING and any(map(_is_helper, objects)):
        # What stands still is not joined: each mesh is a body, with the colliders named after it.
        return [replace(item, collections=(SourceCollection(name, role),)) for item in objects]
    groups = _props(_branches(objects))
    by_name = {item.name: item for item in objects}
    if len(groups) == 1:
        _add_root(by_name, groups[0], name, np.zeros(3), role)
        return list(by_name.values())
    leads = [max((each for each in group if each.is_drawn), key=_size) for group in groups]
    names = [lead.objects[0].name for lead in leads]
    for group, lead, own in zip(groups, leads, names, strict=True):
        _add_root(by_name, group, own, _origin(lead, group), role)
    message = f"It holds {len(names)} props that stand apart, each a body: {_listed(names)}."
    remedy = "If they are one prop, join them, or parent the others to one of them."
    findings.append(Finding("pack-split", "note", None, message, remedy))
    return list(by_name.values())


def _branches(objects: list[SourceObject]) -> list[_Branch]:
    """The outermost objects that hold meshes, looking through empties that wrap the whole file."""
    children: dict[str | None, list[SourceObject]] = defaultdict(list)
    for item in objects:
        children[item.parent].append(item)

    def under(parent: str | None) -> list[_Branch]:
        families = [[top] for top in children[parent]]
        for family in families:
            for item in family:  # grows as it goes
                family += children[item.name]
        return [_Branch(family) for family in families if any(map(_has_faces, family))]

    branches = under(None)
    while len(branches) == 1 and branches[0].objects[0].empty_display is not None:
        inner = under(branches[0].objects[0].name)
        if not inner:
            break
        branches = inner
    return branches


def _props(branches: list[_Branch]) -> list[list[_Branch]]:
    """A collider that is not under its mesh goes with the prop that it is nearest to."""
    drawn = [branch for branch in branches if branch.is_drawn]
    if len(drawn) < 2:
        return [branches]
    boxes = np.array([branch.box for branch in drawn])
    indices = side_by_side(boxes)
    groups = [[drawn[index] for index in group] for group in indices]
    around = np.array([enclosing(boxes[group]) for group in indices])
    for helper in (branch for branch in branches if not branch.is_drawn):
        middle = helper.box.mean(axis=0)
        gaps = np.linalg.norm(middle.clip(around[:, 0], around[:, 1]) - middle, axis=1)
        groups[int(gaps.argmin())].append(helper)
    return groups


def _origin(lead: _Branch, group: list[_Branch]) -> Array:
    """The artist's, if it is over or under the prop. Else, as in an OBJ, the middle of the base."""
    low, high = enclosing(np.array([branch.box for branch in group]))
    own = lead.objects[0].matrix[:3, 3]
    if ((low <= own) & (own <= high))[:2].all():
        return own
    return np.append((low + high)[:2] / 2, low[2])


def _add_root(
    objects: dict[str, SourceObject], group: list[_Branch], name: str, at: Array, role: Role
) -> None:
    """Put `group` under a new, unturned empty, so that the importer's axes are baked in."""
    tops = [branch.objects[0].name for branch in group]
    for top in tops:
        objects[top] = replace(objects[top], parent=None)
    if name in objects:
        spare = next(new for n in count(1) if (new := f"{name}.{n:03}") not in objects)
        _rename(objects, name, spare)
        tops = [spare if top == name else top for top in tops]
    matrix = np.eye(4)
    matrix[:3, 3] = at
    # Its `original` is no name that could be read as a collider's.
    root = SourceObject(name, matrix, original="prop", game=GameSettings(role=role))
    if len(drawn := [top for top, each in zip(tops, group, strict=True) if each.is_drawn]) == 1:
        root = replace(root, properties=objects[drawn[0]].properties)
        objects[drawn[0]] = replace(objects[drawn[0]], properties={})
    objects[name] = root
    for top in tops:
        objects[top] = replace(objects[top], parent=name)


def _rename(objects: dict[str, SourceObject], old: str, new: str) -> None:
    """Named colliders still find it, since they go by `original`."""
    item = objects.pop(old)
    objects[new] = replace(item, name=new, original=item.original or old)
    for child in [child for child in objects.values() if child.parent == old]:
        objects[child.name] = replace(child, parent=new)


def _on_unnamed(objects: list[SourceObject]) -> list[Finding]:
    if not any(_has_faces(item) and _hint(item) is None for item in objects):
        return []
    message = "The file uses Godot's collider names, so only what they name is a body."
    remedy = "Name the other meshes too, or make them static bodies with --auto."
    return [Finding("named-colliders-only", "note", None, message, remedy)]


def _on_large(objects: list[SourceObject], large: float) -> list[Finding]:
    """A pack's walls and floors come in the same files as its crates, but should not fall."""
    if (side := longest_side(objects)) < large:
        return []
    message = f"It has a mesh {side:,.1f} m long, and is a dynamic prop, so it can fall."
    remedy = (
        "If it should stand still, put the file in a folder named Terrain, or list its name as "
        "terrain under [roles] in rigidkit.toml."
    )
    return [Finding("large-prop", "note", None, message, remedy)]


def longest_side(objects: Iterable[SourceObject]) -> float:
    """That of the largest mesh, in metres."""
    sides = (np.ptp(_box(item), axis=0).max() for item in objects if _has_faces(item))
    return float(max(sides, default=0))


def _hint(item: SourceObject) -> hints.Hint | None:
    return hints.parse(item.original or item.name)


def _is_helper(item: SourceObject) -> bool:
    return (hint := _hint(item)) is not None and hint.helper


def _has_faces(item: SourceObject) -> bool:
    return item.mesh is not None and len(item.mesh.triangles) > 0


def _box(item: SourceObject) -> Array:
    assert item.mesh is not None
    with np.errstate(invalid="ignore"):  # the assembly reports what is not finite
        points = item.mesh.positions @ item.matrix[:3, :3].T + item.matrix[:3, 3]
    points = points[np.isfinite(points).all(axis=1)]
    return np.array([points.min(axis=0), points.max(axis=0)]) if len(points) else np.zeros((2, 3))


def _size(branch: _Branch) -> float:
    return float(np.linalg.norm(branch.box[1] - branch.box[0]))


def _listed(names: Iterable[str]) -> str:
    ordered = sorted(names)
    more = f" and {len(ordered) - _LISTED:,} more" if len(ordered) > _LISTED else ""
    return ", ".join(f"'{name}'" for name in ordered[:_LISTED]) + more
