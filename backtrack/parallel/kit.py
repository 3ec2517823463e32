"""Copying a problem within a process or to another one.

Classes, functions and the data outside the object are not part of a copy. They are in a table, of which
each process has one for each search. So a class from a notebook is sent once and compiled once, a sentinel
stays itself, and a solution that comes back is an instance of the caller's own class.
"""

import linecache
import os
import pickle
import threading
from contextlib import suppress
from io import BytesIO
from itertools import chain
from types import FunctionType
from typing import Any
from weakref import WeakValueDictionary

from ..errors import ContractError
from ..long.reach import Outside, Reach, Survey
from ..state.image import ATOMS, attributes_of, items_of, layout
from .pickling import Reader, Writer
from .shipping import Packer, align, can_pack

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
                self.note(thing)
        return self.numbers.get(id(thing))

    def note(self, thing: Any) -> None:
        self.numbers[id(thing)] = len(self.table)
        self.table.append(thing)
        if type(thing) is FunctionType:
            self.templates.setdefault(id(thing.__code__), thing)
            self.templates.setdefault(id(thing.__globals__), thing)

    def is_as_sent(self) -> bool:
        """Whether another search can take over the table, and with it the compiled code."""
        return self.outside is not None and not self.outside.changes()

    def dumps(self, value: Any, parts: list[Any] | None = None) -> bytes:
        """`parts` are left out, for `loads` to put another copy's in their place."""
        try:
            return Writer(self, parts or [], self.is_deep).write(value)
        except RecursionError:
            self.is_deep = True
            return Writer(self, parts or [], True).write(value)

    def loads(self, data: bytes, parts: list[Any] | None = None) -> Any:
        return Reader(data, self.table, parts or []).read()

    def is_bare(self, level: list[Any]) -> bool:
        """Whether these are only rows or boards of atoms, which mean the same to every copy."""
        for _ in range(3):
            kinds = set(map(type, level))
            if kinds <= ATOMS or not kinds <= {list, tuple}:
                return kinds <= ATOMS
            if self.shareable and not self.shareable.keys().isdisjoint(map(id, level)):
                return False
            if sum(map(len, level)) > 50_000_000:  # they may hold one list many times over
                return False
            level = [*chain.from_iterable(level)]
        return ATOMS.issuperset(map(type, level))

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
        """The table, for other processes."""
        assert self.outside
        values = self.outside.values
        with suppress(Exception):
            self.packed = self.packed or self._pack(values, by_name=False)
        if self.packed is None:  # a worker that imports the class has its own of what cannot be sent
            good = {label: value for label, value in values.items() if can_pack(value)}
            try:
                self.packed = self._pack(good, by_name=True)
            except Exception as error:
                names = ", ".join(sorted(values.keys() - good.keys())) or "something that it uses"
                raise ContractError(
                    f"{self.classes[0].__name__} cannot be sent to other processes, because {names} "
                    f"cannot be copied ({type(error).__name__}: {error})"
                ) from error
        return self.packed

    def _pack(self, values: dict[str, Any], by_name: bool) -> bytes:
        packer = Packer(by_name)
        things = [*self.table, *Reach().visit(tuple(values.values()))]
        packer.dump((self.home, self.classes, values, things))
        for thing in things + packer.met:
            self.share(thing)
        packer.dump((self.table, packer.sources()))
        return packer.stream.getvalue()


def receive(token: str, packed: bytes | None) -> Kit:
    """This process's kit for a search."""
    with _lock:
        if kit := _kits.get(token):
            return kit
        assert packed is not None
        earlier = next((old for old in _received if old.packed == packed and old.is_as_sent()), None)
        home, classes, table = (earlier.home, earlier.classes, earlier.table) if earlier else _unpack(packed)
        kit = Kit(token, home, classes)
        for thing in table:
            kit.note(thing)
        kit.packed = packed
        _received[:] = *_received[-3:], kit
        return kit


def _unpack(packed: bytes) -> tuple[int, list[type], list[Any]]:
    reader = pickle.Unpickler(BytesIO(packed))
    (home, classes, values, _), (table, sources) = reader.load(), reader.load()
    for name, lines in sources.items():
        if lines:
            linecache.cache[name] = sum(map(len, lines)), None, lines, name
    own = align(classes, values)
    return home, classes, [own.get(id(thing), thing) for thing in table]


def halt(token: str) -> None:
    if kit := _kits.get(token):
        kit.halted = True
