"""Build the Blender extension's zip. Needs only Python, and gives the same bytes each time."""

from __future__ import annotations

import argparse
import io
import sys
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MANIFEST = "blender_manifest.toml"
# What goes in is named, so that nothing else that lies in a checkout can be shipped by accident.
TOP_FILES = (MANIFEST, "__init__.py", "LICENSE")
LAYERS = ("addon", "cli", "engine", "exporter")


def members() -> list[str]:
    """The zip's files, as paths from the root."""
    sources = (path for layer in LAYERS for path in (ROOT / layer).rglob("*.py"))
    return [*TOP_FILES, *sorted(path.relative_to(ROOT).as_posix() for path in sources)]


def build(folder: Path) -> Path:
    """Write the zip into `folder`, whole or not at all, and return its path."""
    manifest = tomllib.loads((ROOT / MANIFEST).read_text(encoding="utf-8"))
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in members():
            entry = zipfile.ZipInfo(name)  # with a fixed date, unlike the file's own
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, (ROOT / name).read_bytes(), zipfile.ZIP_DEFLATED)
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{manifest['id']}-{manifest['version']}.zip"
    draft = path.with_suffix(".part")
    try:
        draft.write_bytes(content.getvalue())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "-o", "--output", type=Path, default=ROOT / "dist", metavar="DIR", help="default: dist"
    )
    try:
        print(build(parser.parse_args().output))
    except OSError as error:
        sys.exit(f"Cannot build the zip: {error}. Check that path, or choose a folder with -o.")


if __name__ == "__main__":
    main()
