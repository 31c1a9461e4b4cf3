"""Run a RigidKit scene in pybullet.

python load.py level.rkb                # watch it
python load.py level.rkb --seconds 3    # print where the bodies end up
"""

from __future__ import annotations

import argparse
import json
import sys
import time

import numpy as np
import pybullet as bullet

from rigidkit_pybullet import STEP, Level, read


def _watch(level: Level) -> None:
    places = np.array([level.pose(name)[0] for name in level.bodies] or [(0, 0, 0)])
    middle = np.median(places, axis=0)
    reach = np.percentile(np.linalg.norm(places - middle, axis=1), 90)
    bullet.resetDebugVisualizerCamera(3 + 1.3 * reach, 30, -30, middle)
    bullet.configureDebugVisualizer(bullet.COV_ENABLE_GUI, False)
    start = time.perf_counter()
    try:
        while True:
            level.step()
            time.sleep(max(0, start + level.time - time.perf_counter()))
    except (bullet.error, KeyboardInterrupt):  # the window was closed
        return


def main() -> None:
    parser = argparse.ArgumentParser(description="Run a RigidKit scene in pybullet.")
    parser.add_argument("file", help="an .rkb or an .rk.json")
    parser.add_argument("--seconds", type=float, help="run so long with no window, then print")
    options = parser.parse_args()
    try:
        scene = read(options.file)
    except (OSError, ValueError) as error:
        sys.exit(str(error))
    watching = options.seconds is None
    bullet.connect(bullet.GUI if watching else bullet.DIRECT)
    bullet.configureDebugVisualizer(bullet.COV_ENABLE_RENDERING, False)  # or each body is a frame
    level = Level(scene, visuals=watching)
    bullet.configureDebugVisualizer(bullet.COV_ENABLE_RENDERING, True)
    for warning in level.warnings:
        print(f"Warning: {warning}", file=sys.stderr)
    if watching:
        _watch(level)
        return
    while level.time < options.seconds - STEP / 2:
        level.step()
    for name, body in level.bodies.items():
        if body.get("motion") != "static":
            print(json.dumps(name), *(f"{value:.3f}" for value in level.pose(name)[0]))


if __name__ == "__main__":
    main()
