"""The CPU time that one thread spends in chosen functions. Runs inside Blender."""

from __future__ import annotations

import functools
import time
from collections import defaultdict
from collections.abc import Callable
from typing import Any


class Clock:
    """Each second goes to the innermost timed function alone, so the accounts add up."""

    def __init__(self) -> None:
        self.seconds: defaultdict[str, float] = defaultdict(float)
        self._inner = 0.0  # spent in timed functions under the one that runs now

    def watch(self, owner: Any, name: str, account: str) -> None:
        """Replace a module's or a class's function with one that is timed."""
        setattr(owner, name, self.timed(getattr(owner, name), account))

    def timed(self, function: Callable[..., Any], account: str) -> Callable[..., Any]:
        @functools.wraps(function)
        def wrapper(*arguments: Any, **options: Any) -> Any:
            outer, self._inner = self._inner, 0.0
            start = time.thread_time()
            try:
                return function(*arguments, **options)
            finally:
                spent = time.thread_time() - start
                self.seconds[account] += spent - self._inner
                self._inner = outer + spent

        return wrapper

    def take(self) -> dict[str, float]:
        """The seconds in each account since the last call."""
        taken = dict(self.seconds)
        self.seconds.clear()
        return taken
