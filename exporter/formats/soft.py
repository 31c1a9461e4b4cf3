"""Ropes, cloths and particles in a document."""

from __future__ import annotations

from .kinds import Kind, Tagged

SOFT_BODY: Kind = Tagged()
