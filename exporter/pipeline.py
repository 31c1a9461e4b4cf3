"""From a Source to a Scene or a draft export: the steps that the panel and the commands share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from . import config
from .assembly import ObjectProgress, assemble
from .checks.checking import check
from .checks.subject import Subject
from .checks.verdict import Verdict
from .cloth.playing import with_clips
from .dependencies import PROJECT_FILE, project_file
from .findings import Finding, RigidKitError
from .garbage import rare_collections
from .outputs import Draft, draft_of, targets_among
from .playback.recording import with_playback
from .scene import Scene
from .settings import Layer, Settings
from .silencing import audible
from .soft.playing import with_soft_clips
from .source import Source

DEFAULT_FORMATS = ("json", "binary")
_NO_OVERRIDES = Layer()


def prepare(
    source: Source,
    overrides: Layer = _NO_OVERRIDES,
    progress: ObjectProgress | None = None,
) -> tuple[Scene, tuple[Finding, ...]]:
    """The Scene that `source` gives under all its settings, and what came up on the way.

    All bodies are still bodies here, for the preview and the bake: `draft` applies their Playback.
    """
    settings = settings_for(source, overrides)
    at_rest, findings = assemble(source, settings, progress)
    scene, on_clips = with_clips(at_rest, source.frame_rate, progress)
    return scene, audible(findings + on_clips, settings, source, scene)


@rare_collections()
def draft(
    source: Source,
    formats: Sequence[str],
    overrides: Layer = _NO_OVERRIDES,
    progress: ObjectProgress | None = None,
    assembled: tuple[Scene, tuple[Finding, ...]] | None = None,
) -> Draft:
    """The long part of an export, which needs no Blender and writes nothing.

    `assembled` is what `checked` made of the same source, so that what is written was checked.
    """
    settings = settings_for(source, overrides)
    scene, findings = assembled or assemble(source, settings, progress)
    scene, on_clips = with_clips(scene, source.frame_rate, progress)
    played, on_playback = with_playback(source, scene, settings, progress)
    targets = [target.title for target in targets_among(formats)]
    native, clipped, on_soft = with_soft_clips(
        source, scene, played, settings.playback, targets, progress
    )
    sift = partial(audible, settings=settings, source=source, scene=scene)
    made = draft_of(source, native, sift(findings), formats, settings.metrics, progress, clipped)
    return replace(made, late=sift(on_clips + on_playback + on_soft + made.late), sift=sift)


def checked(
    source: Source,
    overrides: Layer = _NO_OVERRIDES,
    progress: ObjectProgress | None = None,
) -> tuple[Scene, tuple[Finding, ...], Verdict]:
    """The Scene, what came up in making it, and what its check comes to."""
    settings = settings_for(source, overrides)
    scene, findings = assemble(source, settings, progress)
    report = progress or (lambda done, total: None)
    verdict = check(Subject(scene, settings, source), findings, lambda share: report(share, 1))
    return scene, audible(findings, settings, source, scene), verdict


def settings_for(source: Source, overrides: Layer = _NO_OVERRIDES) -> Settings:
    """The defaults, under `rigidkit.toml`, under the scene's settings, under `overrides`."""
    file = project_file(Path(source.path)) if source.path else None
    project = config.read(file) if file else Layer()
    try:
        settings = Settings().under(project).under(source.settings).under(overrides)
    except ValueError as error:
        message, remedy = f"The world's {error}.", "Correct it in RigidKit's Scene panel."
        raise RigidKitError("setting-invalid", message, remedy, path=source.path) from None
    small, large = settings.metrics.small, settings.metrics.large
    if small > large:
        in_scene = {"small", "large"} & source.settings.metrics.keys()
        raise RigidKitError(
            "setting-invalid",
            f"The metric small ({small:g} m) is greater than large ({large:g} m).",
            f"Change one of them, in the scene's settings or in {PROJECT_FILE}.",
            path=str(file) if file and not in_scene else source.path,
        )
    return settings
