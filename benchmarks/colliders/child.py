"""A call in a process of its own, so that a crash or a hang ends only that."""

from __future__ import annotations

import multiprocessing
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import TypeVar

T = TypeVar("T")


class Failed(Exception):
    """Its text fits a table's cell."""


def in_child(call: Callable[[], T], seconds: float) -> T:
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_answer, args=(call, sender))
    process.start()
    sender.close()
    try:
        if not receiver.poll(seconds):
            raise Failed(f"no answer in {seconds:g} s")
        answer = receiver.recv()
    except (EOFError, BrokenPipeError):
        process.join()
        raise Failed(f"crashed with status {process.exitcode}") from None
    finally:
        process.kill()
        process.join()
        receiver.close()
    if isinstance(answer, Failed):
        raise answer
    return answer


def _answer(call: Callable[[], object], sender: Connection) -> None:
    try:
        sender.send(call())
    except Exception as error:
        sender.send(Failed(" ".join(f"{type(error).__name__}: {error}".split())))
