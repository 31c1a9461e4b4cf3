"""What a reader owes every input: a result or a RigidKitError, soon, and with no warning."""

from __future__ import annotations

import signal
import time
import traceback
import warnings
from collections import Counter, deque
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from rigidkit.exporter.findings import RigidKitError

LIMIT = 1.0  # s of CPU time for one input


class TooSlow(BaseException):
    """No Exception, which a reader might catch."""


class Judge:
    """Tries inputs on `read`, and keeps in `folder` the first one of each fault."""

    def __init__(self, read: Callable[[bytes], object], folder: Path, limit: float = LIMIT) -> None:
        self._read, self._folder, self._limit = read, folder, limit
        self.answers: Counter[str] = Counter()  # "read", or an error's code
        self.faults: Counter[str] = Counter()  # by the exception and where it was raised
        self.slowest = 0.0  # s of CPU time
        self.accepted: deque[bytes] = deque(maxlen=500)  # the last inputs that gave a result

    def __call__(self, data: bytes) -> None:
        began = time.process_time()
        try:
            self.answers[self._answer(data)] += 1
        except (Exception, TooSlow) as error:
            self._keep(data, error)
        self.slowest = max(self.slowest, time.process_time() - began)

    def summary(self) -> str:
        inputs = self.answers.total() + self.faults.total()
        lines = [f"{inputs:,} inputs in {time.process_time():.0f} s of CPU time"]
        lines += [f"the slowest took {self.slowest:.3f} s"]
        lines += [f"{count:>10,} {answer}" for answer, count in self.answers.most_common()]
        lines += [f"{count:>10,} FAULT {fault}" for fault, count in self.faults.most_common()]
        return "\n".join(lines)

    def _answer(self, data: bytes) -> str:
        before = signal.signal(signal.SIGPROF, _interrupt)
        signal.setitimer(signal.ITIMER_PROF, self._limit)
        try:
            with warnings.catch_warnings(action="error"):
                self._read(data)
        except RigidKitError as error:
            return error.finding.code
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            signal.signal(signal.SIGPROF, before)
        self.accepted.append(data)
        return "read"

    def _keep(self, data: bytes, error: BaseException) -> None:
        frames = traceback.extract_tb(error.__traceback__)
        frame = [each for each in frames if "site-packages" not in each.filename][-1]
        fault = f"{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}"
        if fault not in self.faults:
            self._folder.mkdir(parents=True, exist_ok=True)
            (self._folder / fault).write_bytes(data)
            told = "".join(traceback.format_exception(error))
            (self._folder / f"{fault}.txt").write_text(told, "utf-8", "backslashreplace")
        self.faults[fault] += 1


def _interrupt(*_: object) -> NoReturn:
    raise TooSlow
