"""State that a class keeps outside its instances: class attributes, globals and closed-over variables."""

from collections.abc import Iterator
from enum import Enum
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

MISSING: Any = object()


class Variable(NamedTuple):
    """A name in a class, in a module's globals or in a closure."""

    label: str
    home: Any
    name: str

    def get(self) -> Any:
        if isinstance(self.home, dict):
            return self.home.get(self.name, MISSING)
        try:
            return getattr(self.home, self.name)
        except (AttributeError, ValueError):
            return MISSING

    def set(self, value: Any) -> None:
        if isinstance(self.home, dict):
            self.home[self.name] = value
        else:
            setattr(self.home, self.name, value)


def shared_variables(problem: object) -> tuple[Variable, ...]:
    """The data that the object's methods can reach by name, also through their module's functions."""
    kind: Any = type(problem)
    return shared_by(kind)


@lru_cache(maxsize=32)
def shared_by(kind: type) -> tuple[Variable, ...]:
    found: dict[str, Variable] = {}
    functions: list[FunctionType] = []
    for owner in kind.__mro__:
        if owner.__module__ in ("builtins", "typing", "abc", "collections"):
            continue
        for name, member in vars(owner).items():
            if isinstance(member := _undecorated(member), FunctionType):
                if name not in ("__init__", "__post_init__"):
                    functions.append(member)
            elif not name.startswith(("__", "_abc_", "_is_")) and is_data(member):
                label = f"{owner.__name__}.{name}"
                found.setdefault(label, Variable(label, owner, name))
    for function in functions:  # the list grows as helpers turn up
        code = function.__code__
        reached = [Variable(name, function.__globals__, name) for name in globals_in(code)]
        for name, cell in zip(code.co_freevars, function.__closure__ or ()):
            reached.append(Variable(name, cell, "cell_contents"))
        for variable in reached:
            value = variable.get()
            if isinstance(value, FunctionType):
                if value.__globals__ is function.__globals__ and value not in functions:
                    functions.append(value)
            elif isinstance(value, type) and value.__module__ == function.__module__:
                for name in () if value in kind.__mro__ or issubclass(value, Enum) else code.co_names:
                    if name in vars(value) and not name.startswith("__") and is_data(vars(value)[name]):
                        label = f"{value.__name__}.{name}"
                        found.setdefault(label, Variable(label, value, name))
            elif value is not MISSING and is_data(value) and not variable.label.startswith(("__", "@")):
                found.setdefault(variable.label, variable)
    return tuple(found.values())


def _undecorated(member: Any) -> Any:
    if isinstance(member, staticmethod | classmethod):
        return member.__func__
    return member.fget if isinstance(member, property) and isinstance(member.fget, FunctionType) else member


def is_data(value: Any) -> bool:
    return not (callable(value) or isinstance(value, ModuleType) or hasattr(type(value), "__get__"))


def globals_in(code: CodeType) -> Iterator[str]:
    import dis

    yield from (step.argval for step in dis.get_instructions(code) if step.opname.endswith("_GLOBAL"))
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from globals_in(constant)
