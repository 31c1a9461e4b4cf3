"""Small files as the Blender Game Engine and UPBGE saved them. Blender opens those up to 2.79.

    old = OldFile((249, 2), pointer=4, order=">")
    cube = old.mesh("Cube", *box(1, 1, 1), materials=[old.material("Ice", friction=0.1)])
    old.object("Crate", cube, RIGID, bounds="box", loc=(0, 0, 2), mass=3, properties={"hp": 5})
    old.save(path, "gzip")

Other keywords are fields under Blender's names for them, which old_structures.py lists. A file
with no scene gets one that holds all its objects.
"""

import struct

from blend_writing import Item, Pointers, Writer, packed
from old_structures import structures

# Object.gameflag: the types, as the panel set them, and then what may be added to them.
NO_COLLISION, STATIC, ACTOR = 0, 1 << 16, 1 << 2
DYNAMIC = STATIC | ACTOR | 1
RIGID = DYNAMIC | 1 << 10
SOFT = DYNAMIC | 1 << 17
SENSOR = STATIC | 1 << 19
CHARACTER = STATIC | 1 << 22
OCCLUDER, NAVMESH = 1 << 18, 1 << 20
COMPOUND, ANISOTROPIC, GHOST, NEVER_SLEEPS = 1 << 1, 1 << 8, 1 << 9, 1 << 12

BOUNDS = dict(box=0, sphere=1, cylinder=2, cone=3, mesh=4, hull=5, capsule=7, empty=8)
JOINTS = dict(ball=1, hinge=2, cone_twist=4, generic=12)
LAYOUTS = [(4, "<"), (8, "<"), (4, ">"), (8, ">")]  # pointer size and byte order
PACKINGS = ["none", "gzip", "zstd"]
_IDENTITY = [float(row == column) for row in range(4) for column in range(4)]
_ALL_LAYERS = (1 << 20) - 1


class Timer(float):
    """The value of a timer property."""


def box(x=1.0, y=1.0, z=1.0):
    """The points and faces of a box of this size. The last face is its top."""
    points = [(i * x, j * y, k * z) for i in (-0.5, 0.5) for j in (-0.5, 0.5) for k in (-0.5, 0.5)]
    faces = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    return points, faces


class OldFile:
    """`wide` gives the header of Blender 5, which only UPBGE has with game settings."""

    def __init__(self, version=(279, 0), pointer=8, order="<", upbge=None, wide=False):
        self.version, self.upbge = version, upbge
        self.structures = structures(version, upbge)
        self._layout = pointer, order, wide
        self.has_screen = True  # which is blank. With none, a window keeps its own layout
        self._blocks = []
        self._libraries = {}

    def material(self, name, collides=True, **fields):
        usual = dict(
            r=0.8, g=0.8, b=0.8, alpha=1, friction=0.5, game={"flag": 128 * (not collides)}
        )
        return self._add("Material", b"MA", name, usual | fields)

    def mesh(self, name, points, faces, materials=(), slots=None, solid=None):
        """Per face, `slots` gives its material and `solid` (up to 2.59) whether it collides."""
        slots = slots or [0] * len(faces)
        sides = [[tuple(sorted((f[i - 1], f[i]))) for i in (*range(1, len(f)), 0)] for f in faces]
        edges = {side: None for face in sides for side in face}
        edges = {side: place for place, side in enumerate(edges)}
        mesh = self._add("Mesh", b"ME", name, dict(mat=Pointers(materials), totcol=len(materials)))

        def layer(data, count, field, kind, items):
            mesh[field], mesh[count] = items, len(items)
            layers = mesh.get(data, {}).get("layers", [])
            layers.append(Item("CustomDataLayer", type=kind, data=items))
            mesh[data] = dict(layers=layers, totlayer=len(layers), maxlayer=len(layers))

        layer("vdata", "totvert", "mvert", 0, [Item("MVert", co=point) for point in points])
        layer("edata", "totedge", "medge", 3, [Item("MEdge", v1=a, v2=b, flag=2) for a, b in edges])
        if self.version < (263, 0):
            layer("fdata", "totface", "mface", 4, list(map(_face, faces, slots)))
            if solid is not None and self.version < (243, 0):
                mesh["tface"] = [Item("TFace", mode=4 | int(collides)) for collides in solid]
            elif solid is not None:
                modes = [Item("MTFace", mode=4 | int(collides)) for collides in solid]
                layer("fdata", "totface", "mtface", 5, modes)
            return mesh
        polygons, corners = [], []
        for face, around, slot in zip(faces, sides, slots, strict=True):
            polygons.append(Item("MPoly", loopstart=len(corners), totloop=len(face), mat_nr=slot))
            corners += [Item("MLoop", v=v, e=edges[e]) for v, e in zip(face, around, strict=True)]
        layer("pdata", "totpoly", "mpoly", 25, polygons)
        layer("ldata", "totloop", "mloop", 26, corners)
        return mesh

    def object(self, name, mesh=None, flags=STATIC, bounds=None, properties=None, **fields):
        """An empty if it has no mesh. Also takes `locks` ("xyz" to move, "XYZ" to turn), `bricks`
        (a count), `soft` (BulletSoftBody's fields) and `decimate` (the ratio of a `physics` one).
        """
        slots = mesh.get("totcol", 0) if mesh else 0
        usual = dict(
            type=int(mesh is not None), data=mesh, lay=1, dt=5, trackflag=1, upflag=2, rotmode=1,
            size=(1, 1, 1), dscale=(1, 1, 1), col=(1, 1, 1, 1), parentinv=_IDENTITY,
            empty_drawtype=1,
            empty_drawsize=1, totcol=slots, actcol=min(slots, 1), mat=Pointers([None] * slots),
            matbits=bytes(bytearray(slots + 4)) if slots else None,
            mass=1, inertia=1, formfactor=0.4, damping=0.04, rdamping=0.1, margin=0.04,
            col_group=1, col_mask=-1, friction=0.5, step_height=0.15, jump_speed=10, fall_speed=55,
            gameflag=flags | (bounds is not None) << 11, constraints=[],
            gameflag2=sum(4 << "xyzXYZ".index(axis) for axis in fields.pop("locks", "")),
            prop=[_property(*pair) for pair in (properties or {}).items()],
            sensors=[Item("bSensor") for _ in range(fields.pop("bricks", 0))],
            transflag=256 * ("dup_group" in fields),
        )  # fmt: skip
        usual["boundtype" if self.version < (260, 1) else "collision_boundtype"] = BOUNDS.get(
            bounds
        )
        if "soft" in fields:
            usual["bsoft"] = Item("BulletSoftBody", **fields.pop("soft"))
        if "decimate" in fields:
            head = dict(type=6, mode=3, name="physics")
            ratio = fields.pop("decimate")
            usual["modifiers"] = [Item("DecimateModifierData", modifier=head, percent=ratio)]
        return self._add("Object", b"OB", name, usual | fields)

    def joint(self, owner, target, kind, pivot=(0, 0, 0), turn=(0, 0, 0), limits=None, **options):
        """`limits` is {axis: (low, high)}, with axes 3 to 5 for turning. `turn` is stored as given.

        The options are `name`, `collide`, `enabled` and `breaking`.
        """
        limits = limits or {}
        flag = sum(1 << axis for axis in limits)
        flag |= 0x80 * (not options.get("collide", True)) | 0x100 * ("breaking" in options)
        low, high = zip(*(limits.get(axis, (0, 0)) for axis in range(6)), strict=True)
        names = ("pivX", "pivY", "pivZ", "axX", "axY", "axZ")
        data = Item("bRigidBodyJointConstraint", **dict(zip(names, (*pivot, *turn), strict=True)))
        data.update(tar=target, type=JOINTS.get(kind, kind), minLimit=low, maxLimit=high, flag=flag)
        data["breaking"] = options.get("breaking")
        name, off = options.get("name", "Joint"), 512 * (not options.get("enabled", True))
        constraint = Item("bConstraint", type=17, name=name, flag=off, enforce=1, data=data)
        owner["constraints"].append(constraint)
        return data

    def group(self, name, objects, **fields):
        """An empty with `dup_group=` places it."""
        members = [Item("GroupObject", ob=one) for one in objects]
        return self._add("Group", b"GR", name, dict(gobject=members, layer=_ALL_LAYERS) | fields)

    def linked(self, path, code, name):
        """A data-block of another file: `linked("//props.blend", b"GR", "Barrel")`."""
        library = Item("Library", b"LI", id={"name": "LIlib"}, name=path)
        blocks = self._libraries.setdefault(path, [library])
        blocks.append(Item("ID", b"ID", name=code + name.encode(), lib=blocks[0], us=1))
        return blocks[-1]

    def script(self, name):
        lines = [Item("TextLine", line=bytes(bytearray(4)))]
        return self._add("Text", b"TX", name, dict(lines=lines, nlines=1))

    def scene(self, name="Scene", objects=None, lay=1, engine="BLENDER_RENDER", **physics):
        """`physics` takes `gravity`, `ticrate` and `physubstep`. No `objects`: all made so far."""
        physics = dict(gravity=9.8, ticrate=60, physubstep=1, physicsEngine=5) | physics
        stale = {"gravity": 9.8} if self.version >= (250, 0) else physics
        if objects is None:
            objects = [block for block in self._blocks if block.code == b"OB"]
        render = dict(cfra=1, sfra=1, efra=250, size=100, xsch=640, ysch=480, frs_sec=24)
        fields = dict(
            world=self._add("World", b"WO", name, stale),
            base=[Item("Base", object=one, lay=one.get("lay", 1)) for one in objects],
            r=render | dict(frs_sec_base=1, xasp=1, yasp=1, framelen=1, engine=engine),
            toolsettings=Item("ToolSettings"),
            unit={"scale_length": 1},
        )
        return self._add("Scene", b"SC", name, fields | dict(lay=lay, gm=physics))

    def bytes(self, packing="none"):
        scene = next((block for block in self._blocks if block.code == b"SC"), None) or self.scene()
        version, subversion = self.version
        screen = Item("bScreen", b"SR", id={"name": "SRScreen", "us": 1}, scene=scene)
        settings = Item("FileGlobal", b"GLOB", subversion=subversion, curscene=scene)
        settings["curscreen"] = screen if self.has_screen else None
        settings.update(subvstr=f"{subversion:4}".encode(), minversion=240, upbgeversion=self.upbge)
        linked = [block for blocks in self._libraries.values() for block in blocks]
        blocks = [settings, *[screen] * self.has_screen, *self._blocks, *linked]
        writer = Writer(self.structures, *self._layout)
        return packed(writer.file(version, blocks), packing)

    def save(self, path, packing="none"):
        path.write_bytes(self.bytes(packing))
        return path

    def _add(self, kind, code, name, fields):
        name = name.encode() if isinstance(name, str) else name
        self._blocks.append(Item(kind, code, id={"name": code + name, "us": 1}, **fields))
        return self._blocks[-1]


def _face(corners, slot):
    """A zero in the third or fourth place ends a face, so the first point goes first."""
    start = corners.index(min(corners))
    corners = (*corners[start:], *corners[:start])
    return Item("MFace", mat_nr=slot, **{f"v{i + 1}": v for i, v in enumerate(corners)})


def _property(name, value):
    if isinstance(value, str | bytes):
        text = value.encode() if isinstance(value, str) else value
        return Item("bProperty", name=name, type=3, poin=text.ljust(128, b"\0"))
    if isinstance(value, float):
        (bits,) = struct.unpack("i", struct.pack("f", value))
        return Item("bProperty", name=name, type=5 if isinstance(value, Timer) else 2, data=bits)
    return Item("bProperty", name=name, type=0 if isinstance(value, bool) else 1, data=int(value))
