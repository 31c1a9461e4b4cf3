"""Finds the events of each tick, and keeps them until the step ends."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .bodies import Bodies
from .collision.narrow import Contacts
from .definitions import WorldSettings
from .dynamics.rows import Rows
from .events import Batch, Kind, Report
from .maths import rows_where
from .touches import Ledger, Touches, approach_speeds, touches_of, visits_of
from .values import Array

if TYPE_CHECKING:
    from .linkage import Linkage

# A hit at the very end of a tick is completed by the next. While its bodies still approach at this
# speed (m/s), it is reported a tick later, with the impulse of both.
UNFINISHED = 0.05


class Journal:
    def __init__(self, settings: WorldSettings) -> None:
        self.batches: list[Batch] = []
        self.contacts: Ledger | None = None  # while anyone listens
        self._visits: Ledger | None = None  # once there is a trigger
        self._unfinished = UNFINISHED * settings.length_scale

    def listen(self, to_contacts: bool) -> None:
        self.contacts = (self.contacts or Ledger()) if to_contacts else None

    def expect(self, newcomers: Bodies) -> None:
        if self._visits is None and newcomers.trigger.any():
            self._visits = Ledger()

    def regroup(self) -> None:
        """Take note that bodies woke or fell asleep."""
        for ledger in (self.contacts, self._visits):
            if ledger is not None:
                ledger.sorted_out = False

    def watch(self, bodies: Bodies, contacts: Contacts, rows: Rows | None, time: float) -> None:
        """Compare who touches whom with the last tick. The bodies have made their move."""
        if self._visits is not None:
            self._watch_triggers(self._visits, bodies, contacts.sensed, time)
        if self.contacts is not None:
            self._watch_contacts(self.contacts, bodies, contacts, rows, time)

    def part(self, bodies: Bodies, rows: Array, time: float) -> None:
        """End the contacts and visits of bodies that leave."""
        if self.contacts is not None:
            self._end_contacts(bodies, self.contacts.strike(rows), time)
        if self._visits is not None:
            self._note("trigger_leave", time, bodies, self._visits.strike(rows))

    def note_breaks(self, bodies: Bodies, linkage: Linkage, rows: Array, time: float) -> None:
        ends = linkage.joints.ends[:, rows]
        handles = bodies.handle.take(ends)
        handles[ends < 0] = None
        joints = [linkage.handles[row] for row in rows.tolist()]
        self.batches.append(Batch("joint_break", time, handles, joints=joints))

    def note_bodies(self, kind: Kind, bodies: Bodies, rows: Array, time: float) -> None:
        handles = np.full((2, len(rows)), None)
        handles[0] = bodies.handle.take(rows)
        self.batches.append(Batch(kind, time, handles))

    def close(self) -> Report:
        """All events since the last call."""
        batches, self.batches = self.batches, []
        return Report(batches)

    def _watch_triggers(self, ledger: Ledger, bodies: Bodies, sensed: Array, time: float) -> None:
        known = ledger.current(bodies)
        if sensed.size or len(known):
            now = visits_of(bodies, sensed)
            before, ended = ledger.replace(now)
            self._note("trigger_leave", time, bodies, ended)
            self._note("trigger_enter", time, bodies, now.take(rows_where(before < 0)))

    def _watch_contacts(
        self, ledger: Ledger, bodies: Bodies, contacts: Contacts, rows: Rows | None, time: float
    ) -> None:
        known = ledger.current(bodies)
        now = touches_of(contacts, rows, known.key)
        before, ended = ledger.replace(now)
        self._end_contacts(bodies, ended, time)

        old, new = rows_where(before >= 0), rows_where(before < 0)
        now.impulse[old] += known.impulse.take(before.take(old))
        now.reported[old] = known.reported.take(before.take(old))
        ready = ~now.reported
        if len(new):
            ready[new] = approach_speeds(bodies, now.take(new)) < self._unfinished
        now.reported |= ready
        self._note("contact_begin", time, bodies, now.take(rows_where(ready)))

    def _end_contacts(self, bodies: Bodies, ended: Touches, time: float) -> None:
        if len(ended):
            self._note("contact_begin", time, bodies, ended.take(rows_where(~ended.reported)))
            self._note("contact_end", time, bodies, ended)

    def _note(self, kind: Kind, time: float, bodies: Bodies, touches: Touches) -> None:
        if len(touches):
            contact = np.concatenate([touches.point, touches.normal, touches.impulse[None]])
            handles = bodies.handle.take(touches.bodies())
            self.batches.append(Batch(kind, time, handles, None if "trigger" in kind else contact))
