"""Users' names as unique names that a program or a disk accepts."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable

# Windows opens a device for these, whatever suffix follows.
_DEVICES = re.compile(r"(con|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³])", re.IGNORECASE)


def folded(name: str) -> str:
    """As Windows and macOS compare names."""
    return unicodedata.normalize("NFC", name).casefold()


def unique_names(
    names: Iterable[str], safe: Callable[[str], str], taken: Iterable[str] = ()
) -> list[str]:
    """A safe name for each of `names`. They differ from each other and from `taken`, in any case.

    A name that is safe as it stands keeps it before one that is only made to look like it. The
    others gain "_2", "_3" and so on, which must leave a safe name safe.
    """
    given = list(names)
    results = [safe(name) for name in given]
    used = set(map(folded, taken))
    clashing = []
    for index in sorted(range(len(given)), key=lambda index: results[index] != given[index]):
        if folded(results[index]) in used:
            clashing.append(index)
        used.add(folded(results[index]))
    counts: dict[str, int] = {}
    for index in clashing:
        base = results[index]
        while folded(results[index]) in used:
            counts[base] = counts.get(base, 1) + 1
            results[index] = f"{base}_{counts[base]}"
        used.add(folded(results[index]))
    return results


def word(name: str, most_bytes: int, blank: str) -> str:
    """Letters and digits of any script, and underscores. It is a safe file name on every system."""
    normal = unicodedata.normalize("NFC", name)
    kept = "".join(c if unicodedata.category(c)[0] in "LMN" else "_" for c in normal)
    short = kept.encode()[:most_bytes].decode(errors="ignore")
    if not short.strip("_"):
        return blank
    return f"{short}_" if _DEVICES.fullmatch(short) else short
