"""After any edits, the live model is what a fresh reading of the whole scene gives."""

import random

import pytest
from live_checks import assert_true_to, catch_up
from staging import (
    add,
    body,
    collection,
    constraint,
    cube,
    instance,
    keyed,
    modifier,
    points,
    scatter,
)

NAMES = ["Crate", "Wall", "UBX_Crate_00", "UCX_Wall", "Door-col", "Rock-rigid", "Shelf/Crate"]


class Editor:
    """Edits as the interface makes them: it tags whatever a custom property belongs to."""

    def __init__(self, bpy, seed):
        self.bpy, self.scene, self.random = bpy, bpy.context.scene, random.Random(seed)
        self.scene.frame_end = 4
        self.kit = collection("Kit")
        self.collections = [collection("Props"), collection("Terrain"), collection("Other")]
        self.materials = [bpy.data.materials.new(name) for name in ("Wood", "Ice")]
        cube("Ground", self.collections[1], location=(0, 0, -30), scale=(20, 20, 1))
        body(cube("Pot", self.kit))
        for _ in range(6):
            self.add()
        for edit in (self.instance, self.rigid, self.rigid, self.joint, self.parent):
            edit()

    def one(self, test=lambda obj: True):
        found = sorted(filter(test, self.scene.objects), key=lambda obj: obj.name)
        return self.random.choice(found) if found else self.add()

    def mesh(self):
        return self.one(lambda obj: obj.type == "MESH" and len(obj.data.polygons))

    def place(self):
        return [self.random.randint(-12, 12) / 4 for _ in range(3)]

    def home(self):
        return self.random.choice([*self.collections, self.kit])

    def add(self):
        return cube(self.random.choice(NAMES), self.home(), location=self.place())

    def duplicate(self):
        add("Twin", self.mesh().data, self.home(), location=self.place())

    def instance(self):
        instance("Shelf", self.kit, self.random.choice(self.collections), location=self.place())

    def scatter(self):
        where = points("Field", [(0, 0, 0), (3, 0, 0)], self.collections[0])
        scatter(where, self.random.choice([None, self.mesh()]))

    def delete(self):
        self.bpy.data.objects.remove(self.one())

    def move(self):
        self.one().location = self.place()

    def turn(self):
        self.one().rotation_euler = self.place()

    def scale(self):
        self.one().scale = [self.random.choice([0.5, 1, 2, -1])] * 3

    def reshape(self):
        obj = self.mesh()
        if not obj.visible_get():  # it could not be put in Edit Mode
            return
        mesh = obj.data
        for vertex in mesh.vertices:
            vertex.co.x *= 1.5
        mesh.update()

    def modify(self):
        obj = self.mesh()
        if obj.modifiers:
            obj.modifiers.clear()
        else:
            modifier(obj, "ARRAY")

    def rename(self):
        self.one().name = self.random.choice(NAMES)

    def parent(self):
        child, parent = self.one(), self.one()
        loop = parent == child or parent in child.children_recursive or parent.modifiers
        child.parent = None if loop else parent

    def relink(self):
        obj = self.mesh()
        for old in obj.users_collection:
            if old in (*self.collections, self.kit):
                old.objects.unlink(obj)
        self.home().objects.link(obj)

    def rigid(self):
        obj = self.mesh()
        if obj.rigid_body is None:
            body(obj, collision_shape="BOX")
        else:
            obj.rigid_body.mass += 1
            obj.rigid_body.type = self.random.choice(["ACTIVE", "PASSIVE"])

    def joint(self):
        constraint("Hinge", "HINGE", self.mesh(), self.mesh(), at=self.place())

    def limit(self):
        if joint := self.one(lambda obj: obj.rigid_body_constraint).rigid_body_constraint:
            joint.use_limit_ang_z ^= True

    def role(self):
        obj = self.one()
        obj.rigidkit.role = self.random.choice(["PROP", "TERRAIN", "TRIGGER", "NONE"])
        obj.update_tag()

    def collection_role(self):
        target = self.home()
        target.rigidkit.role = self.random.choice(["PROP", "TERRAIN", "NONE"])
        target.update_tag()

    def rename_collection(self):
        self.random.choice(self.collections).name = self.random.choice(["Props", "Triggers", "X"])

    def exclude(self):
        self.bpy.context.view_layer.layer_collection.children[self.home().name].exclude ^= True

    def hide(self):
        obj = self.one()
        if obj.name in self.bpy.context.view_layer.objects:
            obj.hide_set(not obj.hide_get())

    def disable(self):
        self.one().hide_viewport ^= True

    def lock(self):
        self.one().lock_location[0] ^= True

    def paint(self):
        slots = self.mesh().data.materials
        slots.clear()
        slots.append(self.random.choice(self.materials))

    def material(self):
        material = self.random.choice(self.materials)
        material.rigidkit.use_friction, material.rigidkit.friction = True, self.random.random()
        material.update_tag()

    def point_at(self):
        obj = self.one()
        obj["target"] = self.one()
        obj.update_tag()

    def key(self):
        obj = self.one()
        keyed(obj, "location", {1: self.place(), 4: self.place()})
        if obj.rigid_body:
            obj.rigid_body.kinematic = True

    def frame(self):
        self.scene.frame_set(self.scene.frame_current % 3 + 1)

    def auto(self):
        self.scene.rigidkit.auto ^= True
        self.scene.update_tag()

    def gravity(self):
        self.scene.gravity.z -= 1

    def units(self):
        self.scene.unit_settings.scale_length = self.random.choice([0.5, 1])


HELPERS = {"__init__", "one", "mesh", "place", "home"}
EDITS = [edit for name, edit in vars(Editor).items() if callable(edit) and name not in HELPERS]
EDITS += [Editor.move, Editor.turn] * 2


@pytest.mark.parametrize("seed", range(4))
def test_the_model_equals_a_fresh_reading_after_any_edits(bpy, seed):
    from rigidkit.addon import live

    editor, done = Editor(bpy, seed), []
    live.refresh(editor.scene)
    for _ in range(14):
        for edit in editor.random.choices(EDITS, k=editor.random.randint(1, 3)):
            done.append(edit.__name__)
            edit(editor)
            bpy.context.view_layer.update()
        done.append("|")
        assert_true_to(catch_up(editor.scene), editor.scene, " ".join(done))
