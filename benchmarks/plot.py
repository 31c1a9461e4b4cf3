"""Draw the JSON that run.py wrote, and print its tables again."""

from __future__ import annotations

import argparse
from pathlib import Path

from matplotlib.figure import Figure

from report import report
from results import OURS, Results

STYLES = {  # label, marker, and a colour of the Okabe-Ito palette
    "rigidkit": ("RigidKit", "o", "#0072b2"),
    "blender": ("Blender's bake", "s", "#e69f00"),
    "pybullet": ("pybullet", "^", "#999999"),
    "rapier": ("Rapier", "D", "#009e73"),
}


def draw(found: Results) -> Figure:
    """A row for each scene, with a mark at each engine's cost."""
    scenes = found.scenes()
    figure = Figure(figsize=(8.5, 1.5 + 0.36 * len(scenes)), layout="constrained")
    axes = figure.subplots()
    for engine, (label, marker, colour) in STYLES.items():
        ran = [(r.cost, row) for row, s in enumerate(scenes) if (r := found.find(s, engine))]
        if ran:
            size, layer = (70, 4) if engine == OURS else (40, 3)
            axes.scatter(
                *zip(*ran, strict=True), size, colour, marker=marker, label=label, zorder=layer
            )
    for row, scene in enumerate(scenes):
        if (ours := found.find(scene, OURS)) and (speed := found.speed(ours)):
            words = f"{speed:.1f}x faster" if speed >= 1 else f"{1 / speed:.1f}x slower"
            axes.text(1.02, row, words, transform=axes.get_yaxis_transform(), va="center")
    axes.text(1.02, 1, "RigidKit against\nBlender", transform=axes.transAxes, va="bottom")
    axes.axvline(1, color="#555555", linewidth=0.8, linestyle="--")
    axes.set(xscale="log", ylim=(len(scenes) - 0.4, -0.6))
    axes.set_xlabel("CPU seconds for a simulated second (less is better; dashed: real time)")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set_yticks(range(len(scenes)), scenes)
    axes.grid(color="#e4e4e4")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=len(STYLES), frameon=False)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the file of `run.py -o`")
    parser.add_argument("picture", type=Path, help="a .png or .svg file")
    arguments = parser.parse_args()
    try:
        found = Results.from_json(arguments.results.read_text(encoding="utf-8"))
    except (OSError, ValueError, KeyError, TypeError) as error:
        parser.error(f"{arguments.results} is not a file that run.py wrote: {error}")
    if not found.results:
        parser.error(f"{arguments.results} holds no scene; give run.py at least one")
    try:
        draw(found).savefig(arguments.picture, dpi=120)
    except (OSError, ValueError) as error:
        parser.error(f"{arguments.picture} cannot be written: {error}")
    print(report(found))


if __name__ == "__main__":
    main()
