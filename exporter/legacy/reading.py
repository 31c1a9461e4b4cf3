"""From a file to its game."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from ..blendfile.blocks import Block, Header, read_blocks, read_header
from ..blendfile.records import CATALOG, BlendFile, Record
from ..blendfile.unpacking import Content
from ..findings import RigidKitError, unreadable
from .game import Game, GameObject, GameScene, GameSurface
from .read_objects import read_objects, read_surface
from .stored import COLLECTIONS, LAYERS, Stored, bit, link_to, name_of

_WANTED = {CATALOG, b"GLOB", b"OB", b"MA", b"SC", b"WO", b"TX", b"LI", b"ID"}
_LAST_WITH_FACE_MODES = 260  # after it, a face's material says whether it collides
# Blender leaves these bytes of FileGlobal empty. UPBGE's version pushes other fields into them.
_PADDING = slice(10, 16)
_NO_PHYSICS = 7  # bit of a material's game flag
_MESH = 1  # of Object.type


def read_game(path: Path) -> Game | None:
    """None if the Blender that saved it had no game engine. Raises RigidKitError."""
    try:
        with path.open("rb") as file:
            return game_in(file)
    except OSError as error:
        raise unreadable(path, error) from None
    except RigidKitError as error:
        error.path = str(path)
        raise


def game_in(stream: BinaryIO) -> Game | None:
    """As `read_game`. Of a modern file, it unpacks only the start."""
    content = Content(stream)
    header = read_header(content)
    wanted = _WANTED | {b"ME"} if header.version <= _LAST_WITH_FACE_MODES else _WANTED
    blocks = []
    for block in read_blocks(content, header, wanted.__contains__):
        if _rules_out_a_game(header, block):
            return None
        blocks.append(block)
    file = BlendFile(header, blocks)
    structure = file.catalog.named("Object")
    return _game(file) if structure is not None and "gameflag" in structure.fields else None


def _rules_out_a_game(header: Header, block: Block) -> bool:
    return header.version >= COLLECTIONS and block.code == b"GLOB" and not any(block.data[_PADDING])


def _game(file: BlendFile) -> Game:
    settings = next(file.records(b"GLOB", "FileGlobal"), None)
    subversion = settings.integer("subversion") if settings else 0
    upbge = settings.integer("upbgeversion") if settings and "upbgeversion" in settings else None
    stored = Stored(file, (file.header.version, subversion))
    objects = read_objects(stored)
    materials = {name_of(one): _material(stored, one) for one in file.records(b"MA", "Material")}
    scenes = {name_of(one): _scene(stored, one) for one in file.records(b"SC", "Scene")}
    return Game(
        version=stored.version,
        upbge=upbge,
        is_played=upbge is not None or _is_played(file, objects),
        objects=objects,
        materials=materials,
        scenes=scenes,
        solid_faces=dict(_solid_faces(file)),
        scripts=sum(1 for _ in file.records(b"TX", "Text")),
        findings=tuple(stored.findings),
    )


def _material(stored: Stored, record: Record) -> GameSurface:
    game = record.part("game")
    collides = game is None or not bit(game.integer("flag"), _NO_PHYSICS)
    return replace(read_surface(stored, record, None), collides=collides)


def _scene(stored: Stored, record: Record) -> GameScene:
    scene = GameScene()
    if settings := record.part("gm") or record.target("world"):  # the world had them before 2.5
        number = partial(stored.number, settings, owner=None)
        rate = number("ticrate", scene.tick_rate)
        scene = GameScene(
            gravity=number("gravity", scene.gravity),
            tick_rate=rate if rate > 0 else scene.tick_rate,
            substeps=max(settings.integer("physubstep"), 1),
        )
    if stored.version[0] >= COLLECTIONS:
        return scene
    placed = {
        link_to(target): base.integer("lay") & LAYERS
        for base in record.chain("base")
        if (target := base.target("object"))
    }
    return replace(scene, layers=record.integer("lay", scene.layers) & LAYERS, placed=placed)


def _solid_faces(file: BlendFile) -> Iterator[tuple[str, NDArray[np.bool_]]]:
    material = file.catalog.named("Material")
    if material is not None and "game" in material.fields:
        return
    for mesh in file.records(b"ME", "Mesh"):
        count = mesh.integer("totface")
        modes = mesh.column("mtface" if mesh.address("mtface") else "tface", count, "mode")
        third = mesh.column("mface", count, "v3")
        if modes is not None and third is not None:
            # Early versions kept a loose edge as a face with no third corner.
            solid = (modes & 1).astype(bool)[third != 0]
            if not solid.all():
                yield name_of(mesh), solid


def _is_played(file: BlendFile, objects: Mapping[str, GameObject]) -> bool:
    """Every old file has game settings. Has anybody touched this one's?"""
    for scene in file.records(b"SC", "Scene"):
        if (render := scene.part("r")) and render.text("engine") == b"BLENDER_GAME":
            return True
    for record in file.records(b"OB", "Object"):
        one = objects[name_of(record)]
        # Blender itself switched collision off for some objects that have no faces.
        untouched = ("static",) if record.integer("type") == _MESH else ("static", "none")
        if one.physics not in untouched or one.ghost or one.bounds:
            return True
        if one.properties or one.joints or one.logic_bricks:
            return True
    return False
