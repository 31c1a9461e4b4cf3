"""Asks the shape factory for each body's colliders, once for all bodies that are alike."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np

from ...engine import Collider, MultiSphere, Sphere
from ...engine.hull import convex_hull
from ...engine.values import ORIGIN
from ..altering import altered
from ..findings import Finding
from ..rotations import quaternion, rotation_matrix
from ..settings import Metrics, Settings
from ..shapes import Fit, Request, fit
from ..shapes.request import Progress, unwatched
from ..source import ShapeType, SourceMesh
from ..wording import counted
from .bodies import own_material
from .decimation import DecimationCheck
from .frames import Frame
from .gauge import Gauge
from .pieces import Piece, Pieces, islands, surface
from .plans import BodyPlan
from .requests import MEMORY, metrics_for, placed, request_for, with_up
from .surfaces import Painted, Surfaces, regions_of
from .tree import Node

# What an empty that is displayed as a cube shows, at a display size of one.
_CORNERS = np.array(list(product((-1, 1), repeat=3)), np.float32)
_CUBE = SourceMesh(_CORNERS, convex_hull(_CORNERS))


class Fitter:
    def __init__(self, settings: Settings, pieces: Pieces, findings: list[Finding]) -> None:
        self._settings, self._pieces, self._findings = settings, pieces, findings
        self._fit = cache(self._fit_pieces)
        self._decimation = DecimationCheck(pieces)
        self._surfaces = Surfaces(findings)
        self._progress: Progress = unwatched
        self.gauge = Gauge(settings.metrics, pieces, self._surfaces)

    def fit(self, plan: BodyPlan, progress: Progress) -> Fit:
        """The body's colliders, in its frame. The findings about them go to the common list."""
        root, request = plan.root, request_for(plan)
        if not plan.is_fitted:
            return Fit((), "by its controller")
        count = len(plan.parts) + bool(plan.fitted) or 1
        fits: list[Fit] = []
        self._progress = lambda share: progress((len(fits) + share) / count)
        if plan.fitted:
            fits.append(self._main(plan, request))
        elif not plan.parts:  # a Compound Parent with no children, which asks for them to be made
            request = replace(request, shape=root.game.shape or "compound")
            fits.append(self._fit_nodes([root], plan, request))
        for part in plan.parts:
            if part.wraps_spheres:
                fits.append(self._wrapped(part, plan, request))
            elif not part.is_wrapped:
                fits.append(self._part(part, plan, root.frame, request))

        colliders = tuple(collider for each in fits for collider in each.colliders)
        error = self.gauge.error_of_fits(plan, fits)
        return Fit(colliders, _why(plan, fits), error)

    def _main(self, plan: BodyPlan, request: Request) -> Fit:
        root = plan.root
        kind = root.game.control and root.game.control.upright_shape
        if kind and not (kind == "sphere" and _is_ball(root)):
            return self._fit_nodes(plan.fitted, plan, replace(request, shape=kind, upright=True))
        if _is_ball(root) or (plan.moves and not root.game.bounds):
            ball, painted = Collider(Sphere(root.game.radius)), self._painted(plan.fitted)
            ball = self._surfaces.coat(ball, painted, own_material(root), root.name)
            return Fit(
                (ball,), "bounds are off", self.gauge.error(replace(plan, parts=[]), (ball,))
            )
        shape = _chosen_shape(root, self._settings.auto) if root.game.bounds else "mesh"
        return self._fit_nodes(plan.fitted, plan, altered(request, shape=shape))

    def _wrapped(self, wrapper: Node, plan: BodyPlan, request: Request) -> Fit:
        """The multi-sphere of its spheres, with the material of the first."""
        spheres = [child for child in wrapper.children if child.is_wrapped]
        fits = (self._part(each, plan, wrapper.frame, request) for each in spheres)
        balls = [collider for each in fits for collider in each.colliders]
        if not balls:
            return Fit(())
        radii = [ball.shape.radius for ball in balls if isinstance(ball.shape, Sphere)]
        shape = MultiSphere([ball.position for ball in balls], radii)
        offset, axes = wrapper.frame.pose_in(plan.root.frame)
        return Fit((Collider(shape, tuple(offset), quaternion(axes), balls[0].material),))

    def _part(self, part: Node, plan: BodyPlan, owner: Frame, request: Request) -> Fit:
        """A part is fitted on its own axes, as it was modelled, and then moved into `owner`."""
        request = replace(request, shape=_chosen_shape(part, auto=False))
        if part.is_edited:  # it is meant as it is, also where a role would choose otherwise
            request = replace(request, role=None)
        if _is_ball(part):
            ball = Collider(Sphere(part.game.radius), material=own_material(plan.root))
            fitted = Fit((ball,), "bounds are off")
        else:
            fitted = self._fit_nodes([part], plan, request)
        offset, axes = part.frame.pose_in(owner)
        moved = (
            replace(
                collider,
                position=tuple(offset + axes @ collider.position),
                rotation=quaternion(axes @ rotation_matrix(collider.rotation)),
            )
            for collider in fitted.colliders
        )
        where = fitted.error.where and tuple(offset + axes @ fitted.error.where)
        error = replace(fitted.error, where=where).tidied(0)
        return replace(fitted, colliders=tuple(moved), error=error)

    def _painted(self, nodes: list[Node]) -> Painted:
        """What collides of `nodes`, in the frame of the first."""
        solid, owner = self._surfaces.solid, nodes[0].frame
        return tuple(
            (self._pieces.get(solid(node, mesh), node.frame, owner), node.source.surfaces)
            for node in nodes
            if (mesh := node.collision_mesh) is not None
        )

    def _fit_nodes(self, nodes: list[Node], plan: BodyPlan, request: Request) -> Fit:
        """One fit of all `nodes`, in the frame of the first, with its materials."""
        root, first, painted = plan.root, nodes[0], self._painted(nodes)
        if painted and not any(node.collides and node.collision_mesh for node in nodes):
            self._findings.append(_nothing_collides(first))
            return Fit((), "its faces do not collide")
        metrics = metrics_for(self._settings.metrics, root, first)
        # An edited mesh may have been simplified once, and a second time would double the error.
        as_it_is = first.is_edited and not (first.game.tolerance or first.game.max_triangles)
        if as_it_is or any(node.source.decimated for node in nodes):
            request = replace(request, simplify=False)
        elif first.game.tolerance or root.game.tolerance:
            request = replace(request, simplify=True)
        result = self._fit_shape(first, painted, request, metrics)
        self._findings.extend(altered(finding, object=first.name) for finding in result.findings)
        for node in nodes:
            self._findings.extend(self._decimation.findings(node, metrics))

        base, colliders = own_material(root), result.colliders
        if lenders := _lenders(first, plan):
            painted = self._painted(lenders)
            coat = self._surfaces.coat
            colliders = tuple(coat(collider, painted, base, first.name) for collider in colliders)
        else:
            colliders = self._surfaces.paint(colliders, painted, base, first.name)
        return altered(result, colliders=colliders)

    def _fit_shape(self, first: Node, painted: Painted, request: Request, metrics: Metrics) -> Fit:
        if not painted and first.source.empty_display is not None:
            return _fit_empty(first, first.source.empty_display, request, metrics)
        # Unreal makes a hull of each loose part of a UCX mesh.
        apart = first.hint is not None and first.hint.tag == "UCX_" and len(painted) == 1
        request = placed(request, first)
        result = self._fit(painted, request, metrics, apart)
        upright = with_up(request, first, result)
        return result if upright is request else self._fit(painted, upright, metrics, apart)

    def _fit_pieces(self, painted: Painted, request: Request, metrics: Metrics, apart: bool) -> Fit:
        whole = surface([piece for piece, _ in painted])
        if not apart:
            regions = regions_of(painted)
            return fit(whole, request, metrics, self._progress, regions=regions, memory=MEMORY)
        fits = [fit(part, request, metrics, memory=MEMORY) for part in islands(whole)]
        return replace(
            max(fits, key=lambda each: each.error.worst),
            colliders=tuple(collider for each in fits for collider in each.colliders),
            findings=tuple(finding for each in fits for finding in each.findings),
        )


def _lenders(node: Node, plan: BodyPlan) -> list[Node]:
    """The meshes whose surface a helper takes, as it stands for them and has none of its own."""
    if not node.is_helper or node.source.surfaces or (node.is_edited and node.source.materials):
        return []
    meshes = plan.subjects if node.is_edited else [plan.root]
    return meshes if any(each.source.surfaces for each in meshes) else []


def _is_ball(node: Node) -> bool:
    """Whether it is the sphere of its Radius, even where it does not move."""
    return not node.game.bounds and node.game.shape == "sphere"


def _chosen_shape(node: Node, auto: bool) -> ShapeType | None:
    """A rigid body always has a shape, so Auto overrules that one, and no other choice."""
    rigid = node.source.rigid_body
    if node.game.shape is not None:
        return node.game.shape
    if rigid is not None and not auto:
        return rigid.shape
    return node.hint.shape if node.hint else None


def _fit_empty(node: Node, display: tuple[str, float], request: Request, metrics: Metrics) -> Fit:
    """As in Godot, a cube is a box and any other display a sphere."""
    kind, size = display
    if request.upright and kind not in ("CUBE", "SPHERE"):
        return Fit((), "an empty that is no cube or sphere")
    linear = node.frame.residue * size
    radius = float(np.linalg.norm(linear, axis=0).max())
    if kind != "CUBE" and radius > 0:
        return Fit((Collider(Sphere(radius)),), "the size of the empty")
    cube = surface([Piece(_CUBE, linear, np.array(ORIGIN))])
    request = request if request.upright else replace(request, shape="box")
    box = fit(cube, request, metrics, memory=MEMORY)
    return replace(box, why="the size of the empty")


def _nothing_collides(node: Node) -> Finding:
    return Finding(
        "nothing-collides",
        "note",
        node.name,
        "None of its faces collides, so it gives no collider.",
        "Tick Collides in RigidKit's Material panel, or clear its attribute rigidkit_no_collision.",
    )


def _why(plan: BodyPlan, fits: list[Fit]) -> str:
    if not plan.parts:
        return fits[0].why
    count = sum(len(each.colliders) for each in fits[bool(plan.fitted) :])
    if plan.fitted and not count:
        return fits[0].why
    if all(part.is_edited for part in plan.parts):
        parts = counted(count, "edited collider")
    elif all(part.is_helper for part in plan.parts):
        parts = counted(count, "named collider")
    else:
        parts = f"{counted(count, 'part')} made by the artist"
    return f"{fits[0].why}; and {parts}" if plan.fitted else parts
