"""Draws figures in the viewport, lit from the eye as Solid shading is."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...engine.values import IDENTITY, ORIGIN
from ..units import metres_per_unit
from .figures import Figure

_VERTEX = """
vec3 turned(vec3 v, vec4 turn)
{
  return v + 2.0 * cross(turn.xyz, cross(turn.xyz, v) + turn.w * v);
}

void main()
{
  vec3 origin = texelFetch(poses, ivec2(0, int(part)), 0).xyz;
  vec4 turn = texelFetch(poses, ivec2(1, int(part)), 0);
  vec4 seen = modelView * vec4(origin + turned(position, turn), 1.0);
  place = seen.xyz;
  facing = mat3(modelView) * turned(normal, turn);
  paint = color;
  gl_Position = projection * seen;
}
"""

# A key light over the left shoulder, a weaker one from the right, and a little sheen: folds show
# by their shading alone. They are as bright as Blender's default studio light, so that a piece
# looks like its whole. Cloth has two sides, so a normal is turned with its face.
_FRAGMENT = """
void main()
{
  vec3 eye = projection[3][3] == 0.0 ? normalize(-place) : vec3(0.0, 0.0, 1.0);
  vec3 face = normalize(cross(dFdx(place), dFdy(place)));
  vec3 n = dot(facing, facing) > 0.0 ? normalize(facing) : face;
  n *= dot(n, face) * dot(face, eye) < 0.0 ? -1.0 : 1.0;
  vec3 key = normalize(vec3(-0.45, 0.6, 0.65));
  float light = 0.07 + 0.42 * max(dot(n, key), 0.0) + 0.1 * max(dot(n, eye), 0.0);
  light += 0.09 * max(dot(n, normalize(vec3(0.8, -0.1, 0.4))), 0.0);
  float sheen = 0.035 * pow(max(dot(n, normalize(key + eye)), 0.0), 16.0);
  fragColor = vec4(paint.rgb * light + sheen, paint.a);
}
"""
_ATTRIBUTES = (("position", 3), ("normal", 3), ("color", 4), ("part", 1))


class Painter:
    def __init__(self) -> None:
        import gpu  # in the bpy wheel it exists only once bpy is imported

        self._gpu: Any = gpu
        self._shader = self._compile()
        self._format = self._gpu.types.GPUVertFormat()
        for name, size in _ATTRIBUTES:
            self._format.attr_add(id=name, comp_type="F32", len=size, fetch_mode="FLOAT")
        self._figures: Sequence[Figure] = ()
        self._sent: list[tuple[Figure, Any, Any]] = []  # of those, each with its batch and poses

    def paint(self, context: Any, figures: Sequence[Figure]) -> None:
        """Those that can be seen through must come last."""
        from mathutils import Matrix

        if figures is not self._figures:
            self._send(figures)
        view, unit = context.region_data, metres_per_unit(context.scene)
        from_metres = np.array(view.view_matrix) / (unit, unit, unit, 1)
        shader, state = self._shader, self._gpu.state
        before = state.depth_test_get(), state.depth_mask_get(), state.blend_get()
        try:
            state.depth_test_set("LESS_EQUAL")
            shader.bind()
            shader.uniform_float("projection", view.window_matrix)
            for figure, batch, poses in self._sent:
                state.depth_mask_set(figure.opacity == 1)
                state.blend_set("NONE" if figure.opacity == 1 else "ALPHA")
                shader.uniform_float("modelView", Matrix((from_metres @ figure.matrix).tolist()))
                shader.uniform_sampler("poses", poses)
                batch.draw(shader)
        finally:
            state.depth_test_set(before[0])
            state.depth_mask_set(before[1])
            state.blend_set(before[2])

    def _send(self, figures: Sequence[Figure]) -> None:
        known = {id(figure.positions): batch for figure, batch, _ in self._sent}
        self._figures, self._sent = (
            figures,
            [
                (
                    figure,
                    known.get(id(figure.positions)) or self._batch(figure),
                    self._poses(figure),
                )
                for figure in figures
                if len(figure.positions)
            ],
        )

    def _batch(self, figure: Figure) -> Any:
        types, count = self._gpu.types, len(figure.positions)
        buffer = types.GPUVertBuf(self._format, count)
        colors = np.column_stack([figure.colors[:, :3], np.full(count, figure.opacity, np.float32)])
        parts = np.zeros(count) if figure.parts is None else figure.parts
        columns = figure.positions, figure.normals, colors, parts
        for (name, _), values in zip(_ATTRIBUTES, columns, strict=True):
            buffer.attr_fill(name, np.ascontiguousarray(values, np.float32))
        return types.GPUBatch(type="TRIS", buf=buffer)

    def _poses(self, figure: Figure) -> Any:
        """A texture with a row for each part: its position, and its rotation."""
        types, (positions, rotations) = self._gpu.types, figure.poses or ([ORIGIN], [IDENTITY])
        texels = np.zeros((len(positions), 2, 4), np.float32)
        texels[:, 0, :3], texels[:, 1] = positions, rotations
        data = types.Buffer("FLOAT", texels.size, texels.ravel())
        return types.GPUTexture((2, len(texels)), format="RGBA32F", data=data)

    def _compile(self) -> Any:
        types = self._gpu.types
        between = types.GPUStageInterfaceInfo("rigidkit_figure")
        for kind, name in ("VEC3", "place"), ("VEC3", "facing"), ("VEC4", "paint"):
            between.smooth(kind, name)
        info = types.GPUShaderCreateInfo()
        info.push_constant("MAT4", "projection")
        info.push_constant("MAT4", "modelView")
        info.sampler(0, "FLOAT_2D", "poses")
        for slot, (name, size) in enumerate(_ATTRIBUTES):
            info.vertex_in(slot, f"VEC{size}" if size > 1 else "FLOAT", name)
        info.vertex_out(between)
        info.fragment_out(0, "VEC4", "fragColor")
        info.vertex_source(_VERTEX)
        info.fragment_source(_FRAGMENT)
        return self._gpu.shader.create_from_info(info)
