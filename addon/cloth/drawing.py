"""Draws a show's meshes in the viewport, lit from the eye as Solid shading is."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...engine.values import Array
from ..units import metres_per_unit
from .reel import Figure

_VERTEX = """
void main()
{
  vec4 seen = modelView * vec4(position, 1.0);
  place = seen.xyz;
  facing = mat3(modelView) * normal;
  paint = color.rgb;
  gl_Position = projection * seen;
}
"""

# A key light over the left shoulder, a weaker one from the right, and a little sheen: folds show
# by their shading alone. Cloth has two sides, so a normal is turned with its face.
_FRAGMENT = """
void main()
{
  vec3 eye = projection[3][3] == 0.0 ? normalize(-place) : vec3(0.0, 0.0, 1.0);
  vec3 face = normalize(cross(dFdx(place), dFdy(place)));
  vec3 n = dot(facing, facing) > 0.0 ? normalize(facing) : face;
  n *= dot(n, face) * dot(face, eye) < 0.0 ? -1.0 : 1.0;
  vec3 key = normalize(vec3(-0.45, 0.6, 0.65));
  float light = 0.1 + 0.62 * max(dot(n, key), 0.0) + 0.16 * max(dot(n, eye), 0.0);
  light += 0.14 * max(dot(n, normalize(vec3(0.8, -0.1, 0.4))), 0.0);
  float sheen = 0.035 * pow(max(dot(n, normalize(key + eye)), 0.0), 16.0);
  fragColor = vec4(paint * light + sheen, 1.0);
}
"""
_ATTRIBUTES = (("position", 3), ("normal", 3), ("color", 4))


class Painter:
    def __init__(self) -> None:
        import gpu  # in the bpy wheel it exists only once bpy is imported

        self._gpu: Any = gpu
        self._shader = self._compile()
        self._format = self._gpu.types.GPUVertFormat()
        for name, size in _ATTRIBUTES:
            self._format.attr_add(id=name, comp_type="F32", len=size, fetch_mode="FLOAT")
        self._figures: Sequence[Figure] = ()
        self._batches: list[tuple[Any, Array]] = []  # of those, each with its matrix

    def paint(self, context: Any, figures: Sequence[Figure]) -> None:
        from mathutils import Matrix

        if figures is not self._figures:
            drawable = (figure for figure in figures if len(figure.positions))
            self._batches = [(self._batch(figure), figure.matrix) for figure in drawable]
            self._figures = figures
        view, unit = context.region_data, metres_per_unit(context.scene)
        from_metres = np.array(view.view_matrix) / (unit, unit, unit, 1)
        shader, state = self._shader, self._gpu.state
        before = state.depth_test_get(), state.depth_mask_get()
        try:
            state.depth_test_set("LESS_EQUAL")
            state.depth_mask_set(True)
            shader.bind()
            shader.uniform_float("projection", view.window_matrix)
            for batch, matrix in self._batches:
                shader.uniform_float("modelView", Matrix((from_metres @ matrix).tolist()))
                batch.draw(shader)
        finally:
            state.depth_test_set(before[0])
            state.depth_mask_set(before[1])

    def _batch(self, figure: Figure) -> Any:
        types = self._gpu.types
        buffer = types.GPUVertBuf(self._format, len(figure.positions))
        columns = figure.positions, figure.normals, figure.colors
        for (name, _), values in zip(_ATTRIBUTES, columns, strict=True):
            buffer.attr_fill(name, np.ascontiguousarray(values, np.float32))
        return types.GPUBatch(type="TRIS", buf=buffer)

    def _compile(self) -> Any:
        types = self._gpu.types
        between = types.GPUStageInterfaceInfo("rigidkit_clip")
        for name in ("place", "facing", "paint"):
            between.smooth("VEC3", name)
        info = types.GPUShaderCreateInfo()
        info.push_constant("MAT4", "projection")
        info.push_constant("MAT4", "modelView")
        for slot, (name, size) in enumerate(_ATTRIBUTES):
            info.vertex_in(slot, f"VEC{size}", name)
        info.vertex_out(between)
        info.fragment_out(0, "VEC4", "fragColor")
        info.vertex_source(_VERTEX)
        info.fragment_source(_FRAGMENT)
        return self._gpu.shader.create_from_info(info)
