"""`rigidkit.toml`: a project's settings, for every .blend beside it or in a folder below."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from . import limits, spelling
from .findings import RigidKitError
from .settings import TOTALS, Layer, Playback, Role
from .spelling import quote, suggest

_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_DEEP_KEY = re.compile(rf"(?:\.[ \t]*+{_KEY_PART}[ \t]*+){{{limits.MOST_KEY_PARTS}}}")


@dataclass(frozen=True)
class _Rule:
    """What a key takes."""

    wanted: str
    accepts: Callable[[Any], bool]
    convert: Callable[[Any], Any]


def _number(unit: str, least: float, most: float) -> _Rule:
    return _Rule(
        f"a number{unit and ' of '}{unit} from {least:g} to {most:g}",
        lambda value: type(value) in (int, float) and least <= value <= most,
        float,
    )


def _count(least: int, most: int) -> _Rule:
    return _Rule(
        f"a whole number from {least} to {most}",
        lambda value: type(value) in (int, float) and least <= value <= most and value % 1 == 0,
        int,
    )


def _listed(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, list) else (value,)


_LENGTH = _number("metres", 1e-6, 1e6)
_SWITCH = _Rule("true or false", lambda value: isinstance(value, bool), bool)
_NAMES = _Rule(
    'a list of collection names in quotes, such as ["Enemies", "NPC*"]',
    lambda value: all(isinstance(name, str) and name for name in _listed(value)),
    _listed,
)
_PLAYBACK = _Rule(
    '"physics", "nodes" or "skin", in quotes',
    lambda value: isinstance(value, str) and value.strip().lower() in get_args(Playback),
    lambda value: value.strip().lower(),
)


def _codes(value: Any) -> tuple[str, ...]:
    codes = tuple(dict.fromkeys(code.strip().lower() for code in _listed(value)))
    if codes:
        from .codes import SILENCEABLE  # which loads every target, and few projects need it

        for code in codes:
            if code not in SILENCEABLE:
                nearest = spelling.nearest(code, sorted(SILENCEABLE))
                raise RigidKitError(
                    "setting-invalid",
                    f"silence in [check] holds {quote(code)}, which is no code that can be "
                    "silenced.",
                    f'Did you mean "{nearest}"?'
                    if nearest
                    else "Give each code in its own quotes, as a finding shows it. An error that "
                    "stops a file cannot be silenced.",
                )
    return codes


_CODES = _Rule(
    'a list of codes in quotes, such as ["mass-ratio", "floor-crack"]', _NAMES.accepts, _codes
)

# The keys of [export] are fields of a Layer; the other tables are so as a whole.
TABLES: Mapping[str, Mapping[str, _Rule]] = {
    "metrics": {
        "small": _LENGTH,
        "large": _LENGTH,
        "fast": _number("metres a second", 1e-6, 1e6),
        "tolerance": _LENGTH,
        "max_parts": _count(1, 100_000),
        "max_hull_vertices": _count(4, 100_000),  # a tetrahedron is the least with a volume
        "max_triangles": _count(1, 100_000_000),
    },
    "roles": dict.fromkeys(get_args(Role), _NAMES),
    "world": {
        "tick_rate": _number("ticks a second", 1, 10_000),
        "sleep": _SWITCH,
        "sleep_speed": _number("metres a second", 0, 1e6),
        "sleep_time": _number("seconds", 0, 1e6),
        "penetration_tolerance": _LENGTH,
        "penetration_correction": _number("", 0, 1),
        "simulation_distance": _LENGTH,
        "length_scale": _LENGTH,
    },
    "export": {
        "auto": _SWITCH,
        "keep_addon_properties": _SWITCH,
        "stretch_fast": _SWITCH,
        "playback": _PLAYBACK,
        "playback_tolerance": _LENGTH,
    },
    "check": {"seconds": _number("seconds", 0, 3600), "strict": _SWITCH, "silence": _CODES},
    "budgets": dict.fromkeys(TOTALS, _count(0, 1_000_000_000)),
}


def read(path: Path) -> Layer:
    try:
        return _layer(_parse(path))
    except RigidKitError as error:
        error.path = str(path)
        raise


def _parse(path: Path) -> dict[str, Any]:
    remedy = 'Write each setting as `small = 0.5`, `auto = true` or `actor = ["Enemies"]`.'
    try:
        data = limits.read_within(path, limits.MOST_SETTINGS_BYTES, "Keep only settings in it.")
        text = spelling.decode(data)
        if _DEEP_KEY.search(text):
            raise ValueError(f"a key has more than {limits.MOST_KEY_PARTS} parts")
        return tomllib.loads(text)
    except OSError as error:
        problem, remedy = error.strerror or str(error), "Check that you may read it."
    except UnicodeDecodeError:
        problem, remedy = "it is not UTF-8 text", "Save it as UTF-8."
    except RecursionError:
        problem = "its lists are nested too deeply"
    except ValueError as error:
        problem = _syntax_problem(text, str(error))
    raise RigidKitError("settings-unreadable", f"Cannot read the settings: {problem}.", remedy)


def _syntax_problem(text: str, complaint: str) -> str:
    """tomllib's complaint with the line that it means, or a better cause where one shows."""
    place = re.search(r"\(at line (\d+), column (\d+)\)", complaint)
    if place is None:
        return complaint
    line = text.split("\n")[int(place[1]) - 1]
    cause = spelling.pasted(line[int(place[2]) - 1 :][:1]) or complaint[: place.start()].strip()
    return f"line {place[1]}, {quote(line)}: {cause[0].lower()}{cause[1:]}"


def _layer(document: dict[str, Any]) -> Layer:
    tables: dict[str, dict[str, Any]] = {name: {} for name in TABLES}
    for name, entries in _known(document, TABLES, "the top level"):
        if not isinstance(entries, dict):
            raise RigidKitError(
                "setting-invalid",
                f"{name} must be a table, not {quote(entries)}.",
                f"Write [{name}] on a line of its own, and its settings below it.",
            )
        for key, value in _known(entries, TABLES[name], f"[{name}]"):
            tables[name][key] = _checked(f"{key} in [{name}]", value, TABLES[name][key])
    roles = {role: tables["roles"][role] for role in get_args(Role) if role in tables["roles"]}
    return Layer(
        tables["metrics"],
        roles,
        world=tables["world"],
        checks=tables["check"],
        budgets=tables["budgets"],
        **tables["export"],
    )


def _known(
    entries: dict[str, Any], known: Mapping[str, object], where: str
) -> Iterator[tuple[str, Any]]:
    """The entries under their proper keys, whatever letter case they were typed in."""
    seen = set()
    for typed, value in entries.items():
        key = typed.lower()
        if key not in known:
            home = next((name for name, table in TABLES.items() if key in table), None)
            raise RigidKitError(
                "setting-unknown",
                f"{quote(typed)} is unknown in {where}.",
                f"Move it under [{home}]." if home else suggest(key, known),
            )
        if key in seen:
            raise RigidKitError(
                "setting-invalid", f"{key} stands twice in {where}.", "Keep one of the two."
            )
        seen.add(key)
        yield key, value


def _checked(what: str, value: Any, rule: _Rule) -> Any:
    if not rule.accepts(value):
        is_quoted = isinstance(value, str) and rule not in (_NAMES, _PLAYBACK, _CODES)
        quotes = ", with no quotes" if is_quoted else ""
        raise RigidKitError(
            "setting-invalid", f"{what} cannot be {quote(value)}.", f"Give {rule.wanted}{quotes}."
        )
    return rule.convert(value)
