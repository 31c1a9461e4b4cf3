"""The two extensions' JSON Schemas, and the rules of their text that no schema can state."""

import json
from functools import cache

import numpy as np

from . import Reading
from .gltf_file import BODIES, HERE, SHAPES, File

FORMAT = "gltf"
SCHEMAS = HERE.parents[3] / "shared" / "schemas"


def why_not():
    return None if SCHEMAS.is_dir() else "../shared is absent"


def read(files, seconds):
    opened = (File(path.read_bytes()) for path in files)
    return [Reading(complaints=[*schema_faults(file), *rule_faults(file)]) for file in opened]


@cache
def _validator(name):
    from jsonschema import Draft7Validator
    from referencing import Registry
    from referencing.jsonschema import DRAFT7

    # They say that they are of the draft 2020-12, but use `dependencies`, which that draft ignores.
    paths = (
        path for folder in ("core", BODIES, SHAPES) for path in (SCHEMAS / folder).glob("*.json")
    )
    schemas = {path.name: json.loads(path.read_text("utf-8")) for path in paths}
    for schema in schemas.values():
        del schema["$schema"]
    resources = ((key, DRAFT7.create_resource(schema)) for key, schema in schemas.items())
    registry = Registry().with_resources(resources).crawl()
    return Draft7Validator(schemas[f"{name}.schema.json"], registry=registry)


def schema_faults(file):
    places = [("glTF", "the document", file.json)]
    places += [("node", f"node {index}", node) for index, node in enumerate(file.nodes)]
    for kind, place, owner in places:
        for name in owner.get("extensions", {}).keys() & {BODIES, SHAPES}:
            if name not in file.json.get("extensionsUsed", ()):
                yield f"{place}: {name} is not declared"
            for error in _validator(f"{kind}.{name}").iter_errors(owner["extensions"][name]):
                yield f"{place}, {error.json_path}: {error.message}"


def rule_faults(file):
    for index in range(len(file.nodes)):
        physics = file.physics(index)
        faults = [
            *_motion_faults(physics.get("motion", {})),
            *_part_faults(file, physics.get("collider", {})),
            *_part_faults(file, physics.get("trigger", {})),
            *_compound_faults(file, index, physics.get("trigger", {})),
            *_joint_faults(file, physics.get("joint", {})),
        ]
        if physics and file.lineage(index)[-1] not in file.roots:
            faults.append("it has physics, but is in no scene")
        yield from (f"node {index}: {fault}" for fault in faults)
    for joint in file.table("physicsJoints"):
        yield from (f"{each} is empty" for each in joint["limits"] if each["min"] > each["max"])


def _index_faults(owner, **tables):
    for key, table in tables.items():
        if key in owner and not 0 <= owner[key] < len(table):
            yield f"there is no {key} {owner[key]}"


def _motion_faults(motion):
    if not np.isclose(np.linalg.norm(motion.get("inertiaOrientation", 1)), 1):
        yield "its inertiaOrientation is not of unit length"


def _part_faults(file, part):
    materials, filters = file.table("physicsMaterials"), file.table("collisionFilters")
    yield from _index_faults(part, physicsMaterial=materials, collisionFilter=filters)
    geometry, meshes = part.get("geometry", {}), file.json.get("meshes", [])
    wrong = list(_index_faults(geometry, shape=file.table("shapes"), node=file.nodes, mesh=meshes))
    yield from wrong
    if not wrong and geometry.keys() & {"node", "mesh"}:
        holder = file.nodes[geometry["node"]] if "node" in geometry else {}
        if holder.keys() - {"name"} != {"mesh"} or holder["mesh"] != geometry.get("mesh"):
            yield "its geometry's `node` and `mesh` do not give the same shape"
        elif file.lineage(geometry["node"])[-1] in file.roots:
            yield "its collision mesh is drawn"


def _compound_faults(file, index, trigger):
    for member in trigger.get("nodes", ()):
        if index not in file.lineage(member)[1:] or "trigger" not in file.physics(member):
            yield f"node {member} is not a trigger below it"


def _joint_faults(file, joint):
    yield from _index_faults(joint, connectedNode=file.nodes, joint=file.table("physicsJoints"))
