"""Atmosphere in a document."""

from __future__ import annotations

from ..kinds import Field

FIELDS: tuple[Field, ...] = ()
