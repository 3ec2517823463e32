"""functools.cache and lru_cache. They keep the very entries that Python would, so a helper may be impure."""

import functools
import gc
import threading
from types import FunctionType
from typing import Any

from ..refusal import Refusal
from .builtins import NotGiven
from .primitives import index, require, unrolled
from .registry import implements, models

Wrapper: Any = type(functools.cache(abs))


class Memo:
    """`_table` is in the order of last use if there is a `_limit`."""

    _function: Any
    _table: Any
    _limit: Any
    _typed: Any  # None, or True
    _mark: Any  # stands in a key before the keyword arguments
    _changed: bool

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        key: Any = args
        table, limit = self._table, self._limit
        named: Any = keywords
        if named:
            key += (self._mark,)
            for at in unrolled(len(named)):
                key += (type(named)._fields[at], named[at])
        if self._typed is not None:
            key += tuple([type(arg) for arg in args + named[:]])
        elif len(args) == 1 and not named:
            only = args[0]
            if isinstance(only, (int, str)) and (type(only) is int or type(only) is str):
                key = only
        if limit is None:
            result = table.get(key, NotGiven)
            if result is NotGiven:
                result = table[key] = self._function(*args, **keywords)
            return result
        self._changed = True
        if key in table:
            result = table[key] = table.pop(key)
            return result
        result = self._function(*args, **keywords)
        if key not in table:
            table[key] = result
            if len(table) > limit:
                del table[next(iter(table))]
        return result

    def cache_clear(self) -> None:
        self._table.clear()
        if self._limit is not None:
            self._changed = True


@models(None)
class Local(Memo):
    """A cache that machine code made."""

    _python = Wrapper
    _stays = "a cached function is made during the search and kept; make it in __init__"

    def __init__(self, function: Any, limit: Any, typed: Any) -> None:
        self._function, self._table, self._limit, self._typed = function, {}, limit, typed
        self._mark = Local


@implements(functools.cache)
def cache(function: Any) -> Any:
    return Local(function, None, None)


@implements(functools.lru_cache)
def lru_cache(maxsize: Any = 128, typed: Any = False) -> Any:
    if callable(maxsize):
        return Local(maxsize, 128, True if typed else None)
    require(maxsize is None or isinstance(maxsize, int))
    limit = None if maxsize is None else index(maxsize)
    return lambda function: Local(function, limit, True if typed else None)


@models(Wrapper)
class Live(Memo):
    """A cache that exists in Python. The collector's view of it is the only one that shows its entries."""

    _late = True  # its table is written back before it

    @staticmethod
    def pack(wrapper: Any) -> dict[str, Any]:
        parameters, parts = wrapper.cache_parameters(), gc.get_referents(wrapper)
        function, limit = wrapper.__wrapped__, parameters["maxsize"]
        table = [part for part in parts if type(part) is dict and part is not vars(wrapper)][-1]
        if limit is not None:  # after its type come a key, a result and a type for each entry, oldest first
            entries = parts[1 : 1 + 3 * len(table)]
            links, table = table, dict(zip(entries[::3], entries[1::3]))
            if table.keys() != links.keys() or not isinstance(
                getattr(function, "__func__", function), FunctionType
            ):
                raise Refusal("this lru_cache is not supported; give it maxsize=None")
        return {
            "_function": function,
            "_table": table,
            "_limit": limit,
            "_typed": True if parameters["typed"] else None,
            "_mark": [part for part in parts if type(part) is object][-1],
            "_changed": False,
        }

    @staticmethod
    def fill(wrapper: Any, _table: Any, _typed: Any, _mark: Any, _changed: bool, **others: Any) -> None:
        if _changed:
            _refill(wrapper, [_arguments(key, _mark, _typed) for key in _table], list(_table.values()))

    @staticmethod
    def fingerprint(wrapper: Any) -> Any:
        return wrapper.cache_info()


def _arguments(key: Any, mark: object, typed: Any) -> tuple[Any, dict[str, Any]]:
    if type(key) is not tuple:
        return (key,), {}
    at = next((at for at, part in enumerate(key) if part is mark), None)
    if at is None:
        return key[: len(key) // 2] if typed else key, {}
    pairs = key[at + 1 :][: (len(key) - 2 * at - 1) // 3 * 2 if typed else None]
    return key[:at], dict(zip(pairs[::2], pairs[1::2]))


def _refill(wrapper: Any, calls: list[tuple[Any, dict[str, Any]]], values: list[Any]) -> None:
    """Only a call can put an entry in a bounded cache, so for a moment the function gives these results."""
    function = getattr(wrapper.__wrapped__, "__func__", wrapper.__wrapped__)
    code, thread, results = function.__code__, threading.get_ident(), iter(values)
    original = FunctionType(code, function.__globals__, None, function.__defaults__, function.__closure__)
    original.__kwdefaults__ = function.__kwdefaults__

    def answer(args: Any, keywords: Any) -> Any:
        return next(results) if threading.get_ident() == thread else original(*args, **keywords)

    def stand_in(*args: Any, **keywords: Any) -> Any:
        call: Any = ...
        return call(args, keywords)

    constants = tuple(answer if value is ... else value for value in stand_in.__code__.co_consts)
    wrapper.cache_clear()
    try:
        function.__code__ = stand_in.__code__.replace(co_consts=constants, co_freevars=code.co_freevars)
        for args, keywords in calls:
            wrapper(*args, **keywords)
    finally:
        function.__code__ = code
