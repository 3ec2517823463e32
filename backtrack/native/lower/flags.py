"""Switches such as `if self.verbose:`. What stands behind one that is off need not compile."""

import ast
from inspect import getattr_static

from ..types import ABSENT, Ref
from .builder import Builder


def is_off(b: Builder, test: ast.expr) -> bool:
    """Whether the test needs an attribute or a global that is false now."""
    definition = b.frame.definition
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        return any(is_off(b, part) for part in test.values)
    if isinstance(test, ast.Name) and test.id not in definition.locals.union(definition.free):
        return _is_false(definition.namespace.get(test.id, ABSENT))
    if isinstance(test, ast.Attribute) and isinstance(test.value, ast.Name):
        holder = b.get((b.frame, test.value.id)).type
        if isinstance(holder, Ref) and (instances := b.session.census.instances.get(holder.cls)):
            return all(_is_false(getattr_static(one, test.attr, ABSENT)) for one in instances.values())
    return False


def _is_false(value: object) -> bool:
    return value is None or value is False or type(value) is int and value == 0
