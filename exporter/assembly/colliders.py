"""Asks the shape factory for each body's colliders, once for all bodies that are alike."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np

from ...engine import Collider, Sphere
from ...engine.hull import convex_hull
from ...engine.values import ORIGIN, Vector
from ..findings import Finding
from ..settings import Settings
from ..shapes import Fit, Request, fit
from ..shapes.request import FittedType
from ..source import SourceMesh
from .bodies import own_material
from .decimation import DecimationCheck
from .frames import quaternion, rotation_matrix
from .pieces import Piece, Pieces, islands, surface
from .plans import BodyPlan
from .surfaces import Painted, Surfaces
from .tree import Node

# What an empty that is displayed as a cube shows, at a display size of one.
_CORNERS = np.array(list(product((-1, 1), repeat=3)), np.float32)
_CUBE = SourceMesh(_CORNERS, convex_hull(_CORNERS))


class Fitter:
    def __init__(self, settings: Settings, pieces: Pieces, findings: list[Finding]) -> None:
        self._settings, self._pieces, self._findings = settings, pieces, findings
        self._fit = cache(self._fit_pieces)
        self._decimation = DecimationCheck(settings.metrics, pieces)
        self._surfaces = Surfaces(findings)

    def fit(self, plan: BodyPlan) -> Fit:
        """The body's colliders, in its frame. The findings about them go to the common list."""
        root = plan.root
        speed = math.hypot(*root.game.velocity) if plan.moves else 0.0
        if root.role == "projectile":
            speed = max(speed, self._settings.metrics.fast)
        request = Request(None, root.role, plan.is_ever_dynamic, speed)

        fits = [self._part(part, root, request) for part in plan.parts]
        if plan.fitted:
            fits.insert(0, self._main(plan, request))
        elif not plan.parts:
            fits.append(self._childless_compound(root, request))
        colliders = tuple(collider for each in fits for collider in each.colliders)
        fast = plan.moves and speed >= self._settings.metrics.fast
        return Fit(colliders, _reason(plan, fits), fast or any(each.continuous for each in fits))

    def _main(self, plan: BodyPlan, request: Request) -> Fit:
        root = plan.root
        if not root.game.bounds and plan.moves:
            ball, painted = Collider(Sphere(root.game.radius)), self._painted(plan.fitted)
            ball = self._surfaces.coat(ball, painted, own_material(root), root.name)
            return Fit((ball,), "sphere: bounds are off")
        shape = self._chosen_shape(root) if root.game.bounds else "mesh"
        return self._fit_nodes(plan.fitted, root, replace(request, shape=shape))

    def _chosen_shape(self, node: Node) -> FittedType | None:
        rigid = node.source.rigid_body
        if rigid is not None and rigid.shape != "compound" and not self._settings.auto:
            return rigid.shape
        return node.hint.shape if node.hint else None

    def _part(self, part: Node, root: Node, request: Request) -> Fit:
        """A part is fitted on its own axes, as it was modelled, and then moved into the body."""
        rigid = part.source.rigid_body
        shape = part.hint.shape if part.hint else None
        if rigid is not None and rigid.shape != "compound":
            shape = rigid.shape
        fitted = self._fit_nodes([part], root, replace(request, shape=shape))
        offset, axes = part.frame.pose_in(root.frame)
        placed = (
            replace(
                collider,
                position=tuple(offset + axes @ collider.position),
                rotation=quaternion(axes @ rotation_matrix(collider.rotation)),
            )
            for collider in fitted.colliders
        )
        return replace(fitted, colliders=tuple(placed))

    def _childless_compound(self, root: Node, request: Request) -> Fit:
        self._findings.append(
            Finding(
                "compound-childless",
                "warning",
                root.name,
                "Its shape is Compound Parent, but no child has a rigid body. A shape was fitted "
                "to its own mesh instead.",
                "Parent rigid bodies directly to it, or choose another shape.",
            )
        )
        return self._fit_nodes([root], root, request)

    def _painted(self, nodes: list[Node]) -> Painted:
        """What collides of `nodes`, in the frame of the first."""
        solid, owner = self._surfaces.solid, nodes[0].frame
        return tuple(
            (self._pieces.get(solid(node, mesh), node.frame, owner), node.source.surfaces)
            for node in nodes
            if (mesh := node.collision_mesh) is not None
        )

    def _fit_nodes(self, nodes: list[Node], root: Node, request: Request) -> Fit:
        """One fit of all `nodes`, in the frame of the first, with its materials."""
        first, painted = nodes[0], self._painted(nodes)
        if painted and not any(node.collides and node.collision_mesh for node in nodes):
            self._findings.append(_nothing_collides(first))
            return Fit((), "none: its materials do not collide")
        result = self._fit_shape(first, tuple(piece for piece, _ in painted), request)
        for node in nodes:
            self._findings.extend(self._decimation.findings(node))
        paint = self._surfaces.paint
        if first.is_helper and not first.source.surfaces and root.source.surfaces:
            paint, painted = self._surfaces.coat, self._painted([root])  # it stands for that mesh
        base = own_material(root)
        colliders = (paint(collider, painted, base, first.name) for collider in result.colliders)
        return replace(result, colliders=tuple(colliders))

    def _fit_shape(self, first: Node, pieces: tuple[Piece, ...], request: Request) -> Fit:
        if not pieces and first.source.empty_display is not None:
            result = self._fit_empty(first, first.source.empty_display, request)
        else:
            # Unreal makes a hull of each loose part of a UCX mesh.
            apart = first.hint is not None and first.hint.tag == "UCX_" and len(pieces) == 1
            result = self._fit(pieces, request, apart)
            # Which way is up matters to few fits. The rest are shared however they are turned.
            is_flat = any(finding.code == "flat-mesh" for finding in result.findings)
            if request.role == "actor" or (is_flat and not request.dynamic):
                result = self._fit(pieces, replace(request, up=_up(first)), apart)
        self._findings.extend(replace(finding, object=first.name) for finding in result.findings)
        return result

    def _fit_pieces(self, pieces: tuple[Piece, ...], request: Request, apart: bool) -> Fit:
        whole = surface(pieces)
        parts = islands(whole) if apart else [whole]
        fits = [fit(part, request, self._settings.metrics) for part in parts]
        return replace(
            fits[0],
            colliders=tuple(collider for each in fits for collider in each.colliders),
            findings=tuple(finding for each in fits for finding in each.findings),
        )

    def _fit_empty(self, node: Node, display: tuple[str, float], request: Request) -> Fit:
        """As in Godot, a cube is a box and any other display a sphere."""
        kind, size = display
        linear = node.frame.residue * size
        radius = float(np.linalg.norm(linear, axis=0).max())
        if kind != "CUBE" and radius > 0:
            return Fit((Collider(Sphere(radius)),), "sphere: the size of the empty")
        cube = surface([Piece(_CUBE, linear, np.array(ORIGIN))])
        return fit(cube, replace(request, shape="box"), self._settings.metrics)


def _nothing_collides(node: Node) -> Finding:
    return Finding(
        "nothing-collides",
        "note",
        node.name,
        "None of its materials collides, so it gives no collider.",
        "If it should, tick Collides in RigidKit's Material panel.",
    )


def _up(node: Node) -> Vector:
    """The world's up in the node's frame, without its noise."""
    x, y, z = node.frame.axes[2].round(6).tolist()
    return x, y, z


def _reason(plan: BodyPlan, fits: list[Fit]) -> str:
    if not plan.parts:
        return fits[0].reason
    count = sum(len(each.colliders) for each in fits[-len(plan.parts) :])
    if all(part.is_helper for part in plan.parts):
        parts = f"{count} named collider{'' if count == 1 else 's'}"
    else:
        parts = f"compound of {count} part{'' if count == 1 else 's'}"
    return f"{fits[0].reason}; and {parts}" if plan.fitted else f"{parts}: made by the artist"
