"""Findings on objects that are no bodies, on what is drawn, and on the scene as a whole."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..findings import Finding
from .digest import MOST_NAMES
from .plans import BodyPlan
from .tree import Node, stated


def on_bodiless(node: Node, plan: BodyPlan | None, auto: bool) -> Iterator[Finding]:
    """For an object that is not a body of its own. `plan` is the body that it belongs to."""
    if node.is_edited or node.in_ragdoll:  # it is not meant to be a body
        return
    is_part = plan is not None and (
        node.is_helper or node.game.part or node.source.rigid_body is not None
    )
    if node.has_faces and not node.is_drawn and not is_part:
        yield Finding(
            "mesh-not-rendered",
            "note",
            node.name,
            "It is left out of renders and is not a body, so its mesh is not exported as scenery.",
            "To export it, enable it and its collections in renders, or give it a role.",
        )
    if auto and plan is None and node.is_drawn and node.collides and not node.opted_out:
        why = "deforms" if node.source.deforming else "is hidden in viewports"
        yield Finding(
            "auto-skipped",
            "note",
            node.name,
            f"Auto gives no collider to a mesh that {why}, so it is scenery.",
            "If it should collide, give it a role or a rigid body.",
        )
    game = node.source.game
    if node.source.force_field:  # which loops without being a body
        game = replace(game, loop=False)
    if is_part and game.part:
        return
    if stated(game) and game.role != "none" and not node.passes_settings_on:
        yield Finding(
            "settings-unused",
            "note",
            node.name,
            "It has RigidKit settings, but is not a body of its own, so they are not exported.",
            "Give it a role, a body type or a rigid body, or move the settings to its body.",
        )


def broken_visual(node: Node, dropped: int) -> Finding:
    return Finding(
        "visual-not-finite",
        "warning",
        node.name,
        f"{dropped} of its triangles have a vertex that is infinite, huge or not a number. They "
        "are not drawn.",
        "Delete those vertices, or mend the modifier that makes them.",
    )


def no_bodies(nodes: list[Node], auto: bool) -> Finding:
    could_be_auto = not auto and any(node.has_faces for node in nodes)
    has_cloth = any(node.source.cloth for node in nodes)  # which is worth an export by itself
    return Finding(
        "no-bodies",
        "note" if has_cloth else "warning",
        None,
        "Cloth is only played, and nothing else has physics, so there are no bodies."
        if has_cloth
        else "Nothing in the scene has physics, so there are no bodies.",
        "Use --auto, or Auto in the panel, to make every visible mesh solid. Or give objects a "
        "role or a rigid body."
        if could_be_auto
        else "Give an object a role or a rigid body. --auto takes only visible meshes that do not "
        "deform.",
    )


def on_leftovers(nodes: list[Node]) -> Iterator[Finding]:
    names = sorted({name for node in nodes for name in node.source.addon_properties})
    if names:
        listed = ", ".join(f'"{name}"' for name in names[:MOST_NAMES])
        rest = f" and {len(names) - MOST_NAMES} more" if len(names) > MOST_NAMES else ""
        yield Finding(
            "addon-properties-left-out",
            "note",
            None,
            f"Custom properties that add-ons seem to have left are not exported: {listed}{rest}.",
            "To keep them, use --keep-addon-properties, or Add-on Properties in the panel.",
        )
