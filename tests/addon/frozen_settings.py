"""The frozen examples of stored settings: each `frozen/NAME.json` says what `NAME.blend` holds.

After adding a setting or a menu's item, run this file on the oldest Blender with a new NAME. It
writes such a pair for whatever has no example yet.
"""

import json
import os
import sys
from collections import Counter
from pathlib import Path

FROZEN = Path(__file__).parent / "frozen"
NOTES = sorted(FROZEN.glob("*.json"))


def blocks_of(bpy):
    data = bpy.data
    return {
        "Object": data.objects,
        "Material": data.materials,
        "Collection": data.collections,
        "Scene": data.scenes,
    }


def held(note):
    """What was set, by owner's type, block's name and path. An object's type may be left out."""
    for key, values in json.loads(note.read_text("utf-8")).items():
        owner, _, name = key.rpartition(":")
        yield owner or "Object", name, values


def lacking(fields):
    """(owner, path, item) for each setting, and each item of a menu, that no example holds."""
    found = set()
    for owner, _, values in (each for note in NOTES for each in held(note)):
        for path, value in values.items():
            is_menu = (owner, path) in fields and fields[owner, path].type == "ENUM"
            items = (value if isinstance(value, list) else [value]) if is_menu else [None]
            found.update((owner, path, item) for item in items)
    wanted = [
        (*key, item)
        for key, field in fields.items()
        for item in (field.enum_items.keys() if field.type == "ENUM" else [None])
    ]
    return [each for each in wanted if each not in found]


def _unusual(field, salt):
    """A value that is not the default, and that float32 holds exactly."""
    size = getattr(field, "array_length", 0)
    if field.type == "STRING":
        return f"Tür {salt}"
    defaults, values = list(field.default_array) if size else [field.default], []
    for place, default in enumerate(defaults):
        if field.type == "BOOLEAN":
            values.append(default != (place % 3 == 0))
            continue
        first = salt + place + 5
        tries = [first, first % 3 + 1] if field.type == "INT" else [first / 8, first / 1024]
        values.append(
            next(one for one in tries if field.hard_min <= one <= field.hard_max and one != default)
        )
    return values if size else values[0]


def _new(bpy, owner, name):
    if owner == "Action":
        block = bpy.data.actions.new(name)
    elif owner == "Object":  # a curve, which every setting that points to an object accepts
        block = bpy.data.objects.new(name, bpy.data.curves.new(name, "CURVE"))
    else:
        block = blocks_of(bpy)[owner].new(name)
    block.use_fake_user = True
    return block


def _assign(block, path, value):
    if "[0]" in path and not (items := block.path_resolve(path.partition("[0]")[0])):
        items.add()
    group, _, name = path.rpartition(".")
    setattr(block.path_resolve(group), name, value)


def write(bpy, fields, name):
    """The nth lacking item of every menu goes on the nth block."""
    note, seen = {}, Counter()
    for salt, (owner, path, item) in enumerate(lacking(fields)):
        field, own = fields[owner, path], f"{owner} {seen[owner, path]}"
        seen[owner, path] += 1
        block = blocks_of(bpy)[owner].get(own) or _new(bpy, owner, own)
        if field.type == "POINTER":
            value = _new(bpy, field.fixed_type.identifier, path)
            told = value.name
        elif field.type == "ENUM":
            value, told = ({item}, [item]) if field.is_enum_flag else (item, item)
        else:
            value = told = _unusual(field, salt)
        _assign(block, path, value)
        note.setdefault(f"{owner}:{own}", {})[path] = told
    rows = (f"  {json.dumps(key)}: {json.dumps(values)}" for key, values in note.items())
    with open(FROZEN / f"{name}.json", "x", encoding="utf-8", newline="\n") as file:
        file.write("{\n" + ",\n".join(rows) + "\n}\n")
    blocks = {blocks_of(bpy)[key.partition(":")[0]][key.partition(":")[2]] for key in note}
    bpy.data.libraries.write(str(FROZEN / f"{name}.blend"), blocks, fake_user=True, compress=True)


if __name__ == "__main__":
    import bpy

    import rigidkit

    sys.path.insert(0, str(Path(__file__).parents[1]))
    from public_surface import stored_fields

    rigidkit.register()
    write(bpy, stored_fields(bpy), sys.argv[1])
    os._exit(0)  # the bpy wheels can hang as Python ends
