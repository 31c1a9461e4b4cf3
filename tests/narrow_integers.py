"""NumPy 1.26 as it is on Windows, where an integer has 32 bits unless more are asked for."""

import sys
from functools import partial
from types import SimpleNamespace

import numpy as np

# Indices, as from argsort, nonzero and bincount, have 64 bits there too. Methods are out of reach.
MAKERS = ("arange", "array", "asarray", "full", "where", "cumsum", "repeat", "tile", "append")


def _narrowly(make, *arguments, **options):
    result = make(*arguments, **options)
    given = (*arguments[make is np.where :], *options.values())
    if isinstance(result, np.ndarray) and result.dtype == np.int64 and not _is_wide(given):
        return result.astype(np.int32)
    return result


def _is_wide(value):
    if isinstance(value, (list, tuple)):
        return any(map(_is_wide, value))
    if isinstance(value, int):
        return not -(2**31) <= value < 2**31
    if isinstance(value, (np.ndarray, np.generic, np.dtype)):
        return getattr(value, "dtype", value) == np.int64
    return value is np.int64


def narrow_integers(monkeypatch):
    """Give that NumPy to every module of RigidKit that is loaded."""
    makers = {name: partial(_narrowly, getattr(np, name)) for name in MAKERS}
    narrow = SimpleNamespace(**vars(np) | makers)
    for name, module in list(sys.modules.items()):
        if name.startswith("rigidkit.") and vars(module).get("np") is np:
            monkeypatch.setattr(module, "np", narrow)
