"""Memory back into Python objects. One that was loaded is updated in place, so it keeps its identity."""

from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from types import CellType, FunctionType, MethodType
from typing import Any

from ...state.shared import nested_code
from ..layout import HEADER, Layout, Layouts
from ..library.lists import List
from ..library.registry import is_model
from ..library.tuples import LongTuple
from ..live import Method, Root, getter
from ..lower.values import Closure
from ..source import LIBRARY, spans
from ..types import ABSENT, BOOL, FLOAT, INT, Ref, Scalar, Static, Struct, Type, Union, is_plain_tuple, tag_of
from .loading import Image
from .memory import MEMORY, WORDS, row_of

Decoder = Callable[[Sequence[Any], "Export"], Any]
"""Makes a value from its leaves in a row."""

Copier = Callable[[Iterable[int]], list[Any]]
"""Makes a new list or tuple from each address."""

_PLAIN: dict[Any, Any] = {INT: "q", BOOL: "?", FLOAT: "d"}
_MAX_NESTING = 30


class _TooDeep(Exception):
    """An immutable object is wanted too far down the stack; its args are the layout and the address."""


class Export:
    """One pass over memory. An object made by machine code becomes one Python object in it."""

    def __init__(self, unloader: "Unloader", image: Image) -> None:
        self.unloader = unloader
        self.loaded = image.objects
        self.made: dict[int, Any] = {}
        self.made_mutable = False
        self._unfilled: list[tuple[Layout, int, Any]] = []
        self._nesting = 0

    def run(self, action: Callable[[], Any]) -> Any:
        """Do something that reads values, and finish all the objects that it makes."""
        result = self._with_retries(action)
        while self._unfilled:
            entry = self._unfilled.pop()
            self._with_retries(lambda: self.fill(*entry))  # noqa: B023
        return result

    def _with_retries(self, action: Callable[[], Any]) -> Any:
        """Linked structures can be deeper than the stack, so their far ends are made first."""
        needed: list[tuple[Any, ...]] = []
        while True:
            self._nesting = 0
            try:
                if not needed:
                    return action()
                self.get(*needed[-1])
                needed.pop()
            except _TooDeep as deep:
                needed.append(deep.args)

    def get(self, layout: Layout, address: int) -> Any:
        if address in self.loaded:
            return self.loaded[address]
        if address in self.made:
            return self.made[address]
        cls = layout.cls
        if hasattr(cls, "unpack") and is_model(cls):
            if self._nesting > _MAX_NESTING:
                raise _TooDeep(layout, address)
            self._nesting += 1
            made = self.made[address] = cls.unpack(**self.fields(layout, address))
            self._nesting -= 1
            return made
        self.made_mutable = True
        made = self.made[address] = cls.blank() if is_model(cls) else object.__new__(cls)
        self._unfilled.append((layout, address, made))
        if not is_model(cls) and self._nesting < _MAX_NESTING:  # at once, since it may be hashed
            self._nesting += 1
            at = len(self._unfilled) - 1
            self.fill(layout, address, made)
            del self._unfilled[at]
            self._nesting -= 1
        return made

    def fields(self, layout: Layout, address: int) -> dict[str, Any]:
        row = layout.row.unpack_from(MEMORY, address + HEADER)
        return {name: decode(row, self) for name, decode in self.unloader.decoders(layout).items()}

    def field(self, layout: Layout, address: int, name: str) -> Any:
        return self.unloader.decoders(layout)[name](layout.row.unpack_from(MEMORY, address + HEADER), self)

    def fill(self, layout: Layout, address: int, target: Any, skip: Iterable[str] = ()) -> None:
        if layout.cls is List and (read := self.unloader.plain_reader(layout)):
            target[:] = read(address)
            return
        if is_model(layout.cls):
            layout.cls.fill(target, **self.fields(layout, address))
            return
        row = layout.row.unpack_from(MEMORY, address + HEADER)
        made = address not in self.loaded  # then it also needs the fields that take no space, such as a None
        for name, decode in self.unloader.decoders(layout).items():
            if (made or name in layout.written) and name not in skip and name[0] != "<":
                if (value := decode(row, self)) is ABSENT:
                    if layout.cls is not Root and getter(layout.cls, name)(target) is not ABSENT:
                        object.__delattr__(target, name)
                elif layout.cls is Root:
                    target.places[name].set(value)
                else:
                    object.__setattr__(target, name, value)


class Stored:
    """A buffer, as a model's `fill` and `unpack` see it."""

    __slots__ = ("export", "layout", "start")

    def __init__(self, export: Export, layout: Layout, address: int) -> None:
        self.export, self.layout, self.start = export, layout, address + HEADER

    def raw(self, count: int) -> memoryview:
        return MEMORY[self.start : self.start + count * self.layout.row.size]

    def read(self, stop: int, start: int = 0) -> list[Any]:
        size = self.layout.row.size
        return self._decode(MEMORY[self.start + start * size : self.start + stop * size], stop - start)

    def _decode(self, data: memoryview, count: int) -> list[Any]:
        if count <= 0:
            return []
        layout, export = self.layout, self.export
        size = layout.row.size
        kind = layout.fields.get("item")
        letter: Any = layout.storage or _PLAIN.get(kind)
        if letter:
            return data.cast(letter).tolist()
        rows = layout.row.iter_unpack(data) if size else [()] * count
        if is_plain_tuple(kind):
            return list(rows)
        decode = export.unloader.decoders(layout)["item"]
        return [decode(row, export) for row in rows]

    def copies(self, stop: int, start: int, levels: int) -> list[Any]:
        """As `read`, and far faster, for items of which nothing is shared down to so many levels."""
        if copy := self.export.unloader.copier(self.layout, levels):
            return copy(self.raw(stop).cast("Q")[start:])
        return self.read(stop, start)

    def pick(self, indices: Iterable[int]) -> list[Any]:
        size, start = self.layout.row.size, self.start
        rows = [MEMORY[start + at * size : start + at * size + size] for at in indices]
        return self._decode(memoryview(b"".join(rows)), len(rows))


class Unloader:
    """The decoders of one program."""

    def __init__(self, layouts: Layouts) -> None:
        self.layouts = layouts
        self._decoders: dict[Layout, dict[str, Decoder]] = {}
        self._readers: dict[Layout, Callable[[int], list[Any]] | None] = {}
        self._copiers: dict[tuple[Layout, int], Copier | None] = {}
        self._tallies: list[tuple[str, int]] = []

    def tallies(self, cursor: Layout) -> list[tuple[str, int]]:
        """The name and the leaf of each number that machine code changes in the cursor."""
        self._tallies = self._tallies or [
            (name, cursor.first[name]) for name in cursor.written if isinstance(cursor.fields[name], Scalar)
        ]
        return self._tallies

    def plain_reader(self, layout: Layout) -> Callable[[int], list[Any]] | None:
        """For a list of plain numbers: its items, given its address."""
        if layout not in self._readers:
            (buffer,) = self.layouts.held(layout)
            letter = _PLAIN.get(buffer.fields.get("item"))
            self._readers[layout] = _plain_reader(layout, letter) if letter else None
        return self._readers[layout]

    def copier(self, buffer: Layout, levels: int) -> Copier | None:
        """For a buffer's items, if they are lists or tuples that end in plain numbers."""
        if (buffer, levels) not in self._copiers:
            kind, copy = buffer.fields.get("item"), None
            if levels and isinstance(kind, Ref) and kind.cls in (List, LongTuple):
                (inner,) = self.layouts.held(layout := self.layouts[kind])
                copy = _copier(layout, inner, self.copier(inner, levels - 1))
            self._copiers[buffer, levels] = copy
        return self._copiers[buffer, levels]

    def decoders(self, layout: Layout) -> dict[str, Decoder]:
        if layout not in self._decoders:
            fields = layout.fields.items()
            self._decoders[layout] = {name: self.decoder(kind, layout.first[name]) for name, kind in fields}
        return self._decoders[layout]

    def decoder(self, kind: Type, at: int) -> Decoder:
        if isinstance(kind, Scalar):
            if kind.bits > 64:
                return lambda row, export: int.from_bytes(row[at], "little", signed=True)
            return lambda row, export: row[at]
        if isinstance(kind, Static):
            return lambda row, export: kind.value
        if isinstance(kind, Union):
            by_tag = {tag_of(member): self.decoder(member, at + span.start) for member, span in kind.spans()}
            return lambda row, export: by_tag[row[at]](row, export)
        if isinstance(kind, Ref):
            layout = self.layouts[kind]
            if layout.is_buffer:
                return lambda row, export: Stored(export, layout, row[at])
            return lambda row, export: export.get(layout, row[at])
        assert isinstance(kind, Struct)
        if is_plain_tuple(kind) and len(kind.items) > 1:
            pick = itemgetter(*range(at, at + len(kind.items)))
            return lambda row, export: pick(row)
        parts = []
        for item in kind.items:
            parts.append(self.decoder(item, at))
            at += len(item.leaves)
        make = _maker(kind)
        return lambda row, export: make([part(row, export) for part in parts])


def _plain_reader(layout: Layout, letter: Any) -> Callable[[int], list[Any]]:
    words, items = WORDS, MEMORY.cast(letter)
    size_at, items_at, shift = (
        layout.offset("size") // 8,
        layout.offset("items") // 8,
        items.itemsize.bit_length() - 1,
    )

    def read(address: int) -> list[Any]:
        start = words[(address >> 3) + items_at] + HEADER >> shift
        return items[start : start + words[(address >> 3) + size_at]].tolist()

    return read


class _Readers(dict[int, Any]):
    """By length, the function that reads a row of numbers."""

    def __init__(self, letter: str) -> None:
        self.letter = letter

    def __missing__(self, length: int) -> Any:
        if len(self) > 1000:
            self.clear()
        return self.setdefault(length, row_of(self.letter, length).unpack_from)


def _copier(layout: Layout, buffer: Layout, deeper: Copier | None) -> Copier | None:
    kind, step = buffer.fields.get("item"), buffer.row.size
    letter = "Q" if deeper else _PLAIN.get(kind)
    if not letter and not (step and is_plain_tuple(kind)):
        return None
    sizes, starts = WORDS[layout.offset("size") // 8 :], WORDS[layout.offset("items") // 8 :]
    cls: Any = list if layout.cls is List else tuple
    items, readers = MEMORY[HEADER:], _Readers(letter or "")

    def copy(addresses: Iterable[int]) -> list[Any]:
        rows: Iterable[Any]
        if not letter:
            spans = ((starts[at >> 3], sizes[at >> 3] * step) for at in addresses)
            rows = (buffer.row.iter_unpack(items[start : start + size]) for start, size in spans)
        else:
            rows = [readers[sizes[at >> 3]](items, starts[at >> 3]) for at in addresses]
        return list(map(cls, map(deeper, rows) if deeper else rows))

    return copy


def _maker(kind: Struct) -> Callable[[list[Any]], Any]:
    cls = kind.cls
    if isinstance(cls, Method):
        if cls.function.__module__.startswith(LIBRARY):
            return lambda items: getattr(items[0], cls.function.__name__)
        return lambda items: MethodType(cls.function, items[0])
    if isinstance(cls, Closure):
        return lambda items: _function(cls, dict(zip(kind.names, items)))
    if is_model(cls):
        return lambda items: cls.unpack(**dict(zip(kind.names, items)))
    return lambda items: tuple.__new__(cls, items)


def _function(closure: Closure, parts: dict[str, Any]) -> FunctionType:
    """A real function for a closure that machine code made and kept."""
    definition = closure.definition
    assert definition.code
    node: Any = definition.node
    line = min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
    candidates = [
        c for c in nested_code(definition.code) if (c.co_firstlineno, c.co_name) == (line, definition.name)
    ]
    code = next(c for c in reversed(candidates) if spans(node, c))
    cells = {
        name.partition("#")[0]: parts[name] if name in definition.cells else CellType(parts[name])
        for name in definition.free
    }
    own = cells.setdefault(definition.own_name or "", CellType())
    defaults = tuple(parts[name] for name in definition.positional if name in parts)
    function = FunctionType(
        code, definition.namespace, None, defaults, tuple(cells[n] for n in code.co_freevars)
    )
    function.__kwdefaults__ = {name: parts[name] for name in definition.keyword_only if name in parts}
    own.cell_contents = function
    return function
