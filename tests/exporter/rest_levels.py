"""Small levels, authored as in Blender, for the checks that read a level's figures."""

from hand_built import box_mesh, empty, thing
from rigidkit.exporter.assembly import assemble
from rigidkit.exporter.checks.subject import Subject
from rigidkit.exporter.constraints import Constraint, JointSettings
from rigidkit.exporter.settings import Settings
from rigidkit.exporter.source import GameSettings, RigidBody, Source


def box(name, size=1.0, mass=100.0, at=(0, 0, 0.5), game=None, **rigid):
    sides = size if isinstance(size, tuple) else (size,) * 3
    body = RigidBody(shape="box", mass=mass, **rigid)
    return thing(name, at, mesh=box_mesh(sides), rigid_body=body, game=GameSettings(**game or {}))


def floor(**more):
    return box("Floor", (40, 40, 1), at=(0, 0, -0.5), active=False, **more)


def link(name, first, second, at, type="point", turn=(0, 0, 0), own=None, **fields):
    joint = JointSettings(to_world=True, **own or {})
    constraint = Constraint(type, first, second, joint=joint, **fields)
    return empty(name, at=at, turn=turn, constraint=constraint)


def level(*objects, **settings):
    source, chosen = Source(objects), Settings(**settings)
    return Subject(assemble(source, chosen)[0], chosen, source)


def blamed(findings):
    return [(finding.code, finding.object) for finding in findings]
