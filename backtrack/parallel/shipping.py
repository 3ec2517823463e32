"""Sending classes, functions and globals to another process, so that it runs what the caller has."""

import dataclasses
import linecache
import marshal
import pickle
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from enum import Enum
from functools import cached_property, lru_cache
from importlib import import_module
from io import BytesIO
from types import CodeType, FunctionType, ModuleType
from typing import Any

from ..long.reach import Reach, variables_of
from ..state.shared import is_installed
from .pickling import PROTOCOL, is_importable

try:
    cloudpickle: Any = import_module("cloudpickle")
except ImportError:  # then only what workers can import can be sent
    cloudpickle = None

_Base: Any = (cloudpickle or pickle).Pickler
_Cached = type(lru_cache(len))


class Packer(_Base):  # type: ignore[misc]
    """Sends installed libraries by name, and the user's own code by value.

    A worker may be unable to import that, or may hold what it imported before the last edit.

    Args:
        by_name: Send the user's importable modules by name too.

    Attributes:
        met: The classes and functions that it has come across.
    """

    def __init__(self, by_name: bool) -> None:
        self.stream = BytesIO()
        super().__init__(self.stream, PROTOCOL)
        self.by_name = by_name or not cloudpickle
        self.met: list[Any] = []

    def sources(self) -> dict[str, list[str]]:
        """The text of the files and notebook cells of the functions that went by value, for the compiler."""
        from ..native.source import command_lines

        functions = [f for f in self.met if type(f) is FunctionType and self._goes_by_value(f)]
        files = {function.__code__.co_filename: function.__globals__ for function in functions}
        return {name: linecache.getlines(name, files[name]) or command_lines(name) for name in files}

    def _is_own(self, name: Any) -> bool:
        place = getattr(sys.modules.get(name), "__file__", None)
        return not self.by_name and str(place).endswith(".py") and not is_installed(name)

    def _goes_by_value(self, definition: Any) -> bool:
        return self._is_own(definition.__module__) or not is_importable(definition)

    def reducer_override(self, thing: Any) -> Any:
        if type(thing) is CodeType:  # cloudpickle would drop the file's name, and the source with it
            return marshal.loads, (marshal.dumps(thing),)
        if thing is dataclasses.MISSING:
            return getattr, (dataclasses, "MISSING")
        if type(thing) is cached_property:
            return _cached_property, (thing.func, thing.attrname)
        if type(thing) is _Cached and self._goes_by_value(thing):
            return _cached, (thing.__wrapped__, thing.cache_parameters())
        if isinstance(thing, ModuleType) and self._is_own(thing.__name__):
            contents = {name: value for name, value in vars(thing).items() if not name.startswith("__")}
            return ModuleType, (thing.__name__,), contents
        if not isinstance(thing, type | FunctionType):
            return NotImplemented
        self.met.append(thing)
        if not cloudpickle:
            return NotImplemented
        with _registered(thing.__module__) if self._is_own(thing.__module__) else nullcontext():
            recipe = super().reducer_override(thing)
        if isinstance(thing, type) and recipe is not NotImplemented and len(recipe) > 2:
            arguments = [*recipe[1]]
            arguments[-2] = None  # its tracking id; without one, no search can change another's class
            if vars(thing).get("__slots__") and not issubclass(thing, Enum):
                arguments[3] = {**arguments[3], "__slots__": vars(thing)["__slots__"]}
            recipe = recipe[0], tuple(arguments), *recipe[2:]
        return recipe


@contextmanager
def _registered(name: str) -> Iterator[None]:
    with ExitStack() as stack:
        if name not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(sys.modules[name])
            stack.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        yield


def can_pack(value: Any) -> bool:
    try:
        Packer(by_name=True).dump(value)
    except Exception:
        return False
    return True


def align(classes: list[type], values: dict[str, Any]) -> dict[int, Any]:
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


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


def _cached_property(function: Any, name: str) -> Any:
    result = cached_property(function)
    result.attrname = name
    return result
