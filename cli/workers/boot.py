"""The script that starts a worker, in Python or in a Blender binary.

Its last argument is the package's name, which in Blender depends on the repository that the
extension was installed from. Loading the package by path makes the worker run the very code of
its command, in a Blender with no add-on enabled, and leaves `sys.path` alone.
"""

import importlib
import importlib.util
import sys
from pathlib import Path


def _start(package: str) -> None:
    root = Path(__file__).parents[2]
    spec = importlib.util.spec_from_file_location(package, root / "__init__.py")
    assert spec is not None and spec.loader is not None
    sys.modules[package] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[package])
    importlib.import_module(f"{package}.cli.workers.worker").serve()


if __name__ == "__main__":
    _start(sys.argv[-1])
