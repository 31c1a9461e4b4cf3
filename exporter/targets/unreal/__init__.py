"""The Unreal target."""

from ..target import Target

UNREAL = Target("unreal", "Unreal", "", 32, {}, lambda order: {})
