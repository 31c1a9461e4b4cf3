"""A Scene as a .tscn, and the .glb that it inherits."""

from __future__ import annotations

from ..glb import Glb
from ..target import Order
from . import model, naming
from .bodies import add_bodies
from .joints import add_joints
from .kinds import kinds_of
from .metadata import metadata_of
from .text import SceneText

SCENE, MODEL = ".tscn", ".godot.glb"


def write(order: Order) -> dict[str, bytes]:
    scene, glb = order.scene, Glb(order.painter.glb())
    kinds, names = kinds_of(scene), [entry.name for entry in scene.entries]
    nodes = dict(zip(names, model.prepare(glb, names, kinds), strict=True))

    # The path is relative, so that the two files work in any folder of a project.
    text = SceneText(naming.node_name(order.stem), f"./{order.stem}{MODEL}")
    add_bodies(text, scene, kinds, nodes, order.findings)
    for entry in (*scene.scenery, *scene.markers):
        text.change(nodes[entry.name], metadata_of(entry, nodes))
    if clip := model.autoplay(glb):
        text.change(naming.PLAYER, {"autoplay": clip})
    add_joints(text, scene, nodes, order.findings)
    return {SCENE: text.encode(), MODEL: glb.encode()}
