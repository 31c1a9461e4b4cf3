"""A Scene as a .tscn, and the .glb that it inherits."""

from __future__ import annotations

import math

from ...findings import Finding
from ..carriers import hang_on_carriers, nodes_of, within_carriers
from ..glb import Glb
from ..morphs import add_morphs
from ..target import Order
from . import model, naming
from .bodies import add_bodies
from .clips import add_autoplay
from .joints import add_joints
from .kinds import kinds_of
from .metadata import metadata_of
from .playing import add_players
from .rubble import move_rubble_keys
from .text import SceneText
from .vehicles import add_wheels, far_origins, mount_wheels

SCENE, MODEL = ".tscn", ".godot.glb"
# The importer writes a path unescaped into its own records. The last stands for bytes of no text.
_UNREADABLE = frozenset('"\\\N{REPLACEMENT CHARACTER}')


def write(order: Order) -> dict[str, bytes]:
    scene, glb = order.scene, Glb(order.painter.glb())
    kinds, names = kinds_of(scene), [entry.name for entry in scene.entries]
    morphs = add_morphs(glb, scene, order.findings, signed=True)
    nodes = dict(zip(names, model.prepare(glb, names, kinds), strict=True))
    meshes = {index: model.mesh_path(glb, index) for index in morphs}
    roots = nodes_of(glb, scene)
    mounts = mount_wheels(glb, scene, dict(zip(names, kinds, strict=False)), nodes, roots)
    hang_on_carriers(glb, local := within_carriers(scene), roots)
    for entry in (*scene.scenery, *scene.markers):
        if entry.carrier is not None:
            nodes[entry.name] = f"{nodes[entry.carrier]}/{nodes[entry.name]}"

    # Godot reads a file's name as UTF-8, which Python does not under an ASCII locale.
    stem = order.stem.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
    # The path is relative, so that the two files work in any folder of a project.
    text = SceneText(naming.node_name(stem), f"./{stem}{MODEL}")
    add_bodies(text, scene, kinds, nodes, order.findings)
    add_wheels(text, mounts, math.hypot(*scene.settings.gravity))
    order.findings.extend(far_origins(mounts))
    for entry in (*scene.scenery, *scene.markers):
        text.change(nodes[entry.name], metadata_of(entry, nodes))
    move_rubble_keys(text, glb)
    add_autoplay(text, glb, order.findings)
    add_players(text, local, list(nodes.values()), morphs, meshes)
    add_joints(text, scene, nodes, order.findings)
    if stem.startswith(".") or not _UNREADABLE.isdisjoint(stem):
        order.findings.append(_unreadable_name())
    return {SCENE: text.encode(), MODEL: glb.encode()}


def _unreadable_name() -> Finding:
    return Finding(
        "godot-file-name",
        "warning",
        None,
        "Godot cannot import a file whose name starts with a dot, has a quote or a backslash, or "
        "is not UTF-8.",
        "Export it under another name.",
    )
