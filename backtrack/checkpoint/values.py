"""Moves and solutions as JSON, and back. Reading one calls no code that the file names."""

import json
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterable
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from hashlib import blake2b
from math import isfinite
from typing import Any

from ..errors import CheckpointError
from ..long.reach import Reach
from ..recovery import shown
from ..state.image import attributes_of, layout, set_attribute

_SEQUENCES = {"list": list, "deque": deque, "set": set, "frozenset": frozenset}
_MAPPINGS = {"dict": dict, "Counter": Counter, "OrderedDict": OrderedDict}
_FACTORIES = {kind.__name__: kind for kind in (bool, int, float, str, tuple, list, set, dict, deque, Counter)}
_LASTING = {"int", "float", "complex", "bytes", "Decimal", "Fraction", "range", "part", "enum", "scalar"}


class Unstorable(Exception):
    """Carries the part of a value that has no spelling."""


class Speller:
    """Spells values. A tuple is a JSON array; whatever else JSON lacks is an object with one key, its kind.

    Args:
        parts: The problem's own objects that equal only themselves. They are spelled by their number.
        classes: The classes whose instances may be rebuilt.
    """

    def __init__(self, parts: list[Any], classes: Iterable[type] = ()) -> None:
        self.parts = parts
        self.numbers = {id(part): number for number, part in enumerate(parts)}
        self.classes = {kind.__qualname__: kind for kind in classes}

    def spell(self, value: Any, role: str = "move") -> Any:
        try:
            return self._spell(value)
        except (Unstorable, RecursionError) as error:
            cause = error.args[0] if isinstance(error, Unstorable) else "it is circular or nested too deeply"
            raise CheckpointError(
                f"the {role} {shown(value)} cannot be stored in a checkpoint: {cause}. Use numbers, "
                "strings, containers, dataclasses, or objects that the problem holds from the start"
            ) from None

    def _spell(self, value: Any) -> Any:
        kind, spell = type(value), self._spell
        name = kind.__name__
        if value is None or kind is bool or kind is str:
            return value
        if kind is int:
            return value if abs(value) < 1 << 53 else {"int": hex(value)}
        if kind is float:
            return value if isfinite(value) else {"float": repr(value)}
        if kind is tuple:
            return [*map(spell, value)]
        if id(value) in self.numbers:
            return {"part": self.numbers[id(value)]}
        if kind is complex:
            return {name: [spell(value.real + 0.0), spell(value.imag + 0.0)]}
        if kind is bytes or kind is bytearray:
            return {name: value.hex()}
        if kind is Decimal:
            return {name: str(value)}
        if kind is Fraction:
            return {name: spell(value.as_integer_ratio())}
        if kind is range:
            return {name: spell((value.start, value.stop, value.step))}
        if isinstance(value, Enum):
            return {"enum": [kind.__qualname__, spell(value.value) if value.name is None else value.name]}
        if kind is deque and value.maxlen is not None:
            return {"bounded": [value.maxlen, [*map(spell, value)]]}
        if kind is defaultdict:
            return {name: [self._factory(value.default_factory), spell(dict(value))]}
        if kind.__module__ in ("builtins", "collections"):
            if name in _SEQUENCES:
                items = [*map(spell, value)]
                return {name: sorted(items, key=text) if name.endswith("set") else items}
            if name in _MAPPINGS:
                return {name: [[spell(key), spell(item)] for key, item in value.items()]}
        if kind.__module__ == "numpy" and hasattr(value, "dtype") and value.dtype.kind in "biufcU":
            form = "array" if name == "ndarray" else "scalar"
            return {form: [value.dtype.name, [*value.shape], [*map(spell, value.ravel().tolist())]]}
        if isinstance(value, tuple) and hasattr(kind, "_fields"):
            return {"record": [kind.__qualname__, [*map(spell, value)]]}
        shape = layout(kind)
        if shape is None or shape.form != "object":
            raise Unstorable(f"a {name} has no lasting value")
        fields = sorted(attributes_of(value, shape).items())
        return {"object": [kind.__qualname__, {key: spell(item) for key, item in fields}]}

    def _factory(self, factory: Any) -> Any:
        if factory in _FACTORIES.values():
            return factory.__name__
        if factory is not None and id(factory) not in self.numbers:
            raise Unstorable("its defaultdict has a factory that the problem does not hold")
        return self._spell(factory)

    def read(self, spelled: Any) -> Any:
        try:
            return self._read(spelled)
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
            raise CheckpointError(f"the value {text(spelled)[:200]} cannot be rebuilt ({error!r})") from None

    def _read(self, spelled: Any) -> Any:
        read = self._read
        if type(spelled) is list:
            return tuple(map(read, spelled))
        if type(spelled) is not dict:
            return spelled
        ((form, content),) = spelled.items()
        if form in _SEQUENCES:
            return _SEQUENCES[form](map(read, content))
        if form in _MAPPINGS:
            return _MAPPINGS[form]({read(key): read(item) for key, item in content})
        match form:
            case "int":
                return int(content, 16)
            case "float":
                return float(content)
            case "part":
                return self.parts[content]
            case "bounded":
                return deque(map(read, content[1]), content[0])
            case "defaultdict":
                factory = _FACTORIES[content[0]] if type(content[0]) is str else read(content[0])
                return defaultdict(factory, read(content[1]))
            case "complex":
                return complex(*read(content))
            case "bytes":
                return bytes.fromhex(content)
            case "bytearray":
                return bytearray.fromhex(content)
            case "Decimal":
                return Decimal(content)
            case "Fraction":
                return Fraction(*read(content))
            case "range":
                return range(*read(content))
            case "array" | "scalar":
                dtype = str if content[0].startswith("str") else content[0]
                array = sys.modules["numpy"].array(read(content[2]), dtype).reshape(content[1])
                return array if form == "array" else array[()]
        kind: Any = self.classes[content[0]]
        if form == "enum":
            return kind[content[1]] if isinstance(content[1], str) else kind(read(content[1]))
        if form == "record":
            return tuple.__new__(kind, read(content[1]))
        thing, shape = object.__new__(kind), layout(kind)
        fields = {name: read(item) for name, item in content[1].items()}
        for name in fields if shape else ():
            set_attribute(thing, shape, name, fields)  # type: ignore[arg-type]
        return thing

    def digest(self, solution: Any) -> str:
        """Stands for a solution, and for any equal one."""
        return digest(Reach(False, self.numbers).words(solution), 12)


def is_lasting(spelled: Any) -> bool:
    """Whether a value is immutable, so that any equal one does as well."""
    if type(spelled) is list:
        return all(map(is_lasting, spelled))
    if type(spelled) is not dict:
        return True
    ((form, content),) = spelled.items()
    return form in _LASTING or (form in ("frozenset", "record") and is_lasting(content))


def text(spelled: Any) -> str:
    return json.dumps(spelled, separators=(",", ":"))


def digest(words: Iterable[str], size: int = 8) -> str:
    return blake2b("\n".join(words).encode("utf-8", "surrogatepass"), digest_size=size).hexdigest()
