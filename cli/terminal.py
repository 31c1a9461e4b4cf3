"""The two streams: results on standard output, and all else on standard error."""

from __future__ import annotations

import errno
import json
import os
import re
import shutil
import sys
import unicodedata
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import TextIO

# Control characters, line separators, changes of writing direction, and undecodable bytes.
_HARMFUL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_READER_GONE = (errno.EPIPE, errno.EINVAL)  # Windows reports a closed pipe as EINVAL


def harmless(text: str) -> str:
    """`text` with whatever could steer a terminal, or fake a line, spelt as an escape."""
    return _HARMFUL.sub(lambda match: match[0].encode("unicode_escape").decode("ascii"), text)


def width(text: str) -> int:
    """The columns that `text` takes: two for a Chinese letter, none for an accent."""
    return sum(
        0 if unicodedata.combining(letter) else 1 + (unicodedata.east_asian_width(letter) in "WF")
        for letter in text
    )


def table(rows: Sequence[Sequence[str]], right: Collection[int] = ()) -> list[str]:
    """`rows` in aligned columns; those numbered in `right` end flush, as numbers should."""
    cells = [[harmless(cell) for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]

    def padded(column: int, cell: str) -> str:
        padding = " " * (widths[column] - width(cell))
        return padding + cell if column in right else cell + padding

    return ["  ".join(padded(*entry) for entry in enumerate(row)).rstrip() for row in cells]


class Terminal:
    """Prints lines. A reader that has gone, as in `rigidkit export | head`, stops nothing."""

    def __init__(self) -> None:
        self.lost_results: OSError | None = None  # why standard output failed, if it did
        self._live = sys.stderr is not None and sys.stderr.isatty()
        self._status_width = 0

    def result(self, *lines: str) -> None:
        self._result("".join(harmless(line) + "\n" for line in lines))

    def result_json(self, data: object) -> None:
        self._result(json.dumps(data, indent=2, allow_nan=False) + "\n")

    def say(self, *lines: str) -> None:
        self.status("")
        _write(sys.stderr, "".join(harmless(line) + "\n" for line in lines))

    def announce(self, line: str) -> None:
        """A step of progress: passing on a terminal, and a line of its own in a log."""
        if self._live:
            self.status(line)
        else:
            self.say(line)

    def status(self, line: str) -> None:
        """Progress that the next line replaces. A log gets none of it."""
        if not self._live or not (line or self._status_width):
            return
        text = harmless(line)
        while text and width(text) >= shutil.get_terminal_size().columns:
            text = text[1:]  # a line that wraps could not be wiped, and its end says most
        _write(sys.stderr, f"\r{' ' * self._status_width}\r{text}")
        self._status_width = width(text)

    def _result(self, text: str) -> None:
        self.status("")
        error = _write(sys.stdout, text)
        if error and error.errno not in _READER_GONE:
            self.lost_results = error


def _write(stream: TextIO | None, text: str) -> OSError | None:
    if stream is None:
        return None
    encoding = getattr(stream, "encoding", None) or "utf-8"
    try:
        stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
        stream.flush()
    except OSError as error:
        discard(stream)  # Python flushes once more as it exits, and would complain
        return error
    return None


def discard(stream: TextIO) -> None:
    """Send all that `stream` has not yet written, or is ever given, to nowhere."""
    with suppress(OSError), open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())
