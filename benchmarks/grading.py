"""One grader for every engine: it sees only a scene and the poses that an engine gave for it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from overlap import OverlapGauge
from setups import Floats, Setup

FRAME_RATE = 24  # Blender's default: every engine hands over its poses at this rate
LOST_DEPTH = 0.5  # m: a body whose origin is this far under the floor has fallen through
FAR_AWAY = 1e6  # m: a body beyond this has exploded
FEW_BODIES = 100  # up to this many, overlap is measured in every frame; above it, in every fourth


@dataclass(frozen=True)
class Recording:
    """An engine's run: the pose of each body after each frame."""

    positions: Floats  # (frames, bodies, 3)
    rotations: Floats  # (frames, bodies, 4): x, y, z, w
    cpu_seconds: float = 0.0  # for building the world, stepping it and storing the poses
    start_seconds: float = 0.0  # the part of that until the first frame was stored

    @classmethod
    def of_dynamic(cls, setup: Setup, poses: Floats, *seconds: float) -> Recording:
        """From the dynamic bodies' poses alone, (frames, dynamic bodies, 7)."""
        whole = np.tile([(*b.position, *b.rotation) for b in setup.bodies], (len(poses), 1, 1))
        whole[:, setup.dynamic()] = poses
        return cls(whole[..., :3], whole[..., 3:], *seconds)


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
        joint_gap=_joint_gap(setup, recording) if setup.joints else None,
    )


def _lost(setup: Setup, recording: Recording) -> NDArray[np.bool_]:
    sane = (np.abs(recording.positions) < FAR_AWAY).all(axis=2)  # false for NaN too
    sane &= np.isfinite(recording.rotations).all(axis=2)
    x, y, z = np.moveaxis(np.where(sane[..., None], recording.positions, 0), 2, 0)
    lost, dynamic = ~sane.all(axis=0), setup.dynamic()
    floor = setup.floor(x[:, dynamic], y[:, dynamic])
    lost[dynamic] |= (z[:, dynamic] < floor - LOST_DEPTH).any(axis=0)
    return np.asarray(lost)


def _drifts(setup: Setup, positions: Floats) -> Floats:
    moved = np.linalg.norm(positions - [body.position for body in setup.bodies], axis=1)
    return np.asarray(np.nan_to_num(moved[setup.dynamic()], nan=np.inf, posinf=np.inf))


def _overlaps(setup: Setup, recording: Recording, kept: list[int]) -> tuple[float, float]:
    """The deepest overlap of the run, and that of its last frame."""
    dynamic = setup.dynamic()[kept]
    if not dynamic.any():
        return 0.0, 0.0
    place = {index: number for number, index in enumerate(kept)}
    joined = [
        (place[base], place[body])
        for joint, (base, body) in zip(setup.joints, setup.joint_ends(), strict=True)
        if base in place and body in place and not joint.collide
    ]
    visited = recording.positions[:, kept][:, dynamic].reshape(-1, 3)
    gauge = OverlapGauge([setup.bodies[index] for index in kept], joined, visited)
    stride = 1 if dynamic.sum() <= FEW_BODIES else 4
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
        track(base, np.array(joint.position)) - track(body, np.array(joint.position))
        for joint, (base, body) in zip(setup.joints, setup.joint_ends(), strict=True)
    ]
    return float(np.linalg.norm(gaps, axis=2).max())
