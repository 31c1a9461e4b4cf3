"""The rules of the tree: who imports whom, what is packaged, and one version throughout."""

import ast
import sys
import tomllib
from importlib.util import resolve_name

import pytest

import rigidkit
from conftest import ROOT

BLENDER = {"bpy", "bpy_extras", "bmesh", "mathutils", "gpu", "gpu_extras", "blf", "idprop"}
BLENDER |= {"addon_utils", "rna_prop_ui"}
# What each layer may import, besides itself, the package's root, NumPy and the standard library.
ALLOWED = {
    "engine": set(),
    "exporter": {".engine"},
    "addon": {".engine", ".exporter", *BLENDER},
    "cli": {".engine", ".exporter"},
}
# What it may import only inside a function, so that it loads without them.
ALLOWED_LATE = {"addon": {".cli"}, "cli": {".addon", "bpy"}}
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
MANIFEST = tomllib.loads((ROOT / "blender_manifest.toml").read_text(encoding="utf-8"))


def imports(node, package, late=False):
    """(name, late) for each import: ".layer" for one of ours, else the outside package."""
    if isinstance(node, ast.ImportFrom) and node.level:
        base = resolve_name("." * node.level + (node.module or ""), package)
        for alias in node.names:
            layer = f"{base}.{alias.name}".split(".")[1]
            if layer in ALLOWED:
                yield f".{layer}", late
    elif isinstance(node, ast.ImportFrom):
        yield node.module.split(".")[0], late
    elif isinstance(node, ast.Import):
        yield from ((alias.name.split(".")[0], late) for alias in node.names)
    for child in ast.iter_child_nodes(node):
        yield from imports(child, package, late or isinstance(node, ast.FunctionDef))


def forbidden(text, package):
    layer = package.split(".")[1]
    always = {f".{layer}", "numpy", *sys.stdlib_module_names, *ALLOWED[layer]}
    return {
        name
        for name, late in imports(ast.parse(text), package)
        if name not in always and not (late and name in ALLOWED_LATE.get(layer, ()))
    }


def package_of(path):
    return ".".join(["rigidkit", *path.parent.relative_to(ROOT).parts])


@pytest.mark.parametrize("layer", ALLOWED)
def test_a_layer_imports_only_what_lies_below_it(layer):
    found = {
        path.relative_to(ROOT).as_posix(): forbidden(path.read_text("utf-8"), package_of(path))
        for path in (ROOT / layer).rglob("*.py")
    }
    assert found
    assert {path: names for path, names in found.items() if names} == {}


@pytest.mark.parametrize(
    ("package", "text", "expected"),
    [
        ("rigidkit.engine.collision", "from ...exporter.scene import Scene", {".exporter"}),
        ("rigidkit.engine", "from .. import addon, __version__", {".addon"}),
        ("rigidkit.engine", "import scipy.spatial, math", {"scipy"}),
        ("rigidkit.exporter", "def f():\n import bpy", {"bpy"}),
        ("rigidkit.exporter", "from rigidkit.engine import Body", {"rigidkit"}),
        ("rigidkit.cli", "from ..addon import files", {".addon"}),
        ("rigidkit.cli", "def f():\n from ..addon import files", set()),
    ],
)
def test_the_import_rule_sees_a_breach(package, text, expected):
    assert forbidden(text, package) == expected


def test_the_wheels_packages_are_the_trees():
    tree = {package_of(path) for layer in ALLOWED for path in (ROOT / layer).rglob("*.py")}
    assert set(PROJECT["tool"]["setuptools"]["packages"]) == {"rigidkit", *tree}


def test_the_wheel_the_extension_and_the_package_have_one_version():
    assert PROJECT["project"]["version"] == MANIFEST["version"] == rigidkit.__version__


def test_the_wheel_and_the_extension_have_one_licence():
    assert MANIFEST["license"] == [f"SPDX:{PROJECT['project']['license']}"]
    assert "Version 3, 29 June 2007" in (ROOT / "LICENSE").read_text(encoding="utf-8")
