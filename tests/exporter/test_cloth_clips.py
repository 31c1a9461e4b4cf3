"""A bake as a clip that plays once: its frames, its scale and its object's motion."""

import numpy as np
import pytest

from rigidkit.exporter.cloth.making import make_clip
from rigidkit.exporter.rotations import rotation_matrix
from waving import FRAME_RATE, flag, frames_of, in_world, played, rebaked

MM = 0.001


def wandering(seed, count, scale=(1, 1, 1)):
    """(F, 4, 4): an object that moves and turns differently on every frame."""
    random = np.random.default_rng(seed)
    turns = random.normal(size=4) + random.normal(0, 0.1, (count, 4)).cumsum(axis=0)
    matrices = np.tile(np.eye(4), (count, 1, 1))
    matrices[:, :3, :3] = [rotation_matrix(turn) * scale for turn in turns]
    matrices[:, :3, 3] = random.normal(0, 0.3, (count, 3)).cumsum(axis=0)
    return matrices


def placed(positions, matrices):
    return np.einsum("fij,fpj->fpi", matrices[:, :3, :3], positions) + matrices[:, None, :3, 3]


def as_blender_has(matrices):
    return matrices.astype(np.float32).astype(float)


def test_with_no_setting_every_frame_is_within_a_millimetre():  # cases.md, row 22
    item = flag()
    result, found = played(item)
    clip, bake = result.clip, item.cloth_bake
    assert (clip.loop, clip.start_frame, clip.seam, result.keyframes) == (False, 1, 0, None)
    for frame, positions in enumerate(bake.positions):
        sampled = clip.sample(frame / FRAME_RATE)[0]
        assert np.linalg.norm(sampled - positions[clip.points], axis=1).max() <= MM
        pinned = bake.pins[clip.points] == 1
        assert np.array_equal(sampled[pinned], bake.positions[0, clip.points[pinned]])
    assert list(found) == ["cloth-clip"]
    assert f"30 frames from frame 1, as {len(clip.targets)} morph" in found["cloth-clip"].message


@pytest.mark.parametrize("scale", [(1, 1, 1), (3, 0.5, 2), (1, -2, 1), (-1, -1, -1)])
@pytest.mark.parametrize("lead_in", [0, 5])
def test_a_moving_object_is_keyframes_and_its_scale_is_in_the_clip(scale, lead_in):
    matrices = as_blender_has(wandering(1, 20, scale))
    item = rebaked(flag(5, 20, lead_in=lead_in), matrices={"Flag": matrices})
    result, _ = played(item)
    wanted = placed(item.cloth_bake.positions, matrices)[lead_in:]
    assert np.linalg.norm(in_world(item, result) - wanted, axis=2).max() <= MM
    assert not result.clip.targets[:, ::5].any()
    assert result.position == pytest.approx(result.keyframes.positions[0])
    assert abs(np.dot(result.rotation, result.keyframes.rotations[0])) == pytest.approx(1)


def test_an_animated_scale_is_played():
    matrices = np.array([np.diag([size, 1, size, 1]) for size in np.linspace(0, 2, 20)])
    item = rebaked(flag(5, 20), matrices={"Flag": matrices})
    result, _ = played(item)
    assert result.keyframes is None
    wanted = placed(item.cloth_bake.positions, matrices)
    assert in_world(item, result) == pytest.approx(wanted, abs=MM)


def test_a_cloth_that_is_fixed_to_its_carrier_needs_no_keyframes():
    hero = wandering(2, 20)
    hero[:, :3, 3] += 100
    matrices = {"Flag": as_blender_has(hero @ wandering(3, 1)), "Hero": as_blender_has(hero)}
    item = rebaked(flag(5, 20, lead_in=7), matrices=matrices)
    for carrier in ("Hero", "Flag"):
        result, _ = played(item, carrier)
        assert result.keyframes is None
        assert result.position == pytest.approx(item.matrix[:3, 3])


def test_keyframes_leave_out_what_the_carrier_does():
    hero, own = wandering(2, 20, (2, 2, 2)), wandering(3, 20)
    item = rebaked(flag(5, 20), matrices={"Flag": hero @ own, "Hero": hero}, start=-3, first=1)
    wanted = placed(item.cloth_bake.positions, hero[4] @ own)[4:]
    assert in_world(item, played(item, "Hero")[0]) == pytest.approx(wanted, abs=MM)


def test_a_bake_that_is_not_finite_gives_a_finding_and_no_clip():
    item = flag(5, 20)
    item.cloth_bake.positions[12, 3] = np.nan
    result, found = played(item)
    assert result is None
    assert "frame 13" in found["cloth-unplayable"].message


def test_a_bake_that_blows_up_is_told_so_and_one_that_only_grows_is_not():
    item = flag(5, 20)
    growing = np.array([np.diag([size, size, size, 1]) for size in np.linspace(0.01, 1, 20)])
    assert "cloth-exploded" not in played(rebaked(item, matrices={"Flag": growing}))[1]
    item.cloth_bake.positions[12:, 3] *= 1e6
    found = played(item)[1]
    assert "frame 13" in found["cloth-exploded"].message and "cloth-tolerance-missed" not in found


def test_a_tolerance_that_float32_cannot_hold_is_a_warning():
    item = flag(5, 20, tolerance=1e-5)
    far = rebaked(item, positions=item.cloth_bake.positions + np.float32(5000))
    result, found = played(far)
    assert "cloth-tolerance-missed" in found
    assert frames_of(result.clip) == pytest.approx(far.cloth_bake.positions, abs=result.clip.error)


def test_an_equal_bake_is_not_worked_on_twice_and_keeps_its_findings():
    first, again = played(flag(5, 20, seed=7)), played(flag(5, 20, seed=7))
    assert again[0] is first[0]
    assert again[1] == first[1]
    changed = flag(5, 20, seed=7)
    changed.cloth_bake.positions[-1, -1] += 0.1
    assert played(changed)[0].clip != first[0].clip
    assert played(flag(5, 20, seed=7, tolerance=0.02))[0].clip != first[0].clip


def test_the_bake_is_left_alone_and_progress_only_rises():
    item, shares = flag(9, 40, seed=8, loop="range"), []
    before = item.cloth_bake.positions.copy()
    make_clip(item, None, FRAME_RATE, shares.append, [])
    assert np.array_equal(item.cloth_bake.positions, before)
    assert shares == sorted(shares)
    assert shares[-1] == 1
