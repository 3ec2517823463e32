"""Refusing what `state_key()` returns if it cannot tell one state from another."""

import reprlib
from collections.abc import Callable
from enum import Enum
from operator import is_
from types import FunctionType, MethodType, SimpleNamespace
from typing import Any

from .errors import ContractError

AUDITED_NODES = 16

LIVE_KEY = "state_key() returned an object that apply() then changed; return a tuple of its contents"

_PLAIN = frozenset({int, bool, float, str, bytes, type(None)})


class Audit:
    """Watches the objects in the root's key over a walk's first nodes, since keys are kept, not copied.

    One that is hashed by its contents must not change at all. Those that are hashed by identity may be a
    graph's nodes, whatever happens to them. But if they are the same ones in every state while their
    contents change, they are the live board, and all states would pass for one.
    """

    def __init__(self, state_key: Callable[[], Any], objects: list[Any]) -> None:
        self.state_key, self.left = state_key, AUDITED_NODES
        self.hashed = [(part, hash(part)) for part in objects if _may_change(part)]
        self.fixtures = _by_identity(objects)
        self.before: Any = None
        self.changed = False

    def goes_on(self, finished: bool) -> bool:
        """Look at the problem after one more node. Whether to do so again."""
        self.left = 0 if finished else self.left - 1
        if any(hash(part) != was for part, was in self.hashed):
            raise ContractError(LIVE_KEY)
        if self.fixtures:
            self._compare_fixtures()
        if self.fixtures and self.changed and not self.left:
            raise ContractError(LIVE_KEY)
        return bool(self.left and (self.hashed or self.fixtures))

    def _compare_fixtures(self) -> None:
        try:
            now = _by_identity(_objects_in(self.state_key()))
        except Exception:  # a dead end or a solution need not have a key
            return
        if len(now) != len(self.fixtures) or not all(map(is_, now, self.fixtures)):
            self.fixtures = []
        elif self.before is None:
            from .state import State

            self.before = State(SimpleNamespace(objects=now))
        else:
            self.changed = self.changed or bool(self.before.touched() and self.before.residue())


def audit_for(problem: Any) -> Audit | None:
    """Refuse the root's key if it is plainly wrong. If it holds objects, give an audit for them."""
    key = problem.state_key()
    try:
        hash(key)
    except TypeError as error:
        raise ContractError(
            f"state_key() returned {reprlib.repr(key)}, which cannot be a key ({error}); "
            "use ints, strings, tuples and frozensets"
        ) from None
    owner, objects = getattr(problem.state_key, "__self__", problem), _objects_in(key)
    if any(part is owner or (type(part) is MethodType and part.__self__ is owner) for part in objects):
        raise ContractError(
            "state_key() returned the problem itself or one of its methods, which is the same object "
            "in every state; return a value, such as a tuple"
        )
    audit = Audit(problem.state_key, objects)
    return audit if audit.hashed or audit.fixtures else None


def _objects_in(key: Any) -> list[Any]:
    objects, waiting = [], [key]
    while waiting:
        part = waiting.pop()
        if type(part) in _PLAIN or isinstance(part, Enum | type):
            continue
        if isinstance(part, tuple | frozenset):
            waiting += part
        elif (declared := getattr(part, "__dataclass_params__", None)) and declared.frozen and declared.eq:
            fields = part.__dataclass_fields__.values()
            waiting += [getattr(part, field.name, None) for field in fields if field.compare]
        else:
            objects.append(part)
    return objects


def _may_change(part: Any) -> bool:
    """Whether an object is hashed by its contents, and nothing says that they stay as they are."""
    method: Any = type(part).__hash__
    return type(method) is FunctionType and method.__module__ != "fractions"


def _by_identity(objects: list[Any]) -> list[Any]:
    plain: Any = object.__hash__
    return [part for part in objects if type(part).__hash__ is plain]
