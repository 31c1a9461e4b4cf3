"""A checked level with something in every part of the report."""

import io

import numpy as np

from rigidkit.engine import Body, Box, Hull, Rope, Sphere, TriangleMesh
from rigidkit.exporter.checks.verdict import Motion, Total, Verdict
from rigidkit.exporter.findings import Finding
from rigidkit.exporter.playtests.statement import Played
from rigidkit.exporter.report.page import chapter
from rigidkit.exporter.scene import Scene, SceneBody
from rigidkit.exporter.shapes import FitError
from rigidkit.exporter.soft.entry import SceneSoftBody
from rigidkit.exporter.visual import Visual

TETRAHEDRON = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)], np.float32)
FACES = np.array([(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)], np.int32)
HOSTILE = [
    "<script>document.title='ran'</script>",
    "<img src=x.png onerror=\"document.title='ran'\">",
    '"><svg onload="document.title=\'ran\'">',
    "' autofocus onfocus='document.title=1",
    "</title></style></svg></table></bdi><h1>",
    "<!-- ]]> <plaintext>",
    "&lt;b&gt; &amp; &#60;",
    "javascript:void(0)",
    "{0} %s \\ 🦊 箱  שלום",
]


def pixels_of(png):
    """(height, width, 4), as Pillow reads it."""
    from PIL import Image

    return np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"))


def yard():
    rock = Body(Hull(TETRAHEDRON), name="Rock", position=(3, 0, 0), mass=12)
    floor = Body(TriangleMesh(TETRAHEDRON * (9, 9, -1), FACES), name="Floor", motion="static")
    reason, error = "hull, 12 mm: small, convex, dynamic", FitError(0.012, 0.003, (1, 0, 0))
    crates = [
        SceneBody(Body(Box((1, 1, 1)), name=f"Crate {n}", position=(1, 2 * n, 0.5), mass=n))
        for n in (1, 2, 3)
    ]
    shown = SceneBody(rock, Visual(TETRAHEDRON, FACES), reason=reason, error=error)
    return Scene(bodies=(*crates, SceneBody(floor), shown))


def yard_chapter(path="yard.blend"):
    findings = [
        Finding("guessed", "note", None, "A guess was made.", "State it."),
        Finding("starts-inside", "warning", "Rock", "It is sunk.", "Lift it.", others=("Floor",)),
        Finding("falls-out", "error", "Crate 3", "It falls.", "Move it.", position=(1, 6, 0)),
    ]
    verdict = Verdict(
        silenced=2,
        totals=(Total("a", "Bodies", 5, 20), Total("b", "Hulls", 7, 4), Total("c", "Joints", 0)),
        motion=Motion((0, 0.5, 1, 2), (0, 8, 4, 0), ("", "Rock", "Crate 1", ""), (4, 4, 2, 0)),
        playtests=(
            Played("Rock stays put", True, "It did.", ((3, 0, 0),)),
            Played("Crate 1 can walk", False, "A step is too high.", ((1, 2, 0), (4, 2, 0))),
        ),
        passed=False,
    )
    return chapter(path, findings, (yard(), verdict))


def named_chapter(text):
    """`text` stands in every place that a user's words can reach."""
    rope = SceneSoftBody(Rope([(0, 0, 0), (0, 0, 1)], name=text + " rope"))
    names = text, text + " twin", text + " copy"
    balls = [Body(Sphere(1), name=name, trigger=True) for name in names]  # no level to draw
    scene = Scene(
        bodies=tuple(SceneBody(ball, reason=text) for ball in balls),
        soft_bodies=(rope,),
    )
    verdict = Verdict(
        totals=(Total(text, text, 2, 1),),
        motion=Motion((0, 1), (1, 2), (text, text), (1, 1)),
        playtests=(Played(text, False, text),),
    )
    return chapter(text, [Finding(text, "error", text, text, text, others=names)], (scene, verdict))
