"""A preview from its start to its end: fitting, then a player whose moments Blender shows.

It needs no window. Whoever drives it calls `frame` as often as the screen can follow.
"""

from __future__ import annotations

from time import perf_counter
from typing import Any

import bpy

from ...exporter import pipeline
from ...exporter.assembly import ObjectProgress
from ...exporter.findings import RigidKitError
from ...exporter.scene import Scene
from .. import overlay
from ..background import Job
from ..read import read
from ..read.layout import object_names
from ..units import metres_per_unit
from .cast import Cast, cast_of
from .player import Player
from .puppets import Puppets
from .run import Moment

# Seconds a frame, on average, that relighting may take while Solid shading plays. That is every
# frame for a few hundred objects. More are moved in every frame, and relit in every few.
RELIGHTING = 0.002


class Session:
    """Raises RigidKitError, here or in `frame`, if the scene could not be exported."""

    def __init__(self, scene: Any, layer: Any, *, playing: bool = True) -> None:
        self.scene: Scene | None = None  # these three come when it is fitted
        self.cast: Cast | None = None
        self.player: Player | None = None
        self.moment: Moment | None = None  # that is shown
        self.is_outdated = False  # the file may have been edited since it was read
        self.frame_cost = 0.0  # s that the last `frame` to show a new moment took

        self._place = scene.session_uid, layer.name
        self._frame_current = scene.frame_current
        self._playing = playing
        self._puppets: Puppets | None = None
        self._credit = 0.0  # s of relighting that are left

        source, unit = read(scene), metres_per_unit(scene)
        self._uids = {name: obj.session_uid for obj, name in object_names().items()}
        layer.update()  # reading leaves an update behind, which is no edit

        def prepare(progress: ObjectProgress) -> tuple[Scene, Cast]:
            prepared, _ = pipeline.prepare(source, progress=progress)
            return prepared, cast_of(source, prepared, unit)

        self.job = Job(prepare)

    @property
    def layer(self) -> Any:
        """The view layer that it shows in, or None if that is gone."""
        uid, name = self._place
        scene = next((scene for scene in bpy.data.scenes if scene.session_uid == uid), None)
        return scene and scene.view_layers.get(name)

    @property
    def is_displaced(self) -> bool:
        """Whether Blender needs the objects for something else: its timeline, or a render."""
        layer = self.layer
        moved = layer is None or layer.id_data.frame_current != self._frame_current
        return moved or bool(bpy.app.is_job_running("RENDER"))

    def note_update(self) -> None:
        """Something else has changed the scene, and may have put objects back."""
        self.is_outdated = True
        if self._puppets is not None:
            self._puppets.is_bound = False

    def frame(self, *, shadows: bool = False) -> bool:
        """Show the latest moment. Returns whether anything changed."""
        start = perf_counter()
        if self.player is None and self.job.result.done():
            self._begin(*self.job.result.result())
        player, cast, puppets = self.player, self.cast, self._puppets
        if player is None or cast is None or puppets is None:
            return False
        self._check(player)
        wants = overlay.wants(bpy.context)
        player.watches_contacts = wants.contacts
        moment = player.shown()
        still = not player.playing and player.goal is None
        settled = puppets.is_bound and (puppets.is_lit or not still)
        if moment is None or (moment is self.moment and settled):
            return False

        self._credit = min(self._credit + RELIGHTING, RELIGHTING)
        relight = shadows or still or self._credit > 0
        matrices = cast.matrices(moment.positions, moment.rotations)
        self._credit -= puppets.show(self.layer, matrices, relight=relight)
        self._credit = 0.0 if shadows or still else self._credit
        self.moment = moment
        overlay.show_run(self._view(moment, wants))
        self.frame_cost = perf_counter() - start
        return True

    def wait(self, timeout: float = 600) -> None:
        """For scripts: until it is fitted and the player has done as it was told. Then `frame`."""
        self.job.result.result(timeout)
        self.frame()
        if self.player is not None:
            self.player.wait(timeout)
        self.frame()

    def close(self) -> None:
        self.job.cancel()
        if self.player is not None:
            self.player.close()
        overlay.show_run(None)
        if self._puppets is not None and self.moment is not None and (layer := self.layer):
            self._puppets.restore(layer)
        self.player = self._puppets = None

    def _begin(self, scene: Scene, cast: Cast) -> None:
        self.scene, self.cast = scene, cast
        self._puppets = Puppets([self._uids[name] for name in cast.names])
        self.player = Player(scene, playing=self._playing)

    def _check(self, player: Player) -> None:
        if isinstance(player.error, ValueError):
            message = f"The world cannot be simulated: {player.error}."
            raise RigidKitError("world-invalid", message, "Correct that, and preview again.")
        if player.error is not None:
            raise player.error

    def _view(self, moment: Moment, wants: overlay.Wants) -> overlay.RunView | None:
        if self.scene is None or self.cast is None:
            return None
        return overlay.RunView(
            self.scene,
            moment.positions,
            moment.rotations,
            moment.asleep,
            velocities=moment.velocities if wants.velocities else None,
            contacts=moment.contacts,
            always=self.cast.outlined,
            grab=moment.grab,
            broken=moment.broken,
        )
