"""The abilities of all targets, as the manual's table. `python -m` prints it."""

from __future__ import annotations

import sys
from collections.abc import Iterable

from .abilities import Ability, Converted, Held
from .features import FEATURES
from .known import TARGETS
from .telling import BUDGET_KEY


def table() -> str:
    targets = TARGETS.values()
    rows = [
        ["Feature", "Key", *(target.title for target in targets)],
        *(
            [one.title, f"`{one.key}`", *(_cell(target.abilities[one]) for target in targets)]
            for one in FEATURES
        ),
        ["A hull's vertices, at most", f"`{BUDGET_KEY}`", *(f"{t.hull_vertices}" for t in targets)],
    ]
    head, *body = map(_row, rows)
    return "".join([head, "|---" * len(rows[0]) + "|\n", *body])


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |\n"


def _cell(ability: Ability) -> str:
    if isinstance(ability, Held):
        return ability.how
    if isinstance(ability, Converted):
        change = f"**becomes** {ability.into}"
    else:
        change = f"**left out** (`{ability.key}`)" if ability.key else "**left out**"
    return f"{ability.only.how}. {ability.only.what}: {change}" if ability.only else change


if __name__ == "__main__":
    sys.stdout.write(table())
