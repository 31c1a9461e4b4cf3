"""The manual's examples run, and their own assertions hold."""

import pytest

from manual_examples import examples, run

EXAMPLES = examples("the engine")


@pytest.mark.parametrize("page", EXAMPLES)
def test_the_engines_examples_run(page):
    assert run(EXAMPLES[page])["world"].time > 0
