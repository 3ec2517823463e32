"""Recognising the user's code by its syntax, so that comments and layout do not count."""

import ast
from collections.abc import Iterator
from copy import deepcopy
from functools import cached_property, partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from ..errors import CheckpointError
from ..long.reach import Survey
from ..native.refusal import Refusal
from ..native.source import definition_of
from ..state.image import attributes_of, layout
from ..state.shared import globals_in, is_data, is_installed, nested_code
from .values import digest


class Code:
    """All of the user's functions that a problem can reach.

    A class that declares `checkpoint_version` answers for its own code, its bases' and their helpers'.

    Attributes:
        digests: Each function's digest, or each declared version, by name.
        classes: The classes met on the way.
        functions: The functions that have digests.
    """

    def __init__(self, problem: Any, survey: Survey) -> None:
        self.survey = survey
        self.digests: dict[str, str] = {}
        self.classes: list[type] = []
        self.functions: list[FunctionType] = []
        self.met: set[int] = set()
        vouched: list[Any] = []
        for thing in survey.things:
            if (shape := layout(type(thing))) and shape.has_dict:
                if (version := attributes_of(thing, shape).get("checkpoint_version")) is not None:
                    self._declare(type(thing), version)
                    vouched.append(type(thing))
        for kind in survey.classes:
            for base in kind.__mro__:
                if (version := vars(base).get("checkpoint_version")) is not None:
                    self._declare(base, version)
                    vouched.append(base)
        self._follow([*vouched], counts=False)
        homes = {kind.__module__ for kind in vouched}
        helpers = [kind for kind in survey.classes[1:] if kind.__module__ in homes]
        self._follow([kind for kind in helpers if not hasattr(kind, "candidates")], counts=False)
        self._follow([*survey.classes, *survey.things], counts=True)

    def settings(self) -> dict[str, list[Any]]:
        """The data that they name: globals, keyword defaults, and attributes of modules and classes."""
        found: dict[str, list[Any]] = {}
        for function in self.functions:
            if function.__name__ in ("__init__", "__post_init__"):  # their work shows in the instance
                continue
            code, space = function.__code__, function.__globals__
            named = {name: space[name] for name in globals_in(code) if name in space}
            attributes = {name for inner in nested_code(code) for name in inner.co_names}
            for label, home in [*named.items()]:
                if isinstance(home, type | ModuleType) and self._is_own(home):
                    owners = home.__mro__[::-1] if isinstance(home, type) else [home]
                    held = {name: value for owner in owners for name, value in vars(owner).items()}
                    named.update({f"{label}.{name}": held[name] for name in attributes & held.keys()})
            for label, value in (*named.items(), *(function.__kwdefaults__ or {}).items()):
                if is_data(value) and not label.rpartition(".")[2].startswith(("__", "@")):
                    found.setdefault(label, []).append(value)
        return found

    def _is_own(self, home: type | ModuleType) -> bool:
        return self.survey.is_own(home) if isinstance(home, type) else not is_installed(home.__name__)

    def _declare(self, kind: type, version: Any) -> None:
        if not isinstance(version, int | float | str | tuple):
            raise CheckpointError(
                f"{kind.__name__}.checkpoint_version must be a number or a string, not {version!r}"
            )
        self.digests.setdefault(f"{kind.__qualname__}.checkpoint_version", repr(version))

    def _follow(self, things: list[Any], counts: bool) -> None:
        found: dict[str, set[str]] = {}
        for thing in things:  # the list grows
            if not isinstance(thing, type | FunctionType):
                things += _wrapped(thing)
            elif id(thing) not in self.met:
                self.met.add(id(thing))
                if isinstance(thing, type):
                    self.classes.append(thing)
                if not self.survey.is_own(thing):
                    continue
                if isinstance(thing, type):
                    things += *thing.__mro__[1:], *vars(thing).values()
                elif thing.__code__.co_filename != "<string>" or not thing.__name__.startswith("__"):
                    things += self._named_by(thing)  # but for what `dataclass` has generated
                    if counts:
                        self.functions.append(thing)
                        found.setdefault(thing.__qualname__, set()).add(_syntax(thing))
        self.digests.update({name: digest(sorted(texts)) for name, texts in found.items()})

    def _named_by(self, function: FunctionType) -> Iterator[Any]:
        code = function.__code__
        values = [function.__globals__.get(name) for name in globals_in(code)]
        for cell in function.__closure__ or ():
            try:
                values.append(cell.cell_contents)
            except ValueError:  # not yet assigned
                pass
        for value in (*values, *(function.__defaults__ or ())):
            if isinstance(value, ModuleType):
                names = [name for inner in nested_code(code) for name in inner.co_names]
                yield from (vars(value).get(name) for name in names)
            else:
                yield value


def _wrapped(thing: Any) -> list[Any]:
    """The functions inside a decorator's object."""
    if isinstance(thing, property):
        return [thing.fget, thing.fset]
    if isinstance(thing, cached_property | partial):
        return [thing.func]
    if isinstance(thing, classmethod | staticmethod | MethodType):
        return [thing.__func__]
    inner = getattr(thing, "__dict__", {}).get("__wrapped__") if callable(thing) else None
    return [] if inner is None else [inner]


def _syntax(function: FunctionType) -> str:
    try:
        tree = deepcopy(definition_of(function).node)
    except Refusal:  # there is no source
        return "\n".join(map(_bytecode, nested_code(function.__code__)))
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node) is not None:
            node.body = node.body[1:] or [ast.Pass()]
    return repr(_outline(tree))


def _outline(node: Any) -> Any:
    """A tree without what differs between versions of Python: empty fields, and empty parts of f-strings."""
    if isinstance(node, list):
        return [*map(_outline, node)]
    if not isinstance(node, ast.AST):
        return node
    if isinstance(node, ast.Constant):
        return hex(node.value) if type(node.value) is int else ascii(node.value)
    if isinstance(node, ast.JoinedStr):
        return "f", [_outline(part) for part in node.values if getattr(part, "value", None) != ""]
    fields = sorted(ast.iter_fields(node))
    return type(node).__name__, [(name, _outline(part)) for name, part in fields if part not in (None, [])]


def _bytecode(code: CodeType) -> str:
    constants = [
        sorted(map(repr, value)) if isinstance(value, frozenset) else value
        for value in code.co_consts
        if not isinstance(value, CodeType)
    ]
    return repr((code.co_code, code.co_names, constants))
