"""The keys that each command prints under `--json`, from runs on the frozen examples."""

import contextlib
import dataclasses
import io
import json
from pathlib import Path

from rigidkit import cli
from rigidkit.cli.simulation import _SoftEnding
from rigidkit.exporter.playtests.statement import Played

FROZEN = Path(__file__).parent / "exporter" / "frozen"
OLD, NEW = FROZEN / "version_1.rk.json", FROZEN / "version_1_shared_keys.rk.json"
RUNS = {
    "export": ["absent.blend"],  # which fails without starting Blender, and has every key
    "inspect": [NEW],
    "simulate": [NEW, "--seconds", 0],
    "check": [NEW, "--seconds", 0],
    "diff": [OLD, NEW],
}
# These lists are empty in those runs: an export has no playtests, and its soft bodies are disabled.
UNSEEN = {"simulate": ("soft_bodies[]", _SoftEnding), "check": ("files[].playtests[]", Played)}
# What `inspect` prints as the native format does, which pins those keys. These are its own there.
AS_STORED = ("world", "joints[]", "controllers[]", "surroundings[]")
AS_STORED += ("bodies[].shapes[]", "bodies[].materials[]")
ADDED = ("figures", "vertices", "triangles")


def printed(command):
    out = io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(io.StringIO()):
        cli.run([command, *map(str, RUNS[command]), "--json"])
    return json.loads(out.getvalue())


def paths(value, above="", stored=()):
    if isinstance(value, list):
        for item in value:
            yield from paths(item, f"{above}[]", stored)
    elif isinstance(value, dict):
        for key, item in value.items():
            if above not in stored or key in ADDED:
                yield (path := f"{above}.{key}".lstrip("."))
                yield from paths(item, path, stored)


def json_keys():
    yield "# Where `inspect` prints a part of the native format, only what it adds is listed."
    for command in RUNS:
        found = set(paths(printed(command), stored=AS_STORED if command == "inspect" else ()))
        if command in UNSEEN:
            above, kind = UNSEEN[command]
            found |= {f"{above}.{field.name}" for field in dataclasses.fields(kind)}
        yield f"rigidkit {command}"
        yield from (f"    {path}" for path in sorted(found))
