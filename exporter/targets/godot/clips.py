"""Starting the animations of the .glb: those of scenery, of bodies' children and of skins.

Godot's importer makes one player, which runs one animation at a time, and has each animation hold
all other animated nodes at rest. So all that plays on Blender's timeline is joined into one. What
loops there comes round with the timeline; a second animation then repeats it, and holds the rest.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...findings import Finding
from ..glb import Glb, Json
from ..names import unique_names
from ..together import is_marked, joined, length_of
from . import naming
from .text import Fields, SceneText, string_name

FIRST, REPEATED = "Timeline", "TimelineLoop"  # the importer loops one whose name ends so
# Joined animations also stay apart, up to this many. Each gains a track for every animated node.
MOST_APART = 32
_WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}


def add_autoplay(text: SceneText, glb: Glb, findings: list[Finding]) -> None:
    animations: list[Json] = glb.document.get("animations", [])
    playing = [each for each in animations if is_marked(each, "autoplay")]
    if len(playing) > MOST_APART:
        animations[:] = [each for each in animations if not is_marked(each, "autoplay")]
    given = (each.get("name", "") for each in animations)
    names = unique_names(given, naming.clip_name, (FIRST, REPEATED))
    for animation, name in zip(animations, names, strict=True):
        animation["name"] = name
    if not playing:
        return

    loops = [is_marked(each, "loop") for each in playing]
    findings += _pausing(glb, playing)
    fields: Fields = {"autoplay": REPEATED if all(loops) else FIRST}
    if not all(loops):
        animations.append(joined(FIRST, playing))
    if any(loops):
        repeated = [each if is_marked(each, "loop") else _ended(glb, each) for each in playing]
        animations.append(joined(REPEATED, repeated))
        if not all(loops):
            fields[f"next/{FIRST}"] = string_name(REPEATED)
    text.change(naming.PLAYER, fields)


def _pausing(glb: Glb, playing: list[Json]) -> Iterator[Finding]:
    """Loops last as long as the timeline, except that of a cloth's wearer, which may be longer."""
    lengths = [length_of(glb, each) for each in playing]
    for animation, length in zip(playing, lengths, strict=True):
        if is_marked(animation, "loop") and (pause := max(lengths) - length):
            yield Finding(
                "godot-loop-pauses",
                "warning",
                None,
                f"The loop '{animation['name']}' stands still for {pause:.2f} s in each round, "
                "since Godot plays it together with a longer one that carries cloth.",
                "Export the character from a scene of its own, and instance it in the level.",
            )


def _ended(glb: Glb, animation: Json) -> Json:
    """With each channel's last key alone. The painter's keys are float32, and have no tangents."""
    accessors, samplers = glb.document["accessors"], []
    start = glb.add_accessor(np.zeros(1, np.float32), bounds=True)
    for sampler in animation["samplers"]:
        values = accessors[sampler["output"]]
        count = values["count"] // accessors[sampler["input"]]["count"]  # one for each shape key
        skipped = (values["count"] - count) * _WIDTHS[values["type"]] * np.float32().itemsize
        last = {key: values[key] for key in ("bufferView", "componentType", "type")}
        last |= {"byteOffset": values.get("byteOffset", 0) + skipped, "count": count}
        samplers.append({"input": start, "output": glb.add("accessors", last)})
    return animation | {"samplers": samplers}
