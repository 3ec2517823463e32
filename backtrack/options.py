"""The keyword options of a search, and their checks."""

import os
from collections.abc import Callable
from operator import index
from typing import TYPE_CHECKING, Any, Literal, TypedDict, get_args

if TYPE_CHECKING:
    from .progress import Progress

Backend = Literal["auto", "python", "native"]
Strategy = Literal["dfs", "deepening", "discrepancy", "restarts"]


class Keywords(TypedDict, total=False):
    """The options as type checkers see them."""

    backend: Backend
    timeout: float | None
    max_nodes: int | None
    max_depth: int | None
    depth_limit: int
    width_limit: int
    strategy: Strategy
    seed: int | None
    memo: bool
    memo_limit: int
    workers: int
    executor: Any
    checkpoint: str | os.PathLike[str] | None
    checkpoint_interval: float
    progress: "bool | Callable[[Progress], object] | None"


class Options:
    """The keywords that every search takes, once checked. The class attributes are the defaults.

    Attributes:
        backend: `"python"`, `"native"`, or `"auto"`, which compiles once that pays.
        timeout: Seconds of searching after which `LimitReached` is raised.
        max_nodes: Nodes after which `LimitReached` is raised.
        max_depth: Ask only for solutions of at most this many moves.
        depth_limit: A path longer than this is taken for a runaway descent.
        width_limit: More candidates than this at one node are taken for an endless `candidates()`.
        strategy: The order of the search: `"dfs"`, `"deepening"`, `"discrepancy"` or `"restarts"`.
        seed: Shuffles the candidates, and makes `sample` and `estimate` repeatable.
        memo: Whether to use `state_key()`.
        memo_limit: About how many bytes the table of keys may take.
        workers: How many threads or processes search at once; -1 is one for every core.
        executor: A `concurrent.futures.Executor` or a Dask `Client` whose workers are to search.
        checkpoint: A file to which the search is saved, and from which the same call resumes.
        checkpoint_interval: Seconds between two saves.
        progress: True for a bar, or a function that is given a `Progress` five times a second.
    """

    backend: Backend = "auto"
    timeout: float | None = None
    max_nodes: int | None = None
    max_depth: int | None = None
    depth_limit: int = 3_000_000
    width_limit: int = 10_000_000
    strategy: Strategy = "dfs"
    seed: int | None = None
    memo: bool = True
    memo_limit: int = 500_000_000
    workers: int = 1
    executor: Any = None
    checkpoint: str | None = None
    checkpoint_interval: float = 10.0
    progress: "bool | Callable[[Progress], object] | None" = None

    def __init__(self, **given: Any) -> None:
        for name, value in given.items():
            if name not in _CHECKS:
                raise TypeError(f"unknown option {name!r}; the options are {', '.join(_CHECKS)}")
            if value is not None or getattr(Options, name) is not None:
                setattr(self, name, _CHECKS[name](name, value))

    def but(self, **changes: Any) -> "Options":
        """These options with some replaced."""
        return Options(**{**vars(self), **changes})

    @property
    def spreads(self) -> bool:
        """Whether workers search copies of the problem."""
        return self.workers != 1 or self.executor is not None

    @property
    def is_long(self) -> bool:
        """Whether the search is to be cut into jobs, for workers or for a checkpoint."""
        return self.spreads or self.checkpoint is not None


def _one_of(*choices: str) -> Callable[[str, Any], Any]:
    def check(name: str, value: Any) -> Any:
        if not isinstance(value, str) or value not in choices:
            raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
        return value

    return check


def whole(name: str, value: Any) -> int:
    if isinstance(value, float) and value.is_integer():  # max_nodes=1e6
        value = int(value)
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if value < 0:
        raise ValueError(f"{name} must be 0 or more, not {value!r}")
    return min(index(value), 1 << 62)


def _integer(name: str, value: Any) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer, not {value!r}")
    return index(value)


def _flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return value


def _seconds(name: str, value: Any) -> float:
    if isinstance(value, bool) or not hasattr(value, "__float__"):
        raise TypeError(f"{name} must be a number of seconds, not {value!r}")
    if not value >= 0:
        raise ValueError(f"{name} must be 0 or more seconds, not {value!r}")
    return float(value)


def _workers(name: str, value: Any) -> int:
    count = _integer(name, value)
    if not (count == -1 or 1 <= count <= 100_000):
        raise ValueError(f"{name} must be from 1 to 100,000, or -1 for every core, not {value!r}")
    return count


def _executor(name: str, value: Any) -> Any:
    if isinstance(value, type) or not callable(getattr(value, "submit", None)):
        raise TypeError(f"{name} must be a concurrent.futures.Executor or a Dask Client, not {value!r}")
    return value


def _path(name: str, value: Any) -> str:
    if not isinstance(value, str | os.PathLike):
        raise TypeError(f"{name} must be the path of a file, not {value!r}")
    if not os.fspath(value):
        raise ValueError(f"{name} must be the path of a file, not an empty string")
    return os.fsdecode(value)


def _listener(name: str, value: Any) -> Any:
    if not isinstance(value, bool) and not callable(value):
        raise TypeError(f"{name} must be True, False or a function that takes a Progress, not {value!r}")
    return None if value is False else value


_CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "backend": _one_of("auto", "python", "native"),
    "timeout": _seconds,
    "max_nodes": whole,
    "max_depth": whole,
    "depth_limit": whole,
    "width_limit": whole,
    "strategy": _one_of(*get_args(Strategy)),
    "seed": _integer,
    "memo": _flag,
    "memo_limit": whole,
    "workers": _workers,
    "executor": _executor,
    "checkpoint": _path,
    "checkpoint_interval": _seconds,
    "progress": _listener,
}
