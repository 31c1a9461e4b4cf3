"""HTML in which every string is text, unless `tag` made it."""

from __future__ import annotations

import base64
import html
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

from ...engine.values import Array
from .png import png_of

# Control characters, undecodable bytes, and the marks that would reverse the words after a name.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class Html:
    code: str


Content: TypeAlias = "Html | str | Iterable[Content] | None"


def tag(element: str, /, *content: Content, **attributes: str | float | None) -> Html:
    """`class_` gives `class`, and `aria_label` gives `aria-label`. None leaves an attribute out."""
    start = element + "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_value(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Html(f"<{start}>" if element == "meta" else f"<{start}>{_code(content)}</{element}>")


def together(*content: Content) -> Html:
    return Html(_code(content))


def listed(items: Iterable[Content], between: str = ", ") -> Html:
    return Html(_code(between).join(map(_code, items)))


def name(text: str, anchor: str | None = None) -> Html:
    """A user's name, which keeps its own direction of writing. It may lead to an anchor."""
    isolated = tag("bdi", text)
    return tag("a", isolated, href=f"#{anchor}") if anchor else isolated


def fold(summary: Content, *content: Content) -> Html:
    return tag("details", tag("summary", summary), content)


def aside(*content: Content) -> Html:
    return tag("p", content, class_="aside")


def table(titles: Iterable[str], rows: Iterable[Html], kind: str) -> Html:
    head = tag("thead", tag("tr", (tag("th", title) for title in titles)))
    return tag("div", tag("table", head, tag("tbody", rows), class_=kind), class_="scroll")


def row(*cells: Content, **attributes: str | None) -> Html:
    return tag("tr", (tag("td", cell) for cell in cells), **attributes)


def figure(picture: Array, label: str, *marks: Content) -> Html:
    """A picture, with SVG `marks` on it that are placed in its pixels."""
    height, width, _ = picture.shape
    address = "data:image/png;base64," + base64.b64encode(png_of(picture)).decode()
    image = tag("image", href=address, width=width, height=height)
    return tag("svg", image, marks, viewBox=f"0 0 {width} {height}", role="img", aria_label=label)


def _value(value: str | float) -> str:
    return _code(value) if isinstance(value, str) else f"{value:.6g}"


def _code(content: Content) -> str:
    if isinstance(content, Html):
        return content.code
    if isinstance(content, str):
        return html.escape(_UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], content))
    return "" if content is None else "".join(map(_code, content))
