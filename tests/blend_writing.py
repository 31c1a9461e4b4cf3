"""Writes any structures as a .blend, in any layout. It shares no code with the reader."""

import gzip
import itertools
import math
import re
import struct

# In Blender's order, by which it knows them.
_BASIC = {
    "char": "B", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "long": "i", "ulong": "I",
    "float": "f", "double": "d", "void": "", "int64_t": "q", "uint64_t": "Q",
}  # fmt: skip
_FRAME = 1000  # bytes to a Zstandard frame: so few that blocks straddle them


class Item(dict):
    """A structure's values by field. One with a `code` is a data-block.

    A pointer takes an Item, a list of them (an array), Pointers, bytes or a bare address. A
    ListBase takes a list. A value is ignored if the structure has no field for it.
    """

    def __init__(self, kind, code=None, /, **values):
        super().__init__(values)
        self.kind, self.code = kind, code


class Pointers(list):
    """An array of pointers to data-blocks."""


class Writer:
    """`structures` gives each one's fields as in C: {"Link": "Link *next *prev; int flag"}."""

    def __init__(self, structures, pointer=8, order="<", wide=False):
        self.pointer, self.order, self.wide = pointer, order, wide
        self.fields = {
            kind: [(part.split()[0], name) for part in text.split(";") for name in part.split()[1:]]
            for kind, text in structures.items()
        }
        self._addresses = {}
        self._waiting = []

    def file(self, version, data_blocks):
        order = "v" if self.order == "<" else "V"
        if self.wide:
            parts = [f"BLENDER17-01{order}{version:04}".encode()]
        else:
            parts = [f"BLENDER{'_' if self.pointer == 4 else '-'}{order}{version}".encode()]
        for item in data_blocks:
            self._waiting = [item]
            for value in self._waiting:  # which grows as pointers are met
                parts.append(self._block_of(value))
        parts += [self._block(b"DNA1", self._catalog()), self._block(b"ENDB", b"")]
        return b"".join(parts)

    def _block_of(self, value):
        address = self._address(value, wait=False)
        if isinstance(value, bytes):
            return self._block(b"DATA", value, address)
        if isinstance(value, Pointers):
            return self._block(b"DATA", b"".join(map(self._pointer_to, value)), address)
        items = value if isinstance(value, list) else [value]
        kind, code = items[0].kind, items[0].code or b"DATA"
        data = b"".join(self._packed(kind, item) for item in items)
        return self._block(code, data, address, list(self.fields).index(kind), len(items))

    def _block(self, code, data, address=0, structure=0, count=1):
        code = code.ljust(4, b"\0") if self.order == "<" else code.rjust(4, b"\0")
        data = _aligned(data)
        if self.wide:
            head = struct.pack(self.order + "iQqq", structure, address, len(data), count)
        else:
            layout = "iIii" if self.pointer == 4 else "iQii"
            head = struct.pack(self.order + layout, len(data), address, structure, count)
        return code + head + data

    def _address(self, value, wait=True):
        if isinstance(value, int):
            return value
        if value is None or (isinstance(value, list) and not value):
            return 0
        if id(value) not in self._addresses:
            high = 0 if self.pointer == 4 else 0x7F00 << 32
            # The value is kept, so that no other takes its id.
            self._addresses[id(value)] = high + 0x1000 + 64 * len(self._addresses), value
            if wait and not getattr(value, "code", None):
                self._waiting.append(value)
        return self._addresses[id(value)][0]

    def _pointer_to(self, value):
        return struct.pack(self.order + ("I" if self.pointer == 4 else "Q"), self._address(value))

    def _packed(self, kind, values):
        return b"".join(
            self._field(of, name, values.get(re.search(r"\w+", name)[0]))
            for of, name in self.fields[kind]
        )

    def _field(self, kind, name, value):
        size = self._size(kind, name)
        if value is None:
            return bytes(size)
        if name.startswith("*"):
            return self._pointer_to(value)
        if kind == "ListBase":
            for before, after in itertools.pairwise(value):
                before.setdefault("next", after)
                after["prev"] = before
            value = {"first": value[0], "last": value[-1]} if value else {}
        if kind in self.fields:
            return self._packed(kind, value)
        if isinstance(value, str | bytes):
            text = value.encode() if isinstance(value, str) else value
            return text[:size].ljust(size, b"\0")
        numbers = value if "[" in name else [value]
        return struct.pack(f"{self.order}{len(numbers)}{_BASIC[kind]}", *numbers).ljust(size, b"\0")

    def _size(self, kind, name=""):
        count = math.prod(map(int, re.findall(r"\[(\d+)]", name)))
        if name.startswith("*"):
            return count * self.pointer
        if kind in self.fields:
            return count * sum(self._size(*field) for field in self.fields[kind])
        return count * struct.calcsize("<" + _BASIC[kind])

    def _catalog(self):
        names = list(dict.fromkeys(name for fields in self.fields.values() for _, name in fields))
        types = [*_BASIC, *self.fields]
        members = []
        for kind, fields in self.fields.items():
            members += [types.index(kind), len(fields)]
            for of, name in fields:
                members += [types.index(of), names.index(name)]

        def numbers(letter, *values):
            return _aligned(struct.pack(f"{self.order}{len(values)}{letter}", *values))

        def words(tag, items):
            return tag + numbers("i", len(items)) + _aligned("\0".join([*items, ""]).encode())

        sizes = b"TLEN" + numbers("H", *map(self._size, types))
        structures = b"STRC" + numbers("i", len(self.fields)) + numbers("H", *members)
        return b"SDNA" + words(b"NAME", names) + words(b"TYPE", types) + sizes + structures


def packed(data, packing):
    """`packing` is "none", "gzip" or "zstd"."""
    if packing == "gzip":
        return gzip.compress(data, mtime=0)
    if packing == "zstd":
        import zstandard

        starts = range(0, len(data), _FRAME)
        return b"".join(zstandard.compress(data[start : start + _FRAME]) for start in starts)
    return data


def _aligned(data):
    return data + bytes(-len(data) % 4)
