"""The extension's zip, judged by Blender's own validator, builder and installer."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from conftest import ROOT

BUILD = ROOT / "tools" / "build_extension.py"
SHIPPED = {"blender_manifest.toml", "__init__.py", "LICENSE", "addon", "cli", "engine", "exporter"}

INSTALL_AND_EXPORT = """
import json, os, sys
archive, level, folder = sys.argv[1:]
sys.modules["rigidkit"] = None  # the checkout must not stand in for the zip
import bpy, addon_utils
bpy.ops.extensions.package_install_files(
    filepath=archive, repo="user_default", enable_on_install=True
)
bpy.ops.wm.open_mainfile(filepath=level, use_scripts=False)
bpy.context.scene.rigidkit.export_folder = folder
report = {
    "enabled": "bl_ext.user_default.rigidkit" in bpy.context.preferences.addons,
    "export": sorted(bpy.ops.rigidkit.export()),
    "warnings": addon_utils._extensions_warnings_get(),
}
with open(os.path.join(folder, "report"), "w") as file:
    json.dump(report, file)
os._exit(0)
"""


def python(*arguments, **options):
    command = [sys.executable, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def files(archive):
    with zipfile.ZipFile(archive) as opened:
        return sorted(name for name in opened.namelist() if not name.endswith("/"))


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    done = python(BUILD, "-o", tmp_path_factory.mktemp("dist"), check=True)
    return Path(done.stdout.strip())


@pytest.fixture
def extension_tool(bpy):
    """The script behind `blender --command extension`."""
    return Path(bpy.utils.resource_path("LOCAL"), "scripts/addons_core/bl_pkg/cli/blender_ext.py")


def test_the_zip_holds_the_layers_and_nothing_else(archive):
    names = files(archive)
    assert {name.split("/")[0] for name in names} == SHIPPED
    assert all(name.endswith(".py") for name in names if "/" in name)


def test_a_folder_that_cannot_be_written_gets_one_line(tmp_path):
    (tmp_path / "taken").write_text("a file")
    done = python(BUILD, "-o", tmp_path / "taken")
    assert done.returncode == 1
    assert "taken" in done.stderr and len(done.stderr.splitlines()) == 1


def test_blender_validates_the_zip(archive, extension_tool):
    done = python(extension_tool, "validate", archive)
    assert (done.returncode, done.stderr) == (0, "")
    assert "Success" in done.stdout


def test_blenders_own_builder_packs_the_same_files(archive, extension_tool, tmp_path):
    # A copy of the project's own files, since a checkout may hold anything else beside them.
    source = tmp_path / "source"
    source.mkdir()
    folders = ("benchmarks", "docs", "sample_blends", "tests", "tools", ".ci")
    for name in (*SHIPPED, *folders, "__main__.py", "README.md", "py.typed", "pyproject.toml"):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    python(extension_tool, "build", "--source-dir", source, "--output-dir", tmp_path, check=True)
    assert files(tmp_path / archive.name) == files(archive)


@pytest.mark.blender
def test_the_installed_zip_exports_with_no_policy_warning(archive, tmp_path):
    level = ROOT / "sample_blends" / "level.blend"
    environment = os.environ | {"BLENDER_USER_RESOURCES": str(tmp_path)}
    done = python("-c", INSTALL_AND_EXPORT, archive, level, tmp_path, env=environment, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    report = json.loads((tmp_path / "report").read_text())
    assert report == {"enabled": True, "export": ["FINISHED"], "warnings": {}}
    assert (tmp_path / "level.rkb").is_file()
