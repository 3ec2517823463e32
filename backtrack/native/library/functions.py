"""The operator module, and the parts of functools that only call."""

import functools
import operator
from typing import Any

from .builtins import NotGiven
from .objects import keyword_row
from .primitives import is_short, require, started, unrolled
from .registry import implements, models

implements(operator.add)(lambda a, b: a + b)
implements(operator.sub)(lambda a, b: a - b)
implements(operator.mul)(lambda a, b: a * b)
implements(operator.truediv)(lambda a, b: a / b)
implements(operator.floordiv)(lambda a, b: a // b)
implements(operator.mod)(lambda a, b: a % b)
implements(operator.pow)(lambda a, b: a**b)
implements(operator.lshift)(lambda a, b: a << b)
implements(operator.rshift)(lambda a, b: a >> b)
implements(operator.and_)(lambda a, b: a & b)
implements(operator.or_)(lambda a, b: a | b)
implements(operator.xor)(lambda a, b: a ^ b)
implements(operator.eq)(lambda a, b: a == b)
implements(operator.ne)(lambda a, b: a != b)
implements(operator.lt)(lambda a, b: a < b)
implements(operator.le)(lambda a, b: a <= b)
implements(operator.gt)(lambda a, b: a > b)
implements(operator.ge)(lambda a, b: a >= b)
implements(operator.is_)(lambda a, b: a is b)
implements(operator.is_not)(lambda a, b: a is not b)
implements(operator.neg)(lambda a: -a)
implements(operator.pos)(lambda a: +a)
implements(operator.not_)(lambda a: not a)
implements(operator.abs)(lambda a: abs(a))
implements(operator.truth)(lambda a: bool(a))
implements(operator.invert, operator.inv)(lambda a: ~a)
implements(operator.index)(lambda a: a.__index__())
implements(operator.getitem)(lambda a, b: a[b])
implements(operator.contains)(lambda a, b: b in a)
implements(operator.concat)(lambda a, b: a + b if hasattr(a, "__getitem__") else require(False))
implements(operator.countOf)(lambda a, b: sum(item == b for item in a))
implements(operator.call)(lambda function, *args, **keywords: function(*args, **keywords))


@implements(operator.iadd)
def iadd(a: Any, b: Any) -> Any:
    a += b
    return a


@implements(operator.isub)
def isub(a: Any, b: Any) -> Any:
    a -= b
    return a


@implements(operator.imul)
def imul(a: Any, b: Any) -> Any:
    a *= b
    return a


@implements(operator.iand)
def iand(a: Any, b: Any) -> Any:
    a &= b
    return a


@implements(operator.ior)
def ior(a: Any, b: Any) -> Any:
    a |= b
    return a


@implements(operator.ixor)
def ixor(a: Any, b: Any) -> Any:
    a ^= b
    return a


@implements(operator.setitem)
def setitem(container: Any, key: Any, value: Any) -> None:
    container[key] = value


@implements(operator.delitem)
def delitem(container: Any, key: Any) -> None:
    del container[key]


@implements(operator.itemgetter)
def itemgetter(*keys: Any) -> Any:
    require(keys)
    return ItemGetter(keys)


@models(operator.itemgetter, "_keys")
class ItemGetter:
    def __init__(self, keys: Any) -> None:
        self._keys = keys

    @staticmethod
    def pack(getter: Any) -> dict[str, Any]:
        return {"_keys": getter.__reduce__()[1]}

    @staticmethod
    def unpack(_keys: Any) -> Any:
        return operator.itemgetter(*_keys)

    def __call__(self, row: Any) -> Any:
        keys = self._keys
        if len(keys) == 1:
            return row[keys[0]]
        if not is_short(keys):
            return tuple([row[key] for key in keys])
        picked: Any = ()
        for at in unrolled(len(keys)):
            picked += (row[keys[at]],)
        return picked


@implements(functools.reduce)
def reduce(function: Any, iterable: Any, initial: Any = NotGiven) -> Any:
    for item in iterable:
        initial = started(item if initial is NotGiven else function(initial, item))
    if initial is not NotGiven:
        return initial
    raise TypeError


@implements(functools.partial)
def partial(function: Any, /, *args: Any, **keywords: Any) -> Any:
    require(callable(function))
    return Partial(function, args, keywords)


@models(functools.partial, "func args _keywords")
class Partial:
    def __init__(self, func: Any, args: Any, keywords: Any) -> None:
        self.func, self.args, self._keywords = func, args, keywords

    @staticmethod
    def pack(value: Any) -> dict[str, Any]:
        return {"func": value.func, "args": value.args, "_keywords": keyword_row(value.keywords)}

    @staticmethod
    def unpack(func: Any, args: Any, _keywords: Any) -> Any:
        return functools.partial(func, *args, **dict(zip(_keywords._fields, _keywords)))

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        return self.func(*self.args, *args, **self._keywords, **keywords)


@implements(functools.cmp_to_key)
def cmp_to_key(mycmp: Any) -> Any:
    return lambda item: Compared(mycmp, item)


@models(None)
class Compared:
    _stays = "a key from cmp_to_key is kept from one node to the next"

    def __init__(self, function: Any, item: Any) -> None:
        self._function, self._item = function, item

    def __lt__(self, other: Any) -> Any:
        return self._function(self._item, other._item) < 0

    def __gt__(self, other: Any) -> Any:
        return self._function(self._item, other._item) > 0

    def __eq__(self, other: Any) -> Any:
        return self._function(self._item, other._item) == 0
