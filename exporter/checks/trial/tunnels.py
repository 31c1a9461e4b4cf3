"""Hits that an engine with no continuous collision could miss."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ....engine import Sphere, TriangleMesh
from ....engine.values import Array, Vector
from ...findings import Finding
from ...wording import counted
from .causes import Cause, Causes
from .falling import extent
from .run import Run, place
from .wording import figure, rough_length

# Such an engine pushes an overlap out on the nearer side. So a body is lost once a tick takes it
# through half of its own and the obstacle's thickness together. At this share of the two, that
# happens in one hit of four, depending on where the tick before left it.
THROUGH = 2 / 3

# m a tick. Engines look a little ahead: Bullet by 4 cm around each of two shapes.
LEAST_STEP = 0.08

CROWD = 3  # if so many would pass through one obstacle, it is the obstacle that is too thin

_DEPTHS = 1.0, 0.5, 0.25  # the shares of what a body could pass, from which to look back
_PROBE = 1e-4  # m: the radius of a point


@dataclass(frozen=True)
class _Hit:
    obstacle: int
    speed: float  # m/s along the normal
    thickness: float  # m, of the obstacle
    position: Vector


class Tunnels:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._hits: dict[int, _Hit] = {}  # the fastest of each body
        # What hangs on a joint is not lost, and the artist cannot change a piece.
        tied = {end for joint in run.scene.joints for end in run.ends(joint)}
        self._single = np.array([n not in tied and not run.is_piece(n) for n in range(len(run))])

    def watch(self) -> None:
        run, met = self._run, self._run.meetings
        if not met.bodies.size:
            return
        approaches = run.approaches()
        speeds, side, each = approaches.sum(axis=0), approaches.argmax(axis=0), met.bodies.shape[1]
        body, obstacle = met.bodies[side, np.arange(each)], met.bodies[1 - side, np.arange(each)]
        wanted = (speeds * run.tick > LEAST_STEP * run.scale) & self._single[body]
        # Loose things of a size that miss each other go unnoticed.
        larger = run.monitor.radius[obstacle] > 3 * run.monitor.radius[body]
        wanted &= run.before.dynamic[body] & (larger | ~run.before.dynamic[obstacle])
        rows = np.flatnonzero(wanted)
        if len(rows):
            heading = met.normal[:, rows] * (1 - 2 * side[rows])
            self._measure(body[rows], obstacle[rows], speeds[rows], met.point[:, rows].T, heading.T)

    def _measure(
        self, bodies: Array, obstacles: Array, speeds: Array, points: Array, headings: Array
    ) -> None:
        run = self._run
        own = [self._extent(body, heading) for body, heading in zip(bodies, headings, strict=True)]
        room = speeds * run.tick / THROUGH - own  # the thickest obstacle that each could pass
        rows = np.flatnonzero(room > 0)
        if not len(rows):
            return
        headings, room, struck = headings[rows], room[rows], obstacles[rows].tolist()
        points = self._on_surface(points[rows], headings, struck)
        # Look back from behind it. A rug on a thick floor is as good as that floor. But a box
        # under a table does not thicken the table, so look from nearer too, for a gap that it fits.
        probe, passed = _PROBE * run.scale, np.zeros(len(rows), bool)
        for share in _DEPTHS:
            depths = share * room
            behind = points + headings * depths[:, None]
            buried = run.world.overlap_many(Sphere(probe), behind)
            backs = run.world.raycast_many(behind, -headings, depths + probe)
            for row in np.flatnonzero(~passed).tolist():
                body, speed = int(bodies[rows[row]]), float(speeds[rows[row]])
                thickness = max(float(depths[row] - backs.distances[row]), 0.0)
                # Rays may not see the obstacle, or this one may have grazed its edge.
                missed = backs.bodies[row] in (None, run.handles[body])
                shapes = (each.shape for each in run.bodies[struck[row]].colliders)
                if missed and not any(isinstance(shape, TriangleMesh) for shape in shapes):
                    thickness = self._extent(struck[row], headings[row])
                gap = 0.0 if share == 1 else own[rows[row]]
                passed[row] = not buried[row] and thickness + gap < depths[row]
                if passed[row] and (body not in self._hits or speed > self._hits[body].speed):
                    self._hits[body] = _Hit(struck[row], speed, thickness, place(points[row]))
            if passed.all():
                break

    def _on_surface(self, points: Array, headings: Array, obstacles: list[int]) -> Array:
        """A meeting's point may lie on the body, which may have bounced away."""
        run = self._run
        hits = run.world.raycast_many(points - headings * _PROBE * run.scale, headings)
        found = [hit is run.handles[n] for hit, n in zip(hits.bodies, obstacles, strict=True)]
        return np.where(np.array(found)[:, None], hits.points, points)

    def _extent(self, body: int, direction: Array) -> float:
        return extent(self._run.bodies[body], self._run.handles[body].rotation, direction)

    def findings(self, causes: Causes) -> Iterator[Finding]:
        run, groups = self._run, defaultdict(list)
        for body in sorted(self._hits, key=lambda body: -self._hits[body].speed):
            if Cause.FAULT not in causes.of(body):
                meant = bool(causes.own[body] & Cause.SHOT)
                groups[self._hits[body].obstacle, meant].append(body)
        for (obstacle, meant), bodies in groups.items():
            if len(bodies) >= CROWD and not run.is_piece(obstacle):
                yield self._finding(bodies, meant, blame_obstacle=True)
            else:
                yield from (self._finding([body], meant) for body in bodies)

    def _finding(self, bodies: list[int], meant: bool, blame_obstacle: bool = False) -> Finding:
        run, hit = self._run, self._hits[bodies[0]]
        body, obstacle = run.bodies[bodies[0]], run.bodies[hit.obstacle].name
        more = f", as can {counted(len(bodies) - 1, 'more body', 'more bodies')}" * (
            len(bodies) > 1
        )
        thick = "a surface with no thickness"
        if hit.thickness > 2 * _PROBE * run.scale:
            thick = f"which is {rough_length(hit.thickness)} thick"
        step = f"reaches {figure(hit.speed)} m/s, {rough_length(hit.speed * run.tick)} a tick"
        remedy = (
            f"Thicken {obstacle}, or give {body.name} the role Projectile, which has continuous"
            " collision."
        )
        if body.continuous:
            remedy = f"For such an engine, turn on Stretch Fast, or thicken {obstacle}."
            remedy += "" if meant else f" For any other, give {body.name} the role Projectile."
        return Finding(
            "would-tunnel",
            "note" if meant else "warning",
            obstacle if blame_obstacle else body.name,
            f"{body.name if blame_obstacle else 'It'} {step}, against {obstacle}, {thick}. In an"
            f" engine without continuous collision it can pass through{more}.",
            remedy,
            hit.position,
            run.names(bodies if blame_obstacle else [hit.obstacle]),
        )
