"""The Scene of one file, be it a .blend, a mesh file or an export."""

from __future__ import annotations

import os
from argparse import Namespace
from dataclasses import replace

from ..exporter.findings import Finding, RigidKitError
from ..exporter.formats.files import FORMATS, decode, load
from ..exporter.scene import Scene
from .arguments import job_for
from .inputs import check_input, needs_blender
from .pool import Pool
from .terminal import Terminal


def open_scene(
    options: Namespace, terminal: Terminal, *, with_cloth: bool = True
) -> tuple[Scene, tuple[Finding, ...]]:
    """An input goes by way of the binary form, so it gives just what its export would."""
    try:
        if os.path.isdir(options.file):
            raise RigidKitError(
                "file-wrong-kind", "This is a folder.", "Give one of the files in it."
            )
        if not needs_blender(options.file):
            return load(options.file), ()
        return _open_in_blender(options, terminal, with_cloth)
    except RigidKitError as error:
        error.path = error.path or str(options.file)
        raise


def _open_in_blender(
    options: Namespace, terminal: Terminal, with_cloth: bool
) -> tuple[Scene, tuple[Finding, ...]]:
    if error := check_input(options.file):
        raise error
    job = replace(job_for(options.file, options), with_cloth=with_cloth)
    with Pool([job], 1, terminal, options.verbose) as pool:
        _, outcome = next(pool.outcomes())
    if outcome.error:
        raise outcome.error
    return decode(outcome.contents[FORMATS["binary"].suffix]), outcome.findings
