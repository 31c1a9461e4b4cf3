"""Simulated pieces as one skinned mesh, with a bone for each: a draw call for each material."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ...exporter.assembly.pieces import Piece, Pieces
from ...exporter.findings import Finding, RigidKitError
from ...exporter.rotations import rotation_matrix
from ...exporter.scene import Placement
from ...exporter.targets import axes
from ...exporter.targets.glb import Glb, Json
from ...exporter.targets.motion import track_of
from ...exporter.targets.names import unique_names
from .deforming import Deformation, Skin, deforms
from .nodes import Figure
from .places import Places
from .primitives import Meshes, Shown
from .transforms import affine, inverse, y_up

NAME = "Playback"  # of the skeleton and of its animation
_MOST_BONES = 2**16  # glTF numbers a vertex's joints in 16 bits


def add_rubble(
    glb: Glb, meshes: Meshes, places: Places, pieces: Sequence[Placement], findings: list[Finding]
) -> None:
    """The mesh is bound as the pieces start, so a reader that ignores skins shows them intact."""
    if not pieces:
        return
    if len(pieces) > _MOST_BONES:
        message = f"A skin holds {_MOST_BONES:,} pieces at most, not {len(pieces):,}."
        raise RigidKitError("playback-too-many", message, "Set the Playback of some to Nodes.")
    taken = {node.get("name", "") for node in glb.nodes}
    own = (f"{piece.name}_bone" if piece.name in taken else piece.name for piece in pieces)
    wanted = [NAME, f"{NAME}_mesh", *own]
    name, mesh_name, *bone_names = unique_names(wanted, str, taken)

    root = glb.add_node({"name": name})
    bones = [glb.add_node(_bone(*each), root) for each in zip(bone_names, pieces, strict=True)]
    starts = np.array([affine(rotation_matrix(each.rotation), each.position) for each in pieces])
    binds = y_up(inverse(starts)).swapaxes(1, 2).astype(np.float32)  # glTF lists columns
    binds[:, :, 3] = 0, 0, 0, 1  # exactly, whatever inverting left there
    skin = {"name": name, "joints": bones, "inverseBindMatrices": glb.add_accessor(binds)}

    cache = Pieces()
    look = tuple(shown for each in enumerate(pieces) for shown in _bound(*each, cache))
    mesh = meshes.add(name, look)
    glb.add_node({"name": mesh_name, "mesh": mesh, "skin": glb.add("skins", skin)})
    glb.add("animations", _animation(glb, pieces, bones))
    for item in (item for piece in pieces for item in piece.sources):
        if (obj := places.object_of(item)) is not None and deforms(obj):
            findings.append(_stiffened(item.name))


def _bone(name: str, piece: Placement) -> Json:
    position, rotation = axes.vector(piece.position), axes.rotation(piece.rotation)
    return {"name": name, "translation": position, "rotation": rotation}


def _bound(bone: int, piece: Placement, cache: Pieces) -> Iterator[Shown]:
    """What is drawn of a piece, in the world, with all its weight on `bone`."""
    figure, turn = Figure(piece), rotation_matrix(piece.rotation)
    for member in figure.drawn:
        item = member.source
        assert item.mesh is not None
        own = cache.get(item.mesh, member.frame, figure.root.frame)
        placed = Piece(own.mesh, turn @ own.linear, turn @ own.offset + piece.position)
        shape = len(own.mesh.positions), 4
        joints = np.broadcast_to(np.array((bone, 0, 0, 0), np.int32), shape)
        weights = np.broadcast_to(np.array((1, 0, 0, 0), np.float32), shape)
        bound = Deformation(own.mesh, skin=Skin(None, joints, weights), morphs=())
        yield Shown(placed, item.materials, item.material_uids, bound, item.name)


def _animation(glb: Glb, pieces: Sequence[Placement], bones: Sequence[int]) -> Json:
    samplers: list[Json] = []
    channels = []
    for piece, bone in zip(pieces, bones, strict=True):
        assert piece.keyframes is not None
        track = track_of(bone, piece.keyframes, 0.0)
        times = glb.add_accessor(track.times, bounds=True)
        for path, values in (("translation", track.positions), ("rotation", track.rotations)):
            channels.append({"sampler": len(samplers), "target": {"node": bone, "path": path}})
            samplers.append({"input": times, "output": glb.add_accessor(values)})
    extras = {"rigidkit": {"autoplay": True, "loop": False, "playback": True}}
    taken = [each.get("name", "") for each in glb.document.get("animations", ())]
    (name,) = unique_names([NAME], str, taken)
    return {"name": name, "channels": channels, "samplers": samplers, "extras": extras}


def _stiffened(name: str) -> Finding:
    return Finding(
        "playback-stiffened",
        "warning",
        name,
        "In the skinned mesh it keeps the shape that it starts with, and loses its shape keys.",
        "Set its Playback to Nodes.",
    )
