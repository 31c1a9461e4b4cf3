"""Fills the bodies whose role is Water, and makes boats watertight."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ...engine import Collider, Hull, TriangleMesh, Water
from ...engine.controllers.base import up_of
from ...engine.definitions import is_ever_dynamic
from ...engine.hull import convex_hull
from ...engine.mass import mass_properties
from ...engine.surroundings.water.polyhedra import placed
from ...engine.values import Array
from ..assembly.pieces import Pieces, surface
from ..findings import Finding, RigidKitError
from ..rotations import rotation_matrix
from ..scene import Scene, SceneBody
from ..wording import distance_text
from .water_settings import DEFAULT_DEPTH, WaterSettings
from .water_sheets import Sheet
from .water_vessels import holds_water

if TYPE_CHECKING:
    from ..assembly.plans import BodyPlan
    from ..assembly.site import Site
    from ..assembly.tree import Node

SHALLOW = 0.05  # m: water that is thinner was most likely meant as a surface


def with_water(scene: Scene, site: Site) -> Scene:
    is_wet = any(plan.root.role == "water" for plan in site.plans.values())
    if not (is_wet or any(plan.root.game.watertight for plan in site.plans.values())):
        return scene
    plans = {plan.root.name: plan for plan in site.plans.values()}
    up, bodies, waters = up_of(scene.settings), [], []
    for entry in scene.bodies:
        plan = plans.get(entry.name)
        if plan and plan.root.role == "water" and entry.body.colliders:
            bodies.append(_basin(entry, plan, up, site.findings))
            waters.append(_water(plan.root, site.source.path))
        elif plan and is_ever_dynamic(entry.body) and (is_wet or plan.root.game.watertight):
            bodies.append(_caulked(entry, plan.root.game.watertight, up, site.findings))
        else:
            bodies.append(entry)
    return replace(scene, bodies=tuple(bodies), surroundings=(*scene.surroundings, *waters))


def _water(node: Node, path: str) -> Water:
    given = node.game.water or WaterSettings()
    try:
        return Water(
            node.name,
            density=given.density,
            current=node.frame.axis_in_body(given.current),
            drag=given.drag,
            angular_drag=given.angular_drag,
        )
    except ValueError as error:
        raise RigidKitError(
            "water-invalid",
            f"It cannot be water: {str(error).split(f'{node.name!r}: ', 1)[-1]}.",
            "Correct that setting in RigidKit's Water panel.",
            path=path,
            object=node.name,
        ) from None


def _basin(entry: SceneBody, plan: BodyPlan, up: Array, findings: list[Finding]) -> SceneBody:
    """The body, with colliders that hold all of the water."""
    root, fitted = plan.root, entry.body.colliders
    up = root.frame.axes.T @ up
    colliders, reason = tuple(map(_filled, fitted)), entry.reason
    if sheet := _sheet(plan, up):
        stated = root.game.water.depth if root.game.water else None
        colliders = sheet.deepened(colliders, stated or DEFAULT_DEPTH)
        reason = f"the water under its surface, {distance_text(stated or DEFAULT_DEPTH)} deep"
        # What the factory said of its own thin colliders no longer holds.
        stale = ("flat-mesh",) if sheet.is_flat else ("flat-mesh", "loose-fit", "opening-closed")
        findings[:] = [f for f in findings if f.object != entry.name or f.code not in stale]
        findings.extend(_on_sheet(entry.name, sheet, stated))
    else:
        findings.extend(_on_solid(entry.name, fitted, up))
    if is_ever_dynamic(entry.body):
        findings.append(_falls(entry.name))
    if colliders == fitted:
        return entry
    center = mass_properties(colliders).center.tolist()
    body = replace(entry.body, shape=colliders, center_of_mass=center)
    return replace(entry, body=body, reason=reason, error=None)


def _sheet(plan: BodyPlan, up: Array) -> Sheet | None:
    """Colliders that the artist made are meant as they are."""
    pieces = [
        Pieces().get(mesh, node.frame, plan.root.frame)
        for node in plan.fitted
        if (mesh := node.collision_mesh) is not None
    ]
    return Sheet.of(surface(pieces), up) if pieces and not plan.parts else None


def _filled(collider: Collider) -> Collider:
    if not isinstance(mesh := collider.shape, TriangleMesh):
        return collider
    hull = Hull(mesh.points[np.unique(convex_hull(mesh.points))])
    return replace(collider, shape=hull, region_materials=())


def _caulked(entry: SceneBody, stated: bool | None, up: Array, found: list[Finding]) -> SceneBody:
    body, watertight = entry.body, stated
    if stated is None and len(body.colliders) > 1:
        # By its nearest axis, so that the instances of a boat that rocks share the answer.
        own = rotation_matrix(body.rotation).T @ up
        x, y, z = np.where(np.arange(3) == np.abs(own).argmax(), np.sign(own), 0.0).tolist()
        if watertight := holds_water(body.colliders, (x, y, z)):
            found.append(
                Finding(
                    "watertight",
                    "note",
                    entry.name,
                    "It is hollow and stands upright, so it floats as a boat does: by all that its "
                    "convex hull encloses. It never fills.",
                    "To let the water in, set Watertight to No in RigidKit's Floating panel.",
                )
            )
    return replace(entry, body=replace(body, watertight=True)) if watertight else entry


def _on_sheet(name: str, sheet: Sheet, depth: float | None) -> Iterator[Finding]:
    if depth is None:
        yield Finding(
            "water-depth-assumed",
            "note",
            name,
            f"It is only a surface, so the water reaches {distance_text(DEFAULT_DEPTH)} under it.",
            "For another depth, tick Depth in RigidKit's Water panel.",
        )
    if sheet.is_levelled:
        yield Finding(
            "water-levelled",
            "note",
            name,
            f"Its surface leaves a plane by up to {distance_text(sheet.ripple)}. Bodies float on "
            "that plane, within the convex outline of the mesh.",
            "That suits waves. Split a river into stretches that are each flat.",
        )


def _on_solid(name: str, colliders: tuple[Collider, ...], up: Array) -> Iterator[Finding]:
    if any(isinstance(collider.shape, TriangleMesh) for collider in colliders):
        yield Finding(
            "water-mesh-filled",
            "warning",
            name,
            "A triangle mesh has no inside, so the water fills its convex hull.",
            "Set its shape to Auto or Compound.",
        )
    heights = np.hstack([up @ placed(collider).reshape(3, -1) for collider in colliders])
    if (depth := float(np.ptp(heights))) < SHALLOW:
        yield Finding(
            "water-shallow",
            "warning",
            name,
            f"It is only {distance_text(depth)} deep, so most bodies fall through it.",
            "Model it down to the bottom, or as one plane with no thickness.",
        )


def _falls(name: str) -> Finding:
    return Finding(
        "water-dynamic",
        "warning",
        name,
        "It is dynamic, and as nothing stops a trigger, it falls unless a joint holds it.",
        "Make it static, or its rigid body Passive.",
    )
