"""Shards as the Scene's bodies: their names, masses and materials, and the threshold."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...engine import Body, Collider
from ...engine.definitions import is_ever_dynamic
from ...engine.values import ORIGIN, Vector
from ..findings import Finding
from ..fracture import remarks
from ..fracture.settings import MOST_PIECES, Slices
from ..fracture.shards import Shard, shatter
from ..scene import Scene, SceneBody, SceneFracture
from ..settings import Metrics
from ..shapes.request import Progress
from ..source import SourceMesh, SourceObject
from ..visual import Visual, VisualMaterial
from ..wording import shapes_text
from .bodies import DEFAULT_DENSITY, own_material
from .pieces import Piece, Pieces
from .plans import BodyPlan
from .requests import MEMORY, metrics_for
from .site import Site
from .tree import Node
from .visuals import Materials, Visuals
from .wholes import as_one

# With no threshold of its own, a body bears the blow that stops it from this speed: a fall of
# 0.8 m, as from a table. One that cannot move bears what would send a mean piece off as fast.
BREAKING_SPEED = 4.0  # m/s
_PALER = 0.15  # a fresh break is this much nearer to white than the weathered outside
_IN_PLACE = np.eye(3), np.zeros(3)


class Breaker:
    """Gives bodies their fractures, with the caches that the rest of the assembly uses."""

    def __init__(
        self, metrics: Metrics, pieces: Pieces, visuals: Visuals, findings: list[Finding]
    ) -> None:
        self._metrics, self._findings = metrics, findings
        self._pieces, self._visuals = pieces, visuals
        self._placed: dict[SourceMesh, Piece] = {}

    def fracture(
        self, entry: SceneBody, plan: BodyPlan, progress: Progress
    ) -> SceneFracture | None:
        root, settings = plan.root, plan.root.game.fracture
        if settings is None:
            return None
        drawn = [node for node in (root, *plan.joined) if node.is_drawn]
        if any(node.source.deforming for node in drawn):
            self._findings.append(remarks.deforming(root.name))
            return None
        if entry.visual is None:
            self._findings.append(remarks.nothing_to_cut(root.name))
            return None

        if isinstance(pattern := settings.pattern, Slices) and pattern.count > MOST_PIECES:
            self._findings.append(remarks.too_many(root.name, pattern.count))
            return None

        materials, uids = _slots(drawn)
        metrics = metrics_for(self._metrics, root)
        whole = self._whole(drawn, root)
        cut = shatter(whole, len(materials), pattern, metrics, _up(root), progress, MEMORY)
        if not cut.shards:
            self._findings.append(remarks.nothing_to_cut(root.name))
            return None
        self._findings.extend(remarks.on_cut(root.name, cut, entry.body))

        inner = settings.inner or _inner_like(entry.visual)
        like = SourceObject(
            root.name,
            np.eye(4),
            collections=root.source.collections,
            materials=(*materials, inner),
            material_uids=(*uids, settings.inner_uid),
        )
        volume, is_free = sum(shard.volume for shard in cut.shards), is_ever_dynamic(entry.body)
        density = entry.body.mass / volume if is_free else root.game.density or DEFAULT_DENSITY
        digits = len(str(len(cut.shards)))
        pieces = tuple(
            self._piece(f"{root.name}/piece {number:0{digits}}", shard, density, entry, root, like)
            for number, shard in enumerate(cut.shards, 1)
        )
        stopped = density * volume / (1 if is_free else len(pieces))
        suited = float(f"{stopped * BREAKING_SPEED:.3g}")
        threshold = suited if settings.threshold is None else settings.threshold
        return SceneFracture(pieces, threshold, settings.scatter)

    def _whole(self, drawn: Sequence[Node], root: Node) -> SourceMesh:
        meshes = ((node.source.mesh, node.frame) for node in drawn)
        placed = [self._pieces.get(mesh, frame, root.frame) for mesh, frame in meshes if mesh]
        return as_one(placed, [len(node.source.materials) or 1 for node in drawn])

    def _piece(
        self,
        name: str,
        shard: Shard,
        density: float,
        whole: SceneBody,
        root: Node,
        like: SourceObject,
    ) -> SceneBody:
        """It has the whole's surface, layers and damping, but none of its locks or motion."""
        body, mass = whole.body, density * shard.volume
        material = body.colliders[0].material if body.colliders else own_material(root)
        piece = Body(
            [Collider(hull, material=material) for hull in shard.hulls],
            name=name,
            position=shard.center,
            mass=mass,
            center_of_mass=ORIGIN,
            inertia=(shard.inertia * mass).tolist(),
            linear_damping=body.linear_damping,
            angular_damping=body.angular_damping,
            group=body.group,
            mask=body.mask,
            ray_mask=body.ray_mask,
        )
        matrix = np.eye(4)
        matrix[:3, :3] = root.frame.axes
        matrix[:3, 3] = root.frame.position + root.frame.axes @ shard.center
        placed = self._placed.setdefault(shard.mesh, Piece(shard.mesh, *_IN_PLACE))
        return SceneBody(
            piece,
            self._visuals.get(((placed, like.materials),)),
            reason=f"{shapes_text(piece.colliders)}: a piece of a fracture",
            sources=(replace(like, name=name, matrix=matrix, mesh=shard.mesh),),
        )


def with_fractures(scene: Scene, site: Site) -> Scene:
    """What only the whole Scene tells: which names are free, and which bodies are fast."""
    asked = [node for node in site.nodes if node.game.fracture and not node.passes_settings_on]
    if not asked:
        return scene
    for node in asked:
        plan = site.plans.get(node)
        is_own = node.source.game.fracture is not None  # an instancer's is for its bodies alone
        if is_own and (plan is None or plan.root is not node):
            site.findings.append(remarks.no_body(node.name, plan.root.name if plan else None))
    taken = {node.name for node in site.nodes} | {entry.name for entry in scene.entries}
    return replace(scene, bodies=tuple(_finished(entry, taken) for entry in scene.bodies))


def _finished(entry: SceneBody, taken: set[str]) -> SceneBody:
    if entry.fracture is None:
        return entry
    pieces = []
    for piece in entry.fracture.pieces:
        name = piece.name
        while name in taken:
            name += "'"
        taken.add(name)
        if name != piece.name or entry.body.continuous:
            body = replace(piece.body, name=name, continuous=entry.body.continuous)
            piece = replace(piece, body=body, sources=(replace(piece.sources[0], name=name),))
        pieces.append(piece)
    if all(new is old for new, old in zip(pieces, entry.fracture.pieces, strict=True)):
        return entry
    return replace(entry, fracture=replace(entry.fracture, pieces=tuple(pieces)))


def _slots(drawn: Sequence[Node]) -> tuple[Materials, tuple[int, ...]]:
    """The meshes' materials and their uids. A mesh with no slots counts as having an empty one."""
    materials: list[VisualMaterial | None] = []
    uids: list[int] = []
    for node in drawn:
        own = node.source.materials or (None,)
        materials += own
        uids += node.source.material_uids or (0,) * len(own)
    return tuple(materials), tuple(uids)


def _inner_like(visual: Visual) -> VisualMaterial:
    """Matt, and a little paler than the material that most of the outside has."""
    main = max(visual.parts, key=lambda part: part.count).material if visual.parts else None
    if main is None:
        return VisualMaterial("Inside", roughness=0.9)
    red, green, blue = (round(each + _PALER * (1 - each), 4) for each in main.color[:3])
    return VisualMaterial(f"{main.name} inside", (red, green, blue, main.color[3]), roughness=0.9)


def _up(root: Node) -> Vector:
    """The body's axis that is nearest to the world's up, so that tilted instances share shards."""
    up = root.frame.axes[2]
    x, y, z = np.where(np.arange(3) == np.abs(up).argmax(), np.sign(up), 0.0).tolist()
    return x, y, z
