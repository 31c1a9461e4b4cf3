"""What each setting means to the engine, and what the user is told."""

import math
from dataclasses import replace

import numpy as np
import pytest

from hand_built import NO_MESH, Result, box_mesh, build, thing
from rigidkit.engine import Material, Sphere, TriangleMesh, WorldSettings
from rigidkit.exporter.assembly import assemble
from rigidkit.exporter.assembly.digest import folded
from rigidkit.exporter.findings import Finding, RigidKitError
from rigidkit.exporter.settings import Settings
from rigidkit.exporter.source import GameSettings, RigidBody, Source

BOX = RigidBody(shape="box")
STANDING = box_mesh(center=(0, 0, 0.5))


def rigid(game=None, fields=None, **settings):
    game = GameSettings(**game or {})
    return build(thing("A", rigid_body=replace(BOX, **settings), game=game, **fields or {}))


def plain(**game):
    return build(thing("A", game=GameSettings(**game)))


@pytest.mark.parametrize(
    ("settings", "motion"),
    [
        ({}, "dynamic"),
        ({"animated": True}, "kinematic"),
        ({"active": False, "animated": True}, "kinematic"),
        ({"enabled": False}, "static"),
        ({"active": False}, "static"),
    ],
)
@pytest.mark.parametrize("role", [None, "prop", "terrain"])
def test_a_rigid_bodys_motion_and_mass_beat_its_roles(settings, motion, role):
    result = rigid({"role": role}, mass=3, **settings)
    assert (result["A"].motion, result["A"].mass, result.codes) == (motion, 3, [])


def test_mass_and_inertia_follow_the_density():
    slab = {"scale": (2, 1, 0.5), "inside": ["Props"]}
    assert build(thing("A", **slab))["A"].mass == pytest.approx(500)
    body = rigid({"density": 120}, slab, mass=3)["A"]
    assert body.mass == pytest.approx(120)
    assert np.array(body.inertia) == pytest.approx(10 * np.diag([1.25, 4.25, 5]))


def test_the_surface_is_the_rigid_bodys():
    assert rigid(friction=0.8, restitution=0.3)["A"].colliders[0].material == Material(0.8, 0.3)


@pytest.mark.parametrize("share", [0, 0.04, 0.5, 0.999])
def test_damping_takes_blenders_share_in_a_second(share):
    body = rigid(linear_damping=share, angular_damping=share / 2)["A"]
    assert math.exp(-body.linear_damping) == pytest.approx(1 - share)
    assert math.exp(-body.angular_damping) == pytest.approx(1 - share / 2)


def test_full_damping_stops_a_body_within_a_tick():
    assert math.exp(-rigid(linear_damping=1)["A"].linear_damping / 60) < 1e-6


def test_layers_give_group_and_mask_unless_those_are_set():
    def bits(result):
        return result["A"].group, result["A"].mask, result["A"].ray_mask

    assert bits(rigid(layers=0b110)) == (0b110, 0b110, 2**32 - 1)
    assert bits(rigid({"mask": 0, "ray_mask": 8}, layers=0b110)) == (0b110, 0, 8)
    assert bits(plain(role="prop")) == (1, 2**32 - 1, 2**32 - 1)
    assert rigid(layers=0).codes == ["no-collision-layer"]
    assert rigid({"group": 1, "mask": 1}, layers=0).codes == []


def test_deactivation_gives_only_thresholds_and_the_start():
    def sleep(result):
        body = result["A"]
        return body.can_sleep, body.asleep, body.sleep_speed, body.sleep_spin

    dozing = {"deactivation": (0.4, 0.5), "start_deactivated": True}
    assert sleep(rigid(start_deactivated=True)) == (True, False, None, None)
    assert sleep(rigid(**dozing)) == (True, True, 0.4, 0.5)
    assert sleep(rigid({"never_sleeps": True}, **dozing))[:2] == (False, False)


def test_locks():
    locks = {"lock_location": (True, False, False), "lock_rotation": (False, False, True)}
    body = rigid(fields=locks)["A"]
    assert (body.lock_position, body.lock_rotation) == tuple(locks.values())
    assert plain(role="actor")["A"].lock_rotation == (True, True, False)
    assert rigid({"body_type": "dynamic"})["A"].lock_rotation == (True, True, True)
    assert rigid({"body_type": "rigid"})["A"].lock_rotation == (False, False, False)


def test_a_body_type_or_ghost_alone_makes_a_body():
    moving, ghost = plain(body_type="rigid")["A"], plain(ghost=True)["A"]
    assert (moving.motion, moving.trigger) == ("dynamic", False)
    assert (ghost.motion, ghost.trigger) == ("static", True)
    assert rigid({"ghost": True}).codes == ["trigger-falls"]


def test_the_actor_flag_is_only_data():
    flagged = rigid({"actor": True}).bodies["A"]
    assert (flagged.actor, flagged.role, flagged.body) == (True, None, rigid()["A"])


def test_with_bounds_off_a_moving_body_is_a_sphere_and_a_static_one_its_mesh():
    off, fields = {"bounds": False, "radius": 0.7}, {"scale": (3, 3, 3), "mesh": STANDING}
    (collider,) = rigid(off, fields)["A"].colliders
    assert (collider.shape, collider.position) == (Sphere(0.7), (0, 0, 0))
    assert isinstance(rigid(off, fields, active=False).shapes("A")[0], TriangleMesh)


def test_a_stated_centre_of_mass_is_scaled_and_mirrored_with_the_mesh():
    result = rigid({"center_of_mass": (0.25, 0, -0.25)}, {"scale": (-2, 1, 4)})
    assert (result["A"].center_of_mass, result.codes) == ((-0.5, 0, -1), [])
    assert rigid({"center_of_mass": (0, 0, 0)}, {"mesh": STANDING})["A"].center_of_mass == (0, 0, 0)


def test_a_fast_start_makes_a_body_continuous():
    body = rigid({"velocity": (15, 0, 15), "angular_velocity": (0, 1, 0)})["A"]
    assert (body.velocity, body.angular_velocity, body.continuous) == ((15, 0, 15), (0, 1, 0), True)
    assert not rigid({"velocity": (15, 0, 0)})["A"].continuous
    static = rigid({"velocity": (30, 0, 0)}, active=False)
    assert (static["A"].velocity, static["A"].continuous) == ((0, 0, 0), False)
    assert static.codes == ["velocity-unused"]


@pytest.mark.parametrize(
    ("settings", "fields", "codes"),
    [
        ({"margin": 0.04}, {}, ["margin-ignored"]),
        ({"margin": 0.0}, {}, []),
        ({"in_world": False}, {"mesh": STANDING}, ["outside-world"]),
        ({"active": False}, {"keyframed": True}, ["keyframes-unused"]),
        ({"animated": True}, {"keyframed": True}, []),
        ({}, {"mesh": STANDING}, ["shape-off-origin"]),
        ({}, {"mesh": box_mesh(center=(0, 0, 0.01))}, []),
        ({"shape": "hull"}, {"mesh": STANDING}, ["mass-off-origin"]),
        ({"shape": "hull", "active": False}, {"mesh": STANDING}, []),
    ],
)
def test_notes_on_what_differs_from_blender(settings, fields, codes):
    result = rigid(fields=fields, **settings)
    assert [(each.code, each.severity, each.object) for each in result.findings] == [
        (code, "note", "A") for code in codes
    ]


@pytest.mark.parametrize("shape", ["box", "hull", "mesh", "compound"])
def test_a_rigid_body_with_an_empty_mesh_stays_a_body(shape):
    result = rigid({"density": 100}, {"mesh": NO_MESH}, shape=shape, mass=2)
    assert (result["A"].mass, result["A"].colliders, result.bodies["A"].visual) == (2, (), None)
    assert {finding.object for finding in result.findings} == {"A"}


@pytest.mark.parametrize(
    ("fields", "word"),
    [
        ({"rigid_body": RigidBody(friction=math.nan)}, "friction"),
        ({"rigid_body": RigidBody(mass=0)}, "mass"),
        ({"game": GameSettings(role="prop", velocity=(math.inf, 0, 0))}, "velocity"),
        ({"game": GameSettings(role="prop", bounds=False, radius=0)}, "radius"),
    ],
)
def test_a_value_that_the_engine_refuses_names_the_file_and_the_object(fields, word):
    with pytest.raises(RigidKitError, match=rf"^level\.blend: Crate: .*{word}.* Correct"):
        assemble(Source((thing("Crate", **fields),), path="level.blend"), Settings())


def test_the_world_comes_from_the_source_and_the_settings():
    scene, _ = assemble(Source(gravity=(0, 1, -2)), Settings(world=WorldSettings(tick_rate=120)))
    assert scene.settings == WorldSettings((0, 1, -2), 120)
    with pytest.raises(RigidKitError, match="gravity"):
        assemble(Source(gravity=(0, 0, math.nan)), Settings())


def test_the_sources_findings_come_first_and_progress_counts_objects():
    read, calls = Finding("from-reading", "note", None, "Read.", "Nothing."), []
    source = Source((thing("A"), thing("B")), findings=(read,))
    result = Result(*assemble(source, Settings(), lambda *counts: calls.append(counts)))
    assert result.codes == ["from-reading", "no-bodies"]
    assert calls == [(1, 2), (2, 2)]


def test_a_warning_is_never_folded_into_a_note():
    notes = [Finding("odd", "note", f"N{i}", f"Off by {i}.", "Mend it.") for i in range(9)]
    warning = Finding("odd", "warning", "W", "Far off.", "Mend it.")
    _, findings = assemble(Source(findings=(*notes, warning)), Settings())
    assert [each.object for each in folded(findings)[:2]] == ["N0", "W"]


def test_one_fault_in_many_objects_is_printed_as_one_line():
    bodies = [replace(BOX, layers=0, margin=0.001 * (i + 1)) for i in range(300)]
    result = build(*(thing(f"B{i}", rigid_body=body) for i, body in enumerate(bodies)))
    assert [each.object for each in result.findings] == [f"B{i}" for i in range(300)] * 2
    lines = folded(result.findings)
    assert [each.code for each in lines] == ["no-collision-layer", "margin-ignored"]
    for finding in lines:
        assert finding.object == "B0"
        assert '299 more objects: "B1", "B2"' in finding.message and len(finding.message) < 300
