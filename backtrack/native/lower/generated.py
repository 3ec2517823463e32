"""The methods that dataclasses and named tuples generate, which have no source; and what `__init__` sets."""

import ast
import dataclasses
from functools import lru_cache
from types import FunctionType
from typing import Any

from ..live import class_attribute, is_named_tuple
from ..refusal import Refusal
from ..source import definition_of, synthesize
from .builder import Builder
from .values import Value, constant

_ORDERS = {"__eq__": "==", "__lt__": "<", "__le__": "<=", "__gt__": ">", "__ge__": ">="}


def method(b: Builder, cls: type, name: str, function: Any) -> Value | None:
    """A definition that does what this function does, if it is a generated one."""
    if not isinstance(function, FunctionType):
        return None
    if name == "_replace" and is_named_tuple(cls) and function.__globals__["__name__"] == "collections":
        return constant(_replace(cls))
    if not _is_generated(function):
        return None
    owner = next((base for base in cls.__mro__ if vars(base).get(name) is function), None)
    made = _dataclass_method(owner, name) if dataclasses.is_dataclass(owner) else None
    return constant(made) if made else None


def _is_generated(function: FunctionType) -> bool:
    return function.__code__.co_qualname.startswith("__create_fn__")


class Synthetic:
    """A function that exists only as a definition. `defaults` are by parameter."""

    def __init__(self, text: str, namespace: dict[str, Any], defaults: dict[str, Any] | None = None) -> None:
        self.definition = synthesize(text, namespace)
        self.defaults = defaults or {}


NOT_GIVEN = object()


@lru_cache(maxsize=256)
def _replace(cls: Any) -> Synthetic:
    items = ", ".join(f"self_.{name} if {name} is NOT_GIVEN else {name}" for name in cls._fields)
    text = f"def _replace(self_, *, {', '.join(cls._fields)}): return cls_({items})"
    return Synthetic(text, {"cls_": cls, "NOT_GIVEN": NOT_GIVEN}, dict.fromkeys(cls._fields, NOT_GIVEN))


@lru_cache(maxsize=256)
def _dataclass_method(cls: Any, name: str) -> Synthetic | None:
    fields = dataclasses.fields(cls)

    def row(owner: str, hashing: bool = False) -> str:
        used = (f for f in fields if (f.compare if not hashing or f.hash is None else f.hash))
        return f"({''.join(f'{owner}.{field.name}, ' for field in used)})"

    if name == "__hash__":
        return Synthetic(f"def __hash__(self): return hash({row('self', hashing=True)})", {})
    if name in _ORDERS:
        comparison = f"{row('self')} {_ORDERS[name]} {row('other')}"
        text = (
            f"def {name}(self, other): return {comparison} if type(other) is type(self) else NotImplemented"
        )
        return Synthetic(text, {})
    return _dataclass_init(cls) if name == "__init__" else None


def _dataclass_init(cls: Any) -> Synthetic:
    fields = dataclasses.fields(cls)
    if any(f._field_type.name == "_FIELD_INITVAR" for f in cls.__dataclass_fields__.values()):
        raise Refusal(f"{cls.__name__} has an InitVar, which is not supported")
    namespace: dict[str, Any] = {"NOT_GIVEN": NOT_GIVEN}
    defaults, lines = {}, ["pass"]
    for field in fields:
        name = value = field.name
        if field.default_factory is not dataclasses.MISSING:
            namespace[f"make_{name}"], defaults[name] = field.default_factory, NOT_GIVEN
            value = f"make_{name}()" + (f" if {name} is NOT_GIVEN else {name}" if field.init else "")
        elif field.default is not dataclasses.MISSING:
            defaults[name] = field.default
        elif not field.init:
            continue
        if field.init or name in defaults and (defaults[name] is NOT_GIVEN or "__slots__" in vars(cls)):
            lines.append(f"self_.{name} = {value}")
    if hasattr(cls, "__post_init__"):
        lines.append("self_.__post_init__()")
    positional = [f.name for f in fields if f.init and not f.kw_only]
    keywords = [f.name for f in fields if f.name not in positional and (f.init or f.name in defaults)]
    signature = ", ".join(["self_", *positional, *(["*", *keywords] if keywords else [])])
    return Synthetic(f"def __init__({signature}): {'; '.join(lines)}", namespace, defaults)


def initialised(cls: type) -> frozenset[str]:
    """The attributes that `__init__` sets before anything can read them."""
    return _initialised(cls, class_attribute(cls, "__init__"))


@lru_cache(maxsize=256)
def _initialised(cls: type, init: Any) -> frozenset[str]:
    if not isinstance(init, FunctionType):
        return frozenset()
    if _is_generated(init):
        owner = next(base for base in cls.__mro__ if vars(base).get("__init__") is init)
        definition = _dataclass_init(owner).definition
    else:
        definition = definition_of(init)
    names: set[str] = set()
    this = definition.positional[:1]
    for statement in definition.body:
        nodes = list(ast.walk(statement))
        uses = [node for node in nodes if isinstance(node, ast.Attribute) and _is_name(node.value, this)]
        plain = isinstance(statement, ast.Assign | ast.Expr | ast.Pass)
        if not plain or definition.nested or any(_is_name(node, ["super"]) for node in nodes):
            break
        if sum(_is_name(node, this) for node in nodes) > len(uses):
            break
        if any(isinstance(use.ctx, ast.Load) and use.attr not in names for use in uses):
            break
        if any(isinstance(class_attribute(cls, use.attr), property) for use in uses):
            break
        names |= {use.attr for use in uses}
    return frozenset(names)


def _is_name(node: ast.AST, names: list[str]) -> bool:
    return isinstance(node, ast.Name) and node.id in names
