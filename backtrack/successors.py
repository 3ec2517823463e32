"""Problems made of functions over immutable states, with no undo to write."""

from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

State = TypeVar("State")


class Successors(Generic[State]):
    """A move is the next state, and the problem is the list of states so far."""

    def __init__(
        self, start: State, successors: Callable[[State], Iterable[State]], is_goal: Callable[[State], object]
    ) -> None:
        self.states = [start]
        self.successors = successors
        self.is_goal = is_goal

    def candidates(self) -> Iterable[State]:
        return self.successors(self.states[-1])

    def apply(self, state: State) -> None:
        self.states.append(state)

    def undo(self, state: State) -> None:
        self.states.pop()

    def is_complete(self) -> bool:
        return self.is_goal(self.states[-1])  # type: ignore[return-value]

    def snapshot(self) -> tuple[State, ...]:
        return tuple(self.states)

    snapshot.gives_states = True  # type: ignore[attr-defined]


class KeyedSuccessors(Successors[State]):
    key: Callable[[State], Hashable]

    def state_key(self) -> Hashable:
        return self.key(self.states[-1])


def from_successors(
    start: State,
    successors: Callable[[State], Iterable[State]],
    is_goal: Callable[[State], object],
    *,
    key: Callable[[State], Hashable] | None = None,
) -> Successors[State]:
    """A problem whose solutions are the tuples of states from `start` to a goal.

    Args:
        start: The first state.
        successors: Gives the states one move away. It must not change its argument.
        is_goal: Whether a state ends a solution.
        key: Gives a state's `state_key()`, which turns memoizing on. Often `lambda state: state`.
    """
    for name, function in {"successors": successors, "is_goal": is_goal, "key": key}.items():
        if not callable(function) and (name != "key" or key is not None):
            raise TypeError(f"{name} must be a function of a state, not {type(function).__name__}")
    if key is None:
        return Successors(start, successors, is_goal)
    problem = KeyedSuccessors(start, successors, is_goal)
    problem.key = key
    return problem
