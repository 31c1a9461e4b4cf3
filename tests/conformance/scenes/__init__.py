"""Small scenes, authored in Blender, whose outcome a formula gives."""

from . import contacts, mechanisms, resting

SCENES = {
    known.build.__name__: known
    for module in (resting, contacts, mechanisms)
    for known in module.SCENES
}
