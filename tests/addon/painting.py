"""Painting the open file, and a player for the result that follows only glTF's specification."""

import json
import struct
import zlib

import numpy as np
import staging as s

COMPONENTS = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def paint(source=None):
    from rigidkit.addon.visuals import BlenderPainter
    from rigidkit.exporter.pipeline import prepare

    source, findings = source or s.read(), []
    scene = prepare(source)[0]
    return Player(BlenderPainter(source, scene, findings).glb(), scene, findings)


class Player:
    def __init__(self, data, scene=None, findings=()):
        self.data, self.scene, self.findings = data, scene, findings
        (length,) = struct.unpack_from("<I", data, 12)
        self.json, self.binary = json.loads(data[20 : 20 + length]), data[28 + length :]
        self.nodes = self.json.get("nodes", [])
        self.parents = {c: n for n, node in enumerate(self.nodes) for c in node.get("children", ())}
        self.clips = {clip["name"]: clip for clip in self.json.get("animations", ())}

    def codes(self):
        return [(finding.code, finding.object) for finding in self.findings]

    def node(self, name):
        return next(node for node in self.nodes if node["name"] == name)

    def primitives(self, name):
        return self.json["meshes"][self.node(name)["mesh"]]["primitives"]

    def material(self, name, part=0):
        return self.json["materials"][self.primitives(name)[part]["material"]]

    def attribute(self, name, key, part=0):
        return self.array(self.primitives(name)[part]["attributes"][key])

    def image(self, use):
        image = self.json["images"][self.json["textures"][use["index"]]["source"]]
        return self.view(image["bufferView"])

    def view(self, index):
        view = self.json["bufferViews"][index]
        return self.binary[view.get("byteOffset", 0) :][: view["byteLength"]]

    def array(self, index):
        accessor = self.json["accessors"][index]
        kind, shape = COMPONENTS[accessor["componentType"]], (-1, WIDTHS[accessor["type"]])
        if "sparse" not in accessor:
            return np.frombuffer(self.view(accessor["bufferView"]), kind).reshape(shape)
        where, values = (accessor["sparse"][key] for key in ("indices", "values"))
        rows = np.frombuffer(self.view(where["bufferView"]), COMPONENTS[where["componentType"]])
        result = np.zeros((accessor["count"], shape[1]))
        result[rows] = np.frombuffer(self.view(values["bufferView"]), kind).reshape(shape)
        return result

    def length(self, clip):
        return max(self.array(each["input"]).max() for each in self.clips[clip]["samplers"])

    def posed(self, seconds, clips):
        nodes = [dict(node) for node in self.nodes]
        for clip in clips:
            for channel in clip["channels"]:
                sampler, target = clip["samplers"][channel["sampler"]], channel["target"]
                times = self.array(sampler["input"])[:, 0]
                columns = self.array(sampler["output"]).reshape(len(times), -1).T
                value = [np.interp(seconds, times, column) for column in columns]
                nodes[target["node"]][target["path"]] = value
        return nodes

    def world(self, nodes, index):
        node, matrix = nodes[index], np.eye(4)
        x, y, z, w = node.get("rotation", (0, 0, 0, 1))
        cross = np.array([(0, -z, y), (z, 0, -x), (-y, x, 0)])
        turn = np.eye(3) + 2 * (w * cross + cross @ cross) / (x * x + y * y + z * z + w * w)
        matrix[:3, :3], matrix[:3, 3] = turn * node.get("scale", 1), node.get("translation", 0)
        return self.world(nodes, self.parents[index]) @ matrix if index in self.parents else matrix

    def triangles(self, seconds=0, clip=None):
        """All that is drawn, (T, 3, 3), Z up and facing as it is drawn: in `clip`, or by itself."""
        chosen = [self.clips[clip]] if clip else [c for c in self.clips.values() if "extras" in c]
        nodes, found = self.posed(seconds, chosen), [np.empty((0, 3, 3))]
        shown = list(self.json["scenes"][0]["nodes"])
        for index in shown:  # grows as it goes
            shown += (node := nodes[index]).get("children", ())
            mesh = self.json["meshes"][node["mesh"]] if "mesh" in node else {}
            for primitive in mesh.get("primitives", ()):
                points = self._points(nodes, index, mesh, primitive)
                corners = self.array(primitive["indices"]).reshape(-1, 3)
                mirrored = np.linalg.det(self.world(nodes, index)) < 0
                found.append(points[corners[:, ::-1] if mirrored else corners])
        return np.concatenate(found)[..., (0, 2, 1)] * (1, -1, 1)

    def _points(self, nodes, index, mesh, primitive):
        node, attributes = nodes[index], primitive["attributes"]
        points = self.array(attributes["POSITION"])
        weights = node.get("weights", mesh.get("weights", ()))
        for weight, target in zip(weights, primitive.get("targets", ()), strict=True):
            points = points + weight * self.array(target["POSITION"])
        matrices = self.world(nodes, index)
        if "skin" in node:
            skin = self.json["skins"][node["skin"]]
            binds = self.array(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)
            joints = np.array([self.world(nodes, joint) for joint in skin["joints"]]) @ binds
            pulls = joints[self.array(attributes["JOINTS_0"])]
            matrices = (pulls * self.array(attributes["WEIGHTS_0"])[..., None, None]).sum(axis=1)
        return (matrices @ np.c_[points, np.ones(len(points))][..., None])[:, :3, 0]


def blenders_points(frame=1):
    """The vertices of all meshes that Blender shows at that frame, in metres."""
    bpy = s.blender()
    bpy.context.scene.frame_set(frame)
    found = []
    for one in bpy.context.evaluated_depsgraph_get().object_instances:
        if one.object.type == "MESH" and len(one.object.data.polygons):
            found += [one.matrix_world @ vertex.co for vertex in one.object.data.vertices]
    return np.array(found) * bpy.context.scene.unit_settings.scale_length


def gap(first, second):
    """The greatest distance from a point of either to the other's nearest."""
    distances = np.linalg.norm(first.reshape(-1, 1, 3) - second.reshape(1, -1, 3), axis=2)
    return max(distances.min(axis=0).max(), distances.min(axis=1).max())


def volume(triangles):
    return np.linalg.det(triangles).sum() / 6


def assert_plays_as_blender(player, frames=(1, 4, 7, 10), clip=None):
    for frame in frames:
        assert gap(player.triangles((frame - 1) / 24, clip), blenders_points(frame)) < 1e-4, frame


def png(path, color=(200, 40, 10)):
    def chunk(kind, body):
        check = zlib.crc32(kind + body)
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", check)

    head = chunk(b"IHDR", struct.pack(">IIBBBBB", 2, 2, 8, 2, 0, 0, 0))
    rows = chunk(b"IDAT", zlib.compress((b"\0" + bytes(color) * 2) * 2))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + head + rows + chunk(b"IEND", b""))
    return path


def material(obj, name="Paint", **feeds):
    """A Principled material. Each of `feeds` is an input, and the type of a node that feeds it."""
    bpy = s.blender()
    result = bpy.data.materials.new(name)
    if bpy.app.version < (5, 0):
        result.use_nodes = True
    obj.data.materials.append(result)
    tree, made = result.node_tree, []
    for socket, kind in feeds.items():
        made.append(tree.nodes.new(f"ShaderNode{kind}"))
        shader = tree.nodes["Principled BSDF"]
        tree.links.new(made[-1].outputs[0], shader.inputs[socket.replace("_", " ")])
    return result, *made


def textured(obj, path, name="Paint"):
    if not obj.data.uv_layers:
        obj.data.uv_layers.new()
    result, node = material(obj, name, Base_Color="TexImage")
    node.image = s.blender().data.images.load(str(path))
    return result, node


def rigged(name="Arm", into=None, **attributes):
    """An armature of two bones that bend in "Wave", and a cube with one vertex that none pulls."""
    bpy = s.blender()
    rig = bpy.context.view_layer.objects.active = s.add(f"{name}Rig", bpy.data.armatures.new(name))
    bpy.ops.object.mode_set(mode="EDIT")
    lower, upper = (rig.data.edit_bones.new(bone) for bone in ("Lower", "Upper"))
    s.assign(lower, head=(0, 0, -0.5), tail=(0.1, 0, 0), roll=0.4)
    s.assign(upper, head=(0.1, 0, 0), tail=(0, 0.2, 0.5), parent=lower)
    bpy.ops.object.mode_set(mode="OBJECT")
    if into:
        bpy.context.scene.collection.objects.unlink(rig)
        into.objects.link(rig)
    skin = s.cube(name, into, parent=s.assign(rig, **attributes), location=(0.1, 0, 0.2))
    skin.vertex_groups.new(name="No bone").add(range(8), 1, "REPLACE")
    skin.vertex_groups.new(name="Upper").add([1, 3, 5, 7], 0.6, "REPLACE")
    skin.vertex_groups.new(name="Lower").add(range(1, 7), 0.3, "REPLACE")
    s.modifier(skin, "ARMATURE", object=rig)
    bend(rig, "Wave", "Upper", (0.8, 0.6, 0, 0))
    return rig, skin


def bend(rig, action, bone, turn):
    s.keyed(rig, f'pose.bones["{bone}"].rotation_quaternion', {1: (1, 0, 0, 0), 10: turn})
    rig.animation_data.action.name = action


def stash(block):
    data = block.animation_data
    action, track = data.action, data.nla_tracks.new()
    track.strips.new(action.name, 1, action)
    track.mute, data.action = True, None
    return action


def play(block, action):
    data = s.assign(block.animation_data, action=action)
    if hasattr(action, "slots"):
        data.action_slot = action.slots[0]


def shape_key(obj, name, vertex, offset, values=None):
    if not obj.data.shape_keys:
        obj.shape_key_add(name="Basis")
    key = s.assign(obj.shape_key_add(name=name, from_mix=False), value=0)
    key.data[vertex].co = np.add(key.data[vertex].co, offset)
    if values:
        s.keyed(obj.data.shape_keys, f'key_blocks["{name}"].value', values)
    return key
