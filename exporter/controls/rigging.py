"""Adds the controllers to a Scene whose bodies and joints are made."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from ...engine import Body, Joint, WorldSettings
from ..assembly.tree import descend
from ..findings import Finding, RigidKitError
from ..scene import Scene, SceneBody

if TYPE_CHECKING:
    from ..assembly.plans import BodyPlan
    from ..assembly.references import References
    from ..assembly.site import Site
    from ..assembly.tree import Node


@dataclass
class Rig:
    """What a control works with: its own object, and the Scene so far, which it may change."""

    node: Node
    bodies: dict[str, SceneBody]  # by name
    joints: list[Joint]
    findings: list[Finding]
    world: WorldSettings
    plans: Mapping[Node, BodyPlan]
    references: References

    @property
    def body(self) -> Body:
        return self.bodies[self.node.name].body

    def find(self, name: str | None, holder: Node | None = None) -> Node | None:
        """The object that a setting of `holder`, or else of this one, points at.

        Inside an instance that is the instance's own. From outside only the instancer can be
        picked, so it stands for the body in it that the others go along with.
        """
        found = self.references.find(name, holder or self.node) if name else None
        if found is None or not found.passes_settings_on:
            return found
        moving = [
            node
            for node in descend(found.instances)
            if (plan := self.plans.get(node)) and plan.root is node and plan.moves
        ]
        leaders = [node for node in moving if node.game.control and node.game.control.leads]
        choices = leaders or moving
        return choices[0] if len(choices) == 1 else found

    def change(self, name: str, **fields: Any) -> None:
        """Give the body of that name other values."""
        entry = self.bodies[name]
        self.bodies[name] = replace(entry, body=replace(entry.body, **fields))


def rigged(scene: Scene, site: Site) -> Scene:
    plans, references, findings = site.plans, site.references, site.findings
    controls = {node: node.game.control for node in plans if node.game.control}
    if not controls:
        return scene
    bodies, joints = {entry.name: entry for entry in scene.bodies}, list(scene.joints)
    controllers = []
    for node, control in sorted(controls.items(), key=lambda item: item[0].name):
        if (root := plans[node].root) is not node:
            if node.source.game.control:  # and not merely its instancer's
                findings.append(_on_part(node, root))
            continue
        try:
            made = control.rig(
                Rig(node, bodies, joints, findings, scene.settings, plans, references)
            )
        except ValueError as error:
            raise RigidKitError(
                "controller-invalid",
                f"Its controller cannot work: {str(error).split(f'{node.name!r}: ', 1)[-1]}.",
                "Correct that setting in RigidKit's Controller panel.",
                path=site.source.path,
                object=node.name,
            ) from None
        controllers += [made] if made else []
    return replace(
        scene, bodies=tuple(bodies.values()), joints=tuple(joints), controllers=tuple(controllers)
    )


def _on_part(node: Node, root: Node) -> Finding:
    return Finding(
        "controller-on-part",
        "warning",
        node.name,
        f'It is a part of the body "{root.name}", so its controller is left out.',
        f'Give the controller to "{root.name}".',
    )
