"""Numbers and shapes as reasons, findings, reports and comparisons say them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ..engine import Collider, MultiSphere, Shape, TriangleMesh

_PLURALS = {"box": "boxes", "mesh": "meshes"}


def number_text(value: float, digits: int = 3) -> str:
    """So many digits, or all before the point: "0.25", "14.1", "2,417"."""
    if 10 ** (digits - 1) <= abs(value) < 1e13:  # beyond that, an exponent is easier to read
        return f"{value:,.0f}"
    return f"{value:z.{digits}g}"


def figure_text(value: float) -> str:
    """Three digits of an estimate: "22,600"."""
    return number_text(float(f"{value:.3g}"))


def mass_text(mass: float) -> str:
    """In kilograms, as Blender's field is."""
    return f"{figure_text(mass)} kg"


def seconds_text(seconds: float) -> str:
    return f"{figure_text(seconds)} s"


def length_text(metres: float, digits: int = 3) -> str:
    """A length in a level, as an artist says it: "4 mm", "23 cm", "1.5 m"."""
    metres = round(metres, 6)
    rounded = float(f"{metres:.{digits}g}")
    scale, unit = (1, "m") if rounded >= 1 else (100, "cm") if rounded >= 0.01 else (1000, "mm")
    return f"{number_text(metres * scale, digits)} {unit}"


def distance_text(metres: float) -> str:
    """As tolerances are stated, with no centimetres: "0.4 mm", "125 mm", "2.5 m"."""
    if metres >= 0.9995:
        return f"{float(f'{metres:.3g}'):g} m"
    return f"{metres * 1000:.3g} mm" if metres >= 1e-6 else "under 0.001 mm"


def error_text(metres: float) -> str:
    """As `distance_text`, but to a tenth of a millimetre, which is all that a game can show."""
    return distance_text(round(metres, 4)) if metres >= 5.1e-5 else "0 mm"


def kind_of(shape: Shape) -> str:
    names = {MultiSphere: "multi-sphere", TriangleMesh: "mesh"}
    return names.get(type(shape), type(shape).__name__.lower())


def shapes_text(colliders: Sequence[Collider]) -> str:
    """Such as "box", "5 boxes" or "4 cylinders + 1 hull": the commonest kind comes first."""
    if len(colliders) == 1:
        return kind_of(colliders[0].shape)
    kinds = Counter(kind_of(collider.shape) for collider in colliders).most_common()
    parts = (counted(count, kind, _PLURALS.get(kind, "")) for kind, count in kinds)
    return " + ".join(parts) or "none"


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"
