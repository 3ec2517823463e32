"""State that a class keeps outside its instances: class attributes, globals and closed-over variables."""

import sys
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache
from types import CodeType, FunctionType, MethodType, ModuleType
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
    """The data that the object's methods can reach by name, also through the user's other functions."""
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
                if name not in ("__init__", "__post_init__") and not name.startswith("_repr_"):
                    functions.append(member)
            elif not name.startswith(("__", "_abc_", "_is_")) and is_data(member):
                label = f"{owner.__name__}.{name}"
                found.setdefault(label, Variable(label, owner, name))
    for function in functions:  # the list grows as helpers turn up
        for variable in _named_by(function, kind):
            value = variable.get()
            if isinstance(value := value.__func__ if type(value) is MethodType else value, FunctionType):
                if is_own(str(value.__module__), function) and value not in functions:
                    functions.append(value)
            elif value is not MISSING and is_data(value) and not variable.label.startswith(("__", "@")):
                if found.setdefault(variable.label, variable).home is not variable.home:
                    label = f"{function.__qualname__}'s {variable.label}"
                    found.setdefault(label, variable._replace(label=label))
    return tuple(found.values())


def _named_by(function: FunctionType, kind: type) -> list[Variable]:
    """Its globals and closed-over variables, and what it may mean in the classes and modules among them."""
    code = function.__code__
    named = [Variable(name, function.__globals__, name) for name in dict.fromkeys(globals_in(code))]
    for name, cell in zip(code.co_freevars, function.__closure__ or ()):
        named.append(Variable(name, cell, "cell_contents"))
    names = dict.fromkeys(name for inner in nested_code(code) for name in inner.co_names)
    attributes = [name for name in names if not name.startswith("__")]
    entered: list[Any] = [*kind.__mro__]
    for variable in named:  # the list grows
        home = variable.get()
        if not isinstance(home, type | ModuleType) or home in entered:
            continue
        entered.append(home)
        if isinstance(home, ModuleType):
            if is_own(home.__name__, function):
                inside = [name for name in attributes if name in vars(home)]
                named += [Variable(f"{variable.label}.{name}", vars(home), name) for name in inside]
        elif is_own(home.__module__, function) and not issubclass(home, Enum):
            inside = [name for name in attributes if name in vars(home)]
            named += [Variable(f"{home.__name__}.{name}", home, name) for name in inside]
    return named


def nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


def is_own(module: str, beside: FunctionType | type) -> bool:
    """Whether a module is the user's own, or in one package with a definition that is taken to be."""
    package = module.partition(".")[0]
    if package == str(beside.__module__).partition(".")[0] != "backtrack":
        return module not in sys.stdlib_module_names or module == "__main__"
    return not is_installed(module)


@lru_cache(maxsize=256)
def is_installed(module: str) -> bool:
    """Whether a module is a library's, or ours, rather than the user's own."""
    package = module.partition(".")[0]
    place = str(getattr(sys.modules.get(module), "__file__", ""))
    if package == "backtrack" or (package in sys.stdlib_module_names and package != "__main__"):
        return True
    return package != "__main__" and ("site-packages" in place or "dist-packages" in place)


def _undecorated(member: Any) -> Any:
    if isinstance(member, staticmethod | classmethod):
        return member.__func__
    return member.fget if isinstance(member, property) and isinstance(member.fget, FunctionType) else member


def is_data(value: Any) -> bool:
    return not (callable(value) or isinstance(value, ModuleType) or hasattr(type(value), "__get__"))


def globals_in(code: CodeType) -> Iterator[str]:
    import dis

    for inner in nested_code(code):
        yield from (step.argval for step in dis.get_instructions(inner) if step.opname.endswith("_GLOBAL"))
