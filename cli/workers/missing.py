"""Why bpy cannot be imported, and the line that mends it."""

from __future__ import annotations

import platform
import re
import sys

from ...exporter.findings import RigidKitError

# Each bpy wheel is built for one Python.
_WHEELS = {(3, 11): "bpy>=4.2,<4.6", (3, 13): "bpy>=5.1,<6"}

# What the wheels link to and a bare system may lack. The loader names only the first that is
# missing, so the line installs them all.
_APT = (
    "sudo apt-get install libx11-6 libxext6 libxrender1 libxfixes3 libxi6 libxkbcommon0 libsm6 "
    "libice6 libgl1 libstdc++6 libxxf86vm1 libgomp1 zlib1g"
)
_DNF = (
    "sudo dnf install libX11 libXext libXrender libXfixes libXi libxkbcommon libSM libICE "
    "libglvnd-glx libstdc++ libXxf86vm libgomp zlib"
)
_PACMAN = (
    "sudo pacman -S --needed libx11 libxext libxrender libxfixes libxi libxkbcommon libsm libice "
    "libglvnd gcc-libs libxxf86vm zlib"
)
_LINES = {"debian": _APT, "ubuntu": _APT, "fedora": _DNF, "rhel": _DNF, "arch": _PACMAN}
_IN_BLENDER = "use an installed Blender: `blender --background --command rigidkit ...`"


def explain_import_error(error: ImportError) -> RigidKitError:
    if isinstance(error, ModuleNotFoundError) and error.name == "bpy":
        return _no_bpy(sys.version_info[:2])
    library = re.search(r"(\S+): cannot open shared object file", str(error))
    if library:
        return RigidKitError(
            "system-library-missing",
            f"Blender's bpy module needs the system library {library[1]}, which is missing.",
            _install_libraries(),
        )
    return RigidKitError(
        "blender-unusable",
        f"Blender's bpy module cannot be loaded: {error}.",
        f"Install bpy again, or {_IN_BLENDER}.",
    )


def _no_bpy(python: tuple[int, int]) -> RigidKitError:
    if python in _WHEELS:
        problem = "which is not installed"
        remedy = f'Run `pip install "{_WHEELS[python]}"`'
    else:
        problem = f"which has no wheel for Python {python[0]}.{python[1]}"
        remedy = "In RigidKit's folder, run `uv tool install --python 3.11 .`"
    return RigidKitError(
        "blender-missing",
        f"Reading this file needs Blender's bpy module, {problem}.",
        f"{remedy}, or {_IN_BLENDER}.",
    )


def _install_libraries() -> str:
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        release = {}
    for family in (release.get("ID", ""), *release.get("ID_LIKE", "").split()):
        if family in _LINES:
            return f"Run: {_LINES[family]}"
    return f"Install your system's packages for what Debian gets from: {_APT}"
