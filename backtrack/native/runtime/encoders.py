"""For each layout, a Python function that checks an object's types and packs its leaves.

The functions are generated, because a small search spends most of its time here:

    def fill3(value, address, image):
        v1 = getattr(value, 'row', ABSENT)
        if type(v1) is not int: raise WrongType
        v2 = getattr(value, 'columns', ABSENT)
        ...
        k9(MEMORY, address, 96, 1, v1, image.put(k7, v2, id(v2)))
"""

import struct
from array import array
from collections.abc import Callable, Hashable
from functools import partial
from operator import countOf
from typing import Any

from ..layout import HEADER, Layout, Layouts
from ..library.lists import List
from ..library.registry import MODELS, is_model
from ..library.tuples import LongTuple
from ..live import Method, Place, Root, class_attribute, class_of, getter, is_plain_attribute, is_static
from ..types import ABSENT, BOOL, FLOAT, INT, Ref, Scalar, Static, Struct, Type, Union, is_plain_tuple, tag_of
from .memory import MEMORY, row_of


class WrongType(Exception):
    """The state has a type that the program was not compiled for."""


_PLAIN: dict[Any, tuple[type, str]] = {INT: (int, "q"), BOOL: (bool, "b"), FLOAT: (float, "d")}

KEPT = 8, 8192
"""The lengths between which the last tuple of plain numbers, or of rows of them, is kept packed."""


class Encoders:
    """`fill[layout](value, address, image)` writes a record."""

    def __init__(self, layouts: Layouts, places: dict[str, Place]) -> None:
        self.layouts, self.places = layouts, places
        self.fill: dict[Layout, Callable[..., None]] = {}
        self._names: dict[str, Any] = {"MEMORY": MEMORY, "ABSENT": ABSENT, "WrongType": WrongType}
        self._names |= {"array": array, "class_of": class_of, "is_static": is_static}
        self._names |= {"countOf": countOf, "row_of": row_of}
        self._functions: dict[Hashable, str] = {}
        self._sources: list[str] = []
        self._records: dict[Layout, str] = {}
        self._count = 0
        self._record(layouts.root)
        self._run()

    def leaves(self, kind: Type) -> Callable[[Any, Any], tuple[Any, ...]]:
        """A function of a value and an image that gives the value's leaves."""
        name = self._function(("leaves", kind.key()), "value, image", lambda: self._returning(kind))
        self._run()
        return self._names[name]  # type: ignore[no-any-return]

    def _run(self) -> None:
        while waiting := [layout for layout in self._records if ("fill", layout) not in self._functions]:
            for layout in waiting:
                body = partial(self._fill, layout)
                self._records[layout] = self._function(("fill", layout), "value, address, image", body)
        if self._sources:
            exec("\n".join(self._sources), self._names)
            self._sources = []
            self.fill.update({layout: self._names[name] for layout, name in self._records.items()})

    # Source text. Objects get into it by name, never as text.

    def _name(self, prefix: str = "v") -> str:
        self._count += 1
        return f"{prefix}{self._count}"

    def _constant(self, value: Any) -> str:
        self._names[name := self._name("k")] = value
        return name

    def _function(self, key: Hashable, parameters: str, body: Callable[[], list[str]]) -> str:
        if key not in self._functions:
            self._functions[key] = name = self._name("f")
            self._sources.append("\n".join([f"def {name}({parameters}):", *_indented(body())]))
        return self._functions[key]

    def _record(self, layout: Layout) -> str:
        self._records.setdefault(layout, "")
        return self._constant(layout)

    def _returning(self, kind: Type) -> list[str]:
        lines: list[str] = []
        leaves = self._encode(kind, "value", lines)
        return [*lines, f"return ({_listed(leaves)})"]

    def _fill(self, layout: Layout) -> list[str]:
        cls, leaves = layout.cls, []
        lines = [f"packed = {self._constant(cls.pack)}(value)"] if is_model(cls) else []
        if cls is List or cls is LongTuple:
            items = f"{self._buffer(*self.layouts.held(layout))}(value, image)"
            lines, leaves = [], [items if name == "items" else "len(value)" for name in layout.fields]
        for name, kind in () if leaves else layout.fields.items():
            if is_model(cls):
                read = f"packed.get({self._constant(name)}, ABSENT)"
            elif cls is Root and name in self.places:
                read = f"{self._constant(self.places[name].get)}()"
            elif is_plain_attribute(cls, name):
                read = f"getattr(value, {self._constant(name)}, ABSENT)"
            else:
                read = f"{self._constant(getter(cls, name))}(value)"
            lines.append(f"{(value := self._name())} = {read}")
            leaves += self._encode(kind, value, lines)
        pack = self._constant(struct.Struct("II" + layout.row.format).pack_into)
        return [*lines, f"{pack}(MEMORY, address, {layout.entry}, 1, {_listed(leaves)})"]

    def _buffer(self, layout: Layout) -> str:
        """A function of a sequence and an image that gives the address of a buffer with those items."""
        return self._function(("buffer", layout), "values, image", lambda: self._elements(layout))

    def _elements(self, layout: Layout) -> list[str]:
        kind = layout.fields.get("item")
        copy = f"MEMORY[address + {HEADER} : address + {HEADER} + len(data)] = data"
        lines = [
            f"address = image.allocate({self._constant(layout)}, len(values))",
            "if not len(values): return address",
        ]
        if layout.storage:
            converted = f"array({layout.storage!r}, iter(values))"
            lines.append(f"data = values if isinstance(values, (memoryview, array)) else {converted}")
        else:
            each = [f"if value is ABSENT: rows.append({self._constant(bytes(layout.row.size))}); continue"]
            if kind:
                leaves = self._encode(kind, "value", each)
            each.append(
                f"rows.append({self._constant(layout.row.pack)}({_listed(leaves)}))"
                if kind
                else "raise WrongType"
            )
            slowly = [
                "image.root.spend(len(values))",
                "rows = []",
                "for value in values:",
                *_indented(each),
                "data = b''.join(rows)",
            ]
            keep = []
            if kind in _PLAIN or is_plain_tuple(kind):
                last = self._constant([(None, b"")])  # instances often share a table
                lines += [f"table, data = {last}[0]", f"if values is table: {copy}; return address"]
                keep = [
                    f"if type(values) is tuple and {KEPT[0]} <= len(values) <= {KEPT[1]}:",
                    f"    start = address + {HEADER}",
                    f"    {last}[0] = values, bytes(MEMORY[start : start + len(values) * {layout.row.size}])",
                ]
            if kind in _PLAIN:
                cls, letter = _PLAIN[kind]
                no_nan = " and (total := sum(map(abs, values))) == total" * (cls is float)
                lines += [
                    f"if countOf(map(type, values), {self._constant(cls)}) == len(values){no_nan}:",
                    f"    row_of({letter!r}, len(values)).pack_into(MEMORY, address + {HEADER}, *values)",
                    *_indented(keep),
                    "    return address",
                ]
            return [*lines, *slowly, copy, *keep, "return address"]
        return [*lines, "data = memoryview(data).cast('B')", copy, "return address"]

    def _test(self, kind: Type, value: str) -> str:
        """Whether the value is of this type's family."""
        cls = kind.cls
        if isinstance(kind, Static):
            return f"{value} is {self._constant(kind.value)}"
        if isinstance(kind, Ref) and self.layouts[kind].is_buffer:
            return f"type({value}) is {self._constant(cls)}"
        if is_model(cls):
            python = getattr(cls, "_python", None)
            exact = isinstance(python, type) and MODELS.get(python) is cls and not hasattr(cls, "variant")
            exact = exact or hasattr(cls, "_boxed")
        else:  # a callable may be one that is compiled in
            python, exact = cls, isinstance(cls, type) and class_attribute(cls, "__call__") is ABSENT
        if exact:
            return f"type({value}) is {self._constant(python)}"
        return f"(not is_static({value}) and class_of({value}) == {self._constant(cls)})"

    def _encode(self, kind: Type, value: str, lines: list[str], tested: bool = False) -> list[str]:
        """Add the lines that check a value. Returns an expression for each of its leaves."""
        if isinstance(kind, Union):
            return self._union(kind, value, lines)
        if not tested:
            lines.append(f"if not {self._test(kind, value)}: raise WrongType")
        if isinstance(kind, Scalar):
            if kind is FLOAT:
                lines.append(f"if {value} != {value}: raise WrongType")
            return [
                value if kind.bits <= 64 else f"{value}.to_bytes({kind.bits // 8}, 'little', signed=True)"
            ]
        if isinstance(kind, Struct):
            return self._struct(kind, value, lines)
        if not isinstance(kind, Ref):
            return []
        layout = self.layouts[kind]
        if layout.is_buffer:
            return [f"{self._buffer(layout)}({value}.values, image)"]
        name = self._record(layout)
        is_mutable = not is_model(kind.cls) or hasattr(kind.cls, "fill")
        return [f"image.put({name}, {value}, {f'id({value})' if is_mutable else f'(id({value}), {name})'})"]

    def _union(self, kind: Union, value: str, lines: list[str]) -> list[str]:
        names = [self._name() for _ in kind.leaves]
        empty = ["b''" if leaf[0] == "i" and int(leaf[1:]) > 64 else "0" for leaf in kind.leaves]
        spans = sorted(kind.spans(), key=lambda pair: not isinstance(pair[0], Static))
        for number, (member, span) in enumerate(spans):
            own: list[str] = []
            leaves = [str(tag_of(member)), *empty[1:]]
            leaves[span] = self._encode(member, value, own, tested=True)
            own.append(f"{_listed(names)} = {_listed(leaves)}")
            lines += [f"{'elif' if number else 'if'} {self._test(member, value)}:", *_indented(own)]
        lines.append("else: raise WrongType")
        return names

    def _struct(self, kind: Struct, value: str, lines: list[str]) -> list[str]:
        if isinstance(kind.cls, Method):
            return self._items(kind, [f"{value}.__self__"], lines)
        if isinstance(kind.cls, type) and issubclass(kind.cls, tuple):
            lines.append(f"if tuple.__len__({value}) != {len(kind.items)}: raise WrongType")
            read = "{}[{}]" if kind.cls is tuple else "tuple.__getitem__({}, {})"
            return self._items(kind, [read.format(value, at) for at in range(len(kind.items))], lines)
        if not is_model(kind.cls):
            return ["0"] * len(kind.leaves)  # no live value is of this class
        name = self._function(kind.key(), "value, image", lambda: self._packed_once(kind))
        names = [self._name() for _ in kind.leaves]
        lines.append(f"[{_listed(names)}] = {name}({value}, image)")
        return names

    def _packed_once(self, kind: Struct) -> list[str]:
        """Equal strings share their memory."""
        lines = [
            f"key = value if type(value) is str else id(value), {self._constant(object())}",
            "if key in image.rows: return image.rows[key][1]",
            "image.root.spend(8)",
            f"packed = {self._constant(kind.cls.pack)}(value)",
        ]
        leaves = self._items(kind, [f"packed[{self._constant(name)}]" for name in kind.names], lines)
        return [*lines, f"image.rows[key] = value, (leaves := ({_listed(leaves)}))", "return leaves"]

    def _items(self, kind: Struct, reads: list[str], lines: list[str]) -> list[str]:
        leaves = []
        for item, read in zip(kind.items, reads):
            lines.append(f"{(name := self._name())} = {read}")
            leaves += self._encode(item, name, lines)
        return leaves


def _indented(lines: list[str]) -> list[str]:
    return ["    " + line for line in lines]


def _listed(expressions: list[str]) -> str:
    return "".join(f"{expression}, " for expression in expressions)
