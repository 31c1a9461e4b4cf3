"""What becomes a body: roles, Auto, children, scenery and markers."""

import pytest

from hand_built import NO_MESH, build, collider_points, empty, instance, span, thing
from rigidkit.engine import Box, Sphere
from rigidkit.exporter.properties import Property, Reference
from rigidkit.exporter.source import GameSettings, RigidBody, SourceCollection

BOX = RigidBody(shape="box")
HEALTH = {"health": Property("int", 3)}


def pointer(name):
    return {"to": Property("reference", Reference("object", name))}


@pytest.mark.parametrize(
    ("collection", "role", "motion", "trigger", "continuous"),
    [
        ("Terrain", "terrain", "static", False, False),
        ("PROPS", "prop", "dynamic", False, False),
        ("prop.001", "prop", "dynamic", False, False),
        ("Actors.012", "actor", "dynamic", False, False),
        ("Collectible", "collectible", "static", True, False),
        ("projectiles", "projectile", "dynamic", False, True),
        ("Triggers", "trigger", "static", True, False),
        ("Water", "water", "static", True, False),
    ],
)
def test_collections_give_roles(collection, role, motion, trigger, continuous):
    result = build(thing("A", inside=["Level 1", collection]))
    body = result["A"]
    assert result.bodies["A"].role == role
    assert (body.motion, body.trigger, body.continuous) == (motion, trigger, continuous)
    assert len(result.scene.surroundings) == (role == "water")


@pytest.mark.parametrize("collection", ["Propeller", "My Props", "Props2", "Waterfall"])
def test_other_names_give_none(collection):
    result = build(thing("A", inside=[collection]))
    assert list(result.scenery) == ["A"]
    assert "--auto" in result.finding("no-bodies").remedy


def test_the_nearest_role_wins():
    chosen = SourceCollection("Props", role="trigger")
    off = SourceCollection("Decoration", role="none")
    result = build(
        thing("Inner", inside=["Props", "Terrain"]),
        thing("Panel", inside=["Props"], game=GameSettings(role="actor")),
        thing("Chosen", collections=(chosen,)),
        thing("Off", collections=(off, SourceCollection("Props"))),
        thing("Alone", inside=["Props"], game=GameSettings(role="none")),
        auto=True,
    )
    roles = {name: each.role for name, each in result.bodies.items()}
    assert roles == {"Inner": "prop", "Panel": "actor", "Chosen": "trigger"}
    assert list(result.scenery) == ["Off", "Alone"]


def test_patterns_add_to_the_usual_names():
    names = ["npc guards", "ENEMIES.001", "Actors", "Rocks [big]", "Props", "Old NPC"]
    roles = {"actor": ("Enemies", "NPC*"), "terrain": ("Rocks [big]", "props")}
    result = build(*(thing(name, inside=[name]) for name in names), roles=roles)
    assert [each.role for each in result.scene.bodies] == 3 * ["actor"] + 2 * ["terrain"]
    assert list(result.scenery) == ["Old NPC"]


def test_instances_take_roles_and_settings_from_their_instancer():
    result = build(
        empty("A", inside=["Props"]),
        instance("A", "Crate", inside=["Library"]),
        instance("A", "Coin", inside=["Collectibles"]),
        instance("A", "Inner", mesh=None),
        instance("A/Inner", "Crate"),
        empty("B", game=GameSettings(role="projectile", density=10)),
        instance("B", "Crate", inside=["Terrain"]),
    )
    assert {name: each.role for name, each in result.bodies.items()} == {
        "A/Crate": "prop",
        "A/Coin": "collectible",
        "A/Inner/Crate": "prop",
        "B/Crate": "projectile",
    }
    assert result["B/Crate"].mass == pytest.approx(10)
    assert result.codes == []


def test_auto_makes_visible_meshes_solid_and_skips_the_rest():
    result = build(
        thing("Floor"),
        thing("Pillar", parent="Floor"),
        thing("Blocker", renderable=False),
        thing("Hidden", visible=False),
        thing("Flag", deforming="cloth"),
        thing("Hero", deforming="skin"),
        thing("Path", mesh=NO_MESH),
        auto=True,
    )
    assert {name: each.body.motion for name, each in result.bodies.items()} == dict.fromkeys(
        ["Floor", "Pillar", "Blocker"], "static"
    )
    assert result.bodies["Blocker"].visual is None
    assert list(result.scenery) == ["Hidden", "Flag", "Hero"]
    assert [(each.code, each.object) for each in result.findings] == [
        ("auto-skipped", name) for name in result.scenery
    ]


def test_auto_replaces_a_chosen_shape_but_not_the_motion():
    cube = thing("A", scale=(0.3, 0.3, 0.3), rigid_body=RigidBody(shape="sphere", mass=7))
    assert isinstance(build(cube).shapes("A")[0], Sphere)
    result = build(cube, auto=True)
    assert result.shapes("A") == [Box((0.3, 0.3, 0.3))]
    assert (result["A"].motion, result["A"].mass) == ("dynamic", 7)


@pytest.mark.parametrize(("auto", "top"), [(False, 0.5), (True, 1.5)])
def test_a_child_joins_the_visual_and_under_auto_the_fit(auto, top):
    result = build(
        thing("Crate", rigid_body=BOX),
        empty("Hinge", parent="Crate"),
        thing("Lid", (0, 0, 1), parent="Hinge"),
        thing("Flag", (0, 0, 2), parent="Crate", deforming="cloth"),
        thing("Cutter", (0, 0, 9), parent="Crate", visible=False, renderable=False),
        auto=auto,
    )
    assert list(result.bodies) == ["Crate"] and not result.scenery and not result.markers
    assert span(result.bodies["Crate"].visual.positions)[5] == 2.5
    assert span(collider_points(result["Crate"]))[5] == pytest.approx(top)


@pytest.mark.parametrize(
    "own",
    [
        {"rigid_body": BOX},
        {"game": GameSettings(role="prop")},
        {"game": GameSettings(ghost=True)},
        {"game": GameSettings(body_type="rigid")},
        {"inside": ["Triggers"]},
        {"original": "Child-col"},
    ],
)
def test_a_child_with_physics_of_its_own_is_a_body(own):
    result = build(
        thing("A", inside=["Props"]), thing("B", (0, 0, 3), parent="A", **own), auto=True
    )
    assert [len(each.visual.triangles) for each in result.scene.bodies] == [12, 12]
    assert span(collider_points(result["A"]))[5] == pytest.approx(0.5)


def test_a_prop_and_its_child_in_one_collection_are_one_body_but_terrain_stays_apart():
    def pair(collection):
        child = thing("B", (0, 0, 1), parent="A", inside=[collection])
        return build(thing("A", inside=[collection]), child)

    assert list(pair("Terrain").bodies) == ["A", "B"]
    assert list(pair("Props").bodies) == ["A"]
    assert pair("Props")["A"].mass == pytest.approx(2 * 500)


def test_an_empty_gathers_its_meshes_only_when_it_is_given_the_role_itself():
    meshes = [
        thing(name, (x, 0, 0), parent="Root", inside=["Props"]) for x, name in enumerate("AB")
    ]
    assert list(build(empty("Root", inside=["Props"]), *meshes).bodies) == ["A", "B"]
    result = build(empty("Root", game=GameSettings(role="prop")), *meshes)
    assert list(result.bodies) == ["Root"]
    assert span(collider_points(result["Root"])) == pytest.approx([-0.5] * 3 + [1.5, 0.5, 0.5])


def test_a_rigged_character_is_one_actor():
    skin = {"parent": "Rig", "deforming": "skin", "inside": ["Actors"]}
    result = build(
        thing("Rig", mesh=None, inside=["Actors"]),
        thing("Legs", (0, 0, 0.5), **skin),
        thing("Torso", (0, 0, 1.5), **skin),
    )
    assert list(result.bodies) == ["Rig"]
    assert span(collider_points(result["Rig"]))[2::3] == pytest.approx([0, 2], abs=1e-6)


def test_an_actor_stands_upright_whichever_of_its_axes_is_up():
    result = build(thing("Hero", turn=(90, 0, 0), scale=(0.5, 2, 0.5), inside=["Actors"]))
    assert span(collider_points(result["Hero"]))[2::3] == pytest.approx([-1, 1])


def test_an_empty_in_triggers_is_a_volume_if_it_is_drawn_as_one():
    result = build(
        empty("Zone", "CUBE", 2, scale=(1, 2, 1), inside=["Triggers"]),
        empty("Note", inside=["Triggers"]),
    )
    assert list(result.bodies) == ["Zone"]
    assert result.shapes("Zone") == [Box((4, 8, 4))] and result["Zone"].trigger


def test_a_hidden_mesh_in_a_role_collection_collides_with_a_note():
    result = build(thing("Wall", inside=["Terrain"], visible=False, renderable=False))
    assert result.bodies["Wall"].visual is None
    assert result.codes == ["hidden-body"]


def test_properties_are_never_lost():
    result = build(
        thing("Crate", rigid_body=BOX, properties=HEALTH),
        thing("Lid", (0, 0, 1), parent="Crate", properties=HEALTH),
        thing("UBX_Crate", properties=HEALTH),
        thing("Statue", properties=HEALTH),
        thing("Secret", renderable=False, properties=HEALTH),
        empty("Spawn", at=(1, 2, 3), turn=(0, 0, 180), properties=HEALTH),
        empty("Nothing"),
    )
    assert list(result.markers) == ["Lid", "UBX_Crate", "Secret", "Spawn"]
    holders = [*result.scene.bodies, *result.scene.scenery, *result.scene.markers]
    assert [each.properties for each in holders] == 6 * [HEALTH]
    spawn = result.markers["Spawn"]
    assert (spawn.position, spawn.rotation, spawn.visual) == ((1, 2, 3), (0, 0, 1, 0), None)
    assert result.finding("mesh-not-rendered").object == "Secret"


def test_leftovers_of_addons_are_kept_on_request():
    leftovers = {"cycles": Property("int", 1), "health": Property("int", 0)}
    objects = empty("A", addon_properties=leftovers, properties=HEALTH)
    assert build(objects).markers["A"].properties == HEALTH
    assert '"cycles"' in build(objects).finding("addon-properties-left-out").message
    kept = build(objects, keep_addon_properties=True).markers["A"].properties
    assert kept == {"cycles": Property("int", 1), **HEALTH}


def test_references_follow_the_scenes_names():
    nested = {"all": Property("array", (Property("group", pointer("Lid")),))}
    result = build(
        thing("Crate", rigid_body=BOX),
        thing("Lid", parent="Crate"),
        empty("Waypoint"),
        empty("ToLid", properties=nested),
        empty("ToWaypoint", properties=pointer("Waypoint")),
        empty("ToDoor", properties=pointer("Door")),
        *(empty(name) for name in "AB"),
        *(instance(name, "Door") for name in "AB"),
        *(instance(name, "Switch", mesh=None, properties=pointer("Door")) for name in "AB"),
        instance("A", "Key"),
        empty("ToKey", properties=pointer("Key")),
    )
    markers = result.markers
    assert markers["ToLid"].properties["all"].at(0) == [{"to": Reference("object", "Crate")}]
    assert markers["ToWaypoint"].properties == pointer("Waypoint") and "Waypoint" in markers
    assert markers["A/Switch"].properties == pointer("A/Door")
    assert markers["B/Switch"].properties == pointer("B/Door")
    assert markers["ToKey"].properties == pointer("A/Key")
    assert markers["ToDoor"].properties == pointer("Door")
    assert result.finding("reference-unresolved").object == "ToDoor"


def test_a_hidden_library_is_exported_only_through_its_instances():
    def level(**crate):
        hidden = {"visible": False, "renderable": False, "inside": ["Props"]}
        return build(
            thing("Crate", **{**hidden, **crate}),
            thing("UBX_Crate", **hidden),
            empty("A"),
            *(instance("A", name, inside=["Props"]) for name in ("Crate", "UBX_Crate")),
        )

    assert list(level().bodies) == ["A/Crate"]
    assert level().codes == 2 * ["only-instances"]
    for kept in (level(visible=True), level(rigid_body=RigidBody())):
        assert list(kept.bodies) == ["Crate", "A/Crate"]
        assert kept.bodies["Crate"].reason == "box, 0 mm: 1 named collider"


def test_a_chain_of_parents_may_be_deeper_than_the_stack():
    chain = [empty(f"{i}", parent=f"{i - 1}") for i in range(1, 1200)]
    result = build(thing("0", rigid_body=BOX), *chain, thing("End", parent="1199"))
    assert len(result.bodies["0"].visual.triangles) == 24


def test_settings_on_an_object_that_is_no_body_get_a_note():
    result = build(thing("A", game=GameSettings(density=900)))
    assert result.finding("settings-unused").object == "A"
