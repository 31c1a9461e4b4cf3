"""Trees find what comparing every box with every other finds."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from rigidkit.engine.collision.tree import BoxIndex, boxes_between, overlapping
from rigidkit.engine.dynamics.coloring import OVERFLOW, colored
from rigidkit.engine.dynamics.sleep import islands

seeds = st.integers(0, 2**32 - 1)


def random_boxes(random, count):
    low = random.uniform(-5, 5, (3, count))
    return boxes_between(low, low + 10 ** random.uniform(-2, 1, (3, count)))


@given(seeds, st.integers(1, 700))
def test_an_index_finds_every_overlap_as_boxes_change(seed, count):
    random, index = np.random.default_rng(seed), BoxIndex()
    boxes = random_boxes(random, count)
    index.extend(boxes, np.arange(count // 3))
    for _ in range(4):
        moved = np.flatnonzero(random.random(count) < random.random())
        boxes[:, moved] = random_boxes(random, len(moved))
        index.update(moved, boxes[:, moved], moved)
        queries = random_boxes(random, 20)
        low, high = boxes[:3, None], -boxes[3:, None]
        meet = (low <= -queries[3:, :, None]) & (high >= queries[:3, :, None])
        found = np.transpose(index.search(overlapping(queries), 20)).tolist()
        assert sorted(found) == np.argwhere(meet.all(axis=0)).tolist()


@given(seeds, st.integers(2, 60), st.integers(1, 200))
def test_no_colour_holds_a_body_twice(seed, count, links):
    random = np.random.default_rng(seed)
    first = random.integers(0, count, links)
    slots = np.array([first, (first + random.integers(1, count + 1, links)) % (count + 1)])
    colors = colored(np.zeros(links, np.int64), slots, count)
    colors = colored(colors * (random.random(links) < 0.7), slots, count)
    assert (colors > 0).all()
    for color in set(colors.tolist()) - {OVERFLOW}:
        bodies = slots[:, colors == color].ravel()
        assert np.bincount(bodies[bodies != count]).max() == 1


@given(seeds, st.integers(1, 200))
def test_islands_are_connected_components(seed, count):
    links = np.random.default_rng(seed).integers(0, count, (2, count // 2 + 1))
    graph = coo_matrix((np.ones(links.shape[1]), links), shape=(count, count))
    expected, label = connected_components(graph, directed=False)[1], islands(links, count)
    assert np.array_equal(label[:, None] == label, expected[:, None] == expected)
