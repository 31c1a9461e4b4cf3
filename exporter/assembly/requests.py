"""What the shape factory is asked for a body. The less a request says, the more bodies share it."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from ..altering import altered
from ..settings import Metrics
from ..shapes import Fit, Request
from ..shapes.memory import Memory
from .plans import BodyPlan
from .tree import Node

# It lasts as long as the process, since the editor prepares the scene again after every edit.
MEMORY = Memory(capacity=256 * 2**20)
# Instances share a decomposition over this range of scales. A mesh in centimetres is brought
# into it by a power of two, which rounds nothing, so that the work is done at about its true size.
SCALE_RANGE = 256.0

_OVERRULED = ("tolerance", "max_parts", "max_triangles")


def request_for(plan: BodyPlan) -> Request:
    dynamic = plan.is_ever_dynamic
    return Request(role=plan.root.role, dynamic=dynamic, animated=plan.moves and not dynamic)


def metrics_for(metrics: Metrics, *nodes: Node) -> Metrics:
    """The scene's metrics under each of the nodes' own; the last is the nearest."""
    for node in nodes:
        stated = {name: value for name in _OVERRULED if (value := getattr(node.game, name))}
        metrics = replace(metrics, **stated) if stated else metrics
    return metrics


def placed(request: Request, node: Node) -> Request:
    """`request` with what it takes of the node's transform from the start."""
    x, y, z = (round(value * 1e4) / 1e4 for value in node.frame.axes[2].tolist())
    # Ground that was modelled along another axis, and turned upright, must stay level too.
    stays_level = not request.moves and sorted((abs(x), abs(y), abs(z))) == [0, 0, 1]
    return altered(request, scale=_shared_scale(node), up=(x, y, z) if stays_level else request.up)


def _shared_scale(node: Node) -> float:
    """The factor in its scale by which it may differ from other instances of its mesh."""
    columns = node.frame.residue.T.tolist()
    largest = math.sqrt(max(x * x + y * y + z * z for x, y, z in columns))
    return float(largest / SCALE_RANGE ** round(math.log(largest, SCALE_RANGE))) if largest else 1.0


def with_up(request: Request, node: Node, fit: Fit) -> Request:
    """`request` with the world's up, if that could change `fit`, which was made without it.

    It matters to few fits. The rest are shared however they are turned.
    """
    codes, up = {finding.code for finding in fit.findings}, node.frame.axes[2]
    if request.role == "actor" or request.upright or ("flat-mesh" in codes and not request.dynamic):
        x, y, z = (up.round(6) + 0.0).tolist()
    elif "opening-closed" in codes:  # it may be a vessel that was modelled along another axis
        x, y, z = np.where(np.arange(3) == np.abs(up).argmax(), np.sign(up), 0.0).tolist()
    else:
        return request
    return replace(request, up=(x, y, z))
