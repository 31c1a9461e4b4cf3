"""A Scene on disk in the native formats, by the way that an export takes."""

from rigidkit.exporter.formats.atomic import write_all
from rigidkit.exporter.outputs import draft_of, placed
from rigidkit.exporter.pipeline import DEFAULT_FORMATS
from rigidkit.exporter.settings import Metrics
from rigidkit.exporter.source import Source


def write(scene, folder, stem, formats=DEFAULT_FORMATS):
    files = placed(draft_of(Source(), scene, (), formats, Metrics()).native, folder, stem)
    write_all(files)
    return list(files)
