"""Copying a problem within a process or to another one.

Classes, functions and the data outside the object are not part of a copy. They are in a table, of which
each process has one for each search. So a class from a notebook is sent once and compiled once, a sentinel
stays itself, and a solution that comes back is an instance of the caller's own class.
"""

import copyreg
import linecache
import marshal
import os
import pickle
import sys
import threading
from functools import cached_property, lru_cache
from importlib import import_module
from io import BytesIO
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any
from weakref import WeakValueDictionary

from ..errors import ContractError
from ..long.reach import Outside, Reach, Survey, is_singular, variables_of
from ..state.image import ATOMS, attributes_of, items_of, layout, set_attribute
from ..state.shared import shared_by

_kits: "WeakValueDictionary[str, Kit]" = WeakValueDictionary()
_received: list["Kit"] = []  # keeps the latest alive in a worker
_lock = threading.RLock()


class Kit:
    """What all copies of one problem share.

    Attributes:
        home: The id of the process that asked the question.
        packed: The table as bytes. Once that is made, the table cannot grow.
        halted: The search is over.
        searched: The seconds that tasks have run in this process.
        backend: The back end for them, once it is known whether the problem compiles.
    """

    def __init__(self, token: str, home: int, classes: list[type], outside: Outside | None = None) -> None:
        self.token, self.home, self.classes, self.outside = token, home, classes, outside
        self.table: list[Any] = []
        self.numbers: dict[int, int] = {}
        self.templates: dict[int, FunctionType] = {}  # a function for each code object, and each module
        self.shareable: dict[int, Any] = {}
        self.packed: bytes | None = None
        self.halted = False
        self.searched = 0.0
        self.backend: str | None = None
        self.compiling = threading.Lock()
        self.is_deep = False  # objects are linked too deeply for pickle's recursion
        _kits[token] = self

    @classmethod
    def of(cls, survey: Survey) -> "Kit":
        kit = cls(os.urandom(12).hex(), os.getpid(), survey.classes, survey.outside)
        kit.shareable = {id(thing): thing for thing in Reach().visit(tuple(survey.outside.values.values()))}
        return kit

    def share(self, thing: Any) -> int | None:
        """The thing's place in the table, if it has one or can be given one."""
        with _lock:
            if id(thing) not in self.numbers and self.packed is None:
                self.numbers[id(thing)] = len(self.table)
                self.table.append(thing)
                if type(thing) is FunctionType:
                    self.templates.setdefault(id(thing.__code__), thing)
                    self.templates.setdefault(id(thing.__globals__), thing)
        return self.numbers.get(id(thing))

    def dumps(self, value: Any, parts: list[Any] | None = None) -> bytes:
        """`parts` are left out, for `loads` to put another copy's in their place."""
        try:
            return _Writer(self, parts or [], self.is_deep).write(value)
        except RecursionError:
            self.is_deep = True
            return _Writer(self, parts or [], True).write(value)

    def loads(self, data: bytes, parts: list[Any] | None = None) -> Any:
        reader = _Reader(data, self.table, parts or [])
        value = reader.load()
        while batch := reader.load():
            for thing, fields in batch:
                _fill_object(thing, fields)
        return value

    def blame(self, problem: Any, error: Exception, others: Any = ()) -> ContractError:
        """The error for a problem that could not be copied, naming the attribute."""
        place, thing, seen = "self", problem, {id(problem)}
        while len(seen) < 8 and (shape := layout(type(thing))):
            parts = [(f"{place}.{name}", part) for name, part in attributes_of(thing, shape).items()]
            parts += [(place, part) for part in items_of(thing, shape)[:1000]]
            parts = [pair for pair in parts if id(pair[1]) not in seen and self._fails(pair[1], problem)]
            if not parts:
                break
            place, thing = parts[0]
            seen.add(id(thing))
        if thing is problem and self._fails(others, problem):
            place = "a move"
        return ContractError(
            f"each worker needs its own copy of the {type(problem).__name__}, but {place} cannot be copied "
            f"({type(error).__name__}: {error}). Keep it outside the object, or define __getstate__"
        )

    def _fails(self, value: Any, problem: Any) -> bool:
        try:
            self.loads(self.dumps(value, [problem]), [problem])
        except Exception:
            return True
        return False

    def pack(self) -> bytes:
        """The table, for other processes. What they cannot import goes by value, with its source."""
        assert self.outside
        if self.packed is None:
            values = self.outside.values
            try:
                self.packed = self._pack(values)
            except Exception:
                good = {label: value for label, value in values.items() if _can_pack(value)}
                try:
                    self.packed = self._pack(good)  # a worker that imports the class has its own
                except Exception as error:
                    names = ", ".join(sorted(values.keys() - good.keys())) or "something that it uses"
                    raise ContractError(
                        f"{self.classes[0].__name__} cannot be sent to other processes, because {names} "
                        f"cannot be copied ({type(error).__name__}: {error})"
                    ) from error
        return self.packed

    def _pack(self, values: dict[str, Any]) -> bytes:
        stream, met = BytesIO(), list[Any]()
        packer = _packer(stream, met)
        things = [*self.table, *Reach().visit(tuple(values.values()))]
        packer.dump((self.home, self.classes, values, things))
        for thing in things + met:
            self.share(thing)
        files = {f.__code__.co_filename: f for f in met if type(f) is FunctionType and not _is_importable(f)}
        packer.dump((self.table, {name: _source(name, f.__globals__) for name, f in files.items()}))
        return stream.getvalue()


def receive(token: str, packed: bytes | None) -> Kit:
    """This process's kit for a search."""
    with _lock:
        if kit := _kits.get(token):
            return kit
        assert packed is not None
        reader = pickle.Unpickler(BytesIO(packed))
        (home, classes, values, _), (table, sources) = reader.load(), reader.load()
        for name, lines in sources.items():
            if lines:
                linecache.cache[name] = sum(map(len, lines)), None, lines, name
        shared_by.cache_clear()
        own = _align(classes, values)
        kit = Kit(token, home, classes)
        for thing in table:
            kit.table.append(thing := own.get(id(thing), thing))
            kit.numbers[id(thing)] = len(kit.table) - 1
            if type(thing) is FunctionType:
                kit.templates.setdefault(id(thing.__code__), thing)
                kit.templates.setdefault(id(thing.__globals__), thing)
        kit.packed = packed
        _received[:] = *_received[-3:], kit
        return kit


def halt(token: str) -> None:
    if kit := _kits.get(token):
        kit.halted = True


def _align(classes: list[type], values: dict[str, Any]) -> dict[int, Any]:
    """Give imported globals the caller's values. Where they agree, map the caller's objects to ours."""
    own: dict[int, Any] = {}
    for label, variable in variables_of(classes).items():
        if label in values and variable.get() is not values[label]:
            theirs, ours = Reach(), Reach()
            if [*theirs.words(values[label])] == [*ours.words(variable.get())]:
                own.update(zip(map(id, theirs.things), ours.things))
            else:
                variable.set(values[label])
    return own


def _source(name: str, namespace: dict[str, Any]) -> list[str]:
    from ..native.source import _command_lines

    return linecache.getlines(name, namespace) or _command_lines(name)


def _is_importable(definition: Any) -> bool:
    found: Any = sys.modules.get(definition.__module__) if definition.__module__ != "__main__" else None
    for name in definition.__qualname__.split("."):
        found = getattr(found, name, None)
    return found is definition


class _Writer(pickle.Pickler):
    """With `flat`, linked objects are first written empty and their attributes later, so nothing recurses."""

    def __init__(self, kit: Kit, parts: list[Any], flat: bool) -> None:
        self.stream = BytesIO()
        super().__init__(self.stream, pickle.HIGHEST_PROTOCOL)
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
        if kind is _Template:
            return _from_table, (self.kit.token, thing.number)
        if kind is CellType:
            contents = items_of(thing, layout(kind))  # type: ignore[arg-type]
            return _cell, (), contents or None, None, None, _fill_cell
        if kind is FunctionType and not _is_importable(thing):
            return self._function(thing)
        if kind is MethodType:
            return _method, (thing.__func__, thing.__self__)
        if isinstance(thing, ModuleType):
            return import_module, (thing.__name__,)
        if isinstance(thing, BaseException):  # its __init__ may not take its args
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
        home = _Template(kit.numbers[id(template)]) if template else function.__module__
        own_code = None if template and template.__code__ is code else marshal.dumps(code)
        state = function.__defaults__, function.__kwdefaults__, vars(function)
        return _closure, (home, own_code, function.__closure__), state, None, None, _fill_function


class _Template:
    """Stands for a function in the table, which gives a copy its code and its globals."""

    def __init__(self, number: int) -> None:
        self.number = number


class _Reader(pickle.Unpickler):
    def __init__(self, data: bytes, table: list[Any], parts: list[Any]) -> None:
        super().__init__(BytesIO(data))
        self.table, self.parts = table, parts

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


def _from_table(token: str, number: int) -> Any:
    return _kits[token].table[number]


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


def _packer(stream: BytesIO, met: list[Any]) -> pickle.Pickler:
    """A pickler that lists the definitions that it meets. With cloudpickle, it can send them by value."""
    try:
        base: Any = import_module("cloudpickle").Pickler
    except ImportError:
        base = pickle.Pickler

    class Packer(base):  # type: ignore[misc]
        def reducer_override(self, thing: Any) -> Any:
            if isinstance(thing, type | FunctionType):
                met.append(thing)
            elif type(thing) is CodeType:  # cloudpickle would drop the file's name, and the source with it
                return marshal.loads, (marshal.dumps(thing),)
            elif type(thing) is cached_property:
                return _cached_property, (thing.func, thing.attrname)
            elif type(thing) is type(_code):
                if not _is_importable(thing):
                    return _cached, (thing.__wrapped__, thing.cache_parameters())
            return NotImplemented if base is pickle.Pickler else super().reducer_override(thing)

    packer: pickle.Pickler = Packer(stream, pickle.HIGHEST_PROTOCOL)
    return packer


def _can_pack(value: Any) -> bool:
    try:
        _packer(BytesIO(), []).dump(value)
    except Exception:
        return False
    return True


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


def _cached_property(function: Any, name: str) -> Any:
    result = cached_property(function)
    result.attrname = name
    return result
