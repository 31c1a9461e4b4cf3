"""The page, and each file's chapter in it."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from ..checks.verdict import Verdict
from ..findings import Finding
from ..scene import Scene
from ..wording import counted
from . import charts
from .bodies import anchors_of, bodies, kinds_of, soft_bodies
from .level import Level
from .markup import Content, Html, aside, name, row, table, tag, together
from .overview import overview, spots_of
from .remarks import grouped, remarks, tally
from .style import STYLE
from .trails import playtests

MOST_BYTES = 24 * 2**20  # of whole chapters: about what mail takes, and a browser opens at once
_HALVES = ("Totals", "Motion")  # sections that stand side by side on a wide screen
_STYLE_HASH = base64.b64encode(hashlib.sha256(STYLE.encode()).digest()).decode()
# Should a name ever get through as markup, it still could not run, load or restyle anything.
_POLICY = (
    f"default-src 'none'; img-src data:; style-src 'sha256-{_STYLE_HASH}'; "
    "base-uri 'none'; form-action 'none'"
)


@dataclass(frozen=True)
class Chapter:
    """One file's share of a report. It is made where the Scene is, and is far smaller."""

    path: str
    passed: bool
    grave: int  # how many errors and warnings it has
    tally: Html
    whole: Html
    brief: Html  # only its findings and playtests, for a report that has no room for more


def chapter(
    path: str, findings: Sequence[Finding], checked: tuple[Scene, Verdict] | None = None
) -> Chapter:
    """`findings` are all of the file's. One that could not be read has only its error."""
    passed = all(finding.severity != "error" for finding in findings)
    grave = sum(finding.severity != "note" for finding in findings)
    brief = {"Findings": together(remarks(findings, {}, {}))}
    if checked is None:
        whole = _chapter(path, findings, passed, brief, "The file could not be checked.")
        return Chapter(path, passed, grave, tally(findings), whole, whole)
    scene, verdict = checked
    passed = passed and verdict.passed
    if verdict.playtests:
        brief["Playtests"] = together(playtests(verdict.playtests, None))
    summary = _summary(scene, verdict)
    cut = f"{summary} The rest is left out to keep the page small: check this file alone for it."
    sections = _sections(_anchor(path), findings, scene, verdict)
    whole = _chapter(path, findings, passed, sections, summary)
    return Chapter(
        path, passed, grave, tally(findings), whole, _chapter(path, findings, passed, brief, cut)
    )


def page(chapters: Sequence[Chapter]) -> str:
    """The files that failed come first, and then those with warnings."""
    chapters = sorted(chapters, key=lambda each: (each.passed, not each.grave))
    failed = sum(not each.passed for each in chapters)
    files = counted(len(chapters), "file")
    title = f"{failed:,} of {files} failed" if failed else f"{files} passed"
    content: list[Content] = [tag("h1", "RigidKit check")]
    if len(chapters) == 1:
        title = f"{chapters[0].path} {'failed' if failed else 'passed'}"
    else:
        rows = (
            row(name(each.path, _anchor(each.path)), _verdict(each.passed), each.tally)
            for each in chapters
        )
        content += tag("h2", title), table(("File", "Check", "Findings"), rows, "files")
    size = 0
    for each in chapters:
        content.append(each.whole if size < MOST_BYTES else each.brief)
        size += len(each.whole.code)
    head = (
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"RigidKit: {title}"),
        tag("style", Html(STYLE)),
    )
    document = tag("html", tag("head", head), tag("body", tag("main", content)), lang="en")
    return f"<!DOCTYPE html>\n{document.code}\n"


def _sections(
    prefix: str, findings: Sequence[Finding], scene: Scene, verdict: Verdict
) -> dict[str, Html]:
    grave = [each for group in grouped(findings) for each in group if each.severity != "note"]
    level = Level(scene, {finding.object: finding.severity for finding in reversed(grave)})
    kinds, spots = kinds_of(scene, grave, prefix), spots_of(scene, grave) if level else {}
    anchors, pins = anchors_of(kinds), {finding: pin for pin, finding in enumerate(spots, 1)}
    found = tag("div", remarks(findings, anchors, pins))
    picture = overview(level, spots) if level else None
    sections = {"Findings": tag("div", found, picture, class_="split")}
    if verdict.playtests:
        sections["Playtests"] = together(playtests(verdict.playtests, level))
    sections["Bodies"] = together(bodies(kinds))
    if scene.soft_bodies:
        sections["Soft bodies"] = soft_bodies(scene.soft_bodies)
    if verdict.totals:
        sections["Totals"] = together(charts.totals(verdict.totals))
    sections["Motion"] = together(charts.motion(verdict.motion, anchors))
    return sections


def _chapter(
    path: str, findings: Sequence[Finding], passed: bool, sections: dict[str, Html], summary: str
) -> Html:
    anchor = _anchor(path)
    ids = {title: f"{anchor}-{title.split()[0].lower()}" for title in sections}
    links = [tag("a", title, href=f"#{ids[title]}") for title in sections]
    nav = tag("nav", links) if len(links) > 1 else None
    parts = (
        tag("section", tag("h3", key), own, id=ids[key], class_="half" if key in _HALVES else None)
        for key, own in sections.items()
    )
    return tag(
        "section",
        tag("h2", name(path)),
        tag("div", _verdict(passed), tally(findings), nav, class_="status"),
        aside(summary),
        parts,
        class_="chapter",
        id=anchor,
    )


def _summary(scene: Scene, verdict: Verdict) -> str:
    others = {
        ("joint", ""): len(scene.joints),
        ("soft body", "soft bodies"): len(scene.soft_bodies),
        ("playtest", ""): len(verdict.playtests),
        ("finding silenced", "findings silenced"): verdict.silenced,
    }
    counts = [counted(count, *noun) for noun, count in others.items() if count]
    words = ", ".join([counted(len(scene.bodies), "body", "bodies"), *counts]) + "."
    return words + " The check is strict, so a warning fails it." * verdict.strict


def _verdict(passed: bool) -> Html:
    words, tone = ("Passed", "pass") if passed else ("Failed", "error")
    return tag("span", words, class_=f"chip verdict {tone}")


def _anchor(path: str) -> str:
    """No name is ever part of an id or a link."""
    return "f" + hashlib.blake2b(ascii(path).encode(), digest_size=5).hexdigest()
