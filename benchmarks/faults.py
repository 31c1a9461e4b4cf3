"""Plant faults in sound levels, and count those that the checks find and blame rightly."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor

if __name__ == "__main__":  # NumPy counts its threads as it is imported
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[variable] = "1"

from planting.scoring import FAULTS, SOUND, Score, score
from report import table

TARGET = 0.95  # of faults are found, and blamed on the right object
COLUMNS = ("Fault", "Ways", "Planted", "Found", "Blamed rightly", "And nothing else told")


def holds(scores: Sequence[Score]) -> bool:
    faulty = [each for each in scores if each.name != SOUND]
    quiet = all(each.is_perfect for each in scores if each.name == SOUND)
    return quiet and sum(each.blamed for each in faulty) >= TARGET * len(faulty)


def report(scores: Sequence[Score]) -> str:
    sound = [each for each in scores if each.name == SOUND]
    faulty = [each for each in scores if each.name != SOUND]
    kinds: dict[str, list[Score]] = {}
    for each in faulty:
        kinds.setdefault(FAULTS[each.name].kind, []).append(each)
    rows = [_row(kind, group) for kind, group in (*kinds.items(), ("All", faulty))]
    alarmed = sum(not each.is_perfect for each in sound)
    verdict = "The target holds." if holds(scores) else "The target does **not** hold."
    summary = f"{alarmed} of {len(sound)} sound levels raised a warning or an error. {verdict}"
    return f"{table(COLUMNS, rows)}\n\n{summary}"


def _row(kind: str, scores: Sequence[Score]) -> list[str]:
    counts = (
        len({each.name for each in scores}),
        len(scores),
        sum(each.found for each in scores),
        sum(each.blamed for each in scores),
        sum(each.told_once for each in scores),
    )
    return [kind, *map(str, counts)]


def account(result: Score) -> str:
    """Of a level that did not score perfectly."""
    lines = [f"{result.name}, seed {result.seed}"]
    if result.name != SOUND:
        fate = "told with more" if result.blamed else "misblamed" if result.found else "missed"
        lines[0] += f": {fate}; planted in {' or '.join(n or 'the file' for n in result.culprits)}"
    lines += [f"  {each.code}: {each.object}: {each.message}" for each in result.alarms]
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="FAULT", help=f"or '{SOUND}'; by default, all")
    parser.add_argument("--seed", type=int, default=0, help="the first (default: 0)")
    parser.add_argument("--levels", type=int, default=5, help="for each fault (default: 5)")
    parser.add_argument("--sound", type=int, default=100, help="sound levels (default: 100)")
    parser.add_argument("--jobs", type=int, default=1, help="processes (default: 1)")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - {SOUND, *FAULTS}:
        parser.error(f"no fault is named {min(unknown)}; choose from {', '.join(FAULTS)}")
    cases = [
        (name, arguments.seed + number)
        for name in arguments.names or (SOUND, *FAULTS)
        for number in range(arguments.sound if name == SOUND else arguments.levels)
    ]
    scores = []
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for result in pool.map(score, *zip(*cases, strict=True)):
            scores.append(result)
            if not result.is_perfect:
                print(account(result), file=sys.stderr)
    print(report(scores))
    sys.exit(not holds(scores))


if __name__ == "__main__":
    main()
