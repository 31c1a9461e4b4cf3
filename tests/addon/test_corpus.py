"""Real files by other people: each exports, keeps its bodies and simulates."""

from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from hand_built import Result
from rigidkit.engine import Ball, Fixed, Generic
from rigidkit.exporter import load, save
from rigidkit.exporter.findings import RigidKitError
from rigidkit.exporter.pipeline import prepare
from rigidkit.exporter.settings import Layer

CORPUS = Path(__file__).resolve().parents[3] / "shared" / "corpus" / "modern"
FILES = sorted(path.relative_to(CORPUS).as_posix() for path in CORPUS.rglob("*.blend"))
ABSENT = pytest.param("", marks=pytest.mark.skip(reason="../shared is absent"))


def placed(objects, prefix=""):
    """Every object and collection instance, under the name that an export gives it."""
    for obj in objects:
        yield prefix + obj.name, obj
        if obj.instance_type == "COLLECTION" and obj.instance_collection:
            yield from placed(obj.instance_collection.all_objects, f"{prefix}{obj.name}/")


def is_body(obj):
    parent = obj.parent and obj.parent.rigid_body
    return obj.rigid_body and not (parent and parent.collision_shape == "COMPOUND")


def is_cloth(obj):
    return any(modifier.type in ("CLOTH", "SOFT_BODY") for modifier in obj.modifiers)


def is_solid(obj):
    """Whether Auto surely makes a body of it."""
    plain = obj.type == "MESH" and not obj.modifiers and len(obj.data.polygons)
    return plain and obj.visible_get()


def gap(world, joint):
    """How far apart the joint's two points lie, beyond what its limits allow: in metres."""

    def carried(name):
        body = world[name]
        turn = (
            Rotation.from_quat(body.rotation) * Rotation.from_quat(body.definition.rotation).inv()
        )
        return turn, turn.apply(
            np.subtract(joint.position, body.definition.position)
        ) + body.position

    (_, on_body), (turn, on_base) = carried(joint.body), carried(joint.base)
    offset = (turn * Rotation.from_quat(joint.rotation)).inv().apply(on_body - on_base)
    assert isinstance(joint, (Fixed, Ball, Generic))
    if isinstance(joint, Generic):
        offset -= np.clip(offset, *np.transpose([one.limit or (-9e9, 9e9) for one in joint.linear]))
    return np.linalg.norm(offset)


def opens(bpy, path):
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False, use_scripts=False)
    except RuntimeError:
        return False
    return True


@pytest.mark.parametrize("name", FILES or [ABSENT])
def test_a_real_file_exports_with_all_its_bodies_and_simulates(bpy, tmp_path, name):
    from rigidkit.addon.files import read_file

    path = CORPUS / name
    if not opens(bpy, path):
        assert bpy.app.version < (4, 5), "only Blender 4.2 may fail to open a corpus file"
        with pytest.raises(RigidKitError) as refusal:
            read_file(path)
        assert refusal.value.finding.code == "file-too-new" and path.name in str(refusal.value)
        return
    for scene in [scene.name for scene in bpy.data.scenes]:
        source = read_file(path, scene)
        objects = dict(placed(bpy.data.scenes[scene].objects))
        expected = {name for name, obj in objects.items() if is_body(obj)}
        jointed = {name for name, obj in objects.items() if obj.rigid_body_constraint}
        cloths = {name for name, obj in objects.items() if is_cloth(obj)}

        result = Result(*prepare(source, Layer(auto=not expected)))
        assert expected <= set(result.bodies)
        assert result.bodies or not any(map(is_solid, objects.values()))
        assert ("no-bodies" in result.codes) == (not result.bodies)
        assert {joint.name for joint in result.scene.joints} == jointed
        assert {item.name for item in source.objects if item.cloth} == cloths

        save(result.scene, tmp_path / "level.rkb")
        world = load(tmp_path / "level.rkb").world()
        for _ in range(10):
            world.step(0.5)
            holding = (joint.definition for joint in world.joints if not joint.broken)
            assert max((gap(world, joint) for joint in holding), default=0) < 0.005
        positions, rotations = world.poses()
        assert len(positions) == len(result.bodies) and np.isfinite(positions).all()
        assert np.linalg.norm(rotations, axis=1) == pytest.approx(1, abs=1e-3)
