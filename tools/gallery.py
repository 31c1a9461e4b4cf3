"""Draw the bodies of any files on one sheet: each mesh beside its colliders, with the reason."""

from __future__ import annotations

import argparse
import os
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from rigidkit.cli.inputs import gather, needs_blender
from rigidkit.engine.values import Array
from rigidkit.exporter import load
from rigidkit.exporter.findings import RigidKitError
from rigidkit.exporter.pipeline import prepare
from rigidkit.exporter.report.drawing import draw, framing
from rigidkit.exporter.report.solids import collider_part, visual_part
from rigidkit.exporter.rotations import rotation_matrix
from rigidkit.exporter.scene import Scene, SceneBody
from rigidkit.exporter.settings import Layer
from rigidkit.exporter.source import SourceObject

PAPER = np.array([0.965, 0.965, 0.975])
_GAP, _CAPTION = 10, 62  # pixels between cards, and under their pictures
_LETTER = 6.4  # pixels that a letter of a reason takes
_DPI = 72  # so that a point is a pixel


def scene_of(path: Path, options: argparse.Namespace) -> Scene:
    if not needs_blender(path):
        return load(path)
    from rigidkit.addon.files import read_file

    source = read_file(path)
    if options.compound:
        source = replace(source, objects=tuple(map(_as_compound, source.objects)))
    metrics = {"tolerance": options.tolerance} if options.tolerance else {}
    return prepare(source, Layer(metrics))[0]


def _as_compound(item: SourceObject) -> SourceObject:
    """A mesh that joins a prop is left alone: a shape of its own would make it a body."""
    joins = item.parent is not None and item.rigid_body is None
    return item if joins else replace(item, game=replace(item.game, shape="compound"))


def bodies_of(options: argparse.Namespace) -> Iterator[SceneBody]:
    for path in options.paths:
        for file in [entry.path for entry in gather([path], None)]:
            try:
                bodies = scene_of(file, options).bodies
            except RigidKitError as error:
                sys.exit(f"error: {error}")
            for entry in bodies:
                chosen = fnmatch(entry.name, options.only) and entry.name not in options.skip
                if chosen and (entry.visual or entry.body.colliders):
                    yield entry


def pictures(entry: SceneBody, options: argparse.Namespace) -> Array:
    """The mesh and its colliders, side by side, turned as the body is."""
    axes = rotation_matrix(entry.body.rotation)
    mesh = [visual_part(entry.visual, axes)] if entry.visual else []
    parts = [collider_part(each, index, axes) for index, each in enumerate(entry.body.colliders)]
    size, clouds = options.size, [part.points for part in mesh + parts]
    camera = framing(clouds, size, size, options.heading, options.pitch)
    both = np.hstack([draw(mesh, camera), draw(parts, camera)])
    return PAPER + (both[..., :3] - PAPER) * both[..., 3:]


def sheet(bodies: list[SceneBody], options: argparse.Namespace) -> Figure:
    size, columns = options.size, min(options.columns, len(bodies))
    wide, high = 2 * size + _GAP, size + _CAPTION + _GAP
    width, height = columns * wide + _GAP, -(-len(bodies) // columns) * high + _GAP
    figure = Figure((width / _DPI, height / _DPI), _DPI)
    canvas = np.ones((height, width, 3))
    for index, entry in enumerate(bodies):
        left, top = _GAP + index % columns * wide, _GAP + index // columns * high
        canvas[top : top + size + _CAPTION, left : left + 2 * size] = PAPER
        canvas[top : top + size, left : left + 2 * size] = pictures(entry, options)
        reason = textwrap.fill(entry.reason, int((2 * size - 24) / _LETTER), max_lines=2)
        x, y = (left + 12) / width, 1 - (top + size) / height
        # Names are text: a dollar sign must not start a formula.
        figure.text(x, y, entry.name, size=15, weight="bold", va="top", parse_math=False)
        figure.text(x, y - 22 / height, reason, size=12, color="0.3", va="top", parse_math=False)
    figure.figimage(canvas, zorder=-1)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="what `rigidkit` reads or writes")
    add("-o", "--output", type=Path, required=True, metavar="PNG")
    add("--only", default="*", metavar="PATTERN", help="the names of the bodies to draw")
    add("--skip", action="append", default=[], metavar="NAME", help="a body not to draw")
    add("--compound", action="store_true", help="choose Compound for every body")
    add("--tolerance", type=float, metavar="METRES")
    add("--columns", type=int, default=4, metavar="N")
    add("--size", type=int, default=200, metavar="PIXELS", help="of one picture")
    add("--heading", type=float, default=32, metavar="DEGREES", help="of the view; 0 looks along Y")
    add("--pitch", type=float, default=28, metavar="DEGREES", help="of the view, downward")
    options = parser.parse_args()
    if not (bodies := list(bodies_of(options))):
        sys.exit("error: There is no body to draw.")
    sheet(bodies, options).savefig(options.output)
    print(f"{len(bodies)} drawn in {options.output}", flush=True)
    os._exit(0)  # the bpy wheels can crash in Python's own shutdown


if __name__ == "__main__":
    main()
