"""Keys that pack two indices stay whole where NumPy's default integer has 32 bits."""

import numpy as np

from mixed_scene import fingerprint, mixed_scene
from narrow_integers import narrow_integers
from rigidkit.engine import Body, Box, Cloth, Sphere, World
from rigidkit.engine.controllers.character.sightings import keys_of
from rigidkit.engine.joints.elimination import Elimination
from rigidkit.exporter.fracture.polyhedra import _crossings
from soft_scene import digest, sheet


def test_each_overlap_is_told_to_the_query_that_found_it(monkeypatch):
    narrow_integers(monkeypatch)
    world = World()
    left, right = (world.add(Body(Sphere(1), position=(x, 0, 0))) for x in (-5, 5))
    found = world.overlap_many(Sphere(0.1), [(0, 0, 0), (5, 0, 0), (-5, 0, 0)])
    assert found == [(), (right,), (left,)]


def draped():
    """One corner starts inside a crate, and the rest falls on a table."""
    world = World()
    world.add(Body(Box((1, 1, 0.1)), motion="static", position=(0, 0, -0.12)))
    world.add(Body(Box((0.1, 0.1, 0.1)), motion="static", position=(0.5, 0.5, 0)))
    world.add(Cloth(*sheet(6)))
    world.step(0.3)
    return digest(world)


def test_cloth_and_bodies_move_as_they_do_with_wide_integers(monkeypatch):
    expected = draped(), fingerprint(mixed_scene().world(), 2)
    narrow_integers(monkeypatch)
    assert (draped(), fingerprint(mixed_scene().world(), 2)) == expected


def test_characters_keep_apart_what_each_has_seen():
    character, piece = np.array([(0, 1, 0), (0, 0, 512)], np.int32)
    assert len(set(keys_of(character, piece, np.zeros(3, np.int32)).tolist())) == 3


def test_the_blocks_of_50000_jointed_bodies_have_keys_of_their_own():
    elimination = Elimination.__new__(Elimination)
    elimination._count, last = 50_000, np.array([49_999], np.int32)
    assert elimination._keys_of(last, last).tolist() == [50_000**2 - 1]


def test_a_mesh_of_50000_points_is_cut_where_its_edge_meets_the_plane():
    points = np.zeros((50_000, 3))
    points[-2:] = (7, 0, -1), (7, 4, 3)
    cut, (number,) = _crossings(points, points[:, 2], np.array([[49_998, 49_999]], np.int32))
    assert cut[number].tolist() == [7, 1, 0]
