"""Bodies that nothing drives, and that still do not come to rest."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ....engine.joints.layout import freedoms_of
from ....engine.values import Array
from ...findings import Finding
from ...wording import counted
from .causes import Cause, Causes
from .run import Run, place
from .wording import along_with, figure

SHORTEST = 6.0  # s: a third of a shorter run may not hold a whole bounce or swing
RESTLESS = 0.05  # m/s: slower motion is not seen

# A body is not settling if its top speed in the run's last third is this share of that in the
# middle one. In 10 s, Blender's default damping takes more than that from a ball that rolls.
KEPT = 0.9

TREMBLING = 8.0  # reversals a second: more than any swing of a thing that can be seen
_NOISE = 1e-3  # m/s: what stands still reverses at random, but more slowly than this
_ELASTIC = 0.95  # the bounciness from which a body needs no drive to go on
_DRIVEN = Cause.STEERED | Cause.CARRIED | Cause.AFLOAT


class Settling:
    def __init__(self, run: Run, seconds: float) -> None:
        self._run, self._seconds = run, seconds
        self._down: Array = run.gravity / (np.linalg.norm(run.gravity) or 1.0)
        # Each is (2, N): in the middle third of the run, and in the last.
        self._peak: Array = np.zeros((2, len(run)))  # m/s
        self._highest: Array = np.full((2, len(run)), np.inf)  # m, along gravity
        self._lowest: Array = np.full((2, len(run)), -np.inf)
        # Each is (N,), through both.
        self._reversals: Array = np.zeros(len(run), np.int64)
        self._hits: Array = np.zeros(len(run), np.int64)

    def watch(self) -> None:
        run = self._run
        third = min(int(3 * run.now.time / self._seconds), 2) - 1
        if third < 0:
            return
        depth = self._down @ run.now.center
        np.maximum(self._peak[third], self._paces(), out=self._peak[third])
        np.minimum(self._highest[third], depth, out=self._highest[third])
        np.maximum(self._lowest[third], depth, out=self._lowest[third])
        back = (run.now.velocity * run.before.velocity).sum(axis=0) < 0
        self._reversals += back & (run.speeds > _NOISE * run.scale)
        self._hits[run.meetings.bodies] += 1

    def _paces(self) -> Array:
        """(N,) m/s: of its centre, or of its outline as it spins."""
        run = self._run
        result: Array = np.maximum(run.speeds, run.now.spin * run.monitor.radius)
        return result

    def findings(self, causes: Causes) -> Iterator[Finding]:
        run, (middle, last) = self._run, self._peak
        going = run.now.dynamic & run.now.awake & (last > RESTLESS * run.scale)
        going &= np.array([handle.in_play for handle in run.handles]) if going.any() else going
        if self._seconds < SHORTEST:
            if count := sum(map(len, causes.companies(np.flatnonzero(going).tolist()))):
                yield Finding(
                    "never-settles",
                    "note",
                    None,
                    f"A trial of {self._seconds:g} s is too short to tell whether"
                    f" {counted(count, 'moving body', 'moving bodies')} would come to rest.",
                    f"Check for {SHORTEST:g} seconds or more.",
                )
            return
        going &= (middle > RESTLESS * run.scale) & (last >= KEPT * middle)
        # What is on its way down, through the air or along a slope, has yet to arrive.
        descent = self._lowest[1] - self._highest[0]
        steady = self._highest[1] >= self._lowest[0] - RESTLESS * run.scale
        going &= ~(steady & (descent > np.maximum(run.monitor.radius, RESTLESS * run.scale)))
        suspects = np.flatnonzero(going)
        if not len(suspects):
            return
        touching, tied = set(run.monitor.touching().ravel().tolist()), self._tied()
        for group in causes.companies(
            suspects[np.argsort(-last[suspects], kind="stable")].tolist()
        ):
            manners = ((n, self._manner(n, causes, n in touching, tied.get(n))) for n in group)
            body, manner = next((each for each in manners if each[1]), (0, None))
            if manner and not run.is_piece(body):
                rest = [other for other in group if other != body]
                yield Finding(
                    "never-settles",
                    "warning",
                    run.bodies[body].name,
                    f"After {self._seconds:g} s it still {manner[0]} at up to"
                    f" {figure(last[body])} m/s, and is hardly slowing{along_with(rest)}.",
                    manner[1],
                    place(run.start.center[:, body]),
                    run.names(rest),
                )

    def _tied(self) -> dict[int, bool]:
        """The bodies on joints and ropes, and whether a spring with no damping is among those."""
        run = self._run
        pins = (pin.body for soft in run.scene.soft_bodies for pin in soft.body.pins)
        tied = dict.fromkeys(run.numbered(pins), False)
        for joint in run.scene.joints:
            springs = [each.spring for each in freedoms_of(joint) if each.spring]
            undamped = any(spring.stiffness and not spring.damping for spring in springs)
            tied |= {end: undamped or tied.get(end, False) for end in run.ends(joint)}
        return tied

    def _manner(
        self, number: int, causes: Causes, touches: bool, sprung: bool | None
    ) -> tuple[str, str] | None:
        """How it moves and the remedy, unless it is meant to. `sprung`: None if it is not tied."""
        body, cause = self._run.bodies[number], causes.of(number)
        bounces = self._hits[number] >= 2 and self._reversals[number] >= 2
        elastic = any(each.material.restitution >= _ELASTIC for each in body.colliders)
        if cause & _DRIVEN:
            return None
        if self._reversals[number] > TREMBLING * self._seconds * 2 / 3 and Cause.BLOWN not in cause:
            return "trembles", "Give it room, lower its Bounciness, or raise its Damping."
        if bounces and elastic:
            return "bounces", "Lower its Bounciness, or raise its Damping."
        if Cause.BLOWN in cause:
            return None
        if sprung:
            return "bobs on a spring", "Give the spring some Damping."
        if sprung is not None:
            damped = body.linear_damping or body.angular_damping
            if damped or cause & (Cause.THROWN | Cause.SHOT):
                return None
            return "swings", "Raise its Damping."
        if bounces and not touches:
            return "bounces", "Lower the Bounciness of it and what it hits, or raise its Damping."
        if touches and self._run.speeds[number] < RESTLESS * self._run.scale:
            return "spins", "Raise its Friction or its Angular Damping."
        if touches or self._hits[number]:
            return "rolls or slides", "Raise its Friction, Rolling friction or Damping."
        if body.gravity_scale < 0:
            return "rises", "Tie it down, put a ceiling over it, or give it a Gravity above zero."
        return None
