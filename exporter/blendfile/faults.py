"""What can be wrong with a .blend. Whoever opened the file adds its path."""

from __future__ import annotations

from ..findings import RigidKitError

_LFS_POINTER = b"version https://git-lfs"
_RESTORE = "Restore it from version control, or from the .blend1 backup beside it."


def truncated(path: str = "") -> RigidKitError:
    message = "The file is truncated: it ends before its data does."
    return RigidKitError("file-truncated", message, _RESTORE, path=path)


def damaged(how: str, path: str = "") -> RigidKitError:
    return RigidKitError("file-damaged", f"The file is damaged. {how}.", _RESTORE, path=path)


def wrong_kind(start: bytes, path: str = "") -> RigidKitError:
    message, remedy = "The file is not a .blend.", "Give a file that Blender saved."
    if start.startswith(_LFS_POINTER):
        message, remedy = "The file is a Git LFS pointer, not a .blend.", "Run `git lfs pull`."
    return RigidKitError("file-wrong-kind", message, remedy, path=path)


def swollen() -> RigidKitError:
    message = "The file unpacks to far more than a .blend of its size holds."
    remedy = "If it is sound, save it without compression in the Blender that made it."
    return RigidKitError("file-damaged", message, remedy)
