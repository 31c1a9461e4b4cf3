"""Arrays as JSON lists, spelt in bulk: integers, and float32 values in their shortest decimals.

A number's letters are a row of bytes, with a zero in each place that it does not use.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np

from ...engine.values import Array

_BATCH = 1 << 16  # numbers spelt at once: their letters stay in the processor's cache
_SEPARATOR = b", "
_LONGEST = 23  # letters of any float32 as Python spells it, with all of a float64's digits

# float64 holds these exactly, so a whole number divided by one is the nearest to that decimal.
_POWERS_OF_TEN = np.array([float(10**exponent) for exponent in range(23)])
_EASY = (1e-13, 1e6)  # the magnitudes whose 6 to 9 digits need no other power
_PLAIN = (1e-4, 1e6)  # those of them that Python spells with no exponent
_DECIMALS = 12  # which hold nine digits of the least of those

_SLOT_BITS = 17  # of a hash table with two slots for each number of a batch
_SCRAMBLE = np.uint32(2654435769)  # 2^32 over the golden ratio, as in Knuth's hashing


def spell_arrays(arrays: Sequence[Array]) -> list[bytes]:
    """Each flat array as a JSON list that reads back to the same bits."""
    words: list[list[bytes]] = [[] for _ in arrays]
    for batch in _batches(arrays):
        owners, pieces = zip(*batch, strict=True)
        letters = _spell(np.concatenate(pieces))
        spans = pairwise(accumulate(map(len, pieces), initial=0))
        for owner, (start, end) in zip(owners, spans, strict=True):
            words[owner].append(letters[start:end].tobytes().translate(None, b"\0"))
    return [b"[%b]" % b"".join(each).removesuffix(_SEPARATOR) for each in words]


def _batches(arrays: Sequence[Array]) -> Iterator[list[tuple[int, Array]]]:
    """Small arrays of one type together and large ones in pieces, each with its array's index."""
    for dtype in {array.dtype for array in arrays}:
        batch: list[tuple[int, Array]] = []
        room = _BATCH
        for index, array in enumerate(arrays):
            for start in range(0, len(array) if array.dtype == dtype else 0, _BATCH):
                piece = array[start : start + _BATCH]
                if len(piece) > room:
                    yield batch
                    batch, room = [], _BATCH
                batch.append((index, piece))
                room -= len(piece)
        if batch:
            yield batch


def _spell(numbers: Array) -> Array:
    """Their letters, with a separator after each. Meshes repeat numbers: few need spelling."""
    if numbers.dtype.kind == "f":
        few, sources = _without_most_repeats(numbers.view("<u4"))
        letters = _float_letters(numbers[few])
    else:
        wholes, sources = _range_or_all(numbers.astype(np.int64))
        letters = _letters(np.abs(wholes), wholes < 0, 0)
    separators = np.tile(np.frombuffer(_SEPARATOR, np.uint8), (len(letters), 1))
    rows = np.hstack([letters[:, letters.any(axis=0)], separators])
    return np.ascontiguousarray(rows).take(sources, axis=0)


def _range_or_all(wholes: Array) -> tuple[Array, Array]:
    """Their whole range if that is shorter, or else themselves; and where each lies in that."""
    least, most = wholes.min(), wholes.max()
    if most - least < len(wholes):
        return np.arange(least, most + 1, dtype=np.int64), wholes - least
    return wholes, np.arange(len(wholes))


def _without_most_repeats(keys: Array) -> tuple[Array, Array]:
    """Indices of some keys, and for every key which of those equals it. No sort is needed."""
    places = np.arange(len(keys), dtype=np.uint16)  # a batch has no more
    slots = (keys * _SCRAMBLE >> np.uint32(32 - _SLOT_BITS)).astype(np.intp)
    table = np.empty(1 << _SLOT_BITS, np.uint16)
    table[slots] = places
    sources = table.take(slots)
    ousted = np.flatnonzero(keys.take(sources) != keys)  # by another key with the same slot
    sources[ousted] = ousted
    few = np.flatnonzero(sources == places)
    places[few] = np.arange(len(few))
    return few, places.take(sources)


def _float_letters(values: Array) -> Array:
    """As Python spells the shortest decimals, but with no ".0" after any but a negative zero."""
    shortest = _shortest(values)
    sizes = np.abs(shortest)
    is_plain = (sizes >= _PLAIN[0]) & (sizes < _PLAIN[1])
    sizes[~is_plain] = 1
    decimals = np.minimum(8 - np.floor(np.log10(sizes)).astype(np.int64), _DECIMALS)
    nine_digits = np.rint(sizes * _POWERS_OF_TEN[decimals]).astype(np.int64)
    units = nine_digits * 10 ** (_DECIMALS - decimals) * is_plain
    letters = _letters(units, shortest < 0, _DECIMALS)
    others = np.flatnonzero(~is_plain & (values.view("<u4") != 0))
    words = [repr(number) for number in shortest[others].tolist()]
    words = [word if word == "-0.0" else word.removesuffix(".0") for word in words]
    letters[others] = np.array(words, f"S{_LONGEST}").view(np.uint8).reshape(-1, _LONGEST)
    return letters


def _letters(units: Array, is_negative: Array, decimals: int) -> Array:
    """Of `units` / 10^`decimals`, with no needless zero at either end."""
    letters = np.zeros((_LONGEST, len(units)), np.uint8)
    rows = iter(letters)
    next(rows)[:] = is_negative * ord("-")
    rest = units.copy()
    for power in reversed(range(max(len(str(units.max())), decimals + 1))):
        shown = rest > 0 if power < decimals else (units >= 10**power) | (power == decimals)
        if power == decimals - 1:
            next(rows)[:] = shown * ord(".")
        digits = rest // 10**power
        rest -= digits * 10**power
        next(rows)[:] = (digits.astype(np.uint8) + ord("0")) * shown
    return letters.T


def _shortest(values: Array) -> Array:
    """For each float32, the float64 with the fewest digits that rounds to it."""
    result: Array = values.astype(np.float64)
    easy = (np.abs(result) >= _EASY[0]) & (np.abs(result) < _EASY[1])
    pending = np.flatnonzero(easy)
    # Fewer than six digits show as zeros at the end of six, and nine are always enough.
    for digits in range(6, 10):
        exact = result[pending]
        scale = _POWERS_OF_TEN[digits - 1 - np.floor(np.log10(np.abs(exact))).astype(np.int64)]
        rounded = np.rint(exact * scale) / scale
        fits = rounded.astype(np.float32) == values[pending]
        result[pending[fits]] = rounded[fits]
        pending = pending[~fits]
    for index in np.flatnonzero(~easy):
        short = float(np.format_float_scientific(values[index], unique=True))
        if np.float32(short) == values[index]:  # rounding twice, through float64, can miss
            result[index] = short
    return result
