"""The manual's Python examples, by what they need. Each need has a test that runs them all."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))
# The first of these words that an example holds says what it needs.
NEEDS = {
    "def scenario(": "a window",
    "import pybullet": "pybullet",
    "bpy.": "Blender",
    "rigidkit.exporter": "an export",
    "": "the engine",
}


def blocks(text, languages):
    """The code of the fenced blocks whose language fits this pattern."""
    return re.findall(rf"```(?:{languages})\n(.*?)```", text, re.DOTALL)


def examples(need):
    """The code of each page's examples that have this need, by the page's name."""
    found = {}
    for page in PAGES:
        for block in blocks(page.read_text("utf-8"), "py|python"):
            if next(own for word, own in NEEDS.items() if word in block) == need:
                found[page.name] = found.get(page.name, "") + block
    assert found, f"No example needs {need}."
    return found


def run(code):
    """The names that it leaves."""
    names = {}
    exec(code, names)
    return names
