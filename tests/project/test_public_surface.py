"""The public surface is what `public/` lists. After a release it may grow, but not change."""

import re

import pytest

import public_surface as surface
from conftest import ROOT
from rigidkit import engine, exporter

REMEDY = "If this only adds to the surface, run `python tests/public_surface.py`."


def listed(part):
    return surface.listing_of(part).read_text("utf-8").splitlines()


@pytest.mark.parametrize("part", surface.WITHOUT_BLENDER)
def test_python_the_commands_their_json_and_the_project_file_are_as_listed(part):
    assert surface.text_of(part).splitlines() == listed(part), REMEDY


@pytest.mark.parametrize("part", surface.WITH_BLENDER)
def test_operators_and_stored_settings_are_as_listed(bpy, part):
    assert surface.text_of(part, bpy).splitlines() == listed(part), REMEDY


def test_what_is_called_internal_exists():
    known = {cls.__name__: cls for cls in surface.HANDED_OUT}
    known |= {name: getattr(one, name) for one in (engine, exporter) for name in one.__all__}
    for owner, name in (one.split(".") for one in surface.INTERNAL):
        assert name in surface.members(known[owner])


def test_the_manual_names_only_public_operators(bpy):
    manual = "".join(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md"))
    named = set(re.findall(r"\brigidkit\.(\w+)", manual)) & set(dir(bpy.ops.rigidkit))
    assert "auto" in named
    assert {f"rigidkit.{name}" for name in named} - set(listed(surface.operators)) == set()
