"""How bodies and joints join a simulation and leave it, so that it never grows without bound.

A body that leaves keeps its row and its pieces, out of play. The next body with as many pieces
takes them over. No row is ever renumbered, so pairs, joints and islands need not be told.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .animation import Animation
from .bodies import Bodies
from .collision.geometry import Geometry
from .collision.pieces import Pieces, pieces_of
from .definitions import Body, is_ever_dynamic
from .dynamics import sleep
from .handles import BodyHandle
from .joints.handle import JointHandle
from .maths import rows_where, starts_of
from .shapes import Sphere, TriangleMesh
from .simulation import Simulation
from .values import Array

# What the key of a pair has room for (collision/broad.py).
MOST_PIECES = 1 << 20
MOST_TRIANGLES = 1 << 23

# Unused shapes and materials are not looked for until bodies with this many vertices have left.
LEAST_LITTER = 512


class WorldFullError(ValueError):
    """A body would take its world past MOST_PIECES or MOST_TRIANGLES."""


class Population:
    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self._vacancies: defaultdict[int, list[int]] = defaultdict(list)  # rows, by piece count
        self._litter = 0  # vertices of the shapes of those that left since the last look

    def add_bodies(self, handles: Sequence[BodyHandle]) -> None:
        self._seat(handles, [handle.definition for handle in handles])

    def restart_body(self, handle: BodyHandle) -> None:
        """Enable it where it lies. All else about it is as it was added."""
        simulation, rows = self.simulation, np.array([handle._row])
        body = replace(handle.definition, position=handle.position, rotation=handle.rotation)
        self._seat([handle], [replace(body, enabled=True)], rows)
        simulation.broad.forget(pieces_of(simulation.bodies, rows), simulation.active)
        if simulation.joints.suspend(simulation.bodies.enabled):
            simulation.relink()
            simulation.wake(simulation.linkage.joined_to(rows))
            simulation.wake(simulation.joints.driven())

    def _seat(
        self, handles: Sequence[BodyHandle], definitions: Sequence[Body], rows: Array | None = None
    ) -> None:
        simulation = self.simulation
        if len(simulation.geometry.triangles) + _triangles(definitions) > MOST_TRIANGLES:
            self._renew_geometry()
        bodies = Bodies.build(definitions, simulation.settings)
        bodies.handle[:] = handles
        animation = Animation.build(definitions, simulation.settings.tick_rate, simulation.ticks)
        animation.start(bodies)
        pieces = _pieces(definitions, bodies, simulation.geometry)

        rows = self._allot(bodies.piece_count) if rows is None else rows
        known = rows < len(simulation.bodies)
        own = [pieces_of(bodies, rows_where(kind)) for kind in (known, ~known)]
        bodies.island, pieces.body = rows, rows.take(pieces.body)
        # A trigger is awake for a tick, to sense what is at rest inside it.
        bodies.awake |= bodies.trigger & ~bodies.dynamic
        if len(disabled := rows_where(~bodies.enabled)):
            bodies.retire(disabled)
            animation.drop(disabled)
        if known.any():
            self._take_over(rows[known], bodies.take(rows_where(known)), pieces.take(own[0]))
        if not known.all():
            self._append(bodies.take(rows_where(~known)), pieces.take(own[1]))
        simulation.broad.outdate(simulation.active)
        simulation.animation.absorb(animation, rows)
        simulation.journal.expect(bodies)
        for handle, row in zip(handles, rows.tolist(), strict=True):
            handle._row = row

    def remove_bodies(self, rows: Array) -> None:
        simulation = self.simulation
        bodies, pieces = simulation.bodies, simulation.pieces
        simulation.retire(rows, simulation.ticks * simulation.tick_length)
        for row, count in zip(rows.tolist(), bodies.piece_count.take(rows).tolist(), strict=True):
            bodies.handle[row]._row = -1
            self._vacancies[count].append(row)
        bodies.handle[rows] = None
        stepped, step = simulation.last_step
        simulation.last_step = stepped, step * ~np.isin(stepped, rows)

        shapes = pieces.shape.take(pieces_of(bodies, rows))
        self._litter += int(simulation.geometry.shapes.vertex_count.take(shapes).sum())
        if self._litter > LEAST_LITTER + len(pieces):
            self._litter = 0
            if self._is_mostly_litter():
                self._renew_geometry()

    def add_joints(self, handles: Sequence[JointHandle], ends: Array) -> None:
        """Before the first tick, bodies that start asleep stay so, as one island."""
        simulation = self.simulation
        bodies, linkage = simulation.bodies, simulation.linkage
        linkage.add(handles, ends, bodies)
        if not bodies.enabled.take(ends[ends >= 0]).all():
            simulation.joints.suspend(bodies.enabled)
        simulation.relink()
        if simulation.ticks:
            simulation.wake(ends[ends >= 0])
        else:
            links = ends[:, ((ends >= 0) & bodies.enabled.take(ends)).all(axis=0)]
            sleep.join_islands(bodies, links)
            simulation.wake(links[:, bodies.awake.take(links).any(axis=0)].ravel())
            simulation.wake(simulation.joints.driven())

    def remove_joints(self, rows: Array) -> None:
        simulation = self.simulation
        ends = simulation.joints.ends[:, rows]
        simulation.wake(ends[ends >= 0])
        simulation.linkage.remove(rows)
        simulation.relink()

    def _allot(self, piece_counts: Array) -> Array:
        """A row for each new body: a vacancy if there is one, else the next at the end."""
        rows, end = [], len(self.simulation.bodies)
        for count in piece_counts.tolist():
            if vacancies := self._vacancies[count]:
                rows.append(vacancies.pop())
            else:
                rows.append(end)
                end += 1
        return np.array(rows, np.int64)

    def _take_over(self, rows: Array, bodies: Bodies, pieces: Pieces) -> None:
        simulation = self.simulation
        own = pieces_of(simulation.bodies, rows)
        bodies.first_piece = simulation.bodies.first_piece.take(rows)
        simulation.bodies.put(rows, bodies)
        simulation.pieces.put(own, pieces)
        simulation.moved[own] = True
        simulation.list_awake()
        simulation.broad.relocate(simulation.pieces, own, simulation.active)

    def _append(self, bodies: Bodies, pieces: Pieces) -> None:
        simulation, counts = self.simulation, bodies.piece_count
        bodies.first_piece = starts_of(counts, len(simulation.pieces))
        simulation.bodies = Bodies.join([simulation.bodies, bodies])
        simulation.pieces = Pieces.join([simulation.pieces, pieces])
        simulation.moved = np.concatenate([simulation.moved, np.ones(len(pieces), bool)])
        simulation.list_awake()
        simulation.broad.extend(simulation.pieces, simulation.active)

    def _present(self) -> Array:
        return rows_where(self.simulation.bodies.handle.astype(bool))

    def _is_mostly_litter(self) -> bool:
        geometry, pieces = self.simulation.geometry, self.simulation.pieces
        own = pieces_of(self.simulation.bodies, self._present())
        vertices = geometry.shapes.vertex_count.take(np.unique(pieces.shape.take(own))).sum()
        materials = len(np.unique(pieces.material.take(own)))
        return bool(
            geometry.vertices.shape[1] > 2 * vertices + LEAST_LITTER
            or pieces.material.max(initial=0) > 2 * materials + LEAST_LITTER
        )

    def _renew_geometry(self) -> None:
        """Keep only the shapes and materials that are in use."""
        simulation, rows = self.simulation, self._present()
        pieces, own = simulation.pieces, pieces_of(simulation.bodies, rows)
        meshes = own[pieces.are_meshes(simulation.geometry, own)]
        simulation.broad.forget(meshes, simulation.active)  # their triangles get other numbers

        geometry = Geometry()
        geometry.numbers_of([Sphere(1)])  # shape 0, for the pieces that are out of play
        definitions = [handle.definition for handle in simulation.bodies.handle.take(rows)]
        fresh = _pieces(definitions, simulation.bodies.take(rows), geometry)
        pieces.shape[:] = pieces.material[:] = 0
        pieces.shape[own], pieces.material[own] = fresh.shape, fresh.material
        vars(simulation.geometry).update(vars(geometry))  # in place, for all that refer to it


def _pieces(definitions: Sequence[Body], bodies: Bodies, geometry: Geometry) -> Pieces:
    """A body that is handed over later gets the pieces of a dynamic one from the start."""
    as_built = [
        replace(body, motion="dynamic") if body.keyframes and is_ever_dynamic(body) else body
        for body in definitions
    ]
    return Pieces.build(as_built, bodies, geometry, 0)


def _triangles(definitions: Sequence[Body]) -> int:
    return sum(len(mesh.triangles) for mesh in {m for b in definitions for m in fixed_meshes(b)})


def fixed_meshes(body: Body) -> list[TriangleMesh]:
    """The meshes that are stored as triangles. Those of a dynamic body become pieces instead."""
    if is_ever_dynamic(body):
        return []
    return [c.shape for c in body.colliders if isinstance(c.shape, TriangleMesh)]
