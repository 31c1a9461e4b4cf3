"""The manual's examples run, and their own assertions hold."""

import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize(
    "page",
    [
        "python.md",
        "runtime.md",
        "governors.md",
        "characters.md",
        "forces.md",
        "fracture.md",
        "water.md",
        "soft-model.md",
        "soft-contacts.md",
        "ragdolls.md",
        "paths.md",
        "vehicle-model.md",
    ],
)
def test_the_engines_examples_run(page):
    blocks = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    names = {}
    exec("\n".join(block for block in blocks if "rigidkit.exporter" not in block), names)
    assert names["world"].time > 0
