"""Take the README's screenshot and animation from a real Blender window."""

from __future__ import annotations

import argparse
import sys
import tempfile
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
sys.path.append(str(ROOT / "tests"))

from window import harness  # noqa: E402

SIZE = (1280, 760)
TIMEOUT = 1200  # s: software draws a frame or two a second
QUALITY = 72  # of the animation, which must stay under MOST_BYTES
MOST_BYTES = 2_000_000
ARROW = ((0, 0), (0, 20), (5, 15), (9, 23), (12, 22), (9, 14), (15, 14))  # pixels from its tip


def with_pointer(path: Path, frame: dict[str, Any]) -> Image.Image:
    """Simulated events do not move the display's own pointer, so it is drawn where they were."""
    picture = Image.open(path)
    x, y = frame["pointer"][0], picture.height - frame["pointer"][1]
    pen = ImageDraw.Draw(picture)
    if frame["pressed"]:
        pen.circle((x, y), 11, outline="#ffc826", width=3)
    pen.polygon([(x + right, y + down) for right, down in ARROW], "white", "black")
    return picture


def write(taken: Path, frames: list[dict[str, Any]], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    Image.open(taken / "still.png").save(folder / "editor.png", optimize=True)
    first, *rest = (with_pointer(taken / f"{k}.png", frame) for k, frame in enumerate(frames))
    draft = taken / "editor.webp"
    durations = [round(1000 * frame["seconds"]) for frame in frames]
    options = {"duration": durations, "quality": QUALITY, "minimize_size": True}
    first.save(draft, save_all=True, append_images=rest, **options)
    if (size := draft.stat().st_size) > MOST_BYTES:
        sys.exit(f"The animation has {size:,} bytes. Shorten it, or lower QUALITY.")
    (folder / draft.name).write_bytes(draft.read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    images = ROOT / "docs" / "images"
    parser.add_argument("-o", "--output", type=Path, default=images, metavar="DIR")
    folder = parser.parse_args().output
    script, sample = HERE / "screenshots_scenario.py", ROOT / "sample_blends" / "untagged.blend"
    with tempfile.TemporaryDirectory() as taken:
        try:
            outcome = harness.run(script, taken, sample, size=SIZE, timeout=TIMEOUT)
            write(Path(taken), outcome.notes["frames"], folder)
        except (harness.WindowError, OSError) as error:
            sys.exit(str(error))


if __name__ == "__main__":
    main()
