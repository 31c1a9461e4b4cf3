"""Fixtures for the whole suite."""

import atexit
import importlib.util
import os
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from window import harness

ROOT = Path(__file__).resolve().parent.parent

# Tests are spread over processes instead, and bpy 4.2 is many times slower with threads when busy.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


def pytest_configure(config):
    """Many tests start Python. If it may write no bytecode, each start would compile everything."""
    if os.environ.pop("PYTHONDONTWRITEBYTECODE", None):
        folder = tempfile.TemporaryDirectory(prefix="rigidkit-", ignore_cleanup_errors=True)
        os.environ["PYTHONPYCACHEPREFIX"] = folder.name
        config.add_cleanup(folder.cleanup)


def pytest_xdist_auto_num_workers(config):
    """The whole suite takes up to four cores. Tests that are chosen by path run in this process."""
    chosen = config.args_source == pytest.Config.ArgsSource.ARGS
    return 0 if chosen else min(os.cpu_count() or 1, 4)


def pytest_collection_modifyitems(items):
    """Whatever uses the `bpy` fixture is a Blender test. What cannot run here is skipped."""
    missing = importlib.util.find_spec("bpy") is None
    no_window = harness.why_not()
    for item in items:
        if "bpy" in item.fixturenames:
            item.add_marker(pytest.mark.blender)
        if missing and item.get_closest_marker("blender"):
            item.add_marker(pytest.mark.skip(reason="there is no bpy wheel for this Python"))
        if no_window and item.get_closest_marker("window"):
            item.add_marker(pytest.mark.skip(reason=no_window))
    # Files are handed out in this order, so the run ends on quick ones with no process idle.
    items.sort(key=lambda item: item.path.parent.name != "window")


def pytest_sessionfinish(session):
    """The bpy 4.x wheels can crash as Python shuts down, which would hide the tests' status."""

    def leave():
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(session.exitstatus)

    if "bpy" in sys.modules:
        atexit.register(leave)


@pytest.fixture(scope="session")
def shared():
    """The folder of real files and references beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("../shared is absent")
    return folder


@pytest.fixture(scope="session")
def _blender():
    import bpy

    import rigidkit

    rigidkit.register()
    yield bpy
    rigidkit.unregister()


@pytest.fixture
def bpy(_blender):
    """Blender, with RigidKit registered and an empty file open."""
    _blender.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    return _blender
