"""What the panel and the overlay show: the scene's bodies, joints and findings, as last known."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import bpy

from ...engine import Controller, Explosion, Surrounding, Water, WorldSettings
from ...engine.joints.definitions import Distance, Joint, Path
from ...engine.values import Array, Quaternion, Vector
from ...exporter.altering import altered
from ...exporter.findings import Finding
from ...exporter.rotations import quaternion, rotation_matrix
from ...exporter.scene import Scene, SceneBody
from ...exporter.settings import Settings
from ...exporter.soft.assembling import may_be_repinned
from ...exporter.soft.entry import SceneSoftBody
from ...exporter.source import Source, SourceObject
from .ledger import Ledger

HISTORY = 20_000  # changes remembered; whoever is further behind may as well start afresh


@dataclass(frozen=True)
class Changes:
    """Names of bodies, each in one set at most, and of the joints that changed in any way."""

    moved: set[str] = field(default_factory=set)  # only their poses
    changed: set[str] = field(default_factory=set)  # the new ones too
    removed: set[str] = field(default_factory=set)
    joints: set[str] = field(default_factory=set)


@dataclass(frozen=True, eq=False)
class Basis:
    """What a model is made from, but for its objects. Each edit makes a new one."""

    setting: Source = field(default_factory=Source)
    settings: Settings = field(default_factory=Settings)


class Model:
    """Only the main thread uses it, and only `live` changes it."""

    _latest = 0  # no two models share a version, so a stranger's is never taken for one's own

    def __init__(self, ledger: Ledger) -> None:
        self.bodies: dict[str, SceneBody] = {}
        self.joint_named: dict[str, Joint] = {}
        self.controllers: dict[object, Controller] = {}  # by the name of the body
        self.settings = WorldSettings()
        self.basis = Basis()
        self._surroundings: dict[str, Surrounding] = {}
        self.soft_bodies: tuple[SceneSoftBody, ...] = ()
        self.findings: tuple[Finding, ...] = ()
        self.error: Finding | None = None  # why nothing could be exported; the rest is then stale
        self.counts: Counter[str] = Counter()  # of the bodies, by motion
        self.metres_per_unit = 1.0
        self.progress: float | None = None  # 0 to 1, while it is being brought up to date
        self.is_ready = False  # whether it has been complete once
        self._ledger = ledger
        self._joints: tuple[Joint, ...] | None = ()
        self._about: dict[str | None, set[Finding]] = {}
        self._roots: dict[str, str] = {}  # the body of each object that is part of one
        self._log: deque[tuple[int, str, str]] = deque()  # version, field of Changes, name
        self.version = self._oldest = self._next_version()

    @property
    def joints(self) -> tuple[Joint, ...]:
        """The same tuple for as long as none of them changes, like `findings`."""
        if self._joints is None:
            self._joints = tuple(self.joint_named.values())
        return self._joints

    @property
    def surroundings(self) -> tuple[Surrounding, ...]:
        """Its water and explosions. Blender draws force fields itself."""
        return tuple(self._surroundings.values())

    def source(self) -> Source:
        """The scene as it was last read, without its playtests. It visits every object."""
        return replace(self.basis.setting, objects=self._ledger.objects())

    def source_of(self, name: str) -> SourceObject | None:
        entry = self._ledger.entries.get(self._ledger.owners.get(name, 0))
        return (
            next((item for item in entry.current() if item.name == name), None) if entry else None
        )

    def source_of_object(self, obj: Any) -> SourceObject | None:
        entry = self._ledger.entries.get(obj.session_uid)
        return self.source_of(entry.name) if entry else None

    def body_of(self, obj: Any) -> SceneBody | None:
        """The object's own body, or the one that it is a part of."""
        entry = self._ledger.entries.get(obj.session_uid)
        return self.bodies.get(self._roots.get(entry.name, "")) if entry else None

    def bodies_of(self, obj: Any) -> list[SceneBody]:
        """The bodies whose root is the object, or one of its instances."""
        entry = self._ledger.entries.get(obj.session_uid)
        names = (item.name for item in (entry.placed if entry else ()))
        return [self.bodies[name] for name in names if name in self.bodies]

    def soft_bodies_of(self, obj: Any) -> list[SceneSoftBody]:
        entry = self._ledger.entries.get(obj.session_uid)
        return [each for each in self.soft_bodies if entry and each.sources[0].name == entry.name]

    def object_for(self, name: str) -> Any:
        """The Blender object behind a name, which is the instancer for an instance; or None."""
        uid = self._ledger.owners.get(name)
        if uid is None:
            return None
        likely = bpy.data.objects.get(self._ledger.entries[uid].name)
        if likely is not None and likely.session_uid == uid:
            return likely
        return next((obj for obj in bpy.data.objects if obj.session_uid == uid), None)

    def holder_of(self, name: str) -> Any:
        """As `object_for`, and also for what is named after an object, as a ragdoll's limb is."""
        while name and name not in self._ledger.owners:
            name = name.rpartition("/")[0]
        return self.object_for(name)

    def changes(self, since: int) -> Changes | None:
        """What happened after the version `since`. None: anything may have."""
        if not self._oldest <= since <= self.version:
            return None
        found = Changes()
        for version, kind, name in reversed(self._log):
            if version <= since:
                break
            getattr(found, kind).add(name)
        found.removed.difference_update([name for name in found.removed if name in self.bodies])
        found.changed.difference_update(found.removed)
        found.moved.difference_update(found.changed, found.removed)
        return found

    def put(self, entry: SceneBody) -> None:
        old = self.bodies.get(entry.name)
        if old is entry:
            return
        if old is not None:
            self._forget(old)
        self.bodies[entry.name] = entry
        self.counts[entry.body.motion] += 1
        self._roots.update((source.name, entry.name) for source in entry.sources)
        if old is None or _posed(old, entry.body.position, entry.body.rotation) != entry:
            self._note("changed", entry.name)
        elif old != entry:
            self._note("moved", entry.name)

    def remove(self, names: Iterable[str]) -> None:
        for name in names:
            self._forget(self.bodies.pop(name))
            self._note("removed", name)

    def complete(self, scene: Scene, findings: tuple[Finding, ...]) -> None:
        for entry in scene.bodies:
            self.put(entry)
        self.remove(self.bodies.keys() - {entry.name for entry in scene.bodies})
        joints = {joint.name: joint for joint in scene.joints}
        for name in self.joint_named.keys() ^ joints.keys():
            self._note("joints", name)
        self.joint_named = {name: self.joint_named.get(name, joints[name]) for name in joints}
        self._put_joints(scene.joints)
        self.controllers = {each.body: each for each in scene.controllers}
        self.soft_bodies = scene.soft_bodies
        self.settings, self._surroundings = scene.settings, _drawn_surroundings(scene)
        if findings != self.findings:
            self.findings, self._about = findings, _by_object(findings)
        self.error, self.is_ready = None, True

    def amend(self, names: set[str], part: Scene, findings: tuple[Finding, ...]) -> bool:
        """Take the `part` that the objects `names` give, unless more than its values differ."""
        about = _by_object(findings)
        if (
            {entry.name for entry in part.bodies} != {n for n in names if n in self.bodies}
            or {joint.name for joint in part.joints} != {n for n in names if n in self.joint_named}
            or {each.body for each in part.controllers} != names & self.controllers.keys()
            or may_be_repinned(self.soft_bodies, part)
            or any(about.get(name) != self._about.get(name) for name in names)
        ):
            return False
        for entry in part.bodies:
            self.put(entry)
        self._put_joints(part.joints)
        self.controllers.update((each.body, each) for each in part.controllers)
        self._surroundings |= _drawn_surroundings(part)
        return True

    def fail(self, error: Finding) -> None:
        self.remove(self.bodies.keys() - self._ledger.owners.keys())
        self.error, self.is_ready = error, True

    def move(self, names: Iterable[str], motion: Array) -> None:
        """Carry the bodies and joints of these names along a rigid `motion`, (4, 4)."""
        for name in names:
            if entry := self.bodies.get(name):
                pose = _carried(entry.body.position, entry.body.rotation, motion)
                self.bodies[name] = _posed(entry, *pose)
                self._note("moved", name)
            if joint := self.joint_named.get(name):
                self.joint_named[name] = _carried_joint(joint, motion)
                self._note("joints", name)

    def _put_joints(self, joints: Iterable[Joint]) -> None:
        for joint in joints:
            if self.joint_named[joint.name] != joint:
                self.joint_named[joint.name] = joint
                self._note("joints", joint.name)

    def _forget(self, entry: SceneBody) -> None:
        self.counts[entry.body.motion] -= 1
        for source in entry.sources:
            if self._roots.get(source.name) == entry.name:
                del self._roots[source.name]

    def _note(self, kind: str, name: str) -> None:
        if kind == "joints":
            self._joints = None
        self.version = self._next_version()
        self._log.append((self.version, kind, name))
        if len(self._log) > HISTORY:
            self._oldest = self._log.popleft()[0]

    @staticmethod
    def _next_version() -> int:
        Model._latest += 1
        return Model._latest


def _by_object(findings: Iterable[Finding]) -> dict[str | None, set[Finding]]:
    about: dict[str | None, set[Finding]] = {}
    for finding in findings:
        about.setdefault(finding.object, set()).add(finding)
    return about


def _drawn_surroundings(scene: Scene) -> dict[str, Surrounding]:
    """By their kinds and the names of their objects."""
    return {
        each._called: each for each in scene.surroundings if isinstance(each, Water | Explosion)
    }


def _posed(entry: SceneBody, position: Vector, rotation: Quaternion) -> SceneBody:
    return altered(entry, body=altered(entry.body, position=position, rotation=rotation))


def _carried(position: Vector, rotation: Quaternion, motion: Array) -> tuple[Vector, Quaternion]:
    x, y, z = (motion[:3, :3] @ position + motion[:3, 3]).tolist()
    return (x, y, z), quaternion(motion[:3, :3] @ rotation_matrix(rotation))


def _carried_joint(joint: Joint, motion: Array) -> Joint:
    """One whose ends are other objects' waits for the next assembly."""
    if joint.position is None or isinstance(joint, Distance | Path):
        return joint
    position, rotation = _carried(joint.position, joint.rotation, motion)
    return altered(joint, position=position, rotation=rotation)
