"""The Khronos validator. It knows core glTF, and nothing of the physics extensions."""

from . import Reading
from .gltf_file import HERE, lacks
from .node import run_node

FORMAT = "gltf"
ERROR, WARNING = 0, 1
# Warnings about what Blender's exporter writes, which change nothing that is drawn.
EXPECTED = {
    "MESH_PRIMITIVE_GENERATED_TANGENT_SPACE",  # a normal map: it writes no tangents by default
    "NODE_SKINNED_MESH_NON_ROOT",  # a skinned mesh keeps its place among the objects
    "NODE_SKINNED_MESH_LOCAL_TRANSFORMS",  # and its scale, which glTF ignores
    "IMAGE_FEATURES_UNSUPPORTED",  # the artist's image has a colour profile
}


def why_not():
    return lacks("gltf-validator")


def read(files, seconds):
    reports = run_node(HERE / "gltf_validator.mjs", [str(path) for path in files])
    return [Reading(complaints=list(_complaints(messages))) for messages in reports]


def _complaints(messages):
    for each in messages:
        if each["severity"] in (ERROR, WARNING) and each["code"] not in EXPECTED:
            yield f"{each['code']} at {each.get('pointer')}: {each['message']}"
