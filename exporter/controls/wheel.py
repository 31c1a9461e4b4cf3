"""One of a vehicle's wheels as the artist set it, and the body that it becomes."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from ...engine import Collider, Cylinder, Material
from ...engine.definitions import DEFAULT_MATERIAL, Motion
from ...engine.facets import cross, length
from ...engine.mass import with_mass_properties
from ...engine.values import Array, Vector
from ..assembly.bodies import DEFAULT_DENSITY
from ..findings import Finding
from ..rotations import quaternion, rotation_matrix
from ..shapes.convex.frames import frame_about
from ..wording import distance_text
from .control import Control
from .wheel_discs import Disc, disc_of, points_of

if TYPE_CHECKING:
    from ..assembly.tree import Node
    from .rigging import Rig

BARE_RADIUS = 0.3  # m, for a wheel with no mesh and no stated radius
LEAST_WIDTH = 0.2  # radii: a wheel with no thickness still needs a collider and an inertia
NOTICEABLE_TURN = math.radians(1)


@dataclass(frozen=True)
class WheelControl(Control):
    """It gives no controller. Its vehicle makes a tire of it."""

    motion: ClassVar[Motion] = "dynamic"
    is_fitted: ClassVar[bool] = False
    leads: ClassVar[bool] = False

    chassis: str | None = None  # None: the nearest body above it
    steers: bool = False
    drives: bool = True
    brakes: bool = True
    radius: float | None = None  # None: the mesh's

    @property
    def names(self) -> tuple[str, ...]:
        return (self.chassis,) if self.chassis else ()

    def rig(self, rig: Rig) -> None:
        from .vehicle import VehicleControl

        chassis = self.chassis_of(rig, rig.node)
        if chassis is None or not isinstance(chassis.game.control, VehicleControl):
            make_real(rig, rig.node, self.disc(rig, rig.node, rig.node.frame.axes[:, 0]))
            rig.findings.append(_loose(rig.node, chassis.name if chassis else self.chassis))

    def chassis_of(self, rig: Rig, wheel: Node) -> Node | None:
        """The root of the body that it belongs to, which need not be a vehicle."""
        above = rig.find(self.chassis, wheel) if self.chassis else wheel.parent
        while above is not None and above not in rig.plans:
            above = above.parent
        return None if above is None else rig.plans[above].root

    def disc(self, rig: Rig, wheel: Node, axle: Array) -> Disc:
        """In the world. `axle` is the direction that it most likely turns about."""
        points = points_of(node.source for node in (wheel, *rig.plans[wheel].joined))
        disc = disc_of(points, axle) if len(points) else None
        if disc is None or not disc.radius:
            disc = Disc(np.array(wheel.frame.position), axle, BARE_RADIUS, 0.0)
        radius = self.radius or disc.radius
        return Disc(disc.hub, disc.axis, radius, max(disc.width, LEAST_WIDTH * radius))


def straightened(rig: Rig, wheel: Node, disc: Disc, axle: Array) -> Disc:
    """Turn a wheel about its hub until it lies on `axle`, as it would wobble otherwise."""
    toward = axle if axle @ disc.axis >= 0 else -axle
    angle = math.atan2(length(cross(disc.axis, toward)), disc.axis @ toward)
    if angle > NOTICEABLE_TURN:
        frame = frame_about(disc.axis)
        turn = frame.T @ frame_about(frame @ toward).T @ frame
        position = disc.hub + turn @ (wheel.frame.position - disc.hub)
        rotation = quaternion(turn @ wheel.frame.axes)
        rig.change(wheel.name, position=position.tolist(), rotation=rotation)
        rig.findings.append(_straightened(wheel, angle))
    return replace(disc, axis=toward)


def make_drawn(rig: Rig, wheel: Node, disc: Disc) -> None:
    """The body of a ray-cast wheel only shows where that is."""
    hub, _ = _in_body(rig, wheel, disc)
    rig.change(wheel.name, shape=(), motion="kinematic", mass=0.0, center_of_mass=hub, inertia=None)
    _explain(rig, wheel, f"a ray, for a wheel of radius {distance_text(disc.radius)}")


def make_real(rig: Rig, wheel: Node, disc: Disc, material: Material = DEFAULT_MATERIAL) -> None:
    """Give it a cylinder, and the mass that any body of that shape would have."""
    hub, axis = _in_body(rig, wheel, disc)
    shape = Cylinder(rounded(disc.radius), rounded(disc.width))
    collider = Collider(shape, hub, quaternion(frame_about(axis).T), material)
    rigid, density = wheel.source.rigid_body, wheel.game.density
    mass = rigid.mass if rigid and not density else (density or DEFAULT_DENSITY) * disc.volume
    entry = rig.bodies[wheel.name]
    body = replace(entry.body, shape=(collider,), mass=mass, center_of_mass=hub, inertia=None)
    rig.bodies[wheel.name] = replace(entry, body=with_mass_properties(body))
    _explain(rig, wheel, f"cylinder: a wheel of radius {distance_text(disc.radius)}")


def rounded(value: float) -> float:
    """Without the noise of Blender's float32, so that equal wheels share a shape."""
    return float(f"{value:.5g}")


def vector_of(values: Array) -> Vector:
    """Likewise, to the micrometre."""
    x, y, z = (values.round(6) + 0.0).tolist()
    return x, y, z


def _in_body(rig: Rig, wheel: Node, disc: Disc) -> tuple[Vector, Array]:
    """The hub and the axis."""
    body = rig.bodies[wheel.name].body
    axes = rotation_matrix(body.rotation)
    return vector_of((disc.hub - body.position) @ axes), disc.axis @ axes


def _explain(rig: Rig, wheel: Node, reason: str) -> None:
    rig.bodies[wheel.name] = replace(rig.bodies[wheel.name], reason=reason, error=None)


def _loose(wheel: Node, chassis: str | None) -> Finding:
    cause = f'"{chassis}" is no vehicle of this scene' if chassis else "It has no chassis"
    return Finding(
        "wheel-loose",
        "warning",
        wheel.name,
        f"{cause}, so this wheel rolls by itself.",
        "Choose its Chassis in the Controller panel, or select both and press Rig Vehicle.",
    )


def _straightened(wheel: Node, angle: float) -> Finding:
    return Finding(
        "wheel-straightened",
        "note",
        wheel.name,
        f"It is turned {math.degrees(angle):.0f}° from its vehicle's axles, and starts straight.",
        "Model it straight. To start in a turn, set the vehicle's Steering.",
    )
