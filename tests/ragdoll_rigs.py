"""Nameless rigs with skins of known size, and an outside measure of a ragdoll's joints."""

import importlib
import math
from itertools import pairwise

import numpy as np
from scipy.spatial.transform import Rotation

from rigidkit.engine import ConeTwist, Hinge

SIDES = 16  # of a tube


def _chain(parent, names, points, radii):
    ends = zip(names, [parent, *names], pairwise(points), radii, strict=False)
    return [(name, above, head, tail, radius) for name, above, (head, tail), radius in ends]


def person():
    """1.8 m, facing -Y, with straight knees and elbows: name, parent, head, tail and radius."""
    spine = [(0, 0, z) for z in (0.9, 1.05, 1.25, 1.48, 1.58, 1.8)]
    names = ["hips", "belly", "chest", "neck", "head"]
    bones = [("root", None, (0, 0, 0), (0, 0.3, 0), 0)]
    bones += _chain("root", names, spine, (0.13, 0.12, 0.13, 0.05, 0.1))
    for side, x in (("L", 1), ("R", -1)):
        arm = [(x * reach, 0, 1.42) for reach in (0.04, 0.19, 0.49, 0.76, 0.86, 0.96)]
        names = [f"{name}.{side}" for name in ("collar", "arm", "forearm", "hand", "finger")]
        bones += _chain("chest", names, arm, (0.04, 0.05, 0.04, 0.04, 0.02))
        leg = [(0.1 * x, 0, z) for z in (0.92, 0.5, 0.06)] + [(0.1 * x, -0.22, 0.04)]
        names = [f"{name}.{side}" for name in ("thigh", "shin", "foot")]
        bones += _chain("hips", names, leg, (0.08, 0.055, 0.04))
        bones.append((f"pole.{side}", "root", (0.1 * x, -0.6, 0.5), (0.1 * x, -0.7, 0.5), 0))
    return bones


def dog():
    """It faces -Y, with straight legs."""
    spine = [(0, y, 0.6) for y in (0.35, 0.05, -0.35, -0.62)]
    bones = _chain(None, ["hips", "chest", "head"], spine, (0.11, 0.12, 0.08))
    for side, x in (("L", 0.1), ("R", -0.1)):
        for end, parent, y in (("hind", "hips", 0.3), ("fore", "chest", -0.28)):
            leg = [(x, y, z) for z in (0.55, 0.28, 0)]
            bones += _chain(parent, [f"{end}.{side}", f"{end} shin.{side}"], leg, (0.045, 0.035))
    return bones


def tubes(bones):
    """Points, quads, and each bone's vertices: an open tube about each bone that has a radius."""
    points, faces, members = [], [], {}
    for name, _, head, tail, radius in (bone for bone in bones if bone[4]):
        turn = Rotation.align_vectors([np.subtract(tail, head)], [(0, 0, 1)])[0]
        angles = np.arange(SIDES) * math.tau / SIDES
        ring = turn.apply(np.column_stack([np.cos(angles), np.sin(angles), 0 * angles]) * radius)
        first = len(points)
        points += [*(ring + head), *(ring + tail)]
        sides = ((first + k, first + (k + 1) % SIDES) for k in range(SIDES))
        faces += [(a, b, b + SIDES, a + SIDES) for a, b in sides]
        members[name] = range(first, len(points))
    return np.array(points), faces, members


def build(bones, own=None, into=None):
    """The armature "Rig", as a ragdoll, and its skin. `own`, (3, 3), takes metres to its data."""
    bpy = importlib.import_module("bpy")
    own = np.eye(3) if own is None else own
    rig = bpy.data.objects.new("Rig", bpy.data.armatures.new("Rig"))
    (into or bpy.context.scene.collection).objects.link(rig)
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for name, parent, head, tail, _ in bones:
        bone = rig.data.edit_bones.new(name)
        bone.head, bone.tail = own @ head, own @ tail
        bone.parent = parent and rig.data.edit_bones[parent]
    bpy.ops.object.mode_set(mode="OBJECT")
    matrix = np.eye(4)
    matrix[:3, :3] = np.linalg.inv(own)
    rig.matrix_world = matrix.T.tolist()
    points, faces, members = tubes(bones)
    skin = dress(rig, points @ own.T, faces, members)
    bpy.context.view_layer.objects.active = skin
    bpy.ops.rigidkit.make_ragdoll()
    return rig, skin


def dress(rig, points, faces, members):
    bpy = importlib.import_module("bpy")
    skin = bpy.data.objects.new("Skin", bpy.data.meshes.new("Skin"))
    rig.users_collection[0].objects.link(skin)
    skin.data.from_pydata(points.tolist(), [], faces)
    for name, vertices in members.items():
        skin.vertex_groups.new(name=name).add(vertices, 1, "REPLACE")
    skin.parent = skin.modifiers.new("Armature", "ARMATURE").object = rig
    return skin


def excesses(world):
    """By how much its worst joint is beyond a limit, in degrees, and how far open, in metres."""
    angles, gaps = [0.0], [0.0]
    for joint in (each.definition for each in world.joints):
        if isinstance(joint, ConeTwist | Hinge):
            (own, here), (base, there) = (
                _moved(world[end], joint) for end in (joint.body, joint.base)
            )
            gaps.append(np.linalg.norm(here - there))
            angles.append(_excess(joint, base.inv() * own))
    return math.degrees(max(angles)), max(gaps)


def _moved(body, joint):
    turn = _turn(body)
    return turn, body.position + turn.apply(np.subtract(joint.position, body.definition.position))


def _excess(joint, turn):
    if isinstance(joint, Hinge):
        axis, vector = np.divide(joint.axis, np.linalg.norm(joint.axis)), turn.as_rotvec()
        angle, astray = vector @ axis, np.linalg.norm(np.cross(vector, axis))
        return max(joint.limit[0] - angle, angle - joint.limit[1], astray)
    within = (
        Rotation.from_quat(joint.base_rotation).inv() * turn * Rotation.from_quat(joint.rotation)
    )
    swing = Rotation.align_vectors([within.apply((0, 0, 1))], [(0, 0, 1)])[0]
    twist, tilt = (swing.inv() * within).as_rotvec()[2], swing.as_rotvec()[:2]
    beyond = np.linalg.norm(tilt) * (1 - 1 / max(np.linalg.norm(tilt / joint.swing), 1e-9))
    return max(joint.twist[0] - twist, twist - joint.twist[1], beyond)


def skin_shown(skin):
    """(V, 3): its vertices in the world, as Blender's viewport has them."""
    copy = skin.evaluated_get(importlib.import_module("bpy").context.view_layer.depsgraph)
    return np.array([copy.matrix_world @ vertex.co for vertex in copy.data.vertices])


def skin_on_limbs(skin, start, world, hosts=None):
    """(V, 3): the `start` vertices, each carried by the body of its only bone, or of its host."""
    result = np.empty_like(start)
    bones = np.array([vertex.groups[0].group for vertex in skin.data.vertices])
    for group in skin.vertex_groups:
        body = world[hosts[group.name] if hosts else f"Rig/{group.name}"]
        own = bones == group.index
        result[own] = body.position + _turn(body).apply(start[own] - body.definition.position)
    return result


def _turn(body):
    return Rotation.from_quat(body.rotation) * Rotation.from_quat(body.definition.rotation).inv()
