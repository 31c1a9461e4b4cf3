"""The outcome of a check, be it made in a worker or, for an exported file, in the command."""

from __future__ import annotations

from ..engine.population import WorldFullError
from ..exporter.checks.checking import check
from ..exporter.checks.subject import Subject
from ..exporter.checks.verdict import Verdict
from ..exporter.findings import Finding, RigidKitError
from ..exporter.formats.files import load
from ..exporter.pipeline import settings_for
from ..exporter.report.facts import facts
from ..exporter.report.page import chapter
from ..exporter.scene import Scene
from ..exporter.source import Source
from .reports import unexpected
from .workers.jobs import Job, Outcome


def judged(job: Job, scene: Scene, earlier: tuple[Finding, ...], verdict: Verdict) -> Outcome:
    findings = earlier + verdict.findings
    part = chapter(str(job.path), findings, (scene, verdict)) if job.report else None
    return Outcome(findings=findings, verdict=verdict, facts=facts(scene), chapter=part)


def judge_export(job: Job) -> Outcome:
    """It has no playtests and no settings of its own, so `rigidkit.toml` alone steers the check."""
    try:
        scene = load(job.path)
        settings = settings_for(Source(path=str(job.path)), job.overrides)
        return judged(job, scene, (), check(Subject(scene, settings)))
    except RigidKitError as error:
        return Outcome(error=error)
    except (MemoryError, WorldFullError) as error:
        return Outcome(error=unexpected(error, str(job.path)))
