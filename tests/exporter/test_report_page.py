"""The report's page, as Python's own HTML parser reads it."""

import base64
import json
import math
from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from report_cases import HOSTILE, named_chapter, pixels_of, yard, yard_chapter
from rigidkit.engine import Body, Box, Sphere
from rigidkit.exporter.checks.verdict import Motion, Verdict
from rigidkit.exporter.findings import Finding
from rigidkit.exporter.playtests.statement import Played
from rigidkit.exporter.report import bodies, charts, markup, page, remarks
from rigidkit.exporter.report.drawing import framing
from rigidkit.exporter.report.facts import facts
from rigidkit.exporter.report.level import Level
from rigidkit.exporter.report.trails import playtests
from rigidkit.exporter.scene import Scene, SceneBody


class Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tree = TreeBuilder()

    def handle_starttag(self, tag, attributes):
        self.tree.start(tag, dict(attributes))
        if tag == "meta":
            self.tree.end(tag)

    def handle_endtag(self, tag):
        self.tree.end(tag)

    def handle_data(self, data):
        self.tree.data(data)


def parsed(code):
    reader = Reader()
    reader.feed(code.encode().decode().strip())
    return reader.tree.close()


def texts(root, path):
    return ["".join(element.itertext()) for element in root.iterfind(path)]


def row_of(count):
    shapes = [Box((1, 1, 1 + n)) for n in range(count)] + [Sphere(1)]
    return Scene(bodies=tuple(SceneBody(Body(s, name=f"B{n}")) for n, s in enumerate(shapes)))


@pytest.fixture(scope="module")
def root():
    return parsed(page.page([yard_chapter()]))


def test_findings_come_first_and_the_gravest_first_among_them(root):
    assert texts(root, ".//h3") == ["Findings", "Playtests", "Bodies", "Totals", "Motion"]
    assert texts(root, ".//code") == ["falls-out", "starts-inside", "guessed"]
    assert texts(root, ".//details//code") == ["guessed"]
    assert texts(root, "head/title") == ["RigidKit: yard.blend failed"]
    assert "5 bodies, 2 playtests, 2 findings silenced." in texts(root, ".//p")


def test_a_finding_leads_to_its_body_and_has_a_pin(root):
    cards = {card.get("id"): texts(card, "h4/bdi") for card in root.iter("article")}
    links = {a.findtext("bdi"): cards[a.get("href")[1:]] for a in root.iterfind(".//li//a")}
    assert links == {"Crate 3": ["Crate 3"], "Rock": ["Rock"], "Floor": ["Floor"]}
    assert texts(root, ".//li/b")[:2] == ["1Crate 3", "2Rock"]
    pins = [(pin.get("class"), pin.findtext("text")) for pin in root.iter("g")]
    assert pins == [("pin error", "1"), ("pin warning", "2")]


def test_a_card_has_its_bodys_pictures_reason_error_and_cost(root):
    cards = root.findall(".//article[@id]")
    assert [texts(c, "h4")[0] for c in cards] == ["Crate 3", "Rock", "Floor", "Crate 1 and 1 more"]
    assert texts(cards[3], "p") == ["dynamic · 1 to 2 kg"]
    assert texts(cards[3], "details/bdi") == ["Crate 1", "Crate 2"]
    rock = cards[1]
    facts = ["small, convex, dynamic", "bulge 12 mm, sink 3 mm", "1 collider, 4 hull vertices"]
    assert texts(rock, "dl/dd")[:3] == facts
    assert texts(rock, ".//figcaption") == ["Mesh: 4 triangles", "Collider: hull"]
    mesh, collider = (
        pixels_of(base64.b64decode(data))[..., 3] > 0
        for data in (image.get("href").partition(",")[2] for image in rock.iter("image"))
    )
    assert (mesh == collider).mean() > 0.999  # the hull of a tetrahedron is itself
    rightmost = np.flatnonzero(mesh.any(axis=0))[-1]  # the worst place is the tip along X
    assert float(rock.find(".//circle").get("cx")) == pytest.approx(rightmost, abs=2)


def test_a_failed_playtest_comes_first_and_shows_where_it_stopped(root):
    failed, passed = root.findall(".//article[@class]")
    assert texts(failed, "h4") + texts(passed, "h4") == [
        "Failed Crate 1 can walk",
        "Passed Rock stays put",
    ]
    assert texts(failed, ".//figcaption") == ["Ends at (4.00, 2.00, 0.00) m"]
    start, stop = (float(circle.get("cx")) for circle in failed.iter("circle"))
    assert start < stop


def test_a_playtest_that_could_not_start_is_not_called_failed():
    cards = markup.tag("div", playtests([Played("A body stays put", False, "No body.")], None))
    assert texts(parsed(cards.code), ".//h4") == ["Not run A body stays put"]


def test_totals_stand_against_their_budgets(root):
    table = root.find(".//table[@class='totals']/tbody")
    assert [texts(row, "td") for row in table] == [
        ["Bodies", "5", "20", "25 %"],
        ["Hulls", "7", "4", "3 over"],
        ["Joints", "0", "none", ""],
    ]
    assert [bar.get("width") for bar in table.iter("rect")] == ["25.0%", "100.0%"]


def test_the_plots_follow_the_run(root):
    speed, awake = root.findall(".//figure[@class='plot']")
    assert speed.find(".//polyline").get("points") == (
        "0.00,100.00 25.00,0.00 50.00,50.00 100.00,100.00"
    )
    assert " ".join(texts(speed, ".//text")) == "0 2 4 6 8 0 s 0.5 s 1 s 1.5 s 2 s"
    assert texts(awake, ".//title")[2] == "1.00 s: 2 awake"
    peak = "Rock is the fastest, with 8.00 m/s at 0.50 s."
    assert f"{peak} No body in the level is awake after 2 s." in texts(root, ".//p")


def test_a_long_run_keeps_its_spike_and_survives_a_blowup():
    speeds = [0.0] * 5000
    speeds[1234], speeds[-2:] = 50.0, (math.inf, math.nan)
    run = Motion(tuple(np.arange(5000) / 100), tuple(speeds), ("A",) * 5000, (1,) * 5000)
    plots = parsed(markup.tag("div", charts.motion(run, {})).code)
    tips = texts(plots.find("figure"), ".//title")
    assert "12.34 s: A 50.00 m/s" in tips
    assert len(tips) < 300


def test_what_is_left_out_is_counted(monkeypatch):
    monkeypatch.setattr(bodies, "MOST_CARDS", 2)
    monkeypatch.setattr(bodies, "MOST_ROWS", 6)
    monkeypatch.setattr(remarks, "MOST_OF_A_KIND", 10)
    findings = [Finding("a", "warning", "B7", f"Fault {n}.", "Mend it.") for n in range(14)]
    root = parsed(page.page([page.chapter("a", findings, (row_of(8), Verdict()))]))
    assert texts(root, ".//article/h4") == ["B7", "B0"]
    assert texts(root, ".//tr/td[1]") == ["B1", "B2", "B3", "B4"]
    assert len(root.findall(".//li")) == 10
    words = " ".join(texts(root, ".//p"))
    assert "And 3 more bodies" in words
    assert "And 4 more of this kind" in words


def test_one_shape_in_many_sizes_leaves_a_picture_for_the_others(monkeypatch):
    monkeypatch.setattr(bodies, "MOST_CARDS", 2)
    cards = markup.tag("div", bodies.bodies(bodies.kinds_of(row_of(5), [], "f")))
    assert texts(parsed(cards.code), ".//article/h4") == ["B0", "B5"]


def test_of_several_files_the_failed_come_first_and_the_last_lose_their_pictures(monkeypatch):
    unread = page.chapter("bad.blend", [Finding("damaged", "error", None, "Cut short.", "Redo.")])
    empty = page.chapter("empty.blend", [], (Scene(), Verdict()))
    monkeypatch.setattr(page, "MOST_BYTES", 1)
    root = parsed(page.page([empty, unread, named_chapter("late.blend")]))
    assert texts(root, ".//h2") == ["2 of 3 files failed", "bad.blend", "late.blend", "empty.blend"]
    assert not root.findall(".//image")
    assert texts(root, ".//code") == ["damaged", "late.blend"]
    assert sum("The rest is left out" in words for words in texts(root, ".//p")) == 2
    ids = [element.get("id") for element in root.iterfind(".//*[@id]")]
    assert len(ids) == len(set(ids))
    assert {link.get("href")[1:] for link in root.iter("a")} <= set(ids)


def test_a_body_shows_through_a_roof_and_a_trails_picture_takes_the_roof_off():
    roof = Body(Box((4, 4, 0.2)), name="Roof", motion="static", position=(0, 0, 3))
    level = Level(Scene(bodies=(SceneBody(roof), SceneBody(Body(Sphere(1), name="Ball")))), {})
    camera = framing(level.sights(), 40, 40, 0, 90)
    covered, bare = level.picture(camera), level.picture(camera, roof=2)
    blueness = [picture[20, 20, 2] - picture[20, 20, 0] for picture in (covered, bare)]
    assert 0.1 < blueness[0] < blueness[1]
    assert (covered[5, 5, 3], bare[5, 5, 3]) == (1, 0)


def test_hostile_names_change_the_words_and_nothing_else():
    name = "".join(HOSTILE)
    plain, hostile = (parsed(page.page([named_chapter(text)])) for text in ("NAME", name))
    for one, other in zip(plain.iter(), hostile.iter(), strict=True):
        assert (one.tag, one.keys()) == (other.tag, other.keys())
        assert (one.text or "").replace("NAME", name) == (other.text or "")


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("<>&\"'/=;#! -\\ab🦊", min_size=1))
def test_any_text_is_read_back_from_an_element_and_an_attribute(text):
    element = parsed(markup.tag("p", text, title=text).code)
    assert (element.text, element.attrib, len(element)) == (text, {"title": text}, 0)


def test_characters_that_cannot_be_seen_are_spelt_out():
    shown = parsed(markup.name("a\0\n\udcff\u202eb").code).text
    assert shown == r"a\x00\n\udcff\u202eb"


def test_the_facts_are_json():
    *_, floor, rock = json.loads(json.dumps(facts(yard()), allow_nan=False))["bodies"]
    assert (floor["mass"], floor["error"], floor["cost"]["collision_triangles"]) == (None, None, 4)
    assert rock == {
        "name": "Rock",
        "motion": "dynamic",
        "trigger": False,
        "mass": 12,
        "shape": "hull",
        "reason": "hull, 12 mm: small, convex, dynamic",
        "error": {"bulge": 0.012, "sink": 0.003, "where": [1, 0, 0]},
        "cost": dict(
            colliders=1, hull_vertices=4, collision_triangles=0, pieces=0, visual_triangles=4
        ),
    }
