"""Copying an object of the user's class, with all its attributes, also those that no code names."""

from typing import Any

from ..live import NAMES
from ..refusal import Refusal
from ..types import ABSENT, Ref, Static, describe, members
from . import attributes, calls
from .builder import Builder
from .values import Value, is_exactly

_HOOKS = (
    "__copy__",
    "__deepcopy__",
    "__reduce__",
    "__reduce_ex__",
    "__getstate__",
    "__setstate__",
    "__new__",
)


def clone(b: Builder, original: Value, convert: Value) -> Value:
    kind = original.type
    if not isinstance(kind, Ref) or not attributes.is_users(kind) or not _is_plain(kind.cls):
        raise Refusal(f"copying a {describe(kind)} is not supported")
    b.session.cloned.add(kind.cls)
    names = dict(b.session.assigned.get(kind.cls, {}))
    if live := b.inference.read(b.session.census.field(kind, NAMES)):
        for row in members(live):
            names |= dict.fromkeys(row.value._fields if isinstance(row, Static) else ())
    made = attributes.allocate(b, kind.cls)
    for name in names:
        value = attributes.load(b, original, name)
        value = b.dispatch(
            value, lambda one: one if is_exactly(one, ABSENT) else calls.call(b, convert, [one])
        )
        attributes.store(b, made, name, value)
    return made


def _is_plain(cls: Any) -> bool:
    unusual = hasattr(cls, "__del__") or hasattr(cls, "__getattr__") or cls is object
    return not unusual and all(getattr(cls, hook, None) is getattr(object, hook, None) for hook in _HOOKS)
