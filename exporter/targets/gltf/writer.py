"""Adds a Scene's physics to the file that Blender painted."""

from __future__ import annotations

from ..carriers import hang_on_carriers, nodes_of, within_carriers
from ..controllers import ray_tires
from ..data import data_of
from ..glb import Glb
from ..morphs import add_morphs
from ..motion import add_motion
from ..target import Order
from ..together import add_together
from . import extras
from .bodies import BodyWriter
from .document import Document
from .filters import Filters
from .joints import End, JointWriter
from .vehicles import hang_wheels, on_feet

SUFFIX = ".glb"


def write(order: Order) -> dict[str, bytes]:
    scene, glb = on_feet(order.scene), Glb(order.painter.glb())
    document = Document(glb)
    nodes = glb.roots[: len(scene.entries)]
    named, wheels = nodes_of(glb, scene), {tire.body for _, tire in ray_tires(scene)}
    bodies = list(zip((entry.body for entry in scene.bodies), nodes, strict=False))

    filters = Filters(body for body, _ in bodies)
    order.findings.extend(filters.findings())
    body_writer = BodyWriter(document, filters, scene.settings)
    for body, node in bodies:
        if body.name not in wheels:
            body_writer.add(body, node)

    ends = {body.name: End(node, (body.position, body.rotation)) for body, node in bodies}
    joint_writer = JointWriter(document, ends)
    for joint in scene.joints:
        joint_writer.add(joint)
    for body, _ in bodies:
        joint_writer.add_locks(body)

    local = within_carriers(scene)
    morphs = add_morphs(glb, scene, order.findings, signed=False)
    add_motion(glb, local, morphs)
    if morphs:
        add_together(glb)
    hang_on_carriers(glb, local, named)
    hang_wheels(glb, scene, named)
    for entry, node in zip(scene.entries, nodes, strict=True):
        if entry.properties:
            glb.nodes[node]["extras"] = extras.of_properties(entry.properties)
        document.keep(node, extras.of_entry(entry))
    for name, data in data_of(scene, list).items():
        document.keep(named[name], data)
    order.findings.extend(extras.strongly_damped(body for body, _ in bodies))
    document.keep(None, extras.of_world(scene.settings))
    return {SUFFIX: document.encode()}
