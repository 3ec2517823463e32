"""Syntax to typed IR.

    if self.used[v]:            items = load used.items;  size = load used.size
        return False            check (v, counted from the end if negative) < size, else IndexError
                                taken = load items[v];  branch taken

Lowering a function also finds its types, because every value is lowered with the type it has at that
point. Where that widens something that earlier code has relied on, the round is thrown away and run again.
Calls are expanded in place unless they recurse or are `shared`, and a generator is expanded around the
loop that consumes it.
"""

from typing import Any

from ..inference import Inference
from ..ir import Function
from ..live import Census, Root
from ..refusal import Refusal
from . import attributes, calls
from .builder import Builder, Dead, Session
from .numbers import SHIFTS
from .values import constant

MAX_ROUNDS = 60


def lower(entry: Any, root: Root, widths: dict[Any, int]) -> tuple[Function, Session]:
    """The IR of `entry(root.problem, root.cursor)` and of all that it calls. Without a cursor: of `entry()`."""
    inference = Inference()
    session = Session(inference, Census(inference, root), widths)
    for _ in range(MAX_ROUNDS):
        session.begin_round()
        function = Function("entry")
        b = Builder(session, function, 0)
        try:
            arguments = [attributes.outside(b, name) for name in ("problem", "cursor") if root.cursor]
            calls.call(b, constant(entry), arguments)
            b.leave([0])
        except Dead:
            pass
        except RecursionError:
            raise Refusal("the code is nested too deeply") from None
        if session.census.widest > widths.get(SHIFTS, 64):  # a program with wide masks will make more
            widths[SHIFTS] = session.census.widest
        elif not inference.changed:
            if session.refusal:
                raise session.refusal
            return function, session
    raise session.refusal or Refusal("the types do not settle")
