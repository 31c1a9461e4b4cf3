"""Fixtures for the tests that need outside readers. They run only with RIGIDKIT_READERS=1."""

import importlib.util
import os
from pathlib import Path

import pytest

from . import readers
from .workshop import Workshop

HERE = Path(__file__).parent


def pytest_collection_modifyitems(items):
    if os.environ.get("RIGIDKIT_READERS") != "1":
        reason = "the outside readers run with RIGIDKIT_READERS=1, or by `.ci/run readers`"
    elif importlib.util.find_spec("bpy") is None:
        reason = "there is no bpy wheel for this Python"
    else:
        return
    for item in items:
        if item.path.is_relative_to(HERE):
            item.add_marker(pytest.mark.skip(reason=reason))


@pytest.fixture(scope="module")
def workshop(_blender, tmp_path_factory):
    """Authors .blend files and exports them, in a folder that is this test module's own."""
    return Workshop(_blender, tmp_path_factory.mktemp("workshop"))


@pytest.fixture(scope="session")
def reader():
    """Gives the reader of that name, or skips the test where it cannot run."""

    def find(name):
        module = importlib.import_module(f"{readers.__name__}.{name}")
        if reason := module.why_not():
            pytest.skip(f"{name}: {reason}")
        return module

    return find


@pytest.fixture(scope="module", params=readers.every())
def each_reader(request, reader):
    return reader(request.param)
