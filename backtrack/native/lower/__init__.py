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

from ..ir import Function, reachable
from ..library.registry import is_model
from ..live import Root
from ..refusal import Refusal
from . import attributes, calls, moves, resuming
from . import hashing as hashing  # its meanings register themselves
from .builder import Builder, Dead, Restart, Session
from .numbers import SHIFTS
from .values import constant

MAX_ROUNDS = 60


def lowered(entry: Any, session: Session) -> Function:
    """The IR of `entry(problem, cursor)`; with no cursor, of `entry()`."""
    root, widths = session.root, session.widths
    for _ in range(MAX_ROUNDS):
        session.begin_round()
        function = Function("entry")
        b = Builder(session, function, 0)
        try:
            if root.cursor:
                room = b.op("control", "i64", detail="room")
                b.op("set", "", b.op("sub", "i64", b.op("stack", "i64"), room), detail="floor")
            arguments = [attributes.outside(b, name) for name in ("problem", "cursor") if root.cursor]
            calls.call(b, constant(entry), arguments)
            b.leave([0])
        except Dead:
            pass
        except Restart:
            session.begin_afresh()
            continue
        except RecursionError:
            raise Refusal("the code is nested too deeply") from None
        moves.reconsider(session)
        if session.census.widest > widths.get(SHIFTS, 64):  # a program with wide masks will make more
            widths[SHIFTS] = session.census.widest
        elif not session.inference.changed and resuming.are_distinct(reachable(function)):
            if refusal := session.census.refusal or session.refusal:
                raise refusal
            _check_state(session)
            for part in reachable(function):
                resuming.cut(session, part)
            return function
    raise session.refusal or Refusal("the types do not settle")


def _check_state(session: Session) -> None:
    """Refuse if something that exists only in machine code can be in the state between two nodes."""
    refs = [session.inference.shared(Root)]
    seen = set(refs)
    for ref in refs:
        if reason := getattr(ref.cls, "_stays", None) if is_model(ref.cls) else None:
            raise Refusal(
                reason, next((at for made, at in session.sites.items() if made.find() is ref), None)
            )
        held = {part for slot in ref.fields.values() if slot.type for part in slot.type.refs()} - seen
        refs += held
        seen |= held
