"""Draws panels into a layout that records what they ask for, and checks that it exists."""

from types import SimpleNamespace

import staging as s


class Button:
    """An operator's properties, which must exist to be set."""

    def __init__(self, name, text, depress):
        group, action = name.split(".")
        kind = getattr(getattr(s.blender().ops, group), action).get_rna_type()
        vars(self).update(operator=name, text=text, pressed=depress, known=kind.properties.keys())

    def __setattr__(self, name, value):
        assert name in self.known
        vars(self)[name] = value


class Recorder:
    def __init__(self):
        self.fields, self.buttons, self.words, self.menus = [], [], [], {}

    @property
    def text(self):
        return " ".join(self.words)

    @property
    def operators(self):
        return [button.operator for button in self.buttons]

    @property
    def pressed(self):
        return {button.text for button in self.buttons if button.pressed}

    def prop(self, owner, name, **_):
        owner.path_resolve(name)
        self.fields.append(name)

    def prop_search(self, owner, name, holder, items, **_):
        self.prop(owner, name)
        assert hasattr(holder, items)

    def operator(self, name, text="", depress=False, **_):
        self.buttons.append(Button(name, text, depress))
        return self.buttons[-1]

    def operator_menu_enum(self, name, field, text, **_):
        self.menus[name] = text
        button = self.operator(name)
        assert field in button.known
        return button

    def label(self, text="", **_):
        self.words.extend(text.split())

    progress = label

    def template_list(self, _kind, _id, owner, items, active_owner, active, **_):
        self.fields.append(items)
        assert hasattr(owner, items) and hasattr(active_owner, active)

    def _nest(self, *_, **__):
        return self

    row = column = split = box = separator = context_pointer_set = _nest


class Context:
    """Blender's, with the sidebar that it lacks with no window."""

    region = SimpleNamespace(width=280)

    def __getattr__(self, name):
        return getattr(s.blender().context, name)


def select(*objects):
    """The first becomes the active one."""
    view_layer = s.blender().context.view_layer
    view_layer.update()
    for obj in view_layer.objects:
        obj.select_set(obj in objects)
    view_layer.objects.active = objects[0] if objects else None


def draw(*objects, folded=True, refresh=True):
    """The tab with these objects selected, and without the folded panels unless `folded`."""
    from rigidkit.addon import live
    from rigidkit.addon.panels import CLASSES

    bpy, layout, context = s.blender(), Recorder(), Context()
    select(*objects)
    if refresh:
        live.refresh(bpy.context.scene)
    for panel in (one for one in CLASSES if issubclass(one, bpy.types.Panel)):
        if not folded and "DEFAULT_CLOSED" in getattr(panel, "bl_options", ()):
            continue
        if not hasattr(panel, "poll") or panel.poll(context):
            panel.draw(_standing_for(panel, layout), context)
    return layout


def _standing_for(panel, layout):
    """Only Blender can make a panel, so this has the panel's methods."""
    ours = [one for one in reversed(panel.__mro__) if one.__module__.startswith("rigidkit")]
    members = (item for one in ours for item in vars(one).items())
    methods = {name: value for name, value in members if callable(value)}
    return type("Panel", (), {**methods, "layout": layout})()
