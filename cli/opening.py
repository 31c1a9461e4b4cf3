"""The Scene of a file, be it a .blend, a mesh file or an export."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..exporter.findings import Finding, RigidKitError
from ..exporter.formats.files import FORMATS, decode, load
from ..exporter.scene import Scene
from .inputs import check_input, needs_blender
from .terminal import Terminal
from .workers.jobs import job_for
from .workers.pool import Pool

Opened = tuple[Scene, tuple[Finding, ...]]


def open_scene(options: Namespace, terminal: Terminal, *, with_cloth: bool = True) -> Opened:
    return open_scenes([options.file], options, terminal, with_cloth=with_cloth)[0]


def open_scenes(
    paths: Sequence[Path], options: Namespace, terminal: Terminal, *, with_cloth: bool = True
) -> list[Opened]:
    """An input goes by way of the binary form, so it gives just what its export would."""
    for path in paths:
        _check(path)
    opened: dict[Path, Opened] = {
        path: (load(path), ()) for path in paths if not needs_blender(path)
    }
    inputs = [path for path in dict.fromkeys(paths) if path not in opened]
    jobs = [replace(job_for(path, options), with_cloth=with_cloth) for path in inputs]
    at_fault = paths[0]
    try:
        with Pool(dict(enumerate(jobs)), 1, terminal, options.verbose) as pool:
            for index, outcome in pool.outcomes():
                at_fault = inputs[index]
                if outcome.error:
                    raise outcome.error
                scene = decode(outcome.contents[FORMATS["binary"].suffix])
                opened[inputs[index]] = scene, outcome.findings
    except RigidKitError as error:
        error.path = error.path or str(at_fault)
        raise
    return [opened[path] for path in paths]


def _check(path: Path) -> None:
    error = check_input(path) if needs_blender(path) else None
    if os.path.isdir(path):
        error = RigidKitError(
            "file-wrong-kind", "This is a folder.", "Give one of the files in it."
        )
    if error:
        error.path = str(path)
        raise error
