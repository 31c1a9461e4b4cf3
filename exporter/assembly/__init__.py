"""Source to Scene: which objects become bodies, and what their settings mean.

templates, tree      which objects count, and what each one inherits
roles, hints         what the names of collections and of objects say
helpers, planning    what belongs to which body
plans, entries       a body's objects, and what is made of them for the Scene
frames, pieces       matrices, split into a pose and what is baked into meshes
colliders, visuals   shapes and render meshes, made once for equal objects
requests, gauge      what the shape factory is asked, and the error of a body's colliders
speed                which bodies are fast
surfaces             what materials say of friction, bounce and which faces collide
motion, thinning     when a body is kinematic, and its keyframes
bodies, balance      the engine's definitions of bodies
joints, joint_kinds  those of joints
fractures, wholes    those of the pieces that a body breaks into
remarks, decimation  what an artist should know about objects and their meshes
body_remarks         and about bodies
references, digest   properties that follow the Scene's names; findings kept short
twins                bodies that are copies of an earlier one
reuse                what an earlier assembly made of the same objects
"""

from .reuse import Reuse
from .stages import ObjectProgress, assemble

__all__ = ["ObjectProgress", "Reuse", "assemble"]
