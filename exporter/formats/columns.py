"""Many records of one kind, held key by key, and the quick way from those to objects."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import MISSING, dataclass, fields, is_dataclass
from typing import Any, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Columns:
    """Values that have each passed their kind's checks, but not yet those of the whole."""

    count: int  # of records
    stated: Mapping[str, list[Any]]  # for each key that any record has, every record's value
    defaults: Mapping[str, Any]  # for each key that the kind knows

    def __getitem__(self, key: str) -> list[Any]:
        return self.stated[key] if key in self.stated else [self.defaults[key]] * self.count

    def rows(self) -> list[dict[str, Any]]:
        """Each record's values, by key."""
        return self._rows(dict(self.defaults), self.stated)

    def instances(self, cls: type[T], **more: list[Any]) -> list[T]:
        """Of a dataclass, with each field from the column of its name, here or in `more`.

        This skips `__init__`, which takes five times as long, and with it `__post_init__`. The
        caller answers for all that that would have checked or changed.
        """
        assert is_dataclass(cls)
        common = {each.name: self.defaults.get(each.name, each.default) for each in fields(cls)}
        assert all(key in more for key, value in common.items() if value is MISSING)
        return holding(cls, self._rows(common, {**self.stated, **more}))

    def _rows(
        self, common: dict[str, Any], columns: Mapping[str, list[Any]]
    ) -> list[dict[str, Any]]:
        rows = [common.copy() for _ in range(self.count)]
        for key in common.keys() & columns.keys():
            for row, value in zip(rows, columns[key], strict=True):
                row[key] = value
        return rows


def holding(cls: type[T], states: list[dict[str, Any]]) -> list[T]:
    """Instances that have these attributes, made without `__init__`."""
    make, store = object.__new__, object.__setattr__
    instances = [make(cls) for _ in states]
    for instance, state in zip(instances, states, strict=True):
        store(instance, "__dict__", state)
    return instances
