"""A mesh's flat faces and sharp edges, from which a clip gets its normals on every frame."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from ...engine.values import Array
from ...exporter.cloth.shading import smoothing_groups
from ...exporter.source import SourceMesh
from .meshes import bulk, read_mesh


def read_with_smoothing(mesh: Any) -> SourceMesh:
    read = read_mesh(mesh)
    if mesh.normals_domain == "POINT" or not len(read.triangles):
        return replace(read, smoothing=read.triangles)
    faces = bulk(mesh.loop_triangle_polygons, "value", np.int32, 1)[:, 0]
    flat = ~_flags(mesh.polygons, "use_smooth")[faces]
    sharp = bulk(mesh.edges, "vertices", np.int32, 2)[_flags(mesh.edges, "use_edge_sharp")]
    return replace(read, smoothing=smoothing_groups(read.triangles, faces, flat, sharp))


def _flags(items: Any, field: str) -> Array:
    return bulk(items, field, np.bool_, 1)[:, 0]
