"""The search loop. The native back end compiles this very source together with the problem's methods."""

from collections.abc import Iterable
from itertools import islice
from types import GeneratorType
from typing import Any

from .cursor import Cursor
from .errors import ContractError, LimitReached


# --8<-- [start:explore]
def explore(problem: Any, cursor: Cursor, depth: int) -> bool:
    """Search the subtree at which the problem stands.

    True: the subtree is finished and the problem is as it was.
    False: the slice is over. Nothing was undone, and the cursor holds what remains.
    """
    if cursor.nodes >= cursor.stop or depth > cursor.ceiling:
        cursor.fresh = True
        return False
    cursor.nodes += 1

    if cursor.prunes and problem.is_dead_end():
        cursor.dead_ends += 1
        return True
    if problem.is_complete():
        cursor.solutions += 1
        if not cursor.extends or depth == cursor.max_depth:
            cursor.at_solution = cursor.stops
            return not cursor.stops
        solved = True
    elif depth == cursor.max_depth:
        cursor.dead_ends += 1
        return True
    else:
        solved = False

    moves = listed(problem.candidates(), cursor.width_limit)
    if solved:
        if cursor.stops:
            cursor.at_solution = True
            cursor.leave(moves, 0)
            return False
    elif not moves:
        cursor.dead_ends += 1
        return True

    tried = 0
    for move in moves:
        tried += 1
        problem.apply(move)
        if not explore(problem, cursor, depth + 1):
            cursor.leave(moves, tried)
            return False
        problem.undo(move)
    return True
    # --8<-- [end:explore]


def resume(problem: Any, cursor: Cursor) -> None:
    """Run one slice: call `explore` on each subtree that the cursor has waiting."""
    cursor.at_solution = False
    while cursor.fresh or step(problem, cursor):
        cursor.fresh = False
        depth = len(cursor.path)
        if cursor.deepest < depth <= cursor.depth_limit and cursor.nodes < cursor.stop:
            cursor.deepest = depth  # explore stops short of a new record, so it need not watch for one
        cursor.ceiling = min(depth + cursor.frames, cursor.deepest)
        if explore(problem, cursor, depth):
            continue
        cursor.turn(depth)
        cursor.height = len(cursor.path)
        if cursor.at_solution:
            if cursor.take is None:
                return
            cursor.found.append(cursor.take(problem, cursor))
            cursor.at_solution = False
        elif cursor.nodes >= cursor.stop or cursor.runs_away():
            return
    cursor.height = 0
    cursor.finished = True


def step(problem: Any, cursor: Cursor) -> bool:
    """Back up to the nearest untried move and make it. False if there is none."""
    path, untried = cursor.path, cursor.untried
    while untried:
        if len(untried) == len(path):
            move = path.pop()
            problem.undo(move)
        if untried[-1]:
            move = untried[-1].pop()
            cursor.waiting -= 1
            problem.apply(move)
            path.append(move)
            return True
        untried.pop()
    return False


def listed(candidates: Iterable[Any], limit: int) -> list[Any]:
    """The candidates in a list of our own, so that `apply` may change their container."""
    if type(candidates) is list and len(candidates) <= limit:
        return [*candidates]
    if type(candidates) is GeneratorType:  # for the usual few moves, this loop is quicker than islice
        moves = []
        for move in candidates:
            moves.append(move)
            if len(moves) > limit:
                break
    else:
        try:
            moves = [*islice(candidates, limit + 1)]
        except TypeError as error:
            if hasattr(candidates, "__iter__") or error.__traceback__.tb_next:  # type: ignore[union-attr]
                raise
            hint = "is a return missing?" if candidates is None else "return a list or yield the moves"
            raise ContractError(f"candidates() returned {candidates!r}, not an iterable; {hint}") from None
    if len(moves) > limit:
        raise LimitReached(
            f"candidates() gave more than {limit:,} moves at one node. Is it endless? "
            "If not, raise width_limit.",
            "width_limit",
        )
    return moves
