"""However names, parents, roles and settings are mixed, nothing is lost or counted twice."""

import random

import numpy as np
import pytest

from hand_built import CUBE, build, collider_points, thing, to_world
from rigidkit.exporter.properties import Property
from rigidkit.exporter.source import GameSettings, RigidBody

NAMES = ["A", "B", "A", "B", "UBX_A", "UCX_B_00", "UBX_Gone", "A-colonly", "B-col", "C-rigid"]
SETTINGS = [GameSettings(role="prop"), GameSettings(role="none"), GameSettings(ghost=True)]


def tangle(seed):
    """Unit cubes and empties, each at its own whole x, by which it can be found again."""
    pick, objects = random.Random(seed).choice, []
    for x in range(10):
        mesh = pick([CUBE, CUBE, CUBE, None])
        rigid = pick([None, None, RigidBody(shape=pick(["box", "compound"]), active=x % 2 == 0)])
        objects.append(
            thing(
                f"{pick(NAMES)}.{x:03}",
                (x, 0, 0),
                mesh=mesh,
                parent=pick([None, *(each.name for each in objects)]),
                inside=pick([[], [], ["Props"], ["Terrain"]]),
                rigid_body=rigid if mesh else None,
                game=pick([*SETTINGS, *9 * [GameSettings()]]),
                properties=pick([{}, {"x": Property("int", x)}]),
            )
        )
    return objects


@pytest.mark.parametrize("seed", range(40))
def test_every_mesh_body_helper_and_property_is_accounted_for(seed):
    objects = tangle(seed)
    result = build(*objects, auto=seed % 2 == 0)
    scene = result.scene
    helpers = [o for o in objects if o.mesh and (o.name[0] == "U" or "colonly" in o.name)]

    shown = [(each.body, each.visual) for each in scene.bodies]
    shown += [(each, each.visual) for each in scene.scenery]
    tops = [to_world(pose, v.positions[v.normals[:, 2] > 0.5]) for pose, v in shown if v]
    drawn = np.concatenate([[], *(top.reshape(-1, 4, 3).mean(axis=1)[:, 0] for top in tops)])
    assert sorted(drawn) == [o.matrix[0, 3] for o in objects if o.mesh and o not in helpers]

    compounds = {o.name for o in objects if o.rigid_body and o.rigid_body.shape == "compound"}
    rigid = {o.name for o in objects if o.rigid_body and o.parent not in compounds}
    assert rigid <= set(result.bodies)

    solid = {x for each in scene.bodies if each.body.colliders for x in xs(each.body)}
    for helper in helpers:
        assert helper.name in compounds or helper.matrix[0, 3] + 0.5 in solid

    holders = [*scene.bodies, *scene.scenery, *scene.markers]
    assert len({each.name for each in holders}) == len(holders)
    assert {each.name: each.properties for each in holders if each.properties} == {
        o.name: o.properties for o in objects if o.properties
    }


def xs(body):
    return collider_points(body)[:, 0].round(4).tolist()
