"""The .glb container, by the layout in the glTF specification."""

import struct

import numpy as np
import pytest

from conformance.readers.gltf_file import File
from rigidkit.exporter.findings import RigidKitError
from rigidkit.exporter.targets import glb as container
from rigidkit.exporter.targets.glb import Glb


def with_triangle(last=2):
    glb = Glb()
    glb.add_node(
        {"mesh": glb.add_mesh("m", np.arange(3 * last + 3).reshape(-1, 3), [(0, 1, last)])}
    )
    return glb


def test_a_file_that_is_reopened_and_added_to_keeps_its_data_aligned():
    glb = Glb(with_triangle().encode())
    glb.add_view(b"odd")
    index = glb.add_accessor(np.array([1.5, 2.5], np.float32))
    data = glb.encode()
    file = File(data)
    assert struct.unpack_from("<4sII", data) == (b"glTF", 2, len(data)) and len(data) % 4 == 0
    assert all(view["byteOffset"] % 4 == 0 for view in file.json["bufferViews"])
    assert file.accessor(index).ravel().tolist() == [1.5, 2.5]
    assert file.surface(0)[0].ravel().tolist() == list(range(9))


@pytest.mark.parametrize(("last", "size"), [(65534, 2), (65535, 4)])
def test_no_index_is_the_value_that_restarts_a_strip(last, size):
    triangles = File(with_triangle(last).encode()).surface(0)[1]
    assert triangles.tolist() == [[0, 1, last]] and triangles.itemsize == size


def test_the_generator_comes_first_and_credits_blenders_exporter_once():
    glb = with_triangle()
    glb.document["asset"] = glb.document.pop("asset") | {"generator": "Khronos"}
    assert (
        Glb(glb.encode()).encode()[20:].startswith(b'{"asset":{"generator":"RigidKit with Khronos"')
    )


def test_a_file_too_long_for_its_header_is_refused(monkeypatch):
    monkeypatch.setattr(container, "_MOST_BYTES", 100)
    with pytest.raises(RigidKitError, match="4 GB"):
        with_triangle().encode()
