"""Inputs that once broke a reader, and the judge with which tools/fuzz finds such."""

import json
import runpy
import struct
import warnings
import zlib

import numpy as np
import pytest

from conftest import ROOT
from rigidkit.exporter import RigidKitError
from rigidkit.exporter.formats.files import decode

CORNERS = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1]


def document(**tables):
    return json.dumps({"format": "rigidkit", "version": 1, **tables}).encode()


def binary(records, arrays):
    records += b" " * (-len(records) % 16)
    rest = struct.pack("<QQ", len(records), len(arrays)) + records + arrays
    return b"\x89RKB\r\n\x1a\n" + struct.pack("<II", 1, zlib.crc32(rest)) + rest


@pytest.mark.parametrize("kind", ["hull", "mesh"])
def test_a_shape_that_is_stated_again_and_again_is_built_once(kind):
    meshes = [{"positions": [size * x for x in CORNERS], "indices": [0, 1, 2]} for size in (1, 2)]
    shapes = [{"type": kind, "mesh": mesh} for mesh in (0, 0.0, 1)]
    colliders = [{"shape": index, "material": 0} for index in range(3)]
    bodies = [{"name": "Rock", "motion": "static", "colliders": colliders}]
    scene = decode(document(meshes=meshes, shapes=shapes, materials=[{}], bodies=bodies))
    first, again, other = (collider.shape for collider in scene.bodies[0].body.colliders)
    assert first is again
    assert (first.points.max(), other.points.max()) == (1, 2)


def test_the_same_bytes_cannot_serve_for_any_number_of_meshes():
    mesh = {"positions": {"offset": 0, "count": 12}, "indices": {"offset": 48, "count": 3}}
    arrays = np.array(CORNERS, "<f4").tobytes() + np.array([0, 1, 2, 0], "<u4").tobytes()
    decode(binary(document(meshes=[mesh]), arrays))
    with pytest.raises(RigidKitError, match=r"meshes\[1\].positions: the arrays overlap"):
        decode(binary(document(meshes=[mesh] * 1000), arrays))


def test_the_judge_tells_faults_from_answers(tmp_path):
    def read(data):
        if data == b"refused":
            decode(b"")
        if data == b"warns":
            warnings.warn("overflow", RuntimeWarning, stacklevel=1)
        while data == b"hangs":
            pass
        return 1 / len(data)

    pytest.importorskip("resource")  # as the fuzzer, it needs Unix
    judge = runpy.run_path(str(ROOT / "tools/fuzz/judge.py"))["Judge"](read, tmp_path, limit=0.2)
    for data in (b"sound", b"refused", b"warns", b"hangs", b"", b""):
        judge(data)
    assert judge.answers == {"read": 1, "file-truncated": 1}
    kept = {name.split("-")[0]: (tmp_path / name).read_bytes() for name in judge.faults}
    assert kept == {"RuntimeWarning": b"warns", "TooSlow": b"hangs", "ZeroDivisionError": b""}
