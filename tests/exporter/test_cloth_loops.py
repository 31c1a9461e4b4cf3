"""Lead-ins and loops."""

import re

import numpy as np
import pytest

from waving import FRAME_RATE, cape, cloth, flag, frames_of, in_world, played, rebaked

MM = 0.001


def steps(frames):
    """(F,): the farthest that a point moves into each frame of a loop."""
    return np.linalg.norm(frames - np.roll(frames, 1, axis=0), axis=2).max(axis=1)


def kinks(frames):
    bends = np.roll(frames, 1, axis=0) - 2 * frames + np.roll(frames, -1, axis=0)
    return np.linalg.norm(bends, axis=2).mean(axis=1)


def threads(frames):
    """(F,): the mean length of the cloth, from its pins to its hem."""
    side = round(frames.shape[1] ** 0.5)
    links = np.diff(frames.reshape(-1, side, side, 3), axis=2)
    return np.linalg.norm(links, axis=3).sum(axis=2).mean(axis=1)


def swinging(frames, period, angle=0.5):
    """A flat flag that swings about its pole, as a door does."""
    flat = flag(5, 1, wind=0).cloth_bake.positions[0]
    angles = angle * np.sin(2 * np.pi * np.arange(frames) / period + 1)[:, None]
    x, _, z = flat.T
    return np.stack(np.broadcast_arrays(x * np.cos(angles), x * np.sin(angles), z), axis=2)


def test_a_lead_in_by_hand_counts_from_the_first_wanted_frame():
    item = rebaked(flag(frames=40, lead_in=4), start=-10, first=1)
    clip = played(item)[0].clip
    assert clip.start_frame == 5
    assert frames_of(clip) == pytest.approx(item.cloth_bake.positions[15:], abs=MM)


def test_a_lead_in_that_takes_all_leaves_the_last_pose():
    item = flag(frames=10, lead_in=10, loop="best")
    result, found = played(item)
    assert {"cloth-lead-in-too-long", "cloth-not-looped"} < found.keys()
    assert np.array_equal(frames_of(result.clip), item.cloth_bake.positions[-1:])


@pytest.mark.parametrize("seed", range(3))
def test_a_flag_that_never_rests_still_gets_a_lead_in(seed):
    result, found = played(flag(7, 200, seed=seed, settling=30, lead_in=None))
    assert 15 <= result.clip.start_frame <= 60  # by then 86 % of its sag is done, or all
    assert f"frame {result.clip.start_frame}" in found["cloth-lead-in"].message


@pytest.mark.parametrize("count", [100, 150, 200])
def test_a_gust_is_no_part_of_the_lead_in(count):
    positions = flag(7, count, settling=20).cloth_bake.positions.copy()
    gust = np.exp(-(((np.arange(count) - 0.45 * count) / 6) ** 2))[:, None]
    positions[:, :, 2] += gust * positions[0, :, 0]
    assert 10 <= played(cloth(positions, lead_in=None))[0].clip.start_frame <= 35


def test_a_flag_that_starts_flat_amid_its_waves_loses_its_first_swing():
    time = np.arange(120)[:, None, None]
    yaw = 0.5 * np.sin(2 * np.pi * time / 48) * (1 - np.exp(-time / 3))  # it turns back at 12
    flat = swinging(1, 48, angle=0)
    positions = flat + yaw * flat[:, :, :1] * (0, 1, 0)
    assert 10 <= played(cloth(positions, lead_in=None))[0].clip.start_frame <= 16


def test_a_cloth_that_comes_to_rest_is_cut_there_and_no_later():
    item = flag(7, 200, wind=0, settling=30, lead_in=None)
    clip = played(item)[0].clip
    assert np.ptp(frames_of(clip), axis=0).max() < 0.01
    assert clip.start_frame < 60


@pytest.mark.parametrize("item", [flag(7, 200, lead_in=None), flag(5, 60, wind=0, lead_in=None)])
def test_a_cloth_that_starts_settled_loses_next_to_nothing(item):
    assert played(item)[0].clip.start_frame <= 10


def test_a_cape_settles_although_it_keeps_swaying():
    assert 15 <= played(cape(5, 160, settling=30, lead_in=None))[0].clip.start_frame <= 60


def test_a_cloth_that_never_settles_keeps_half_and_says_so():
    result, found = played(flag(5, 40, wind=0, settling=200, lead_in=None))
    assert len(result.clip.weights) == 20
    assert "still settling" in found["cloth-lead-in"].message


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("loop", ["best", "range"])
def test_a_flag_in_wind_loops_with_no_jump_and_no_repeated_frame(loop, seed):  # cases.md, row 23
    item = flag(9, 250, seed=seed, loop=loop)
    result, found = played(item)
    frames = frames_of(result.clip)
    assert result.clip.loop
    assert len(frames) == 250 if loop == "range" else len(frames) >= 125
    assert steps(frames)[0] <= 1.5 * np.median(steps(frames))
    assert steps(frames).min() > 0.2 * np.median(steps(frames))
    assert kinks(frames)[[-1, 0]].max() < 1.3 * kinks(item.cloth_bake.positions)[1:-1].max()
    assert not result.clip.targets[:, item.cloth_bake.pins == 1].any()

    simulated = item.cloth_bake.positions[result.clip.start_frame - 1 :][: len(frames)]
    moved = np.linalg.norm(frames - simulated, axis=2).max(axis=1)
    assert moved[:-24].max() <= MM
    assert result.clip.seam == pytest.approx(moved.max(), abs=MM)
    said = re.search(r"at most ([\d.]+) mm", found["cloth-loop"].message)
    assert float(said[1]) * MM == pytest.approx(moved.max(), abs=2 * MM)


def test_the_best_loop_finds_the_motions_own_period():
    clip = played(cloth(swinging(100, 29), loop="best"))[0].clip
    assert len(clip.weights) == 58
    assert clip.seam < 1e-5


def test_waves_that_are_out_of_step_neither_shrink_nor_go_limp():
    positions = swinging(110, 16, angle=0.8)  # 84 frames are 5¼ swings
    frames = frames_of(played(cloth(positions, loop="range", lead_in=26, blend=26))[0].clip)
    shares = np.linspace(0, 1, 26)[:, None, None]
    faded = (1 - shares) * positions[-26:] + shares * positions[:26]
    assert threads(faded).min() < 0.9 * 1.5
    assert threads(frames) == pytest.approx(1.5, rel=0.02)
    assert frames[-21:-5, :, 1].std() > 0.9 * positions[:16, :, 1].std()


def test_a_last_frame_that_repeats_the_first_is_dropped():
    clip = played(cloth(swinging(25, 24), loop="range"))[0].clip
    assert len(clip.weights) == 24
    assert clip.seam < 0.03  # its steps are up to 0.2 m


def test_a_loop_back_to_the_modelled_pose_is_a_warning():
    _, found = played(flag(7, 120, wind=0.1, settling=20, loop="range"))
    assert found["cloth-loop-shows"].severity == "warning"


def test_a_still_cloth_loops_quietly():
    result, found = played(flag(5, 30, wind=0, loop="best"))
    assert (len(result.clip.targets), result.clip.seam) == (0, 0)
    assert all(finding.severity == "note" for finding in found.values())


@pytest.mark.parametrize("loop", ["best", "range"])
@pytest.mark.parametrize(
    ("count", "lead_in", "start"), [(130, 0, 1), (130, 10, -6), (48, 0, 1), (24, 0, 1), (40, 9, 1)]
)
def test_a_cape_loops_over_whole_cycles_in_step_with_its_bones(loop, count, lead_in, start):
    item = rebaked(cape(5, count, loop=loop, lead_in=lead_in), start=start, first=start)
    result, found = played(item)
    frames, bake = frames_of(result.clip), item.cloth_bake
    assert len(frames) % 24 == 0
    assert (result.clip.start_frame - 1) % 24 == 0
    bones = bake.positions[(np.arange(len(frames)) + 1 - start) % 24]
    assert frames[:, bake.pins == 1] == pytest.approx(bones[:, bake.pins == 1], abs=MM)
    assert steps(frames).max() < 1.5 * steps(bake.positions)[1:].max()
    assert "cloth-pins-slip" not in found


@pytest.mark.parametrize("count", [24, 25, 150])
def test_a_cycle_that_no_action_declares_is_kept_to_as_well(count):
    result, found = played(rebaked(cape(5, count, loop="best"), period=None))
    assert len(result.clip.weights) % 24 == 0
    assert result.clip.start_frame % 24 == 1
    assert "cloth-pins-slip" not in found


@pytest.mark.parametrize("seed", range(40))
def test_any_settings_give_a_sound_clip(seed):
    random = np.random.default_rng(seed)
    count, period = int(random.integers(1, 50)), int(random.integers(1, 30))
    item = cape(
        3,
        count,
        period=period,
        stride=seed % 2,
        loop=("best", "range")[seed // 2 % 2],
        lead_in=(None, 0, int(random.integers(50)))[seed % 3],
        blend=(None, 1, 99, int(random.integers(1, 20)))[random.integers(4)],
    )
    pins = item.cloth_bake.pins * (0, 0.5, 1, 1)[random.integers(4)]
    start = 1 - int(random.integers(count))
    timeline, declared = int(random.integers(-40, 60)), (None, period)[random.integers(2)]
    item = rebaked(item, start=start, timeline_start=timeline, pins=pins, period=declared)
    clip = played(item)[0].clip
    assert 1 <= clip.start_frame < start + count
    assert len(clip.weights) <= start + count - 1
    assert clip.error <= MM
    assert threads(frames_of(clip)) == pytest.approx(1, abs=0.25)


def test_pins_that_cannot_loop_are_blended_with_a_warning():
    result, found = played(cape(5, 15, loop="range"))
    assert "24 frames" in found["cloth-pins-slip"].remedy
    pins = frames_of(result.clip)[:, ::5]
    assert steps(pins)[0] < 1.5 * np.median(steps(pins))


def test_an_object_that_walks_on_is_followed_once_while_its_folds_loop():
    result, found = played(cape(5, 100, stride=1.2, loop="best", lead_in=10))
    keys = result.keyframes
    assert result.clip.loop and not keys.loop
    assert keys.times == pytest.approx([0, 99 / FRAME_RATE])
    assert keys.positions == pytest.approx(np.array([(0, 0, 0), (0, -1.2 * 99 / 24, 0)]))
    assert "cloth-loop-travels" in found


def test_a_root_bone_that_walks_on_does_not_drag_the_blend_back():
    item = cape(5, 96, loop="range")
    walking = item.cloth_bake.positions - np.outer(np.arange(96), (0, 0.05, 0))[:, None]
    item = rebaked(item, positions=walking.astype(np.float32))
    result, found = played(item)
    assert in_world(item, result)[:, ::5] == pytest.approx(walking[:, ::5], abs=MM)
    assert result.clip.seam < 0.5  # it walks 4.8 m
    assert "cloth-pins-slip" not in found


def test_an_object_that_sways_loops_its_keyframes_with_the_clip():
    sway = np.tile(np.eye(4), (100, 1, 1))
    sway[:, 0, 3] = np.sin(2 * np.pi * np.arange(100) / 20 + 1)
    item = rebaked(flag(5, 100, loop="best"), matrices={"Flag": sway}, period=20)
    result, _ = played(item)
    keys, count = result.keyframes, len(result.clip.weights)
    assert keys.loop
    assert keys.times[-1] == pytest.approx(result.clip.duration)
    assert keys.positions[:, 0] == pytest.approx(sway[: count + 1, 0, 3], abs=1e-6)
