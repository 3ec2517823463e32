"""The match statement."""

import ast
from collections.abc import Sequence

from ..library import objects
from ..refusal import Refusal
from ..scopes import assigned
from ..types import ABSENT
from . import attributes, calls, expressions, iteration, operators, resuming, statements, variables
from .builder import Builder
from .merging import Label
from .values import Value, constant, is_exactly, items_of, known, struct

_MATCH_THEMSELVES = (bool, bytearray, bytes, dict, float, frozenset, int, list, set, str, tuple)


def match(b: Builder, node: ast.Match) -> None:
    subject = resuming.start(b, expressions.expression(b, node.subject))
    after = Label()
    for case in node.cases:
        mismatch = Label()
        b.attempt(after, lambda: _case(b, case, subject, mismatch))  # noqa: B023
        if not mismatch.edges:
            break
        b.place(mismatch)
    else:
        b.arrive(after)
    b.place(after)


def _case(b: Builder, case: ast.match_case, subject: Value, mismatch: Label) -> None:
    for name, value in _captures(b, case.pattern, subject, mismatch).items():
        variables.write(b, name, value)
    if case.guard:
        passed = Label()
        expressions.test(b, case.guard, passed, mismatch)
        b.place(passed)
    statements.block(b, case.body)


def _captures(b: Builder, pattern: ast.pattern, subject: Value, mismatch: Label) -> dict[str, Value]:
    """Go on only if the pattern matches. Its names are bound once all of it has."""
    names = sorted(assigned([pattern]))

    def as_row(found: dict[str, Value]) -> Value:
        return struct(Captures, [found[name] for name in names])

    if isinstance(pattern, ast.MatchAs):
        found = _captures(b, pattern.pattern, subject, mismatch) if pattern.pattern else {}
        return found | ({pattern.name: subject} if pattern.name else {})
    if isinstance(pattern, ast.MatchOr):
        matched = Label()
        for option in pattern.patterns:
            other = Label()
            b.attempt(matched, lambda: as_row(_captures(b, option, subject, other)))  # noqa: B023
            if not other.edges:
                break
            b.place(other)
        else:
            b.arrive(mismatch)
        return dict(zip(names, items_of(b.place(matched))))
    row = b.dispatch(subject, lambda member: as_row(_structure(b, pattern, member, mismatch)))
    return dict(zip(names, items_of(row)))


def _structure(b: Builder, pattern: ast.pattern, subject: Value, mismatch: Label) -> dict[str, Value]:
    def need(condition: Value) -> None:
        holds = Label()
        b.split(operators.truth(b, condition), holds, mismatch)
        b.place(holds)

    cls = attributes.python_class(subject.type)
    parts: list[tuple[ast.pattern, Value]] = []
    if isinstance(pattern, ast.MatchValue):
        need(operators.compare(b, "eq", subject, expressions.expression(b, pattern.value)))
    elif isinstance(pattern, ast.MatchSingleton):
        need(operators.boolean(operators.identical(b, subject, constant(pattern.value))))
    elif isinstance(pattern, ast.MatchSequence):
        need(constant(issubclass(cls, Sequence) and not issubclass(cls, str | bytes | bytearray)))
        count = len(pattern.patterns)
        star = next((at for at, part in enumerate(pattern.patterns) if isinstance(part, ast.MatchStar)), None)
        size = calls.helper(b, len, subject)
        need(
            operators.compare(
                b, *(("eq", size, constant(count)) if star is None else ("gt", size, constant(count - 2)))
            )
        )
        patterns = [
            ast.MatchAs(None, p.name) if isinstance(p, ast.MatchStar) else p for p in pattern.patterns
        ]
        parts += zip(patterns, iteration.unpack(b, subject, count, star))
    elif isinstance(pattern, ast.MatchMapping) and not pattern.rest:
        need(constant(hasattr(cls, "keys") and hasattr(cls, "__getitem__")))
        for node, part in zip(pattern.keys, pattern.patterns):
            key = expressions.expression(b, node)
            need(calls.helper(b, objects.has_key, subject, key))
            parts.append((part, operators.get_item(b, subject, key)))
    elif isinstance(pattern, ast.MatchClass):
        wanted = known(expressions.expression(b, pattern.cls))
        if not isinstance(wanted, type):
            raise Refusal("a class pattern needs a class that is known when compiling")
        need(constant(issubclass(cls, wanted)))
        names, positional = list(getattr(wanted, "__match_args__", ())), pattern.patterns
        if wanted in _MATCH_THEMSELVES and len(positional) == 1:
            parts, positional = [(positional[0], subject)], []
        if len(positional) > len(names):
            b.fail()
        for name, part in [*zip(names, positional), *zip(pattern.kwd_attrs, pattern.kwd_patterns)]:
            found = attributes.look_up(b, subject, name)
            parts.append(
                (part, b.dispatch(found, lambda v: b.goto(mismatch) if is_exactly(v, ABSENT) else v))
            )
    else:
        raise Refusal("a mapping pattern with **rest is not supported")
    return {name: value for part in parts for name, value in _captures(b, *part, mismatch).items()}


class Captures:
    """The class of the row of values that a pattern binds."""
