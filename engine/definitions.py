"""What a world is made from: immutable definitions, checked when they are made.

Units are metres, kilograms, seconds and radians. Z is up, and quaternions are x, y, z, w.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, get_args

from . import values
from .keyframes import Keyframes
from .shapes import Shape, TriangleMesh
from .values import ALL_BITS, IDENTITY, ORIGIN, Flags, Quaternion, Vector, settle

Motion = Literal["static", "kinematic", "dynamic"]
Combine = Literal["multiply", "average", "minimum", "maximum"]
Tensor = tuple[Vector, Vector, Vector]
_MOTIONS = get_args(Motion)


@dataclass(frozen=True)
class Material:
    """A surface.

    Where two meet, their values are combined by the later of their two modes in the order multiply,
    average, minimum, maximum. Rolling friction is always the greater of the two.
    """

    friction: float = 0.5  # while sliding
    restitution: float = 0.0  # the share of the approach speed that a bounce gives back
    _: KW_ONLY
    static_friction: float | None = None  # while at rest; None: the same as while sliding
    rolling_friction: float = 0.0  # the force against rolling, as a share of the load
    friction_combine: Combine = "multiply"
    restitution_combine: Combine = "multiply"

    def __post_init__(self) -> None:
        for name in ("friction", "restitution", "rolling_friction"):
            settle(self, **{name: values.number(name, getattr(self, name), least=0)})
        if self.static_friction is not None:
            static = values.number("static_friction", self.static_friction, least=0)
            settle(self, static_friction=static)
        for name in ("friction_combine", "restitution_combine"):
            if getattr(self, name) not in get_args(Combine):
                modes = ", ".join(get_args(Combine))
                raise ValueError(f"{name} must be one of {modes}, not {getattr(self, name)!r}")


DEFAULT_MATERIAL = Material()


@dataclass(frozen=True)
class Collider:
    """A shape, placed in its body's frame."""

    shape: Shape
    position: Vector = ORIGIN
    rotation: Quaternion = IDENTITY
    material: Material = DEFAULT_MATERIAL
    region_materials: Sequence[Material] = ()  # one for each region of a mesh, in its place

    def __post_init__(self) -> None:
        if not isinstance(self.shape, Shape):
            raise ValueError(f"a collider needs a shape, not {self.shape!r}")
        if not isinstance(self.material, Material):
            raise ValueError(f"a collider's material must be a Material, not {self.material!r}")
        if type(self.region_materials) is not tuple:
            settle(self, region_materials=tuple(self.region_materials))
        if self.region_materials:
            check_regions(self)
        if self.position is not ORIGIN:
            settle(self, position=values.vector("a collider's position", self.position))
        if self.rotation is not IDENTITY:
            settle(self, rotation=values.quaternion("a collider's rotation", self.rotation))


def check_regions(collider: Collider) -> None:
    regions = collider.shape.regions if isinstance(collider.shape, TriangleMesh) else None
    if regions is None or regions.max() >= len(collider.region_materials):
        raise ValueError("region_materials needs a mesh with regions, and one for each")
    if not all(isinstance(material, Material) for material in collider.region_materials):
        raise ValueError("each of region_materials must be a Material")


@dataclass(frozen=True)
class Body:
    """A rigid body as it starts. `World.add` brings it to life.

    `shape` is one shape, which gets `material`, or any number of colliders: a compound. Either
    way, `colliders` holds the result.
    """

    shape: Shape | Sequence[Collider] = field(compare=False, repr=False)
    _: KW_ONLY
    material: Material = field(default=DEFAULT_MATERIAL, compare=False, repr=False)
    colliders: tuple[Collider, ...] = field(init=False)
    name: str = ""  # unique in a world, unless it is empty
    motion: Motion = "dynamic"  # a kinematic body keeps its velocity, whatever it hits
    enabled: bool = True  # if not, it meets nothing and stands still until it is switched on
    keyframes: Keyframes | None = None  # while it is kinematic, they set its pose and velocity

    position: Vector = ORIGIN  # of the body's origin, which need not be its centre of mass
    rotation: Quaternion = IDENTITY
    velocity: Vector = ORIGIN  # of the centre of mass, in the world's frame
    angular_velocity: Vector = ORIGIN  # in the world's frame

    mass: float = 1.0  # only a dynamic body needs one above zero
    center_of_mass: Vector | None = None  # in the body's frame; None: that of the colliders
    inertia: Tensor | None = None  # about the centre of mass, on the body's axes; None: likewise
    gravity_scale: float = 1.0  # how many times the world's gravity pulls it
    linear_damping: float = 0.0  # 1/s: the velocity decays as exp(-damping * t)
    angular_damping: float = 0.0
    lock_position: Flags = (False, False, False)  # no motion along these axes of the world
    lock_rotation: Flags = (False, False, False)  # no turning about these axes of the world

    trigger: bool = False  # reports overlaps; pushes nothing, and is not pushed
    continuous: bool = False  # fast enough to need continuous collision
    watertight: bool = False  # like a boat, it keeps water out of its colliders' convex hull
    group: int = 1  # two bodies meet if each one's group shares a bit with the other's mask
    mask: int = ALL_BITS
    ray_mask: int = ALL_BITS  # a ray sees the body if its own mask shares a bit with this

    can_sleep: bool = True
    asleep: bool = False  # hangs where it is until something touches it
    sleep_speed: float | None = None  # m/s under which it counts as still; None: the engine's
    sleep_spin: float | None = None  # rad/s, likewise

    def __post_init__(self) -> None:
        try:
            self._check_parts()
            self._check_numbers()
            check_motion(self)
        except ValueError as error:
            raise ValueError(f"body {self.name!r}: {error}" if self.name else str(error)) from None

    def _check_parts(self) -> None:
        if not isinstance(self.name, str):
            raise ValueError("name must be a string")
        if self.motion not in _MOTIONS:
            raise ValueError(f"motion must be static, kinematic or dynamic, not {self.motion!r}")
        if self.keyframes is not None and not isinstance(self.keyframes, Keyframes):
            raise ValueError(f"keyframes must be Keyframes or None, not {self.keyframes!r}")
        if isinstance(self.shape, Shape):
            settle(self, colliders=(Collider(self.shape, material=self.material),))
        elif isinstance(self.shape, Sequence) and all(isinstance(c, Collider) for c in self.shape):
            if self.material is not DEFAULT_MATERIAL and self.material != DEFAULT_MATERIAL:
                raise ValueError("give each collider of a compound its own material")
            settle(self, shape=tuple(self.shape), colliders=tuple(self.shape))
        else:
            raise ValueError(f"a body needs a shape or a list of colliders, not {self.shape!r}")

    def _check_numbers(self) -> None:
        fields = vars(self)
        for name, check, default in _BODY_CHECKS:
            if fields[name] is not default:
                fields[name] = check(name, fields[name])


def _tensor(what: str, rows: Any) -> Tensor:
    x, y, z = values.items(what, rows, 3)
    return values.vector(what, x), values.vector(what, y), values.vector(what, z)


# Each with its default, which most bodies leave alone and which needs no check.
_BODY_CHECKS: list[tuple[str, Callable[[str, Any], Any], Any]] = [
    (name, check, getattr(Body, name))
    for check, names in (
        (values.vector, ("position", "velocity", "angular_velocity", "center_of_mass")),
        (values.quaternion, ("rotation",)),
        (values.flags, ("lock_position", "lock_rotation")),
        (values.bits, ("group", "mask", "ray_mask")),
        (values.flag, ("enabled", "trigger", "continuous", "watertight", "can_sleep", "asleep")),
        (values.amount, ("mass", "linear_damping", "angular_damping", "sleep_speed", "sleep_spin")),
        (values.number, ("gravity_scale",)),
        (_tensor, ("inertia",)),
    )
    for name in names
]


def check_motion(body: Body) -> None:
    """What must hold between a body's values, once each is right by itself."""
    if body.keyframes:
        _check_keyframes(body.keyframes, body.motion)
    if is_ever_dynamic(body):
        values.positive("a dynamic body's mass", body.mass)
    if body.inertia is not None:
        _check_inertia(body.inertia)


def _check_keyframes(keyframes: Keyframes, motion: Motion) -> None:
    if motion == "static":
        raise ValueError("a static body cannot follow keyframes: make it kinematic")
    if motion == "dynamic" and not keyframes.handovers:
        raise ValueError("a dynamic body follows keyframes only after a handover: add one")


def is_ever_dynamic(body: Body) -> bool:
    """From the start, or after a handover."""
    return body.motion == "dynamic" or bool(body.keyframes and body.keyframes.handovers)


def _check_inertia(rows: Tensor) -> None:
    (a, b, c), (d, e, f), (g, h, i) = rows
    symmetric = max(abs(b - d), abs(c - g), abs(f - h)) <= 1e-6 * (a + e + i)
    # Sylvester's criterion: every leading minor is positive.
    minors = (a, a * e - b * d, a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g))
    if not symmetric or min(minors) <= 0:
        raise ValueError(f"inertia must be symmetric and positive definite, not {rows!r}")


@dataclass(frozen=True)
class WorldSettings:
    """`World`'s arguments, as a value that a scene can hold."""

    gravity: Vector = (0.0, 0.0, -9.81)
    tick_rate: float = 60.0  # fixed ticks a second
    sleep: bool = True  # whether bodies at rest stop being simulated
    sleep_speed: float = 0.02  # m/s: a body counts as still while it moves and turns no faster
    sleep_time: float = 0.5  # s for which an island must be still
    penetration_tolerance: float | None = None  # m; None: 0.02 % of the smaller collider's radius
    penetration_correction: float = 0.5  # the share of the rest that a tick pushes out
    simulation_distance: float | None = None  # m from the viewer, beyond which bodies wait
    length_scale: float = 1.0  # m: the size of a typical thing. The engine's own speeds follow it

    def __post_init__(self) -> None:
        settle(self, gravity=values.vector("gravity", self.gravity), sleep=bool(self.sleep))
        settle(self, tick_rate=values.number("tick_rate", self.tick_rate, least=1))
        if self.tick_rate > 1e5:
            raise ValueError(f"tick_rate must be at most 100,000 a second, not {self.tick_rate:g}")
        settle(self, length_scale=values.positive("length_scale", self.length_scale))
        for name in ("sleep_speed", "sleep_time", "penetration_correction"):
            settle(self, **{name: values.number(name, getattr(self, name), least=0)})
        for name in ("penetration_tolerance", "simulation_distance"):
            if getattr(self, name) is not None:
                settle(self, **{name: values.positive(name, getattr(self, name))})
        if self.penetration_correction > 1:
            raise ValueError("penetration_correction must lie between 0 and 1")
