"""The engines that are compared, one module each.

A module has `version() -> str` and `simulate(setup) -> Recording`. It is imported only when it is
asked for, and raises ImportError if its engine is absent. To add one, write it and name it here.
"""

from scipy.spatial.transform import Rotation

from rigidkit.engine import Body, ConeTwist, Hinge, Joint
from setups import Floats

NAMES = ("blender", "rigidkit", "pybullet", "rapier")


class CannotRun(Exception):
    """The scene needs something that the engine lacks."""


def joint_frame(joint: Joint, body: Body) -> tuple[Floats, Rotation]:
    """Where the joint lies in the frame of one of its bodies."""
    back = Rotation.from_quat(body.rotation).inv()
    point = back.apply(joint.position) - back.apply(body.position)
    return point, back * Rotation.from_quat(joint.rotation)


def angle_limits(joint: Joint) -> dict[str, tuple[float, float]]:
    """The joint's limits about the axes of its frame. A cone becomes the pyramid around it."""
    limits = {}
    if isinstance(joint, Hinge):
        limits = {"z": joint.limit}
    elif isinstance(joint, ConeTwist):
        x, y = joint.swing
        limits = {"x": (-x, x), "y": (-y, y), "z": joint.twist}
    return {axis: limit for axis, limit in limits.items() if limit is not None}
