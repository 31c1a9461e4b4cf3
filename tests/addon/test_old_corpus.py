"""Real games by other people: their exports hold what another reader found in the files."""

import json
import math
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pytest

from rigidkit.exporter import load
from rigidkit.exporter.pipeline import draft

CORPUS = Path(__file__).resolve().parents[3] / "shared" / "corpus" / "legacy"
FILES = json.loads((CORPUS / "expected.json").read_text())["files"] if CORPUS.is_dir() else {}
ABSENT = pytest.param("", marks=pytest.mark.skip(reason="../shared is absent"))
SHAPES = {"CONVEX_HULL": "HULL", "TRIANGLE_MESH": "TRIANGLEMESH"}
ACTOR, GHOST, NEVER_SLEEPS = 1 << 2, 1 << 9, 1 << 12
MOVING = ("DYNAMIC", "RIGID_BODY")
# expected.json says nothing of faces. These meshes have collision off on all of theirs.
FACELESS = {
    "cargo/basicOrientation7.4.1.blend": {
        "Head", "Tail", *(f"m{leg}.{end}" for leg in range(1, 7) for end in (1, 2))
    }
}  # fmt: skip


@pytest.mark.parametrize("name", FILES or [ABSENT])
def test_it_exports_as_it_was_made_and_runs(bpy, tmp_path, name):
    from rigidkit.addon.files import read_file
    from rigidkit.addon.visuals import BlenderPainter

    made = draft(read_file(CORPUS / name), ["binary"])
    (content,) = made.finish("game", BlenderPainter)[0].values()
    (tmp_path / "game.rkb").write_bytes(content)
    scene, file = load(tmp_path / "game.rkb"), FILES[name]
    entries = {one.name: one for one in (*scene.entries, *scene.soft_bodies)}
    faceless = {one.object for one in made.findings if one.code == "nothing-collides"}
    assert faceless == FACELESS.get(name, set())
    (old_scene,) = file["scenes"].values()
    world = old_scene.get("gm") or file["worlds"][old_scene["world"]]
    assert scene.settings.gravity == pytest.approx((0, 0, -world["gravity"]))
    assert scene.settings.tick_rate == world.get("ticrate", 60)

    def is_active(old):
        return file["version"] >= 280 or bool(old["lay"] & old_scene["lay"])

    wanted = defaultdict(list)  # by body: a collider for each object that it is made of
    for own, old in file["objects"].items():
        if old["properties"]:
            check_properties(entries[own], old)
        if old["derived"]["shape"] is None:
            assert own not in {one.name for one in scene.bodies}
            continue
        root = own
        while parent := file["objects"][root]["parent"]:
            if is_active(file["objects"][parent]) and not is_active(old):
                break
            root = parent
        is_carried = root != own and file["objects"][root]["derived"]["physics_type"] in MOVING
        if old["derived"]["physics_type"] == "SOFT_BODY":
            assert entries[own].body.mass == pytest.approx(old["mass"])
            check_filter(entries[own], old)
            assert 0 < len(entries[own].holders) <= len(old["joints"])
        elif is_carried and not old["derived"]["gameflag"] & GHOST:
            wanted[root] += [] if own in faceless else [shape_of(old)]
        else:
            check_body(entries[own], old, file, is_root=root == own, is_carried=is_carried)
            assert entries[own].enabled == is_active(old), own
            wanted[own] += [] if own in faceless else [shape_of(old, is_welded=is_carried)]
    for own, shapes in wanted.items():
        found = [described(collider.shape) for collider in entries[own].body.colliders]
        assert sorted(found) == sorted(shapes), own

    # A joint is left out, with a warning, only where both its ends are now one body.
    rigid = [
        old for old in file["objects"].values() if old["derived"]["physics_type"] != "SOFT_BODY"
    ]
    told = Counter(one.code for one in made.findings)
    kept = len(scene.joints) - told["game-ghost-welded"]
    assert kept + told["constraint-one-body"] == sum(len(old.get("joints", ())) for old in rigid)

    running = scene.world()
    running.step(5)
    poses = [(*running[one.name].position, *running[one.name].rotation) for one in scene.bodies]
    assert running.time == pytest.approx(5, abs=0.02) and np.isfinite(poses).all()
    assert all(np.isfinite(one.positions).all() for one in running.soft_bodies)


def check_properties(entry, old):
    found = {name: (one.type.upper(), one.value) for name, one in entry.properties.items()}
    for one in old["properties"]:
        assert found[one["name"]] == (one["type_name"], one["value"]), entry.name


def shape_of(old, is_welded=False):
    kind = SHAPES.get(old["derived"]["shape"], old["derived"]["shape"])
    kind = "HULL" if is_welded and kind == "TRIANGLEMESH" else kind
    return kind, np.float32(old["inertia"] if kind == "SPHERE" else 0)


def described(shape):
    kind = type(shape).__name__.upper()
    return kind, np.float32(shape.radius if kind == "SPHERE" else 0)


def check_filter(entry, old):
    wanted = old.get("col_group", 1) & 0xFFFF, old.get("col_mask", 255) & 0xFFFF
    assert (entry.body.group, entry.body.mask) == wanted, entry.name


def check_body(entry, old, file, is_root, is_carried):
    body, flags, kind = entry.body, old["derived"]["gameflag"], old["derived"]["physics_type"]
    found = entry.actor, body.trigger, not body.can_sleep
    assert found == tuple(bool(flags & bit) for bit in (ACTOR, GHOST, NEVER_SLEEPS)), entry.name
    check_filter(entry, old)
    first = file["materials"].get(next(iter(old["materials"]), None))
    surface = old if "upbgeversion" in file else first or {"friction": 0.5, "reflect": 0}
    for material in (collider.material for collider in body.colliders):
        wanted = surface["friction"], surface["reflect"]
        assert (material.friction, material.restitution) == pytest.approx(wanted), entry.name
    moves = is_root and kind in MOVING
    assert body.motion == ("dynamic" if moves or is_carried else "static"), entry.name
    if not moves:
        return
    assert body.mass == pytest.approx(old["mass"]), entry.name
    lost = [-math.expm1(-rate) for rate in (body.linear_damping, body.angular_damping)]
    assert lost == pytest.approx([old["damping"], old["rdamping"]]), entry.name
    locks = [bool(old["gameflag2"] >> bit & 1) for bit in range(2, 8)]
    locks[3:] = [lock or kind == "DYNAMIC" for lock in locks[3:]]
    assert [*body.lock_position, *body.lock_rotation] == locks, entry.name
