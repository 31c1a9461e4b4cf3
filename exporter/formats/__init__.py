"""Scene to files and back.

`tables` lists what the native format holds, in records made of `kinds`; `document` turns a Scene
into that and back; `text` and `binary` are its two forms on disk.
"""

from .files import FORMATS, encode, load, save

__all__ = ["FORMATS", "encode", "load", "save"]
