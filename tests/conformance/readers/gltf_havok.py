"""Runs a .glb in Havok, the engine of the physics extension's reference loader.

No registry has a loader, so this is one, written from the specification's text. It flattens the
nodes into bodies and joints, which gltf_havok.mjs simulates. It ignores what only extras hold.
"""

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from . import Reading, State
from .gltf_file import HERE, File, lacks, z_up
from .node import run_node

FORMAT = "gltf"
RATE = 120  # steps a second
AROUND = np.linspace(0, 2 * np.pi, 64, endpoint=False)  # Havok has no tapered shapes but hulls


def why_not():
    return lacks("@babylonjs/havok")


def read(files, seconds):
    return run([path.read_bytes() for path in files], seconds)


def run(contents, seconds):
    levels = [Level(File(data), round(seconds * RATE)) for data in contents]
    request = {"rate": RATE, "levels": [level.plan for level in levels]}
    results = run_node(HERE / "gltf_havok.mjs", request)
    return [level.reading(result) for level, result in zip(levels, results, strict=True)]


class Level:
    def __init__(self, file, steps):
        self.file, self.steps = file, steps
        self.bodies, self.systems = {}, {}  # by their nodes; a bit for each name
        joints = []
        for index in range(len(file.nodes)):
            physics = file.physics(index)
            if "motion" in physics:
                self.body(index)
            for kind in ("collider", "trigger"):
                if "geometry" in physics.get(kind, ()):
                    self.add_part(index, physics[kind], kind == "trigger")
            if "joint" in physics:
                joints.append(self.joint(index, physics["joint"]))
        self.plan = {"steps": steps, "bodies": self.bodies, "joints": joints}

    def owner(self, index):
        """The nearest node with motion. What has none is static, and goes by its root's name."""
        lineage = self.file.lineage(index)
        return next((each for each in lineage if "motion" in self.file.physics(each)), lineage[-1])

    def pose(self, index, within=None):
        """A node's position and rotation, in the world or in an ancestor."""
        position, rotation, lineage = np.zeros(3), Rotation.identity(), self.file.lineage(index)
        for each in lineage if within is None else lineage[: lineage.index(within)]:
            node = self.file.nodes[each]
            assert "matrix" not in node and np.allclose(node.get("scale", 1), 1), node
            own = Rotation.from_quat(node.get("rotation", (0, 0, 0, 1)))
            position, rotation = own.apply(position) + node.get("translation", 0), own * rotation
        return position, rotation

    def body(self, index):
        if index not in self.bodies:
            position, rotation = self.pose(index)
            motion = self.file.physics(index).get("motion")
            self.bodies[index] = {
                "pose": [position.tolist(), rotation.as_quat().tolist()],
                "motion": motion,
                "velocities": [
                    rotation.apply((motion or {}).get(key, (0, 0, 0))).tolist()
                    for key in ("linearVelocity", "angularVelocity")
                ],
                "track": self.track(index),
                "parts": [],
            }
        return self.bodies[index]

    def track(self, index):
        """Its pose after each step, if it is animated. The extras of a clip tell if it loops."""
        for animation in self.file.json.get("animations", ()):
            own = (each for each in animation["channels"] if each["target"]["node"] == index)
            samplers = {one["target"]["path"]: animation["samplers"][one["sampler"]] for one in own}
            if samplers:
                keys = self.file.accessor(samplers["translation"]["input"]).ravel().astype(float)
                times = np.arange(1, self.steps + 1) / RATE
                times = times % keys[-1] if animation["extras"]["rigidkit"]["loop"] else times
                return self.sample(samplers, keys, times.clip(keys[0], keys[-1]))
        return None

    def sample(self, samplers, keys, times):
        positions, rotations = (
            self.file.accessor(samplers[path]["output"]) for path in ("translation", "rotation")
        )
        if len(keys) == 1 or not len(times):
            return [[positions[0].tolist(), rotations[0].tolist()]] * len(times)
        places = np.column_stack([np.interp(times, keys, column) for column in positions.T])
        turns = Slerp(keys, Rotation.from_quat(rotations.astype(float)))(times).as_quat()
        return list(zip(places.tolist(), turns.tolist(), strict=True))

    def add_part(self, index, part, trigger):
        owner = self.owner(index)
        position, rotation = self.pose(index, owner)
        materials = self.file.table("physicsMaterials")
        self.body(owner)["parts"].append(
            {
                "shape": self.shape(part["geometry"]),
                "pose": [position.tolist(), rotation.as_quat().tolist()],
                "trigger": trigger,
                "material": None if trigger else materials[part["physicsMaterial"]],
                "filter": self.filter(part.get("collisionFilter")),
            }
        )

    def shape(self, geometry):
        if "mesh" in geometry:
            points, triangles = self.file.surface(geometry["mesh"])
            faces = None if geometry.get("convexHull") else triangles.ravel().tolist()
            return {"type": "points", "points": points.ravel().tolist(), "triangles": faces}
        shape = self.file.table("shapes")[geometry["shape"]]
        sizes = shape[shape["type"]]
        if sizes.get("radiusTop") == sizes.get("radiusBottom"):
            return {"type": shape["type"], **sizes}
        rises = np.radians(range(-90, 91, 15) if shape["type"] == "capsule" else [0])
        points = [
            (radius * np.cos(b) * np.cos(a), y + radius * np.sin(b), radius * np.cos(b) * np.sin(a))
            for y, radius in (
                (-sizes["height"] / 2, sizes["radiusBottom"]),
                (sizes["height"] / 2, sizes["radiusTop"]),
            )
            for a in AROUND
            for b in rises
        ]
        return {"type": "points", "points": np.ravel(points).tolist(), "triangles": None}

    def filter(self, index):
        """Its membership and its mask."""
        if index is None:
            return [-1, -1]
        given = self.file.table("collisionFilters")[index]

        def bits(key):
            return sum(self.systems.setdefault(each, 1 << len(self.systems)) for each in given[key])

        allows = "collideWithSystems" in given
        mask = bits("collideWithSystems") if allows else ~bits("notCollideWithSystems")
        return [bits("collisionSystems"), mask]

    def joint(self, index, joint):
        ends = []
        for node in index, joint["connectedNode"]:
            self.body(owner := self.owner(node))
            position, rotation = self.pose(node, owner)
            x, y, _ = rotation.as_matrix().T.tolist()
            ends.append({"body": owner, "anchor": [position.tolist(), x, y]})
        description = self.file.table("physicsJoints")[joint["joint"]]
        return {"ends": ends, "collide": joint.get("enableCollision", False), **description}

    def reading(self, result):
        def name(index):
            return self.file.nodes[int(index)]["name"]

        def bounds(corners):
            turned = np.array([z_up(corner) for corner in corners])
            return tuple(turned.min(axis=0)), tuple(turned.max(axis=0))

        roots = (self.file.nodes[index] for index in self.file.roots)
        # What has no collider only serves a joint.
        states = {name(key): result["states"][key] for key in result["bounds"]}
        return Reading(
            bodies={key: State(*map(z_up, each)) for key, each in states.items()},
            simulated=self.steps > 0,
            overlaps={(name(trigger), name(body)) for trigger, body in result["overlaps"]},
            colliders={name(key): bounds(corners) for key, corners in result["bounds"].items()},
            properties={node.get("name"): node.get("extras", {}) for node in roots},
            complaints=result["complaints"],
        )
