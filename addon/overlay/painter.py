"""Draws pages of strokes with the GPU module.

Metal and Vulkan have neither wide lines nor sized points, so every stroke is a quad that the
vertex shader lays over its two ends. It reads those, and their pose, from textures.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np

from ...engine.values import Array
from .sheets import ROW, Page

# Strokes come this share of the way to the eye, so that they win against the mesh that they lie
# on. From where a prop fills the view, it is about the 2 % by which a collider may sink into it.
DEPTH_BIAS = 0.005

_VERTEX = """
vec4 placed(vec3 spot, vec3 position, vec4 turn)
{
  spot += position + 2.0 * cross(turn.xyz, cross(turn.xyz, spot) + turn.w * spot);
  return projection * vec4(spot + eye.xyz - eye.w * spot, 1.0);
}

void main()
{
  vec4 first = texelFetch(strokes, ivec2(2 * int(corner.z), gl_InstanceID), 0);
  vec4 second = texelFetch(strokes, ivec2(2 * int(corner.z) + 1, gl_InstanceID), 0);
  int slot = max(int(first.w), 0);
  vec4 position = texelFetch(poses, ivec2(0, slot), 0);
  vec4 turn = texelFetch(poses, ivec2(1, slot), 0);
  vec4 own = texelFetch(poses, ivec2(2, slot), 0);
  vec4 a = placed(first.xyz, position.xyz, turn);
  vec4 b = tip != 0 ? a : placed(second.xyz, position.xyz, turn);

  int ink = int(second.w);
  vec3 rgb = ink > 0 ? vec3(ivec3(ink >> 16, ink >> 8, ink) & 255) / 255.0 : own.rgb;
  color = vec4(pow(rgb, vec3(2.2)), own.a * pen.w);
  radius = 0.5 * pen.z * (tip == 0 ? position.w : 1.0);
  if (tip == 2) { /* At most a third as wide as its body, so that it hides no far one. */
    float zoom = 0.5 * pen.y * length(vec3(projection[0].y, projection[1].y, projection[2].y));
    radius = min(radius, distance(first.xyz, second.xyz) * zoom / (6.0 * max(a.w, 1e-6)));
  }
  offset = corner.xy * (radius + 0.5);

  /* Cut at the near plane: an end behind the eye has no place on the screen. */
  float depth_a = a.z + a.w;
  float depth_b = b.z + b.w;
  if (first.w < 0.0 || own.a == 0.0 || max(depth_a, depth_b) <= 0.0) {
    gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
    return;
  }
  if (depth_a < 0.0) {
    a = mix(a, b, depth_a / (depth_a - depth_b));
  }
  if (depth_b < 0.0) {
    b = mix(b, a, depth_b / (depth_b - depth_a));
  }
  vec2 way = (b.xy / b.w - a.xy / a.w) * pen.xy;
  vec2 along = tip == 0 && dot(way, way) > 1e-8 ? normalize(way) : vec2(1.0, 0.0);
  vec2 pixels = offset.y * vec2(-along.y, along.x) + (tip == 0 ? 0.0 : offset.x) * along;
  vec4 end = corner.x < 0.0 ? a : b;
  gl_Position = end + vec4(2.0 * pixels / pen.xy * end.w, 0.0, 0.0);
}
"""

_FRAGMENT = """
void main()
{
  float inside = radius - (tip == 0 ? abs(offset.y) : length(offset));
  vec4 shade = tip == 0 ? color : vec4(color.rgb, sqrt(color.a));
  if (tip == 2 && offset.x * offset.y > 0.0 && inside > 0.25 * radius) {
    shade.rgb = vec3(0.0);
  }
  if (tip == 3) {
    inside = min(inside, 0.4 * radius - inside);
  }
  fragColor = vec4(shade.rgb, shade.a * clamp(inside + 0.5, 0.0, 1.0));
}
"""


class Tip(IntEnum):
    """The shaders know these numbers."""

    LINE = 0
    DOT = 1
    QUARTERED = 2  # the engineer's sign for a centre of mass
    RING = 3


@dataclass(frozen=True)
class Pen:
    layer: str
    tip: Tip
    width: float  # pixels, at an interface scale of one
    opacity: float = 1.0
    depth_test: str = "NONE"


@dataclass(frozen=True, eq=False)
class Camera:
    projection: Array  # (4, 4): from metres to clip space
    eye: Array  # (4,): its place and 1; or, with no perspective, the way to it and 0
    size: Array  # (2,) pixels
    scale: float  # of the interface


class Painter:
    def __init__(self) -> None:
        import gpu  # in the bpy wheel it exists only once bpy is imported

        self._gpu: Any = gpu
        self._shader = self._compile()
        self._quads = self._row_of_quads()

    def paint(self, camera: Camera, work: Iterable[tuple[Iterable[Page], Pen]]) -> None:
        from mathutils import Matrix

        shader, state = self._shader, self._gpu.state
        before = state.blend_get(), state.depth_test_get(), state.depth_mask_get()
        try:
            state.blend_set("ALPHA")
            state.depth_mask_set(False)
            shader.bind()
            shader.uniform_float("projection", Matrix(camera.projection.tolist()))
            shader.uniform_float("eye", (DEPTH_BIAS * camera.eye).tolist())
            for pages, pen in work:
                state.depth_test_set(pen.depth_test)
                shader.uniform_float("pen", (*camera.size, pen.width * camera.scale, pen.opacity))
                shader.uniform_int("tip", int(pen.tip))
                for page in pages:
                    self._paint_layer(page, pen.layer)
        finally:
            state.blend_set(before[0])
            state.depth_test_set(before[1])
            state.depth_mask_set(before[2])

    def _paint_layer(self, page: Page, layer: str) -> None:
        if not page.layers.get(layer):
            return
        if layer not in page.sent:
            page.sent[layer] = self._texture(page.packed(layer))
        if "poses" not in page.sent:
            page.sent["poses"] = self._texture(page.poses)
        self._shader.uniform_sampler("strokes", page.sent[layer])
        self._shader.uniform_sampler("poses", page.sent["poses"])
        self._quads.draw_instanced(self._shader, instance_count=page.sent[layer].height)

    def _texture(self, texels: Array) -> Any:
        """From (height, width, 4) float32."""
        types = self._gpu.types
        data = types.Buffer("FLOAT", texels.size, texels.ravel())
        return types.GPUTexture((texels.shape[1], texels.shape[0]), format="RGBA32F", data=data)

    def _compile(self) -> Any:
        types = self._gpu.types
        between = types.GPUStageInterfaceInfo("rigidkit_stroke")
        between.smooth("VEC4", "color")
        between.smooth("FLOAT", "radius")
        # Vulkan wants an interface for each kind of interpolation.
        on_screen = types.GPUStageInterfaceInfo("rigidkit_stroke_on_screen")
        on_screen.no_perspective("VEC2", "offset")
        info = types.GPUShaderCreateInfo()
        info.push_constant("MAT4", "projection")
        info.push_constant("VEC4", "eye")
        info.push_constant("VEC4", "pen")  # the view's size, the width and the opacity
        info.push_constant("INT", "tip")
        info.sampler(0, "FLOAT_2D", "strokes")
        info.sampler(1, "FLOAT_2D", "poses")
        info.vertex_in(0, "VEC3", "corner")  # which end, which side, and of which stroke in a row
        info.vertex_out(between)
        info.vertex_out(on_screen)
        info.fragment_out(0, "VEC4", "fragColor")
        info.vertex_source(_VERTEX)
        info.fragment_source(_FRAGMENT)
        return self._gpu.shader.create_from_info(info)

    def _row_of_quads(self) -> Any:
        from gpu_extras.batch import batch_for_shader

        corners = [(end, side, k) for k in range(ROW) for end in (-1, 1) for side in (-1, 1)]
        triangles = 4 * np.arange(ROW)[:, None, None] + np.array([(0, 2, 1), (1, 2, 3)])
        content: Any = {"corner": corners}
        indices = triangles.reshape(-1, 3).tolist()
        return batch_for_shader(self._shader, "TRIS", content, indices=indices)
