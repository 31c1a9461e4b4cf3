"""`material.rigidkit`: how a surface collides."""
# Blender declares a property as an annotation that is a call, which is no type.
# mypy: disable-error-code="valid-type"

import bpy
from bpy.props import BoolProperty, EnumProperty

from .fields import amount, field, share

_COMBINES = (
    ("MULTIPLY", "Multiply", "The product of the two surfaces' values, as in Blender", 0),
    ("AVERAGE", "Average", "Their mean. Wins over Multiply", 1),
    ("MINIMUM", "Minimum", "The lesser, so that ice is slippery for all. Wins over Average", 2),
    ("MAXIMUM", "Maximum", "The greater, so that rubber bounces on anything. Always wins", 3),
)


class RigidKitMaterialSettings(bpy.types.PropertyGroup):
    collides: field(
        BoolProperty, "Collides", "Let faces with this material shape colliders", default=True
    )
    use_friction: field(BoolProperty, "Use Friction", "Overrule the rigid body's friction")
    friction: amount("Friction", "Resistance while sliding", 0.5, soft_max=2.0)
    use_static_friction: field(
        BoolProperty, "Use Static Friction", "Grip differently at rest than while sliding"
    )
    static_friction: amount("Static Friction", "Resistance at rest", 0.6, soft_max=2.0)
    rolling_friction: amount(
        "Rolling Friction",
        "The force against rolling, as a share of the load: 0.01 on a road, 0.3 in sand",
        0.0,
        soft_max=1.0,
        precision=3,
    )
    friction_combine: field(
        EnumProperty, "Friction Combine", "How two surfaces' frictions combine", items=_COMBINES
    )
    use_restitution: field(BoolProperty, "Use Bounce", "Overrule the rigid body's bounciness")
    restitution: share("Bounce", "The share of the speed that a bounce gives back", 0.5)
    restitution_combine: field(
        EnumProperty, "Bounce Combine", "How two surfaces' bounces combine", items=_COMBINES
    )
