"""A preview from its start to its end: fitting, then a player whose moments Blender shows.

It needs no window. Whoever drives it calls `frame` as often as the screen can follow.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Protocol

import bpy
import numpy as np

from ...engine.values import Array
from ...exporter import pipeline
from ...exporter.assembly import ObjectProgress
from ...exporter.findings import RigidKitError
from ...exporter.ragdoll.figures import figures_of
from ...exporter.scene import Scene
from .. import overlay
from ..background import Job
from ..read import read
from ..read.baked import is_made_by_bake
from ..read.layout import object_names
from ..units import metres_per_unit
from . import veil
from .bones import Skeletons
from .cast import VANISHED, Cast, cast_of
from .doubles import Doubles, piece_rows
from .figures import Figure
from .player import Player
from .puppets import Puppets
from .run import Moment
from .score import collectibles_of
from .steering import Steer

# What relighting may take of a frame, on average, while Solid shading plays: so many seconds, or
# this share of a step. Hundreds of objects are then moved in every frame, and relit in every few.
RELIGHTING, RELIGHTING_SHARE = 0.001, 0.1

_NOWHERE = 1e9  # m: beyond any view's clipping, for the outline of what is not there


class Pilot(Protocol):
    """Whoever is at the keys, in play mode. One may outlast a session, and begin the next."""

    def begin(self, session: Session) -> Steer:
        """The scene is fitted. Returns what the keys want at first. Raises RigidKitError."""

    def follow(self, session: Session) -> bool:
        """Call it in every frame. Returns whether there is anything new to draw."""

    def close(self) -> None: ...


class Session:
    """Raises RigidKitError, here or in `frame`, if the scene could not be exported."""

    def __init__(
        self, scene: Any, layer: Any, playing: bool, speed: float, pilot: Pilot | None = None
    ) -> None:
        self.pilot = pilot
        self.scene: Scene | None = None  # these three come when it is fitted
        self.cast: Cast | None = None
        self.player: Player | None = None
        self.moment: Moment | None = None  # that is shown
        self.doubles: Doubles | None = None
        self.figures: list[Figure] = []  # theirs, at that moment
        self.outlined: frozenset[str] = frozenset()  # moving bodies that only the overlay shows
        self.fault = ""  # why the figures cannot be drawn
        self.is_outdated = False  # the file may have been edited since it was read

        self.scene_uid, self._layer_name = scene.session_uid, layer.name
        self._collectibles: dict[str, int] = {}
        self._breakable: list[int] = []
        self._disabled: list[int] = []
        self._frame_current = scene.frame_current
        self._playing, self._speed = playing, speed
        self._puppets: Puppets | None = None
        self._skeletons = Skeletons((), 1.0)
        self._debt = 0.0  # s of relighting that later frames have yet to make up for

        source = self._source = read(scene)
        unit = metres_per_unit(scene)
        self._baked = [obj.session_uid for obj in scene.objects if is_made_by_bake(obj)]
        self._uids = {name: obj.session_uid for obj, name in object_names().items()}
        # An old game's joints are in the Source, but have no objects until it is recovered.
        real = tuple(one for one in source.objects if one.instancer or one.name in self._uids)
        layer.update()  # reading leaves an update behind, which is no edit

        def prepare(progress: ObjectProgress) -> tuple[Scene, Cast]:
            prepared, _ = pipeline.prepare(source, progress=progress)
            vanishing = collectibles_of(prepared).values() if pilot else ()
            return prepared, cast_of(replace(source, objects=real), prepared, unit, vanishing)

        self.job = Job(prepare)

    @property
    def layer(self) -> Any:
        """The view layer that it shows in, or None if that is gone."""
        scene = next((each for each in bpy.data.scenes if each.session_uid == self.scene_uid), None)
        return scene and scene.view_layers.get(self._layer_name)

    @property
    def is_displaced(self) -> bool:
        """Whether Blender needs the objects for something else: its timeline, or a render."""
        layer = self.layer
        moved = layer is None or layer.id_data.frame_current != self._frame_current
        app: Any = bpy.app  # the stubs say that this returns nothing
        return moved or app.is_job_running("RENDER")

    @property
    def unlit(self) -> int:
        """How many objects are moved but never relit."""
        return self._puppets.unlit if self._puppets else 0

    def note_update(self) -> None:
        """Something else has changed the scene, and may have put objects back."""
        self.is_outdated = True
        if self._puppets is not None:
            self._puppets.is_bound = False

    def frame(self, *, shadows: bool = False) -> bool:
        """Show the latest moment, for a view with or without shadows. Returns whether it did."""
        if self.player is None and self.job.result.done():
            self._begin(*self.job.result.result())
        player, puppets = self.player, self._puppets
        if player is None or puppets is None:
            return False
        self._check(player)
        player.watches_contacts = overlay.wants(bpy.context).contacts
        moment, moving = player.shown(), player.playing or player.goal is not None
        is_up_to_date = moment is self.moment and puppets.is_bound and (puppets.is_lit or moving)
        if moment is None:
            return False
        if not is_up_to_date:
            self.show(moment, hurried=moving and not shadows)
        return bool(self.pilot and self.pilot.follow(self)) or not is_up_to_date

    def show(self, moment: Moment, *, hurried: bool = False) -> None:
        """Move the objects and the overlay. If `hurried`, the light may be left to catch up."""
        if not (self.scene and self.cast and self.player and self._puppets):
            return
        allowance = max(RELIGHTING, RELIGHTING_SHARE * self.player.step_cost)
        self._debt = max(self._debt - allowance, 0) if hurried else 0
        gone = [self._collectibles[name] for name in moment.score.collected]
        gone += [row for row in self._breakable if not moment.in_play[row]]
        self._move_objects(self.cast, self._puppets, moment, gone)
        self.figures = self.doubles.figures(moment) if self.doubles else []
        view = overlay.RunView(
            self.scene,
            _without(moment, gone + self._disabled, len(self.scene.bodies)),
            moment.rotations,
            moment.asleep,
            velocities=moment.velocities if overlay.wants(bpy.context).velocities else None,
            contacts=moment.contacts,
            always=self.outlined,
            grab=moment.grab,
            broken=moment.broken,
            blasts=[(moment.time - b.time, b.center, b.radius) for b in moment.score.blasts],
        )
        overlay.show_run(view)
        self.moment = moment

    def wait(self, timeout: float = 600) -> None:
        """For scripts: until it is fitted and the player has done as it was told. Then `frame`."""
        self.job.result.result(timeout)
        self.frame()
        if self.player is not None:
            self.player.wait(timeout)
        self.frame()

    def close(self) -> None:
        self.job.cancel()
        if self.pilot is not None:
            self.pilot.close()
        if self.player is not None:
            self.player.close()
        overlay.show_run(None)
        if self._puppets is not None and self.moment is not None and (layer := self.layer):
            self._puppets.restore(layer)
            self._skeletons.restore(layer)
            if self.cast and self.cast.veiled:
                veil.cover(layer, frozenset(), self.cast.veiled)
        self.player, self._puppets, self.figures = None, None, []

    def _move_objects(self, cast: Cast, puppets: Puppets, moment: Moment, gone: list[int]) -> None:
        """What a bake has made gets out of the way, as the preview shows those things itself."""
        layer = self.layer
        if cast.veiled and not puppets.is_bound:
            veil.cover(layer, cast.veiled)
        matrices = cast.matrices(moment.positions, moment.rotations, gone)
        unseen = np.tile(np.diag([VANISHED] * 3 + [1]), (len(self._baked), 1, 1))
        self._debt += puppets.show(layer, np.vstack([matrices, unseen]), relight=not self._debt)
        self._skeletons.show(layer, moment.positions, moment.rotations)

    def _begin(self, scene: Scene, cast: Cast) -> None:
        self.scene, self.cast = scene, cast
        self._puppets = Puppets([*(self._uids[name] for name in cast.names), *self._baked])
        self._skeletons = Skeletons(figures_of(self._source, scene), cast.metres_per_unit)
        self.doubles, self.outlined = Doubles(scene), cast.outlined | self._skeletons.outlined
        self._collectibles, self._breakable = collectibles_of(scene), list(piece_rows(scene))
        self._disabled = [row for row, entry in enumerate(scene.bodies) if not entry.enabled]
        steer = self.pilot.begin(self) if self.pilot else None
        self.player = Player(scene, playing=self._playing, speed=self._speed, steer=steer)

    def _check(self, player: Player) -> None:
        if isinstance(player.error, ValueError):
            message = f"The world cannot be simulated: {player.error}."
            raise RigidKitError("world-invalid", message, "Correct that, and preview again.")
        if player.error is not None:
            raise player.error


def _without(moment: Moment, gone: list[int], first_piece: int) -> Array:
    """Its positions, with those of the `gone` and of unborn pieces out of sight."""
    absent = ~moment.in_play
    absent[:first_piece] = False
    absent[gone] = True
    return (
        np.where(absent[:, None], _NOWHERE, moment.positions) if absent.any() else moment.positions
    )
