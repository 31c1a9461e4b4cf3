"""The report, opened in headless Chromium with no network."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from report_cases import HOSTILE, named_chapter, yard_chapter
from rigidkit.exporter.report.page import page

from .readers.node import run_node
from .scenes.kit import box, floor, moving

SCRIPT = Path(__file__).parent / "readers" / "report_browser.mjs"
NAME = "".join(HOSTILE) + "W" * 200


@pytest.fixture(scope="module")
def browser(reader):
    reader("rapier")  # Playwright is installed with it
    return shutil.which("chromium") or pytest.skip("Chromium is not installed")


@pytest.fixture(scope="module")
def from_blender(workshop):
    """The command's report on boxes with hostile names, which start half sunk in the floor."""

    def build():
        floor()
        for index, name in enumerate(HOSTILE):
            moving(box(name, (0.5, 0.5, 0.5 + index / 50), (index - 4, 0, 0.1)))

    report = workshop.folder / "report.html"
    arguments = ["check", workshop.author("<img src=x.png>", build), "--html", report]
    command = [sys.executable, "-P", "-m", "rigidkit", *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, check=False)
    assert report.exists(), done.stderr
    return report.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def seen(browser, from_blender, tmp_path_factory):
    folder, yard = tmp_path_factory.mktemp("reports"), yard_chapter()
    plain = page([named_chapter("NAME"), yard])
    pages = {
        "yard": page([yard]),
        "plain": plain,
        "blender": without_policy(from_blender),
        "hostile": page([named_chapter(NAME), yard]),
        "unescaped": plain.replace("<bdi>NAME", f"<bdi>{HOSTILE[0]}{HOSTILE[1]}"),
    }
    pages["unguarded"] = without_policy(pages["hostile"])
    pages["neither"] = without_policy(pages["unescaped"])
    visits = {}
    for key, text in pages.items():
        (folder / f"{key}.html").write_text(text, encoding="utf-8")
        visits[key] = {"url": (folder / f"{key}.html").as_uri()}
    visits["phone"] = visits["hostile"] | {"width": 340}
    visits["dark"] = visits["yard"] | {"colorScheme": "dark"}
    visits["print"] = visits["dark"] | {"media": "print"}
    visits["yard"] |= {"click": ".finding.warning b a"}
    return run_node(SCRIPT, {"browser": browser, "visits": visits})


def without_policy(text):
    bare, count = re.subn(r'<meta http-equiv="Content-Security-Policy"[^>]*>', "", text)
    assert count == 1
    return bare


def brightness(color):
    return sum(map(int, re.findall(r"\d+", color)[:3])) / 765


def test_the_page_is_whole_on_its_own(seen):
    yard = seen["yard"]
    assert (len(yard["requests"]), yard["complaints"]) == (1, [])
    assert yard["pictures"] == [True] * 8  # the level, two trails, a mesh and four colliders
    assert yard["target"] == "Rock"


@pytest.mark.parametrize("key", ["hostile", "unguarded"])
def test_hostile_names_stay_text_with_the_policy_and_without(seen, key):
    plain, hostile = seen["plain"], seen[key]
    lost = ["META http-equiv content"] if key == "unguarded" else []
    assert hostile["skeleton"] == [each for each in plain["skeleton"] if each not in lost]
    assert hostile["text"] == plain["text"].replace("NAME", NAME)
    assert hostile["names"] == [name.replace("NAME", NAME) for name in plain["names"]]
    assert hostile["title"] == "RigidKit: 2 of 2 files failed"
    assert (len(hostile["requests"]), hostile["complaints"]) == (1, [])


def test_hostile_names_stay_text_all_the_way_from_blender(seen):
    shown = seen["blender"]
    assert shown["names"][0].endswith("<img src=x.png>.blend")
    assert "starts-inside" in shown["text"]
    assert all(shown["names"].count(name) >= 2 for name in HOSTILE)  # a finding and a card
    words = {word for element in shown["skeleton"] for word in element.lower().split()}
    assert not words & {"script", "img", "plaintext", "onload", "onerror", "onfocus"}
    assert shown["title"].startswith("RigidKit: ")
    assert (len(shown["requests"]), shown["complaints"]) == (1, [])


def test_the_policy_alone_stops_a_script_that_would_run_without_it(seen):
    assert seen["neither"]["title"] == "ran"
    assert seen["unescaped"]["title"] == seen["plain"]["title"]


def test_long_names_fit_a_phone(seen):
    assert seen["phone"]["overflow"] == 0


def test_it_follows_the_dark_theme_but_prints_in_black(seen):
    light, dark = seen["yard"], seen["dark"]
    assert brightness(light["color"]) < 0.2 < 0.9 < brightness(light["backgroundColor"])
    assert brightness(dark["backgroundColor"]) < 0.2 < 0.8 < brightness(dark["color"])
    assert seen["print"]["color"] == light["color"]
