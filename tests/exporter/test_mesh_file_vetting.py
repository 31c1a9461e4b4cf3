"""What is decided about a mesh file without Blender."""

from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rigidkit.exporter.findings import RigidKitError
from rigidkit.exporter.meshfiles.packs import side_by_side
from rigidkit.exporter.meshfiles.vetting import vet

PLY = (
    b"ply\nformat %s 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
    b"element face 1\nproperty list uchar int vertex_indices\nend_header\n"
)
FACET = b"facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\n"
WHOLE = {
    "text.ply": PLY % b"ascii" + b"0 0 0\n1 0 0\n0 1 0\n3 0 1 2",
    "big.ply": PLY % b"binary_big_endian" + bytes(36) + b"\3" + bytes(12),
    "text.stl": b"solid a\n" + FACET + b"endfacet\nendsolid",
    "binary.stl": bytes(80) + b"\1\0\0\0" + bytes(50),
    "a.gltf": b'{"asset": {"version": "2.0"}, "buffers": [{"uri": "data:,", "byteLength": 0}]}',
}


@pytest.mark.parametrize("name", WHOLE)
def test_every_cut_of_a_whole_file_is_refused(name):
    assert vet(Path(name), WHOLE[name]).findings == ()
    for cut in range(len(WHOLE[name])):
        with pytest.raises(RigidKitError):
            vet(Path(name), WHOLE[name][:cut])


@pytest.mark.parametrize("name", WHOLE)
@given(at=st.integers(0, 250), cut=st.integers(0, 8), noise=st.binary(max_size=8))
def test_damage_gives_content_or_one_of_our_errors(name, at, cut, noise):
    with suppress(RigidKitError):
        assert vet(Path(name), WHOLE[name][:at] + noise + WHOLE[name][at + cut :]).content


@given(st.lists(st.tuples(*[st.floats(0.1, 1)] * 3), min_size=1, max_size=9), st.floats(-9, 9))
def test_things_in_a_row_on_one_level_are_a_pack(sizes, level):
    lows = np.array([(2 * index, 0, level) for index in range(len(sizes))])
    boxes = np.stack([lows, lows + sizes], axis=1)
    assert side_by_side(boxes) == [[index] for index in range(len(sizes))]


@pytest.mark.parametrize(
    "other",
    [((1.5, 0, 1), (1.8, 0.3, 1.3)), ((0, 0, 3), (1, 1, 4)), ((1.02, 0, 0), (1.2, 0.5, 0.5))],
    ids=["floating hand", "halo", "wheel beside its axle"],
)
def test_a_loose_part_makes_no_pack(other):
    assert side_by_side(np.array([((0, 0, 0), (1, 1, 2)), other])) == [[0, 1]]
