"""Statements. Each kind has one function here; any other kind is refused."""

import ast
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any

from ..ir import FIRST_EXCEPTION, Atom
from ..library.registry import is_model
from ..refusal import Refusal
from ..scopes import assigned, walk
from ..types import ABSENT
from . import attributes, expressions, flags, iteration, operators, patterns, resuming, variables
from .builder import Builder, Handler
from .merging import Label, Loop
from .values import MISSING, NOTHING, Value, items_of, known

_KINDS: dict[type, Callable[[Builder, Any], object]] = {}


def _lowers(*kinds: type) -> Callable[[Any], Any]:
    return lambda function: _KINDS.update(dict.fromkeys(kinds, function)) or function


def block(b: Builder, body: list[ast.stmt]) -> None:
    frame = b.frame
    outer = frame.node
    try:
        for node in body:
            frame.node = node
            if type(node) not in _KINDS:
                raise Refusal(f"this kind of statement ({type(node).__name__.lower()}) is not supported")
            _KINDS[type(node)](b, node)
    except Refusal as refusal:
        b.note_refusal(refusal)
    except (AssertionError, AttributeError, LookupError, TypeError, ValueError) as error:
        fault = Refusal(f"the compiler itself failed here, with {error!r}")  # the search can still run
        fault.__cause__ = error
        b.note_refusal(fault)
    finally:
        frame.node = outer


@_lowers(ast.Pass, ast.Global, ast.Nonlocal)
def _nothing(b: Builder, node: ast.stmt) -> None:
    pass


@_lowers(ast.Expr)
def _expression(b: Builder, node: ast.Expr) -> None:
    if isinstance(node.value, ast.YieldFrom):  # only as a statement, since generators' results are dropped
        assert b.frame.consumer
        iteration.each(b, expressions.iterable(b, node.value.value), (), b.frame.consumer)
    elif not isinstance(node.value, ast.Constant):
        expressions.expression(b, node.value)


@_lowers(ast.Assign)
def _assignment(b: Builder, node: ast.Assign) -> None:
    value = expressions.expression(b, node.value)
    if len(node.targets) > 1:
        value = resuming.start(b, value)
    for target in node.targets:
        assign(b, target, value)


def assign(b: Builder, target: ast.expr, value: Value) -> None:
    if isinstance(target, ast.Name):
        variables.write(b, target.id, value)
    elif isinstance(target, ast.Attribute):
        attributes.assign(b, expressions.expression(b, target.value), target.attr, value)
    elif isinstance(target, ast.Subscript):
        operators.set_item(
            b, expressions.expression(b, target.value), expressions.expression(b, target.slice), value
        )
    else:
        assert isinstance(target, ast.Tuple | ast.List)
        star = next((at for at, part in enumerate(target.elts) if isinstance(part, ast.Starred)), None)
        for part, item in zip(target.elts, iteration.unpack(b, value, len(target.elts), star)):
            assign(b, part.value if isinstance(part, ast.Starred) else part, item)


@_lowers(ast.AugAssign)
def _augmented(b: Builder, node: ast.AugAssign) -> None:
    def updated(old: Value) -> Value:
        return operators.binary(
            b, expressions.BINARY[type(node.op)], old, expressions.expression(b, node.value), True
        )

    target = node.target
    if isinstance(target, ast.Name):
        return variables.write(b, target.id, updated(variables.read(b, target.id)))
    holder = expressions.expression(b, target.value)
    if isinstance(target, ast.Attribute):
        attributes.assign(b, holder, target.attr, updated(attributes.get(b, holder, target.attr)))
    else:
        key = expressions.expression(b, target.slice)
        if hasattr(holder.type.cls, "_fetch") and is_model(holder.type.cls):
            old, receipt = items_of(attributes.call_method(b, holder, "_fetch", key))
            attributes.call_method(b, holder, "_store", key, updated(old), receipt)
        else:
            operators.set_item(b, holder, key, updated(operators.get_item(b, holder, key)))


@_lowers(ast.Delete)
def _delete(b: Builder, node: ast.Delete) -> None:
    for target in node.targets:
        if isinstance(target, ast.Subscript):
            attributes.call_method(
                b,
                expressions.expression(b, target.value),
                "__delitem__",
                expressions.expression(b, target.slice),
            )
        elif isinstance(target, ast.Name):
            variables.read(b, target.id)
            variables.write(b, target.id, MISSING)
        elif isinstance(target, ast.Attribute):
            attributes.assign(b, expressions.expression(b, target.value), target.attr, MISSING)
        else:
            raise Refusal("del is supported only on names, attributes and items")


@_lowers(ast.If)
def _if(b: Builder, node: ast.If) -> None:
    def body() -> None:
        before = b.session.refusal
        try:
            block(b, node.body)
        finally:
            if b.session.refusal is not before and flags.is_off(b, node.test):
                b.session.refusal = before  # Python runs the node, should it ever get here

    expressions.either(b, node.test, body, lambda: block(b, node.orelse))


@lru_cache(maxsize=4096)
def _loop_facts(node: ast.stmt) -> tuple[set[str], bool]:
    """The names that a loop assigns, and whether it can run long between two chances to abort."""
    inner = sum(isinstance(part, ast.For | ast.comprehension) for part in ast.walk(node))
    return assigned([node]), inner > 1 or isinstance(node, ast.While)


def _turn(b: Builder, node: ast.For | ast.While, done: Label) -> None:
    frame, onward = b.frame, Label()
    if _loop_facts(node)[1] and not frame.definition.trusted and not frame.definition.is_engine:
        b.poll()
    frame.loops.append((onward, done))
    try:
        b.attempt(onward, lambda: block(b, node.body))
    finally:
        frame.loops.pop()
    b.place(onward)


@_lowers(ast.While)
def _while(b: Builder, node: ast.While) -> None:
    exhausted, done = Label(), Label()

    def turn(head: Loop) -> None:
        inside = Label()
        expressions.test(b, node.test, inside, exhausted)
        b.place(inside)
        _turn(b, node, done)
        b.goto(head)

    b.loop(_loop_facts(node)[0], turn)

    def otherwise() -> None:
        b.place(exhausted)
        block(b, node.orelse)

    b.attempt(done, otherwise)
    b.place(done)


@_lowers(ast.For)
def _for(b: Builder, node: ast.For) -> None:
    done = Label()

    def body(item: Value) -> None:
        assign(b, node.target, item)
        _turn(b, node, done)

    def whole() -> None:
        iteration.each(b, expressions.iterable(b, node.iter), _loop_facts(node)[0], body)
        block(b, node.orelse)

    b.attempt(done, whole)
    b.place(done)


@_lowers(ast.Break, ast.Continue)
def _jump(b: Builder, node: ast.stmt) -> None:
    b.goto(b.frame.loops[-1][isinstance(node, ast.Break)])


@_lowers(ast.Return)
def _return(b: Builder, node: ast.Return) -> None:
    value = expressions.expression(b, node.value) if node.value else NOTHING
    b.goto(b.frame.exit, NOTHING if b.frame.consumer else value)


@_lowers(ast.Match)
def _match(b: Builder, node: ast.Match) -> None:
    patterns.match(b, node)


@_lowers(ast.Assert)
def _assert(b: Builder, node: ast.Assert) -> None:
    if __debug__:
        expressions.either(b, node.test, lambda: None, lambda: _raise_with(b, AssertionError, [node.msg]))


@_lowers(ast.Raise)
def _raise(b: Builder, node: ast.Raise) -> None:
    """The exception is never made: if nothing here catches it, Python runs this line for real."""
    if node.exc is None and b.frame.handling:
        b.fail_with(b.frame.handling[-1], catchable=True)
    error = node.exc.func if isinstance(node.exc, ast.Call) else node.exc
    if not isinstance(error, ast.Name) or error.id in b.frame.definition.locals:
        b.fail()
    cls = known(expressions.expression(b, error))
    if not isinstance(cls, type) or not issubclass(cls, Exception) or getattr(node.exc, "keywords", None):
        b.fail()
    if hasattr(cls.__init__, "__code__") or hasattr(cls.__new__, "__code__"):
        b.fail()
    _raise_with(b, cls, [*getattr(node.exc, "args", ()), node.cause])


def _raise_with(b: Builder, error: type, parts: list[ast.expr | None]) -> None:
    """The message never blocks compiling. Only its effects matter, and only if something may catch it."""
    refusal = b.session.refusal
    try:
        for part in parts:
            if part and not _is_inert(part):
                expressions.expression(b, part) if b.session.catches else b.fail()
    finally:
        b.session.refusal = refusal
    b.fail(error)


@_lowers(ast.With)
def _with(b: Builder, node: ast.With) -> None:
    manager = node.items[0].context_expr
    simple = len(node.items) == 1 and not node.items[0].optional_vars
    if (
        not simple
        or not isinstance(manager, ast.Call)
        or known(expressions.expression(b, manager.func)) is not suppress
    ):
        raise Refusal("`with` is supported only for contextlib.suppress")
    _try(b, _suppressing(node, manager))


@lru_cache(maxsize=256)
def _suppressing(node: ast.With, manager: ast.Call) -> ast.Try:
    classes = ast.copy_location(ast.Tuple(manager.args, ast.Load()), manager)
    return ast.copy_location(ast.Try(node.body, [ast.ExceptHandler(classes, None, [])], [], []), node)


def _is_inert(node: ast.AST) -> bool:
    inert = ast.Constant | ast.JoinedStr | ast.FormattedValue | ast.Name | ast.expr_context
    return all(isinstance(part, inert) for part in ast.walk(node))


@_lowers(ast.Try)
def _try(b: Builder, node: ast.Try) -> None:
    if node.finalbody:
        return _finally(b, node)
    b.session.catches = True
    if any(isinstance(part, ast.Yield | ast.YieldFrom) for part in walk(node.body)):
        if any(
            getattr(h.type, "id", h.type) in (None, "BaseException", "GeneratorExit") for h in node.handlers
        ):
            raise Refusal("a generator that catches its own closing is not supported")
    raised, after = Handler(b.frame), Label()
    outer = b.handler

    def body() -> None:
        b.handler = raised
        try:
            block(b, node.body)
        finally:
            b.handler = outer
        block(b, node.orelse)

    b.attempt(after, body)
    b.attempt(after, lambda: _handle(b, b.place(raised).atom, node.handlers))
    b.place(after)


def _handle(b: Builder, code: Atom, handlers: list[ast.ExceptHandler]) -> None:
    if not handlers:
        b.fail_with(code, catchable=True)
    handler = handlers[0]
    classes = known(expressions.expression(b, handler.type)) if handler.type else BaseException
    if classes is ABSENT:
        raise Refusal("except needs classes that are known when compiling")
    if any(isinstance(part, ast.Name) and part.id == handler.name for part in walk(handler.body)):
        b.fail()  # it looks at the exception, so Python must make one
    caught: Atom = 0
    for number, error in enumerate(b.session.exceptions, FIRST_EXCEPTION):
        if issubclass(error, classes):
            caught = b.logic("or", caught, b.compare("eq", code, number))

    def body() -> None:
        if handler.name:
            variables.write(b, handler.name, MISSING)
        b.frame.handling.append(code)
        try:
            block(b, handler.body)
        finally:
            b.frame.handling.pop()

    b.branch(caught, body, lambda: _handle(b, code, handlers[1:]))


def _finally(b: Builder, node: ast.Try) -> None:
    """The final block is lowered once for each way out."""
    frame = b.frame
    if frame.consumer:
        raise Refusal("finally in a generator is not supported")
    onward = Label()
    outer = frame.exit, frame.loops, b.handler
    raised = Handler(frame)
    frame.exit, b.handler = Label(), raised
    frame.loops = [(Label(), Label())] * bool(frame.loops)
    ways = [(frame.exit, outer[0]), *zip(*frame.loops, *outer[1][-1:])]
    try:
        inner = ast.copy_location(ast.Try(node.body, node.handlers, node.orelse, []), node)
        b.attempt(onward, lambda: _try(b, inner) if node.handlers else block(b, node.body))
    finally:
        frame.exit, frame.loops, b.handler = outer

    def leave(label: Label) -> Value:
        value = b.place(label)
        block(b, node.finalbody)
        return value

    for label, target in ways:
        b.attempt(target, lambda: leave(label))  # noqa: B023
    b.attempt(onward, lambda: b.fail_with(leave(raised).atom, catchable=True))
    leave(onward)
