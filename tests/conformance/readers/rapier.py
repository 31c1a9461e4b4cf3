"""Rapier under Node, through the example loader in examples/web."""

import shutil
from pathlib import Path

from . import Reading, State
from .node import run_node

FORMAT = "binary"
WEB = Path(__file__).parents[3] / "examples" / "web"


def why_not():
    if shutil.which("node") is None:
        return "Node.js is not installed"
    if not (WEB / "node_modules" / "@dimforge" / "rapier3d-compat").is_dir():
        return "run `npm install` in examples/web"
    return None


def read(files, seconds):
    answers = run_node(Path(__file__).with_suffix(".mjs"), {"files": files, "seconds": seconds})
    return [_reading(answer, seconds) for answer in answers]


def _reading(answer, seconds):
    if "bodies" not in answer:
        return Reading(complaints=answer["complaints"])
    return Reading(
        bodies={name: State(*map(tuple, state)) for name, state in answer["bodies"]},
        simulated=seconds > 0,
        overlaps=set(map(tuple, answer["overlaps"])),
        drawn={name: tuple(map(tuple, box)) for name, box in answer["drawn"]},
        colliders={name: tuple(map(tuple, box)) for name, box in answer["colliders"]},
        properties=dict(answer["properties"]),
        complaints=answer["complaints"],
        warnings=answer["warnings"],
    )
