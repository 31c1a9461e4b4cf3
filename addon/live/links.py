"""The names by which objects bear on each other, and the group that a move stays within."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from ...exporter.assembly import hints
from ...exporter.properties import Property, Reference
from ...exporter.source import SourceObject

# A kind and a name. An object may be
#   "self"      the object of that name            "name"      pointing at it
#   "original"  an instancer of it                 "material"  drawn with that material
#   "mesh"      a mesh that a helper may name so   "helper"    a helper for such a mesh
#   "parent"    a child of the object of that name
Mention = tuple[str, str]

LARGEST_GROUP = 256  # objects; finding a larger one would take longer than a slice of work

_PARTNERS = {
    "self": ("name", "parent"),
    "name": ("self",),
    "parent": ("self",),
    "mesh": ("helper",),
    "helper": ("mesh", "helper"),
}


class Links:
    def __init__(self) -> None:
        self._made: dict[int, set[Mention]] = {}  # by session_uid
        self._makers: dict[Mention, set[int]] = {}

    def add(self, uid: int, placed: Sequence[SourceObject]) -> None:
        self._made[uid] = set(_mentions(placed))
        for mention in self._made[uid]:
            self._makers.setdefault(mention, set()).add(uid)

    def remove(self, uid: int) -> None:
        for mention in self._made.pop(uid):
            self._makers[mention].remove(uid)
            if not self._makers[mention]:
                del self._makers[mention]

    def makers(self, mentions: Iterable[Mention]) -> set[int]:
        return {uid for mention in mentions for uid in self._makers.get(mention, ())}

    def group(self, uids: set[int]) -> set[int] | None:
        """`uids` and all that they are linked to. None if that may be much of the scene."""
        found, pending = set(uids), list(uids)
        while pending:
            for kind, name in self._made[pending.pop()]:
                if self._reaches_instances(kind, name):
                    return None
                for partner in _PARTNERS.get(kind, ()):
                    others = self._makers.get((partner, name), set())
                    if len(found) + len(others) > LARGEST_GROUP:
                        return None
                    pending.extend(others - found)
                    found |= others
        return found

    def _reaches_instances(self, kind: str, name: str) -> bool:
        """What a name means, or whether its object is exported, then depends on all its copies."""
        if kind == "original":
            return ("name", name) in self._makers
        return kind in ("self", "name") and ("original", name) in self._makers


def _mentions(placed: Sequence[SourceObject]) -> Iterator[Mention]:
    siblings = {(item.instancer, item.original) for item in placed if item.instancer}
    for item in placed:
        if item.cloth_setup:  # whose advice goes by these objects
            yield from (("original", name) for name in item.cloth_setup.names)
        if item.instancer is None:
            yield from _own_mentions(item)
        elif item.original:
            yield "original", item.original
        yield from (("material", one.name) for one in item.materials if one)
        names = [*_references([*item.properties.values(), *item.addon_properties.values()])]
        if joint := item.constraint:
            names += filter(None, (joint.first, joint.second, joint.joint.anchor, joint.joint.path))
        if item.skin:
            names.append(item.skin.armature)
        if (fracture := item.game.fracture) and fracture.inner:
            yield "material", fracture.inner.name
        if item.soft:
            names += item.soft.names
        if control := item.game.control:
            names += control.names
        yield from (("name", name) for name in names if (item.instancer, name) not in siblings)


def _own_mentions(item: SourceObject) -> Iterator[Mention]:
    yield "self", item.name
    if item.parent:
        yield "parent", item.parent
    hint = hints.parse(item.name)
    if hint and hint.helper:
        yield from (("helper", hints.stem(name)) for name in hint.subjects)
    elif item.mesh:
        yield "mesh", hints.stem(hint.subjects[0] if hint else item.name)


def _references(properties: Iterable[Property]) -> Iterator[str]:
    for value in (item.value for item in properties):
        if isinstance(value, Reference):
            yield value.name
        elif isinstance(value, tuple | Mapping):
            yield from _references(value.values() if isinstance(value, Mapping) else value)
