"""Keeping a node's candidates in one word, where they come from a filter such as

    [c for c in range(n) if is_open(c)]

Then they need no list, and a sifted loop hands over all of its hits at once. It is a bet that they rise and
stay below 64; as with an integer's width, losing it means compiling again.
"""

import ast
from typing import Any

from ..ir import Access, Op
from ..library import primitives as stubs
from ..types import INT, Ref, members
from .builder import Builder, Session
from .primitives import means
from .values import Value, constant

SITE = "moves"


def reconsider(session: Session) -> None:
    """After a round: decide from what it has seen how the next one keeps candidates."""
    cursor = session.root.cursor
    some = (
        [*cursor.path[:64], *(move for moves in cursor.untried[:8] for move in moves[:64])] if cursor else []
    )
    are_small = all(type(move) is int and 0 <= move < 64 for move in some)
    wanted = session.moves_count and not session.moves_differ and SITE not in session.widths
    session.moves_differ |= not are_small
    if (wanted and are_small) != session.moves_are_bits:
        session.moves_are_bits = wanted and are_small
        session.inference.changed = True


def is_candidates(b: Builder, node: ast.expr) -> bool:
    """Whether this expression is what `candidates()` returns straight to the engine."""
    caller, definition = b.frame.caller, b.frame.definition
    if not caller or not caller.definition.is_engine or definition.is_generator:
        return False
    called = getattr(getattr(caller.node, "func", None), "attr", None)
    returns = (
        part for statement in definition.body for part in ast.walk(statement) if isinstance(part, ast.Return)
    )
    return called == "candidates" and any(part.value is node for part in returns)


@means(stubs.moves_are_bits)
def _moves_are_bits(b: Builder) -> Value:
    return constant(b.session.moves_are_bits and _is_the_engines(b))


def _is_the_engines(b: Builder) -> bool:
    """Wrappers list candidates too, and may change the list."""
    return next(frame for frame in b.frame.chain() if not frame.definition.trusted).definition.is_engine


@means(stubs.notice)
def _notice(b: Builder, move: Value) -> None:
    if _is_the_engines(b):
        notice(b, move)


def notice(b: Builder, move: Value) -> None:
    atom: Any = move.atoms[0] if move.type is INT else None
    b.session.moves_differ |= members(move.type) != (INT,)
    b.session.moves_count |= isinstance(atom, Op) and [loop.counter for loop in b.loops] == [atom]


@means(stubs.collect)
def _collect(b: Builder, collector: Value, move: Value) -> None:
    assert isinstance(collector.type, Ref)
    if move.type is not INT:
        b.session.moves_differ = True
        b.fail()
    code = b.overflow_code(SITE, 64)
    b.op("collect", "", collector.atom, 1, move.atom, code, detail=Access(collector.type, "mask", 0))
