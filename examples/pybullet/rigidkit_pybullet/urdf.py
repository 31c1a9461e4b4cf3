"""A tree of links as URDF, pybullet's one way to a compound of any size."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from .scenes import (
    ORIGIN,
    Data,
    matrix_of,
    motion_of,
    pose_of,
)
from .trees import Link

LIGHT = 1e-4  # of a body's mass, for a link between two axes of its joint
UNTURNABLE = 1e6  # times a body's inertia, about a locked axis


def _numbers(values: Any) -> str:
    return " ".join(repr(float(value)) for value in values)


def _origin(position: Any, turn: Any) -> str:
    yaw = np.arctan2(turn[1, 0], turn[0, 0])  # any yaw will do at the poles: the roll allows for it
    level = np.cos(yaw) * turn[1] - np.sin(yaw) * turn[0]
    pitch = np.arctan2(-turn[2, 0], np.hypot(turn[0, 0], turn[1, 0]))
    angles = np.arctan2(-level[2], level[1]), pitch, yaw
    return f"<origin xyz='{_numbers(position)}' rpy='{_numbers(angles)}'/>"


def _hull_points(shape: Data) -> Any:
    """Of a cone or a multi-sphere, which pybullet lacks."""
    around = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    ring = np.stack([np.cos(around), np.sin(around), 0 * around], axis=1)
    if shape["type"] == "cone":
        tip = np.array([0, 0, shape["height"] / 2])
        return np.vstack([ring * shape["radius"] - tip, tip])
    rises = np.radians(range(-90, 91, 15))
    ball = np.vstack([ring * np.cos(rise) + np.array([0, 0, np.sin(rise)]) for rise in rises])
    return np.vstack([ball * r + c for c, r in zip(shape["centers"], shape["radii"], strict=True)])


class Urdf:
    """Writes trees of links into a folder. No name of the scene's enters a file or a path."""

    def __init__(self, scene: Data, folder: Path, visuals: bool) -> None:
        self.scene, self.folder, self.visuals = scene, folder, visuals

    def write(self, tree: list[Link], number: int) -> str:
        parts = [f"<link name='{i}'>{self._link(link)}</link>" for i, link in enumerate(tree)]
        for i, link in enumerate(tree):
            if axis := link.axis:
                limit = axis.freedom.get("limit")
                kind = "prismatic" if axis.slides else "revolute" if limit else "continuous"
                lower, upper = limit or (1, -1)
                parts.append(
                    f"<joint name='{i}' type='{kind}'><axis xyz='{_numbers(axis.direction)}'/>"
                    f"<parent link='{link.parent}'/><child link='{i}'/>"
                    f"<origin xyz='{_numbers(link.origin - tree[link.parent].origin)}'/>"
                    f"<limit lower='{lower}' upper='{upper}' effort='0' velocity='0'/></joint>"
                )
        path = self.folder / f"tree{number}.urdf"  # pybullet remembers a file by its name
        text = f"<robot name='tree'>{''.join(parts)}</robot>"
        path.write_text(text.replace("><", ">\n<"), encoding="ascii")  # it breaks up long lines
        return str(path)

    def _link(self, link: Link) -> str:
        at, turn = pose_of(link.body)[0] - link.origin, matrix_of(link.body)
        text = self._inertial(link, at, turn)
        if link.between:
            return text
        for collider in link.body.get("colliders", ()):
            shape = self.scene["shapes"][collider["shape"]]
            text += "<collision concave='yes'>" if shape["type"] == "mesh" else "<collision>"
            text += _origin(at + turn @ pose_of(collider)[0], turn @ matrix_of(collider))
            text += f"<geometry>{self._shape(shape, collider['shape'])}</geometry></collision>"
        if self.visuals and link.body.get("visual") is not None:
            parts = self._visual(link.body["visual"])
            text += "".join(f"<visual>{_origin(at, turn)}{part}</visual>" for part in parts)
        return text

    def _inertial(self, link: Link, at: Any, turn: Any) -> str:
        body, share = link.body, LIGHT if link.between else 1
        mass, inertia, center = 0, np.zeros((3, 3)), at
        if motion_of(body) == "dynamic":
            mass = body.get("mass", 1) * share
            inertia = turn @ (body.get("inertia") or np.eye(3)) @ turn.T * share
            center = at + turn @ (body.get("center_of_mass") or ORIGIN)
            if sum(locks := body.get("lock_rotation", ())) > 1:
                inertia = np.diag(np.where(locks, inertia.trace() * UNTURNABLE, inertia.diagonal()))
        axes = zip(*np.triu_indices(3), strict=True)
        moments = " ".join(f"i{'xyz'[i]}{'xyz'[j]}='{inertia[i, j]}'" for i, j in axes)
        origin = f"<origin xyz='{_numbers(center)}'/>"
        return f"<inertial>{origin}<mass value='{mass}'/><inertia {moments}/></inertial>"

    def _shape(self, shape: Data, index: int) -> str:
        kind = shape["type"]
        if kind == "box":
            return f"<box size='{_numbers(shape['size'])}'/>"
        if kind in ("sphere", "capsule", "cylinder"):
            return f"<{kind} radius='{shape['radius']}' length='{shape.get('height', 0)}'/>"
        if kind in ("hull", "mesh"):
            return self._mesh(f"shape{index}", self.scene["meshes"][shape["mesh"]], slice(None))
        points = _hull_points(shape)  # pybullet wraps whichever points the triangles use
        strip = np.arange(len(points) - 2)[:, None] + np.arange(3)
        return self._mesh(f"shape{index}", {"positions": points, "indices": strip}, slice(None))

    def _visual(self, index: int) -> Iterator[str]:
        mesh = self.scene["meshes"][index]
        for part in mesh.get("parts") or [{"first": 0, "count": len(mesh["indices"]) // 3}]:
            first, paint = part["first"], part.get("material")
            look = {} if paint is None else self.scene["visual_materials"][paint]
            color = np.power(look.get("color", (0.8, 0.8, 0.8, 1)), (1 / 2.2,) * 3 + (1,))
            shape = self._mesh(f"visual{index}_{first}", mesh, slice(first, first + part["count"]))
            material = f"<material name='{paint}'><color rgba='{_numbers(color)}'/></material>"
            yield f"<geometry>{shape}</geometry>{material}"

    def _mesh(self, name: str, mesh: Data, triangles: slice) -> str:
        path = self.folder / f"{name}.obj"
        if not path.exists():
            corners = np.reshape(mesh["indices"], (-1, 3))[triangles] + 1
            with path.open("w", encoding="ascii") as file:
                np.savetxt(file, np.reshape(mesh["positions"], (-1, 3)), "v %.9g %.9g %.9g")
                if mesh.get("normals") is None:
                    np.savetxt(file, corners, "f %d %d %d")
                else:
                    np.savetxt(file, np.reshape(mesh["normals"], (-1, 3)), "vn %.4f %.4f %.4f")
                    np.savetxt(file, corners.repeat(2, axis=1), "f %d//%d %d//%d %d//%d")
        return f"<mesh filename='{path.name}'/>"
