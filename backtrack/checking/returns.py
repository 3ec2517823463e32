"""Telling a forgotten `return` from a method that says no by returning None."""

import dis
from itertools import pairwise
from typing import Any

_COMPUTED = object()


def results(method: Any) -> list[Any]:
    """What the method's return statements give: constants as themselves, all else as one marker."""
    code = getattr(method, "__code__", None)
    if code is None:
        return [_COMPUTED]
    found = []
    for before, step in pairwise(dis.get_instructions(code)):
        if step.opname == "RETURN_CONST":
            found.append(step.argval)
        elif step.opname == "RETURN_VALUE":
            constant = before.opname in ("LOAD_CONST", "LOAD_SMALL_INT") and not step.is_jump_target
            found.append(before.argval if constant else _COMPUTED)
    return found


def cannot_say_yes(method: Any) -> bool:
    return not any(results(method))


def has_a_yes(method: Any) -> bool:
    """Whether the method has a `return True` of its own."""
    return any(result and result is not _COMPUTED for result in results(method))
