"""Fuzz one of RigidKit's file readers with atheris. docs/development.md has the method."""

from __future__ import annotations

import argparse
import importlib
import os
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

import atheris

_MEMORY = 2 << 30  # bytes of address space, of which Python, NumPy and atheris take a part
_LONGEST = 1 << 16  # bytes of input: three times the largest seed
_HANG = 120  # s on the clock: only for a call into C, which the judge cannot interrupt


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reader", choices=("json", "binary", "blend"))
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("-o", "--output", type=Path, default=Path("build/fuzz"))
    options = parser.parse_args()
    folder = options.output / options.reader
    seeds, read, mutate = _target(options.reader)
    judge = importlib.import_module("judge").Judge(read, folder / "faults")
    inputs = folder / "inputs"
    inputs.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (inputs / f"seed-{number}").write_bytes(seed)
    resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))
    end = time.monotonic() + 60 * options.minutes

    def attempt(data: bytes) -> None:
        judge(data)
        if time.monotonic() > end:  # atheris itself never returns
            print(judge.summary(), flush=True)
            os._exit(1 if judge.faults else 0)

    def mutator(data: bytes, room: int, seed: int) -> bytes:
        random = Random(seed)
        # Most of what the fuzzer keeps is refused early, and a change seldom gets it further.
        sound = random.choice((None, seeds, judge.accepted))
        return mutate(random.choice(sound) if sound else data, random, _scramble)[:room]

    flags = [f"-max_len={_LONGEST}", f"-timeout={_HANG}", f"-artifact_prefix={folder}/"]
    atheris.Setup([sys.argv[0], *flags, str(inputs)], attempt, custom_mutator=mutator)
    atheris.Fuzz()


def _target(name: str) -> tuple[list[bytes], Callable[[bytes], object], Any]:
    """Its seeds, its reader and its mutation. What is imported here reports its coverage."""
    sys.path.append(str(Path(__file__).parents[2] / "tests"))  # for the writer of old files
    with atheris.instrument_imports(include=["rigidkit"]):
        module = importlib.import_module("blends" if name == "blend" else "native")
    if name == "blend":
        return module.seeds(), module.read, module.mutate
    read, mutate = getattr(module, f"read_{name}"), getattr(module, f"mutate_{name}")
    return list(module.seeds(name)), read, mutate


def _scramble(data: bytes) -> bytes:
    return atheris.Mutate(data, min(len(data) + 64, _LONGEST))


if __name__ == "__main__":
    main()
