"""A Scene on disk in the native formats, by the way that an export takes."""

from rigidkit.exporter import pipeline
from rigidkit.exporter.outputs import draft_of
from rigidkit.exporter.settings import Metrics
from rigidkit.exporter.source import Source


def write(scene, folder, stem, formats=pipeline.DEFAULT_FORMATS):
    return pipeline.write(draft_of(Source(), scene, (), formats, Metrics()).native, folder, stem)
