"""The readers that only check a file do notice a bad one."""

import pytest

from gltf_exports import export, scene_of
from rigidkit.engine import Body, Hinge, Hull, Spring
from rigidkit.exporter.targets.glb import Glb

from .readers.gltf_file import BODIES

NODE, TOP = ("nodes", 0, "extensions", BODIES), ("extensions", BODIES)
# The place that is spoilt, its new value, and a part of the complaint. None deletes the key.
FAULTS = {
    "gltf_schemas": [
        ((*NODE, "motion", "mass"), -1, "minimum"),
        ((*NODE, "collider", "physicsMaterial"), 9, "no physicsMaterial 9"),
        ((*NODE, "collider", "geometry", "mesh"), None, "same shape"),
        ((*TOP, "physicsJoints", 0, "drives", 0, "velocityTarget"), None, "dependency"),
        ((*TOP, "physicsMaterials", 0, "frictionCombine"), "mean", "not one of"),
    ],
    "gltf_validator": [
        (("accessors", 0, "max"), [0, 0, 0], "ACCESSOR_MAX_MISMATCH"),
        (("nodes", 0, "rotation"), [0, 0, 0, 0.5], "ROTATION_NON_UNIT"),
    ],
}


def spoilt(place, value):
    body = Body(Hull([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)]), name="A")
    glb = Glb(export(scene_of(body, joints=[Hinge("A", spring=Spring(1))]))[0])
    owner = glb.document
    for key in place[:-1]:
        owner = owner[key]
    del owner[place[-1]]
    if value is not None:
        owner[place[-1]] = value
    return glb.encode()


@pytest.mark.parametrize("checker", FAULTS)
def test_each_fault_draws_its_complaint(checker, reader, tmp_path):
    files = [tmp_path / f"{index}.glb" for index in range(len(FAULTS[checker]))]
    for path, (place, value, _) in zip(files, FAULTS[checker], strict=True):
        path.write_bytes(spoilt(place, value))
    for reading, (*_, words) in zip(reader(checker).read(files, 0), FAULTS[checker], strict=True):
        assert words in " ".join(reading.complaints)
