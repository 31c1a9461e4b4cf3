"""The skin in stiff parts, one for each limb: any program that draws bodies then shows it fall."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...engine.values import Array
from ..source import SourceMesh, SourceObject
from .choosing import Limbs
from .flesh import heaviest, pulls_on
from .rig import Rig


def cut(item: SourceObject, rig: Rig, choice: Limbs) -> dict[int, SourceMesh]:
    """By limb. A triangle goes to the one that pulls it most, or to the root if none does."""
    assert item.mesh is not None
    bones, weights = pulls_on(item, rig)
    limbs, triangles = np.append(choice.of_bone, -1)[bones].clip(0), item.mesh.triangles
    pulls = (each[triangles].reshape(len(triangles), -1) for each in (limbs, weights))
    owners = heaviest(next(pulls), next(pulls), len(choice.bones))
    return {limb: _part(item.mesh, owners == limb) for limb in np.unique(owners).tolist()}


def _part(mesh: SourceMesh, kept: Array) -> SourceMesh:
    used, triangles = np.unique(mesh.triangles[kept], return_inverse=True)
    by_triangle = {name: getattr(mesh, name) for name in ("normals", "uvs", "colors", "slots")}
    return replace(
        mesh,
        positions=mesh.positions[used],
        triangles=triangles.reshape(-1, 3).astype(np.int32),
        uv_maps={name: values[kept] for name, values in mesh.uv_maps.items()},
        color_maps={name: values[kept] for name, values in mesh.color_maps.items()},
        **{name: values[kept] for name, values in by_triangle.items() if values is not None},
    )
