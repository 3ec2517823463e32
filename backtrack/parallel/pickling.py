"""Pickling one value against a kit's table, with closures, exceptions and long chains of objects."""

import copyreg
import marshal
import pickle
import sys
from functools import lru_cache
from importlib import import_module
from io import BytesIO
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import TYPE_CHECKING, Any

from ..long.reach import is_singular
from ..state.image import ATOMS, attributes_of, items_of, layout, set_attribute

if TYPE_CHECKING:
    from .kit import Kit

PROTOCOL = 4
"""With 5, a copy of an array would not own its memory."""


def is_importable(definition: Any) -> bool:
    found: Any = sys.modules.get(definition.__module__) if definition.__module__ != "__main__" else None
    for name in definition.__qualname__.split("."):
        found = getattr(found, name, None)
    return found is definition


class Writer(pickle.Pickler):
    """With `flat`, linked objects are first written empty and their attributes later, so nothing recurses."""

    def __init__(self, kit: "Kit", parts: list[Any], flat: bool) -> None:
        self.stream = BytesIO()
        super().__init__(self.stream, PROTOCOL)
        self.kit, self.flat = kit, flat
        self.parts = {id(part): ~number for number, part in enumerate(parts)}
        self.later: list[tuple[Any, dict[str, Any]]] = []

    def write(self, value: Any) -> bytes:
        self.dump(value)
        while True:
            batch, self.later = self.later, []
            self.dump(batch)
            if not batch:
                return self.stream.getvalue()

    def persistent_id(self, thing: Any) -> int | None:
        kind = type(thing)
        if kind in ATOMS:
            return None
        if kind is _Place:
            return int(thing.number)
        key, kit = id(thing), self.kit
        if key in self.parts:
            return self.parts[key]
        if kind is FunctionType and _has_state(thing) and key not in kit.shareable:
            return None
        if key in kit.shareable or kind is FunctionType or isinstance(thing, type | ModuleType):
            return kit.share(thing)
        return kit.numbers.get(key)

    def reducer_override(self, thing: Any) -> Any:
        kind: Any = type(thing)
        if kind is CellType:
            contents = items_of(thing, layout(kind))  # type: ignore[arg-type]
            return _cell, (), contents or None, None, None, _fill_cell
        if kind is FunctionType and not is_importable(thing):
            return self._function(thing)
        if kind is MethodType:
            return _method, (thing.__func__, thing.__self__)
        if isinstance(thing, ModuleType):
            return import_module, (thing.__name__,)
        if isinstance(thing, BaseException) and not isinstance(kind.__reduce__, FunctionType):
            # pickle would call its __init__, which may not take its args
            return _exception, (kind, thing.__reduce__()[1]), vars(thing), None, None, _fill_exception
        if _is_plain(kind):  # pickle's own way would ask for its __dict__, which slows its methods
            fields = attributes_of(thing, layout(kind))  # type: ignore[arg-type]
            if self.flat and (is_singular(thing) or kind.__hash__ is None):
                self.later.append((thing, fields))
                fields = {}
            return copyreg.__newobj__, (kind,), fields, None, None, _fill_object  # type: ignore[attr-defined]
        return NotImplemented

    def _function(self, function: FunctionType) -> Any:
        """A closure is copied with what it closes over, since that may be part of the problem's state."""
        kit, code = self.kit, function.__code__
        if id(code) not in kit.templates:
            kit.share(function)
        template = kit.templates.get(id(code)) or kit.templates.get(id(function.__globals__))
        home = _Place(kit.numbers[id(template)]) if template else function.__module__
        own_code = None if template and template.__code__ is code else marshal.dumps(code)
        state = function.__defaults__, function.__kwdefaults__, vars(function)
        return _closure, (home, own_code, function.__closure__), state, None, None, _fill_function


class _Place:
    """Stands for a function in the table, which gives a copy its code and its globals."""

    def __init__(self, number: int) -> None:
        self.number = number


class Reader(pickle.Unpickler):
    def __init__(self, data: bytes, table: list[Any], parts: list[Any]) -> None:
        super().__init__(BytesIO(data))
        self.table, self.parts = table, parts

    def read(self) -> Any:
        value = self.load()
        while batch := self.load():
            for thing, fields in batch:
                _fill_object(thing, fields)
        return value

    def persistent_load(self, number: int) -> Any:
        return self.table[number] if number >= 0 else self.parts[~number]


def _has_state(function: FunctionType) -> bool:
    if "<locals>" not in function.__qualname__ and function.__name__ != "<lambda>":
        return False
    defaults = function.__defaults__ or function.__kwdefaults__
    return bool(defaults or (function.__closure__ and function.__code__.co_freevars != ("__class__",)))


@lru_cache(maxsize=512)
def _is_plain(kind: Any) -> bool:
    """Whether an instance is no more than its attributes."""
    shape = layout(kind)
    hooks = ("__reduce_ex__", "__reduce__", "__getstate__", "__setstate__", "__new__")
    return (
        shape is not None
        and shape.form == "object"
        and all(getattr(kind, name, None) is getattr(object, name, None) for name in hooks)
    )


def _fill_object(thing: Any, fields: dict[str, Any]) -> None:
    shape: Any = layout(type(thing))
    for name in fields:
        set_attribute(thing, shape, sys.intern(name), fields)


def _cell() -> CellType:
    return CellType()


def _fill_cell(cell: CellType, contents: list[Any]) -> None:
    cell.cell_contents = contents[0]


def _method(function: Any, owner: Any) -> MethodType:
    return MethodType(function, owner)


def _closure(home: Any, code: bytes | None, cells: Any) -> FunctionType:
    namespace = vars(import_module(home)) if isinstance(home, str) else home.__globals__
    return FunctionType(home.__code__ if code is None else _code(code), namespace, closure=cells)


@lru_cache(maxsize=256)
def _code(data: bytes) -> CodeType:
    code: CodeType = marshal.loads(data)
    return code


def _fill_function(function: FunctionType, state: Any) -> None:
    function.__defaults__, function.__kwdefaults__, function.__dict__ = state


def _exception(kind: Any, arguments: tuple[Any, ...]) -> BaseException:
    error: BaseException = kind.__new__(kind, *arguments)
    base = next(base for base in kind.__mro__ if base.__module__ == "builtins")
    base.__init__(error, *arguments)
    return error


def _fill_exception(error: BaseException, fields: dict[str, Any]) -> None:
    vars(error).update(fields)
