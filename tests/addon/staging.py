"""Small scenes for the add-on's tests. Import it anywhere: it asks for bpy only when called."""

import importlib

import numpy as np

CORNERS = [(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)]
FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def blender():
    return importlib.import_module("bpy")


def add(name, data=None, into=None, **attributes):
    """An object, in the scene unless `into` is a collection."""
    bpy = blender()
    obj = bpy.data.objects.new(name, data)
    (into or bpy.context.scene.collection).objects.link(obj)
    for key, value in attributes.items():
        setattr(obj, key, value)
    return obj


def cube(name="Cube", into=None, **attributes):
    mesh = blender().data.meshes.new(name)
    mesh.from_pydata(CORNERS, [], FACES)
    return add(name, mesh, into, **attributes)


def sphere(name="Sphere"):
    """Blender's UV sphere, of 960 triangles."""
    bpy = blender()
    bpy.ops.mesh.primitive_uv_sphere_add()
    bpy.context.object.name = name
    return bpy.context.object


def collection(name, into=None, *, linked=True, **attributes):
    bpy = blender()
    result = bpy.data.collections.new(name)
    if linked:
        (into or bpy.context.scene.collection).children.link(result)
    for key, value in attributes.items():
        setattr(result, key, value)
    return result


def instance(name, of, into=None, **attributes):
    return add(name, None, into, instance_type="COLLECTION", instance_collection=of, **attributes)


def body(obj, **settings):
    """Give `obj` a rigid body, wherever it is."""
    bpy = blender()
    scene = bpy.context.scene
    if scene.rigidbody_world is None:
        bpy.ops.rigidbody.world_add()
        scene.rigidbody_world.collection = bpy.data.collections.new("RigidBodyWorld")
    scene.rigidbody_world.collection.objects.link(obj)
    for key, value in settings.items():
        setattr(obj.rigid_body, key, value)
    return obj


def modifier(obj, kind, name="", **settings):
    result = obj.modifiers.new(name or kind, kind)
    for key, value in settings.items():
        setattr(result, key, value)
    return result


def scatter(obj, source=None):
    """Geometry nodes that put an object, a collection or else a unit cube on each vertex."""
    bpy = blender()
    tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    start, end = tree.nodes.new("NodeGroupInput"), tree.nodes.new("NodeGroupOutput")
    points = tree.nodes.new("GeometryNodeInstanceOnPoints")
    if source is None:
        pattern = tree.nodes.new("GeometryNodeMeshCube").outputs["Mesh"]
    elif isinstance(source, bpy.types.Object):
        node = tree.nodes.new("GeometryNodeObjectInfo")
        node.inputs["Object"].default_value = source
        node.inputs["As Instance"].default_value = True
        pattern = node.outputs["Geometry"]
    else:
        node = tree.nodes.new("GeometryNodeCollectionInfo")
        node.inputs["Collection"].default_value = source
        pattern = node.outputs[0]
    tree.links.new(start.outputs[0], points.inputs["Points"])
    tree.links.new(pattern, points.inputs["Instance"])
    tree.links.new(points.outputs[0], end.inputs[0])
    return modifier(obj, "NODES", node_group=tree)


def points(name, places, into=None):
    mesh = blender().data.meshes.new(name)
    mesh.from_pydata(places, [], [])
    return add(name, mesh, into)


def play(first, last):
    for frame in range(first, last + 1):
        blender().context.scene.frame_set(frame)


def save(path, **options):
    blender().ops.wm.save_as_mainfile(filepath=str(path), **{"compress": False, **options})
    return path


def reopen(path):
    """After loading, Blender has evaluated nothing that is hidden."""
    blender().ops.wm.open_mainfile(filepath=str(save(path)), load_ui=False, use_scripts=False)


def start_over():
    blender().ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def link(path, kind, name):
    bpy = blender()
    with bpy.data.libraries.load(str(path), link=True) as (_, wanted):
        setattr(wanted, kind, [name])
    return getattr(wanted, kind)[0]


def read():
    from rigidkit.addon.read import read

    return read(blender().context.scene)


def objects(source=None):
    return {item.name: item for item in (source or read()).objects}


def codes(source):
    return [(finding.code, finding.object) for finding in source.findings]


def place(item):
    return tuple(item.matrix[:3, 3])


def world_points(item):
    return item.mesh.positions @ item.matrix[:3, :3].T + item.matrix[:3, 3]


def size(item):
    return tuple(np.ptp(world_points(item), axis=0))


def constraint(name, kind, first, second, into=None, at=(0, 0, 0), turn=(0, 0, 0), **settings):
    """An empty with a rigid body constraint. `lin_x=(a, b)` and the like switch a limit on."""
    bpy = blender()
    world = bpy.context.scene.rigidbody_world
    if world.constraints is None:
        world.constraints = bpy.data.collections.new("RigidBodyConstraints")
    obj = add(name, None, into, location=at, rotation_euler=turn)
    world.constraints.objects.link(obj)
    joint = obj.rigid_body_constraint
    joint.type, joint.object1, joint.object2 = kind, first, second
    for key, value in settings.items():
        if key[:4] in ("lin_", "ang_"):
            assign(joint, **{f"use_limit_{key}": True, f"limit_{key}_lower": value[0]})
            key, value = f"limit_{key}_upper", value[1]
        setattr(joint, key, value)
    return obj


def assign(owner, **values):
    for key, value in values.items():
        setattr(owner, key, value)
    return owner


def keyed(obj, path, values):
    """Key the property at `path` with the values by frame, and leave it at the first."""
    owner, _, name = path.rpartition(".")
    for frame, value in sorted(values.items(), reverse=True):
        setattr(obj.path_resolve(owner) if owner else obj, name, value)
        obj.keyframe_insert(path, frame=frame)
    return obj


def exported():
    """The Scene and the findings that the open file gives."""
    from hand_built import Result
    from rigidkit.exporter.pipeline import prepare

    return Result(*prepare(read()))


def shown():
    """Blender's own matrix for each object and collection instance, by its exported name."""
    found = {}
    for one in blender().context.evaluated_depsgraph_get().object_instances:
        name = f"{one.parent.name}/{one.object.name}" if one.is_instance else one.object.name
        found[name] = np.array(one.matrix_world)
    return found


def previewed(steps):
    """What the preview shows after that many steps. Stopping it must put everything back."""
    from rigidkit.addon import preview

    before = shown()
    session = preview.start(blender().context.scene, playing=False)
    try:
        session.wait()
        session.player.step(steps)
        session.wait()
        now = shown()
    finally:
        preview.stop()
    assert all(np.array_equal(matrix, before[name]) for name, matrix in shown().items())
    return now
