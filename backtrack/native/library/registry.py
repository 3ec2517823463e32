"""How library code declares what it stands for.

A *model* is a class that stands for a built-in type in machine code. Its methods are compiled, never run.
It also says how objects travel, in static methods that Python does run:

    pack(obj)                 the fields of the model, as a dict; arrays are `Buffer`s
    unpack(**fields)          immutable types: the object again. Arrays arrive as `Stored`
    blank(), fill(obj, **fields)    mutable types: a new object; and making one hold these fields

Methods whose names begin with an underscore, and fields, are hidden from users' code.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol, TypeVar

T = TypeVar("T")

MODELS: dict[Any, Any] = {}
"""By Python type, or by its dotted name if we do not import it."""

FUNCTIONS: dict[Any, Any] = {}
"""By Python callable, or by its dotted name."""


class Buffer:
    """A fixed-size array, indexed without checks. In `pack`, `ABSENT` leaves an element empty."""

    storage: str | None = None  # a struct format letter, for subclasses that hold raw numbers
    pooled = True  # the compiler takes all buffers of one such subclass for one another

    def __init__(self, values: Sequence[Any]) -> None:
        self.values = values


class Stored(Protocol):
    """A buffer on its way back to Python."""

    def read(self, stop: int, start: int = 0) -> list[Any]: ...
    def pick(self, indices: Iterable[int]) -> list[Any]: ...
    def raw(self, count: int) -> memoryview: ...


def models(python: Any, fields: str | None = None) -> Callable[[T], T]:
    """Let a class stand for a Python type (None: for none that users can hold).

    With `fields` its instances are immutable rows of these fields, passed by value and made by calling
    the class on them. Without, they live on the heap and are made by their `__init__`.
    """

    def register(cls: Any) -> Any:
        cls._model = True
        cls._fields = None if fields is None else tuple(fields.split())
        if python is not None:
            cls._python = python
            MODELS[python] = cls
        return cls

    return register


def implements(*originals: Any) -> Callable[[T], T]:
    """Compile this function wherever one of the originals is called."""

    def register(function: T) -> T:
        FUNCTIONS.update(dict.fromkeys(originals, function))
        return function

    return register


def shared(function: T) -> T:
    """Compile this once for each set of argument types, rather than into every caller."""
    function._shared = True  # type: ignore[attr-defined]
    return function


def cold(function: T) -> T:
    """Like `shared`, for what seldom runs: it is kept small, and LLVM never copies it into a caller."""
    function._cold = True  # type: ignore[attr-defined]
    return shared(function)


def per_type(function: T) -> T:
    """Compile this once for each type that an argument can have, so that inside it has just one."""
    function._per_type = True  # type: ignore[attr-defined]
    return function


def raw(function: T) -> T:
    """In this function + - * << wrap round at 64 bits, and // % >> are not checked."""
    function._raw = True  # type: ignore[attr-defined]
    return function


def lookup(table: dict[Any, Any], original: Any) -> Any:
    module = getattr(original, "__module__", None)
    if "numpy" in (module, type(original).__module__):
        __import__(f"{__package__}.arrays")
    try:
        found = table.get(original)
    except TypeError:  # unhashable
        return None
    return found or table.get(f"{module}.{getattr(original, '__name__', '')}")


def is_model(cls: Any) -> bool:
    return isinstance(cls, type) and getattr(cls, "_model", False) is True
