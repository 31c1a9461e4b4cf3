"""The Playtests section under a real mouse, on the course sample."""

import bpy
import numpy as np


def scenario(w):
    results, scene = w.module("addon.playtests.results"), bpy.context.scene
    prepare(w)
    yield from w.maximise()
    yield from w.open_tab()
    yield from w.press("kind='WALKS'")
    item = scene.rigidkit.playtests[0]
    assert (item.body.name, item.goal.name) == ("Hero", "Deck")
    yield from w.turn()
    before = reds(w)
    yield from w.press("rigidkit.run_playtests(")
    yield from w.until(lambda: results.has_results(scene), seconds=240)
    yield from w.turn()
    yield from w.screenshot("failed")
    played = results.result_of(scene, item)
    assert "20 cm high, 10 cm more" in played.outcome, played.outcome
    w.notes["pixels of the trail"] = reds(w) - before

    yield from w.press("rigidkit.show_playtest_end(")
    assert np.allclose(w.space.region_3d.view_location, played.trail[-1], atol=1e-3)
    yield from w.screenshot("framed")
    yield from w.press("rigidkit.clear_playtest_results(")
    assert not results.has_results(scene)
    yield from w.press("rigidkit.remove_playtest(")
    assert len(scene.rigidkit.playtests) == 0


def prepare(w):
    """The stairs are too high for the hero, who is left a small lawn and no company."""
    scene, hero = bpy.context.scene, bpy.data.objects["Hero"]
    scene.rigidkit.playtests.clear()
    for obj in list(scene.objects):
        if obj.type == "MESH" and not obj.name.startswith(("Hero", "Stair", "Bridge", "Lawn")):
            bpy.data.objects.remove(obj)
    lawn = bpy.data.objects["Lawn"]
    lawn.scale.xy, lawn.location.xy = (0.45, 0.25), (-5.5, -3.5)
    hero.rigidkit.controller.character.step_height = 0.1
    deck = bpy.data.objects.new("Deck", None)
    deck.location = (-3.5, -3.5, 1)
    scene.collection.objects.link(deck)
    for obj in scene.objects:
        obj.select_set(obj in (hero, deck))
    bpy.context.view_layer.objects.active = hero
    # No click can find a section's title, so this one is made anew: open, and first in the tab.
    panel = w.module("addon.playtests.panel").RIGIDKIT_PT_playtests
    bpy.utils.unregister_class(panel)
    panel.bl_options, panel.bl_order = set(), -1
    bpy.utils.register_class(panel)


def reds(w):
    """How many pixels of the view's left half have the colour of a failed trail."""
    pixels = w.pixels("WINDOW").astype(int)
    left = pixels[:, : pixels.shape[1] // 2]
    return int((np.abs(left - (255, 64, 77)).max(axis=2) < 25).sum())
