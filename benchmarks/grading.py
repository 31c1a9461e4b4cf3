"""One grader for every engine: it sees only a scene and the poses that an engine gave for it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from overlap import OverlapGauge
from scenes import Floats, Setup

FRAME_RATE = 24  # Blender's default: every engine hands over its poses at this rate
LOST_DEPTH = 0.5  # m: a body whose origin is this far under the floor has fallen through
FAR_AWAY = 1e6  # m: a body beyond this has exploded
FEW_BODIES = 100  # up to this many, overlap is measured in every frame; above it, in every fourth


@dataclass(frozen=True)
class Recording:
    """An engine's run: the pose of each body after each frame."""

    positions: Floats  # (frames, bodies, 3)
    rotations: Floats  # (frames, bodies, 4): x, y, z, w
    cpu_seconds: float = 0.0


@dataclass(frozen=True)
class Grade:
    """Lengths are metres. A measure that the scene gives no meaning to is None."""

    lost: int  # bodies that ever fell through the floor, flew away or stopped being finite
    peak_overlap: float
    final_overlap: float
    final_speed: float  # m/s, of the fastest body
    drift: float | None  # the farthest that any body ends from its start
    median_drift: float | None  # tells one fallen body from a stack that sags as a whole
    joint_gap: float | None  # the widest that any joint ever opens


def frame_count(setup: Setup) -> int:
    return round(setup.seconds * FRAME_RATE)


def grade(setup: Setup, recording: Recording) -> Grade:
    """Judge a run. Lost bodies are counted, and left out of the overlaps and the speed."""
    positions = recording.positions
    kept = ~_lost(setup, recording)
    peak, final = _overlaps(setup, recording, np.flatnonzero(kept).tolist())
    last_move = np.linalg.norm(positions[-1, kept] - positions[-2, kept], axis=1)
    drifts = _drifts(setup, positions[-1])
    return Grade(
        lost=int((~kept).sum()),
        peak_overlap=peak,
        final_overlap=final,
        final_speed=float(last_move.max(initial=0)) * FRAME_RATE,
        drift=float(drifts.max()) if setup.standing else None,
        median_drift=float(np.median(drifts)) if setup.standing else None,
        joint_gap=_joint_gap(setup, recording) if setup.pivots else None,
    )


def _lost(setup: Setup, recording: Recording) -> NDArray[np.bool_]:
    sane = (np.abs(recording.positions) < FAR_AWAY).all(axis=2)  # false for NaN too
    sane &= np.isfinite(recording.rotations).all(axis=2)
    x, y, z = np.moveaxis(np.where(sane[..., None], recording.positions, 0), 2, 0)
    dynamic = np.array([body.motion == "dynamic" for body in setup.bodies])
    return np.asarray((~sane | (dynamic & (z < setup.floor(x, y) - LOST_DEPTH))).any(axis=0))


def _drifts(setup: Setup, positions: Floats) -> Floats:
    moved = np.linalg.norm(positions - [body.position for body in setup.bodies], axis=1)
    dynamic = [body.motion == "dynamic" for body in setup.bodies]
    return np.asarray(np.nan_to_num(moved[dynamic], nan=np.inf, posinf=np.inf))


def _overlaps(setup: Setup, recording: Recording, kept: list[int]) -> tuple[float, float]:
    """The deepest overlap of the run, and that of its last frame."""
    if not kept:
        return 0.0, 0.0
    gauge = OverlapGauge([setup.bodies[index] for index in kept])
    stride = 1 if len(setup.bodies) <= FEW_BODIES else 4
    deepest = [0.0]
    for frame in range(len(recording.positions) - 1, -1, -stride):  # the last frame comes first
        matrices = Rotation.from_quat(recording.rotations[frame, kept]).as_matrix()
        deepest.append(gauge.deepest(recording.positions[frame, kept], matrices, deepest[-1]))
    return deepest[-1], deepest[1]


def _joint_gap(setup: Setup, recording: Recording) -> float:
    if not (np.isfinite(recording.positions).all() and np.isfinite(recording.rotations).all()):
        return np.inf

    def track(index: int, point: Floats) -> Floats:
        """Where the body carries, frame by frame, the point of the world that it started at."""
        body = setup.bodies[index]
        arm = Rotation.from_quat(body.rotation).inv().apply(point - body.position)
        turned = Rotation.from_quat(recording.rotations[:, index]).apply(arm)
        return np.asarray(recording.positions[:, index] + turned)

    gaps = [
        track(pivot.first, np.array(pivot.point)) - track(pivot.second, np.array(pivot.point))
        for pivot in setup.pivots
    ]
    return float(np.linalg.norm(gaps, axis=2).max())
