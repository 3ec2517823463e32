"""Each method of `Search` as a function. The overloads let type checkers see the solution type."""

# A problem with snapshot() matches both overloads of a function, and the first is the one meant.
# mypy: disable-error-code="overload-overlap"

from collections.abc import Callable, Generator
from typing import Any, Unpack, overload

from .estimation import Estimate
from .optimize import Best
from .options import Keywords
from .problem import Move, Problem, Snapshotting, Solution
from .search import Search


@overload
def solutions(
    problem: Snapshotting[Any, Solution], **options: Unpack[Keywords]
) -> Generator[Solution, None, None]: ...
@overload
def solutions(
    problem: Problem[Move], **options: Unpack[Keywords]
) -> Generator[tuple[Move, ...], None, None]: ...
def solutions(problem: Any, **options: Any) -> Any:
    """The solutions one by one. While you hold one, the problem stands at it."""
    return Search(problem, **options).solutions()


@overload
def all_solutions(problem: Snapshotting[Any, Solution], **options: Unpack[Keywords]) -> list[Solution]: ...
@overload
def all_solutions(problem: Problem[Move], **options: Unpack[Keywords]) -> list[tuple[Move, ...]]: ...
def all_solutions(problem: Any, **options: Any) -> Any:
    """Every solution."""
    return Search(problem, **options).all_solutions()


@overload
def first(problem: Snapshotting[Any, Solution], **options: Unpack[Keywords]) -> Solution | None: ...
@overload
def first(problem: Problem[Move], **options: Unpack[Keywords]) -> tuple[Move, ...] | None: ...
def first(problem: Any, **options: Any) -> Any:
    """The first solution, or None if there is none."""
    return Search(problem, **options).first()


def count(problem: Problem[Any], **options: Unpack[Keywords]) -> int:
    """The exact number of solutions."""
    return Search(problem, **options).count()


@overload
def minimize(
    problem: Snapshotting[Any, Solution],
    watch: Callable[[Best[Solution]], object] | None = None,
    **options: Unpack[Keywords],
) -> Best[Solution] | None: ...
@overload
def minimize(
    problem: Problem[Move],
    watch: Callable[[Best[tuple[Move, ...]]], object] | None = None,
    **options: Unpack[Keywords],
) -> Best[tuple[Move, ...]] | None: ...
def minimize(problem: Any, watch: Any = None, **options: Any) -> Any:
    """The solution with the least `objective()`, or None. `watch` is given each improvement."""
    return Search(problem, **options).minimize(watch)


@overload
def maximize(
    problem: Snapshotting[Any, Solution],
    watch: Callable[[Best[Solution]], object] | None = None,
    **options: Unpack[Keywords],
) -> Best[Solution] | None: ...
@overload
def maximize(
    problem: Problem[Move],
    watch: Callable[[Best[tuple[Move, ...]]], object] | None = None,
    **options: Unpack[Keywords],
) -> Best[tuple[Move, ...]] | None: ...
def maximize(problem: Any, watch: Any = None, **options: Any) -> Any:
    """The solution with the greatest `objective()`, or None. `watch` is given each improvement."""
    return Search(problem, **options).maximize(watch)


@overload
def sample(problem: Snapshotting[Any, Solution], k: int, **options: Unpack[Keywords]) -> list[Solution]: ...
@overload
def sample(problem: Problem[Move], k: int, **options: Unpack[Keywords]) -> list[tuple[Move, ...]]: ...
def sample(problem: Any, k: int, **options: Any) -> Any:
    """`k` independent, uniformly random solutions, so repeats are possible. Empty if there is none."""
    return Search(problem, **options).sample(k)


def estimate(problem: Problem[Any], probes: int | None = None, **options: Unpack[Keywords]) -> Estimate:
    """The size of the tree and the time to search it, from random paths."""
    return Search(problem, **options).estimate(probes)
