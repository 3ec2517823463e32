"""`check` for test suites, through Hypothesis. It needs the `testing` extra.

For example: `test_queens = contract_test(st.builds(Queens, st.integers(0, 8)))`.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, Generic

try:
    from hypothesis import HealthCheck, given, settings
    from hypothesis import strategies as st
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "backtrack.testing needs Hypothesis: install this package with its [testing] extra", name=error.name
    ) from error

from . import contract
from .checking import Report, check, examine
from .checking.subject import FOREVER, landmarks
from .checking.survey import Survey
from .checking.tree import match, shown
from .engine import listed
from .options import Options
from .problem import Move, Problem
from .state import State, frozen

__all__ = ["check_path", "contract_test", "following", "paths"]


def contract_test(problems: st.SearchStrategy[Problem[Any]], *, max_nodes: int = 300) -> Callable[[], None]:
    """A test that runs `check` on generated problems. Give it a name that pytest collects, or call it.

    Args:
        problems: A strategy of problems, such as `st.builds(Queens, st.integers(0, 8))`.
        max_nodes: The most nodes to check in each. No clock is involved, so a failure repeats.
    """
    if not isinstance(problems, st.SearchStrategy):
        raise TypeError(f"problems must be a strategy, such as st.builds(MyPuzzle, ...), not {problems!r}")

    @settings(deadline=None, suppress_health_check=[*settings().suppress_health_check, HealthCheck.too_slow])
    @given(problem=problems)
    def test(problem: Problem[Any]) -> None:
        check(problem, timeout=None, max_nodes=max_nodes)

    return test


class _Path(tuple[Move, ...], Generic[Move]):
    """Moves, with the values that they had when they were made: a move may be a list that changes."""

    values: list[Any]


def paths(problem: Problem[Move], *, max_length: int = 100) -> st.SearchStrategy[tuple[Move, ...]]:
    """A strategy of legal paths from the problem's present state. Failing paths shrink to short ones."""
    contract.validate(problem)

    @st.composite
    def path(draw: st.DrawFn) -> tuple[Move, ...]:
        made: list[Move] = []
        values = []
        with _excursion(problem) as (make, marks):
            while len(made) < max_length and (moves := _open_moves(problem)):
                choice = draw(st.integers(0, 20 * len(moves)))  # 0 ends the path
                if not choice:
                    break
                move = sorted(moves, key=lambda m: repr(frozen(m, marks)))[(choice - 1) % len(moves)]
                made.append(move)
                values.append(frozen(move, marks))
                make(move)
        drawn = _Path(made)
        drawn.values = values
        return drawn

    return path()


@contextmanager
def following(problem: Problem[Move], path: Sequence[Move]) -> Iterator[None]:
    """Make the moves of a path, and afterwards put the problem back as it was, whatever its undo does.

    Raises:
        ValueError: If a move is not among the candidates.
    """
    with _excursion(problem) as (make, marks):
        for depth, value in enumerate(_values(path, marks)):
            moves = [m for m in _open_moves(problem) if match([value], [frozen(m, marks)]) is not None]
            if not moves:
                raise ValueError(f"{shown(path[depth])} is no candidate after {shown(list(path[:depth]))}")
            make(moves[0])
        yield


def check_path(problem: Problem[Move], path: Sequence[Move]) -> Report:
    """`check`, on the nodes along one path and their children."""
    with following(problem, path):  # refuses a path that is not legal
        pass

    def explore(survey: Survey) -> None:
        survey.path = _values(path, survey.subject.landmarks)
        survey.walk(FOREVER)

    return examine(problem, explore, FOREVER)


def _values(path: Sequence[Any], marks: set[int]) -> list[Any]:
    return path.values if isinstance(path, _Path) else [frozen(move, marks) for move in path]


def _open_moves(problem: Any) -> list[Any]:
    if getattr(problem, "is_dead_end", None) and problem.is_dead_end():
        return []
    if problem.is_complete() and not getattr(problem, "extends_solutions", False):
        return []
    return listed(problem.candidates(), Options.width_limit)


@contextmanager
def _excursion(problem: Any) -> Iterator[tuple[Callable[[Any], None], set[int]]]:
    """Gives a function that makes a move, and the ids by which moves are frozen. Then takes all back."""
    contract.validate(problem)
    start = State(problem)
    with ExitStack() as way_back:
        way_back.callback(start.restore)

        def make(move: Any) -> None:
            problem.apply(move)
            way_back.callback(problem.undo, move)

        yield make, landmarks(start)
