"""frozen/groups_1.blend stands for the files that users have saved: never make it anew.

Blender 4.2 wrote it, with every setting of water, air, explosions, soft bodies, ragdolls and
fracture away from its default, and with each item of each menu. groups_1.json says what was set,
by the name of the object or the scene.
"""

import json
from pathlib import Path

from test_stored_controllers import plain

FROZEN = Path(__file__).parent / "frozen" / "groups_1.blend"


def test_every_setting_comes_back(bpy):
    with bpy.data.libraries.load(str(FROZEN)) as (stored, wanted):
        wanted.objects, wanted.scenes = stored.objects, stored.scenes
    expected = json.loads(FROZEN.with_suffix(".json").read_text("utf-8"))
    blocks = {block.name: block for block in (*bpy.data.objects, *bpy.data.scenes)}
    found = {
        name: {path: plain(blocks[name].path_resolve(path)) for path in values}
        for name, values in expected.items()
    }
    assert json.loads(json.dumps(found)) == expected
