"""Decides what each object becomes: a body, a part of one, or neither. No geometry is made here."""

from __future__ import annotations

from collections import defaultdict

from ...engine.definitions import Motion
from ..findings import Finding
from . import roles
from .helpers import Subjects
from .motion import start_motion
from .plans import BodyPlan, body_above
from .tree import Node, top_down


def plan_bodies(nodes: list[Node], auto: bool, findings: list[Finding]) -> dict[Node, BodyPlan]:
    """The body that each node is the root or a member of. The other nodes are left out."""
    return _Planner(nodes, auto, findings).plans


class _Planner:
    def __init__(self, nodes: list[Node], auto: bool, findings: list[Finding]) -> None:
        self.plans: dict[Node, BodyPlan] = {}
        self._auto, self._findings = auto, findings
        self._helpers: dict[Node, list[Node]] = defaultdict(list)  # of each mesh that has some
        self._match_helpers(nodes)
        matched = {helper for helpers in self._helpers.values() for helper in helpers}

        carrier: dict[Node | None, BodyPlan | None] = {None: None}  # what a node's children join
        for node in top_down(nodes):
            above = None if node.template is node else carrier[node.parent]
            serves = node in matched or node.is_edited
            carrier[node] = above if serves else self._place(node, above)
        # These come last, so that to edit a collider changes nothing about what the bodies are.
        for node in nodes:
            if node.is_edited:
                self._place_edited(node)
        for plan in dict.fromkeys(self.plans.values()):
            if plan.parts and not any(map(_gives_shape, plan.fitted)):
                plan.fitted.clear()  # an empty at the root only holds the parts together

    def _match_helpers(self, nodes: list[Node]) -> None:
        named = [(node, node.hint) for node in nodes if node.hint and node.is_helper]
        subjects = Subjects(nodes if named else [])
        for node, hint in named:
            if _has_shape(node) and not _is_marked(node):
                subject = subjects.find(node, hint, self._findings)
                if subject is not None:
                    self._helpers[subject].append(node)

    def _place(self, node: Node, above: BodyPlan | None) -> BodyPlan | None:
        """Give `node` its place, given the body above it. Returns the body above its children."""
        if node.in_ragdoll:
            return None  # a later stage gives it limbs
        if node.source.soft is not None:
            return above  # it is no rigid body, whatever else it has
        if node.parent is not None and _is_compound_child(node, node.parent):
            self._join(node, self.plans[node.parent])
            nested = any(_is_compound_child(child, node) for child in node.children)
            if not nested and node not in self._helpers:
                self.plans[node].parts.append(node)
        elif node.game.part and above is not None:
            self._join(node, whole := self._whole(above))
            whole.parts += [] if node in self._helpers else [node]
        elif _is_marked(node):
            return self._start(node)
        elif node.is_helper:
            self._place_stray_helper(node, above)
        elif self._is_body(node, above):
            return self._start(node)
        elif node.source.cloth is not None:
            pass  # a clip needs a visual of its own
        elif above is not None and node.source.mesh is not None:
            self._join(node, above)
            if self._joins_fit(node, above):
                above.fitted.append(node)
        elif self._auto and _is_level_geometry(node):
            self._start(node)  # its children are level geometry too, each on its own
        return above

    def _whole(self, plan: BodyPlan) -> BodyPlan:
        """The body that a Part joins. A ghost on another body would make a trigger of it."""
        while plan.root.game.ghost and not plan.root.game.template:
            if (above := body_above(plan.root, self.plans)) is None:
                break
            plan = above
        return plan

    def _is_body(self, node: Node, above: BodyPlan | None) -> bool:
        """Whether a name or a role makes `node` a body, and not a piece of the one above."""
        if node.hint is not None or _role_makes_body(node, above):
            return True
        # A static body inside a moving one would stop it dead, so there its helpers are added.
        return node in self._helpers and not (above is not None and above.moves)

    def _joins_fit(self, node: Node, plan: BodyPlan) -> bool:
        if plan.by_hand or node in self._helpers or node.opted_out or _is_soft(node):
            return False
        if not node.has_faces or node.hidden:  # such as the cutter of a Boolean modifier
            return False
        root = plan.root
        if not root.has_points or (self._auto and _is_level_geometry(node)):
            return True
        # The collection asks this mesh to collide, unless a rigid body has chosen the shape.
        return node.role is not None and node.role == root.role and root.source.rigid_body is None

    def _start(self, node: Node) -> BodyPlan:
        plan = self.plans[node] = BodyPlan(node, _motion(node))
        self._add_helpers(node, plan)
        if not plan.parts and not _is_compound(node):
            plan.fitted.append(node)
        plan.by_hand = node.is_helper or not plan.fitted
        return plan

    def _join(self, node: Node, plan: BodyPlan) -> None:
        self.plans[node] = plan
        plan.joined.append(node)
        self._add_helpers(node, plan)

    def _add_helpers(self, node: Node, plan: BodyPlan) -> None:
        for helper in self._helpers.get(node, ()):
            self.plans[helper] = plan
            plan.parts.append(helper)
            plan.subjects.append(node)

    def _place_edited(self, node: Node) -> None:
        """It replaces the fitted collider of the mesh or the body above it."""
        host = self._host_of(node)
        if host is None or (host not in self.plans and host.opted_out):
            self._findings.append(_no_host(node))
            return
        plan = self.plans[node] = self.plans.get(host) or self._start(host)
        if host is plan.root:
            plan.subjects += plan.fitted
            plan.fitted, plan.by_hand = [], True
        for members in (plan.fitted, plan.parts):
            if host in members:
                members.remove(host)
        if host not in plan.subjects:
            plan.subjects.append(host)
        plan.parts.append(node)

    def _host_of(self, node: Node) -> Node | None:
        """Other colliders, and empties that only group them, are passed over."""
        host = node.parent
        while host is not None and (
            host.is_edited or (host.parent and host.source.mesh is None and host not in self.plans)
        ):
            host = host.parent
        return host

    def _place_stray_helper(self, node: Node, above: BodyPlan | None) -> None:
        """A helper that names no mesh serves the moving body that carries it, or stands alone."""
        if not _has_shape(node):
            self._findings.append(
                Finding(
                    "collider-empty-unsupported",
                    "warning",
                    node.name,
                    "An empty that is displayed as an arrow or an image stands for a ray or an "
                    "endless plane in Godot. RigidKit has neither shape, so it is a marker.",
                    "Display it as a cube or a sphere, or use a mesh.",
                )
            )
        elif above is not None and above.moves:
            self.plans[node] = above
            above.parts.append(node)
            above.subjects += [each for each in above.fitted if not each.is_helper]
            above.fitted = [each for each in above.fitted if each.is_helper]
            above.by_hand = True
        else:
            self._start(node)
        if node.hint is not None and node.hint.unreal:
            root = self.plans[node].root
            fate = "a body of its own" if root is node else f'a collider of "{root.name}"'
            self._findings.append(
                Finding(
                    "collider-unmatched",
                    "warning",
                    node.name,
                    f'There is no mesh named "{node.hint.subjects[-1]}" for this collider to '
                    f"belong to. It is {fate}, and is not drawn.",
                    "Name it after its mesh, or parent it to that mesh.",
                )
            )


def _no_host(node: Node) -> Finding:
    return Finding(
        "collider-without-body",
        "warning",
        node.name,
        "It is ticked as a collider, but it has no parent, or one whose role is None. Nothing "
        "collides with it.",
        "Parent it to the object that it stands for, or delete it.",
    )


def _is_marked(node: Node) -> bool:
    return node.states_physics and not node.passes_settings_on


def _role_makes_body(node: Node, above: BodyPlan | None) -> bool:
    """Whether what it inherits, from a collection or an instancer, gives `node` its own body."""
    role = node.role
    if not (role or node.game.body_type or node.game.ghost or node.game.control):
        return False
    if _is_soft(node) or not (node.has_faces or _is_rig(node) or _is_volume(node)):
        return False
    # A crate's lid lies in Props as the crate does, and is still a piece of the crate. Terrain
    # gains nothing by being joined, and would lose its shared meshes.
    return above is None or above.root.role != role or (role == "terrain" and not above.moves)


def _motion(node: Node) -> Motion:
    rigid, control = node.source.rigid_body, node.game.control
    if control is not None:
        return control.motion
    if rigid is not None:
        return start_motion(rigid, node.source.animation)
    if node.is_tide:
        return "kinematic"
    named = node.hint is not None and node.hint.dynamic
    return "dynamic" if named or node.game.body_type or node.role in roles.MOVING else "static"


def _is_compound(node: Node) -> bool:
    rigid = node.source.rigid_body
    return rigid is not None and rigid.shape == "compound" and node.source.soft is None


def _is_compound_child(node: Node, parent: Node) -> bool:
    """As in Blender: a rigid body directly under one whose shape is Compound Parent."""
    same_instance = node.source.instancer == parent.source.instancer
    placed = same_instance and not (node.is_edited or parent.is_edited or node.template is node)
    return node.source.rigid_body is not None and _is_compound(parent) and placed


def _is_level_geometry(node: Node) -> bool:
    source = node.source
    solid = node.has_faces and node.collides and not node.opted_out
    return solid and source.visible and source.deforming is None


def _is_soft(node: Node) -> bool:
    return node.source.deforming in ("cloth", "soft body")


def _is_rig(node: Node) -> bool:
    """An armature holds a character's meshes together, as one body."""
    skinned = any(child.source.deforming == "skin" for child in node.children)
    return skinned and node.source.mesh is None and node.role in roles.MOVING


def _is_volume(node: Node) -> bool:
    """An empty that is drawn as a cube or a sphere marks out a trigger."""
    display = node.source.empty_display
    solid = display is not None and display[0] in ("CUBE", "SPHERE")
    bare = all(child.is_edited for child in node.children)
    return solid and node.role in ("trigger", "water") and bare


def _gives_shape(node: Node) -> bool:
    return node.has_points or node.is_helper or node.source.rigid_body is not None


def _has_shape(node: Node) -> bool:
    display = node.source.empty_display
    return display is None or display[0] not in ("SINGLE_ARROW", "IMAGE")
