"""Groups and masks as Godot's layers and masks.

Two of our bodies meet if each one's mask has the other's group. In Godot each body looks on its
own: it is stopped by whatever is in its mask, whether or not the other sees it. The two rules agree
where no pair is one-sided, so the masks, or failing that the layers, are changed until none is.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ....engine import Body
from ...findings import Finding

LAYERS = 32
Filter = tuple[int, int]  # the group or layer, and the mask
Bits = NDArray[np.uint32]


def layers_of(bodies: Sequence[Body], findings: list[Finding]) -> list[Filter]:
    filters = list(dict.fromkeys((body.group, body.mask) for body in bodies))
    groups, masks = np.array(filters, np.uint32).reshape(-1, 2).T
    sees = _sees(groups, masks)
    meets = sees & sees.T
    masks = masks & ~_union(sees & ~meets, groups)
    if (wrong := _sees(groups, masks) != meets).any():
        rows, classes = np.unique(meets, axis=0, return_inverse=True)
        if len(rows) <= LAYERS:
            groups = np.uint32(1) << classes.ravel().astype(np.uint32)
            masks = _union(meets, groups)
            findings.append(_renumbered())
        else:
            example = filters[int(wrong.any(axis=1).argmax())]
            findings.append(_too_many(next(b for b in bodies if (b.group, b.mask) == example)))
            masks = np.array(filters, np.uint32)[:, 1]
    theirs = dict(zip(filters, zip(groups.tolist(), masks.tolist(), strict=True), strict=True))
    return [theirs[body.group, body.mask] for body in bodies]


def _sees(groups: Bits, masks: Bits) -> NDArray[np.bool_]:
    """(F, F): whether the row's mask has the column's group."""
    return np.asarray(masks[:, None] & groups != 0)


def _union(chosen: NDArray[np.bool_], groups: Bits) -> Bits:
    """(F,): for each row, all the bits of the groups that it chose."""
    return np.asarray(np.bitwise_or.reduce(chosen * groups, axis=1), np.uint32)


def _renumbered() -> Finding:
    return Finding(
        "godot-layers-renumbered",
        "note",
        None,
        "The collision layers have other numbers in Godot, so that the same pairs of bodies meet.",
        "To keep the numbers, put each body in one group, and give a group's bodies one mask.",
    )


def _too_many(body: Body) -> Finding:
    return Finding(
        "godot-layers-exceeded",
        "warning",
        body.name,
        f"The scene's groups and masks need more than Godot's {LAYERS} layers. They are written as "
        "they are, so a body also stops at those in its mask that do not have it in theirs.",
        "Use fewer different groups and masks, or make the masks of each pair agree.",
    )
