"""What programs and files may rely on, as text. `tests/project/public` holds it as released.

Run this file to write those listings anew, after adding to the surface.
"""

import argparse
import dataclasses
import inspect
import os
import re
import sys
from pathlib import Path

import rigidkit
from json_keys import json_keys
from rigidkit import engine, exporter
from rigidkit.cli import arguments, values
from rigidkit.exporter import clip, config, properties, scene, scene_world, visual
from rigidkit.exporter.ragdoll.bones import Bone
from rigidkit.exporter.shapes.request import FitError
from rigidkit.exporter.soft.entry import SceneSoftBody, Surface

LISTINGS = Path(__file__).parent / "project" / "public"

# A Scene hands these out. Their attributes are public; their names and constructors are not.
HANDED_OUT = (
    *(scene_world.SceneWorld, scene.SceneBody, scene.SceneFracture, scene.Placement),
    *(SceneSoftBody, Surface, Bone, FitError, clip.Clip, properties.Property, properties.Reference),
    *(visual.Visual, visual.VisualPart, visual.VisualMaterial),
)
# Besides the handles, only RigidKit makes these, or they are bases to test for.
NOT_MADE_BY_USERS = {
    *("Controller", "Event", "Finding", "Joint", "RayHit", "RayHits", "RigidKitError", "Scene"),
    *("Snapshot", "SoftBody", "Surrounding"),
}
# These have no underscore only because other layers use them.
INTERNAL = {
    *("Clip.blended", "Clip.finish", "Finding.fix", "FitError.scaled", "FitError.tidied"),
    *("FitError.worst", "Limb.middle", "Limb.volume", "Placement.sources", "Property.at"),
    *("Scene.entries", "SceneBody.sources", "SceneSoftBody.holders", "SceneSoftBody.sources"),
    *("SceneSoftBody.vertices", "SceneSoftBody.whole_triangles", "Surface.finish"),
}
# Blender's search hides these, though a script or a saved file may name them.
HIDDEN_OPERATORS = {"export_as", "vehicle_preset"}
OWNERS = ("Object", "Material", "Collection", "Scene")
PROTOCOLS = ("__contains__", "__getitem__", "__iter__", "__len__")


def signature(function):
    whole = inspect.signature(function)
    given = [one for one in whole.parameters.values() if one.name != "self"]
    return str(inspect.Signature([one.replace(annotation=one.empty) for one in given]))


def members(cls):
    """The names of its attributes and methods."""
    names = set()
    for base in cls.__mro__:
        if base.__module__.startswith("rigidkit."):
            names.update(vars(base), inspect.get_annotations(base))
            if not dataclasses.is_dataclass(base) and inspect.isfunction(base.__init__):
                names.update(_assigned(base.__init__))
    return sorted(name for name in names if name[0] != "_" or name in PROTOCOLS)


def _assigned(function):
    targets = re.findall(r"^ *(self\.[^=\n]*)= ", inspect.getsource(function), re.MULTILINE)
    return re.findall(r"self\.(\w+)", " ".join(targets))


def _class_lines(cls, is_made):
    known = [base for base in cls.__mro__[1:] if getattr(engine, base.__name__, None) is base]
    known += [Exception] * issubclass(cls, Exception)
    made = signature(cls) if is_made else ""
    yield f"{cls.__name__}{made}{f' extends {known[0].__name__}' if known else ''}"
    given = inspect.signature(cls).parameters if is_made else ()
    inherited = members(known[0]) if known else ()
    plain = []
    for name in members(cls):
        member = inspect.getattr_static(cls, name, None)
        if f"{cls.__name__}.{name}" in INTERNAL or name in inherited:
            continue
        if inspect.isfunction(member):
            yield f"    .{name}{signature(member)}"
        elif isinstance(member, property) and member.fset:
            yield f"    .{name} can be set"
        elif name not in given or not dataclasses.is_dataclass(cls):
            plain.append(f"    .{name}")
    yield from plain


def python():
    yield "# The arguments of a definition are also its attributes. A class with no arguments here"
    yield "# is not for users to make."
    yield "\n[rigidkit]\n__version__"
    yield from (
        f"{one.__name__}{signature(one)}" for one in (rigidkit.register, rigidkit.unregister)
    )
    for module in (engine, exporter):
        yield f"\n[{module.__name__}]"
        for name in module.__all__:
            thing = getattr(module, name)
            if inspect.isclass(thing):
                is_made = name not in NOT_MADE_BY_USERS and not name.endswith("Handle")
                yield from _class_lines(thing, is_made)
            elif inspect.isfunction(thing):
                yield f"{name}{signature(thing)}"
            else:
                yield f"{name} = {' | '.join(kind.__name__ for kind in thing.__args__)}"
    yield "\n[what a Scene hands out]"
    for cls in HANDED_OUT:
        yield from _class_lines(cls, False)


def commands():
    top, parsers = arguments._parsers()
    for parser in (top, *parsers.values()):
        yield parser.prog
        for action in parser._actions:
            if action.nargs != argparse.PARSER:
                choices = values.FORMATS if action.dest == "format" else action.choices
                value = "|".join(choices) if choices else action.metavar or ""
                more = "..." if action.nargs in ("+", argparse.REMAINDER) else ""
                yield "    " + f"{', '.join(action.option_strings)} {value}{more}".strip()


def project_file():
    for table, rules in config.TABLES.items():
        yield f"[{table}]"
        yield from (f"    {key}: {rule.wanted}" for key, rule in rules.items())


def is_group(field):
    base = getattr(getattr(field, "fixed_type", None), "base", None)
    return base is not None and base.identifier == "PropertyGroup"


def _fields(struct, path, is_item=False):
    """(path, property) of each that holds a value. An item of a list stands as `[0]`."""
    for field in struct.properties:
        own = f"{path}.{field.identifier}"
        if is_group(field):
            is_list = field.type == "COLLECTION"
            yield from _fields(field.fixed_type, own + "[0]" * is_list, is_list)
        elif field.identifier != "rna_type" and (is_item or field.identifier != "name"):
            yield own, field


def stored_fields(bpy):
    """Each stored setting's property, by its owner's type and its path there."""
    groups = {name: getattr(bpy.types, name).bl_rna.properties["rigidkit"] for name in OWNERS}
    return {
        (owner, path): field
        for owner, group in groups.items()
        for path, field in _fields(group.fixed_type, "rigidkit")
    }


def _described(field):
    if field.type == "POINTER":
        return field.fixed_type.identifier
    if field.type == "ENUM":
        items = " ".join(f"{item.identifier}={item.value}" for item in field.enum_items)
        if field.is_enum_flag:
            return f"any of {items}; default {' '.join(sorted(field.default_flag))}".rstrip()
        return f"one of {items}; default {field.default}"
    size = getattr(field, "array_length", 0)
    defaults = list(field.default_array) if size else [field.default]
    texts = [f"{one:g}" if field.type == "FLOAT" else repr(one) for one in defaults]
    default = " ".join(texts) if len(set(texts)) > 1 else texts[0]
    return f"{field.type.lower()}{f'[{size}]' * bool(size)}; default {default}"


def settings(bpy):
    from rigidkit.addon.read import meshes
    from rigidkit.addon.settings import bake

    yield "# A file stores a menu's number, and nothing for a setting that was never assigned."
    for (owner, path), field in stored_fields(bpy).items():
        yield f"{owner}.{path.replace('[0]', '[]')}: {_described(field)}"
    yield f"custom property of what a bake made: {bake.TAG}"
    yield f"attribute of faces: {meshes.NO_COLLISION}"
    for handler in bpy.types.FileHandler.__subclasses__():
        if handler.__module__.startswith("rigidkit."):
            yield f"exporter of collections: {handler.bl_idname}, by {handler.bl_export_operator}"


def operators(bpy):
    for name in sorted(dir(bpy.ops.rigidkit)):
        operator = getattr(bpy.ops.rigidkit, name)
        if "INTERNAL" not in operator.bl_options or name in HIDDEN_OPERATORS:
            yield f"rigidkit.{name}"
            for field in operator.get_rna_type().properties:
                if field.identifier != "rna_type" and not field.is_hidden:
                    yield f"    {field.identifier}: {_described(field)}"


WITHOUT_BLENDER = (python, commands, json_keys, project_file)
WITH_BLENDER = (operators, settings)


def listing_of(part):
    return LISTINGS / f"{part.__name__}.txt"


def text_of(part, *given):
    return "\n".join(part(*given)) + "\n"


if __name__ == "__main__":
    import bpy

    rigidkit.register()
    for each in (*WITHOUT_BLENDER, *WITH_BLENDER):
        text = text_of(each, bpy) if each in WITH_BLENDER else text_of(each)
        listing_of(each).write_text(text, "utf-8", newline="\n")
    sys.stdout.flush()
    os._exit(0)  # the bpy wheels can hang as Python ends
