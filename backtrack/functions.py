"""Each method of `Search` as a function. The overloads let type checkers see the solution type."""

from collections.abc import Generator
from typing import Any, Unpack, overload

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
