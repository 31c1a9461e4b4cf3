"""`obj.rigidkit.fracture`, and how it is read."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, IntVectorProperty, PointerProperty

from ...exporter.fracture.settings import MOST_PIECES, FractureSettings, Pattern, Slices, Voronoi
from ...exporter.visual import VisualMaterial
from ..units import decimal, scaled
from .fields import amount, field, share
from .stated import enabled

_PATTERNS = (
    ("VORONOI", "Voronoi", "Irregular chunks, as of stone, pottery or glass", 0),
    ("SLICES", "Slices", "Cuts across its own axes, as for planks, tiles or a column's drums", 1),
)


class RigidKitFractureSettings(bpy.types.PropertyGroup):
    enabled: field(BoolProperty, "Breakable", "It breaks into pieces at a hard impact")
    pattern: field(EnumProperty, "Pattern", "How it is cut", items=_PATTERNS)
    count: field(
        IntProperty,
        "Pieces",
        "How many it is cut into. One that falls apart counts for more",
        default=Voronoi.count,
        min=2,
        soft_max=100,
        max=MOST_PIECES,
    )
    slices: field(
        IntVectorProperty,
        "Slices",
        "How many there are along each of its own axes",
        default=Slices.counts,
        min=1,
        soft_max=10,
        max=MOST_PIECES,
        subtype="XYZ",
    )
    irregularity: share("Irregularity", "How far the cuts shift and lean", Slices.irregularity)
    seed: field(IntProperty, "Seed", "Another number gives other pieces", min=0)
    use_threshold: field(BoolProperty, "Own Threshold", "Otherwise it has one that suits its mass")
    threshold: amount(
        "Threshold", "The impulse that breaks it, in N s: kilograms times metres a second", 10.0
    )
    scatter: amount(
        "Scatter",
        "How fast the outermost pieces fly apart as it breaks",
        FractureSettings.scatter,
        soft_max=10.0,
        unit="VELOCITY",
    )
    inner_material: field(
        PointerProperty,
        "Inside",
        "The material of the cut faces. With none, they are a plain, paler shade of the outside",
        type=bpy.types.Material,
    )


def is_breakable(obj: Any) -> bool:
    return enabled(obj, "fracture") is not None


def read_fracture(
    obj: Any, unit: float, looks: Callable[[Any], VisualMaterial]
) -> FractureSettings | None:
    """`looks` reads a material."""
    if not is_breakable(obj):
        return None
    group = obj.rigidkit.fracture
    threshold = decimal(group.threshold) if group.use_threshold else None
    settings = FractureSettings(_pattern(group), threshold, scaled(group.scatter, unit))
    if (inner := group.inner_material) is None:
        return settings
    return replace(settings, inner=looks(inner), inner_uid=inner.session_uid)


def _pattern(group: Any) -> Pattern:
    if group.pattern == "SLICES":
        return Slices(group.slices[:], decimal(group.irregularity), group.seed)
    return Voronoi(group.count, group.seed)


CLASSES = (RigidKitFractureSettings,)
