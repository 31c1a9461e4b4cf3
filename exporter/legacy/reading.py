"""From a file to its game."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from ..blendfile.blocks import Block, Header, read_blocks, read_header
from ..blendfile.records import CATALOG, BlendFile, Record
from ..blendfile.unpacking import Content, opened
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
    with opened(path) as file:
        return game_in(file)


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
    records = stored.named(b"OB", "Object")
    objects = read_objects(stored, records)
    materials = {
        name: _material(stored, record) for name, record in stored.named(b"MA", "Material").items()
    }
    scenes = {name: _scene(stored, record) for name, record in stored.named(b"SC", "Scene").items()}
    is_touched = any(_is_touched(objects[name], record) for name, record in records.items())
    return Game(
        version=stored.version,
        upbge=upbge,
        is_played=upbge is not None or is_touched or _has_game_engine_chosen(file),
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
    if settings := record.part("gm") or record.target("world", b"WO"):  # the world's before 2.5
        number = partial(stored.number, settings, owner=None)
        rate = number("ticrate", scene.tick_rate)
        scene = GameScene(
            gravity=number("gravity", scene.gravity),
            tick_rate=rate if rate > 0 else scene.tick_rate,
        )
    if stored.version[0] >= COLLECTIONS:
        return scene
    placed = {
        link_to(target): base.integer("lay") & LAYERS
        for base in stored.items(record, "base", "Base")
        if (target := base.target("object", b"OB"))
    }
    return replace(scene, layers=record.integer("lay", scene.layers) & LAYERS, placed=placed)


def _solid_faces(file: BlendFile) -> Iterator[tuple[str, NDArray[np.bool_]]]:
    material = file.catalog.named("Material")
    if material is not None and "game" in material.fields:
        return
    for mesh in file.records(b"ME", "Mesh"):
        count = mesh.integer("totface")
        field, kind = ("mtface", "MTFace") if mesh.address("mtface") else ("tface", "TFace")
        modes = mesh.column(field, kind, count, "mode")
        third = mesh.column("mface", "MFace", count, "v3")
        if modes is not None and third is not None:
            # Early versions kept a loose edge as a face with no third corner.
            solid = (modes & 1).astype(bool)[third != 0]
            if not solid.all():
                yield name_of(mesh), solid


def _is_touched(one: GameObject, record: Record) -> bool:
    """Every old object has game settings. Has anybody changed this one's?"""
    # Blender itself switched collision off for some objects that have no faces.
    untouched = ("static",) if record.integer("type") == _MESH else ("static", "none")
    has_logic = one.properties or one.logic_bricks
    return bool(one.physics not in untouched or one.ghost or one.bounds or one.joints or has_logic)


def _has_game_engine_chosen(file: BlendFile) -> bool:
    renders = (scene.part("r") for scene in file.records(b"SC", "Scene"))
    return any(render and render.text("engine") == b"BLENDER_GAME" for render in renders)
