"""The manual's links lead somewhere, and lead to every page."""

import re
from collections import Counter
from functools import cache
from urllib.parse import unquote

from manual_examples import PAGES, ROOT


def prose(page):
    return re.sub(r"^ *```.*?^ *```", "", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)


@cache
def anchors(page):
    """As GitHub makes them: a heading that repeats gets a number."""
    seen, found = Counter(), set()
    for heading in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE):
        words = re.sub(r"\]\([^)]*\)", "", heading).strip().lower()
        slug = re.sub(r"[^\w -]", "", words).replace(" ", "-")
        found.add(f"{slug}-{seen[slug]}" if seen[slug] else slug)
        seen[slug] += 1
    return found


def links(page):
    """(file, anchor) of each relative link and picture."""
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    for target in re.findall(r"\]\(([^)\s]+)", text):
        if not re.match(r"[a-z]+:", target):
            path, _, anchor = unquote(target).partition("#")
            yield (page.parent / path).resolve() if path else page.resolve(), anchor


def broken(page):
    return [
        f"{page.name}: {file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]


def test_every_link_and_anchor_resolves():
    assert [link for page in PAGES for link in broken(page)] == []


def test_a_broken_link_is_seen(tmp_path):
    page = tmp_path / "a.md"
    good = "# A `b.c`, d\n# E\n# E\n[1](#a-bc-d) [2](a.md#e-1) `[3](code.md)`\n```\n# F\n```\n"
    page.write_text(good + "[4](#f) ![5](b.png)", "utf-8")
    assert broken(page) == ["a.md: a.md#f", "a.md: b.png#"]


def test_every_page_and_picture_is_linked():
    linked = {file for page in PAGES for file, _ in links(page) if file != page.resolve()}
    files = [*(ROOT / "docs").glob("*.md"), *(ROOT / "docs" / "images").glob("[!.]*")]
    assert [file.name for file in files if file.resolve() not in linked] == []
