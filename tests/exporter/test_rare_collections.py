import gc

import pytest

from rigidkit.exporter.garbage import rare_collections


def collections_while_keeping(count):
    before = sum(generation["collections"] for generation in gc.get_stats())
    kept = [[] for _ in range(count)]
    assert len(kept) == count
    return sum(generation["collections"] for generation in gc.get_stats()) - before


def test_the_collector_waits_inside_and_runs_again_afterward():
    with rare_collections():
        assert collections_while_keeping(10_000) == 0
    assert collections_while_keeping(10_000) > 0


def test_an_error_leaves_the_collector_as_it_was():
    usual = gc.get_threshold()
    with pytest.raises(KeyError), rare_collections():
        raise KeyError
    assert gc.get_threshold() == usual


def test_so_do_two_uses_that_end_in_the_order_they_began():
    usual, first, second = gc.get_threshold(), rare_collections(), rare_collections()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    second.__exit__(None, None, None)
    assert gc.get_threshold() == usual
