"""Which limb carries a field, an explosion or a pin whose object hangs under a ragdoll."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..assembly.tree import Node
from ..scene import Scene, SceneBody

if TYPE_CHECKING:
    from ..assembly.site import Site


def limb_of(node: Node, scene: Scene, site: Site) -> SceneBody | None:
    """That of the bone it is parented to, or else the first. None if another body is nearer."""
    above: Node | None = node
    while above is not None and above not in site.plans and above.source.rig is None:
        above = above.parent
    if above is None or above.source.rig is None:
        return None
    skin = node.source.skin
    wanted = skin.bones[0] if skin and skin.joints is None else None
    limbs = [(e, e.bone) for e in scene.bodies if e.bone and e.bone.armature == above.name]
    own = (entry for entry, bone in limbs if wanted in (bone.name, *bone.followers))
    return next(own, limbs[0][0] if limbs else None)
