"""Numbers and shapes as the factory's reasons and findings say them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ...engine import Collider, MultiSphere, Shape, TriangleMesh

_PLURALS = {"box": "boxes", "mesh": "meshes"}


def distance_text(metres: float) -> str:
    """Three digits, in the unit that suits them: "0.4 mm", "125 mm", "2.5 m"."""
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
