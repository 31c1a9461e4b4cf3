"""A script that uses the add-on on the bpy module must be able to end."""

import subprocess
import sys

import pytest


@pytest.mark.blender
def test_python_exits_with_the_add_on_registered():
    # It hangs if anything, such as the cache of `typing`, keeps our classes and so bpy alive.
    command = [sys.executable, "-c", "import rigidkit; rigidkit.register()"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=40)
    assert done.returncode == 0, done.stderr
