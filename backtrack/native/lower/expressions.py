"""Expressions. Each kind has one function here, named after its syntax node; any other kind is refused."""

import ast
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from importlib.util import resolve_name
from typing import Any

from ...state.shared import nested_code
from ..library import formatting, objects
from ..library.moves import Collector
from ..refusal import Refusal
from ..scopes import Declaring, Imported, Nested, assigned
from ..types import Struct, Union
from . import attributes, calls, iteration, moves, operators, primitives, resuming, statements, variables
from .builder import Builder, Dead
from .merging import Label
from .values import MISSING, NOTHING, Value, constant, is_short_tuple, items_of, known, struct

BINARY = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.FloorDiv: "floordiv",
    ast.Mod: "mod", ast.Pow: "pow", ast.LShift: "lshift", ast.RShift: "rshift", ast.BitAnd: "and",
    ast.BitOr: "or", ast.BitXor: "xor", ast.MatMult: "matmul",
}  # fmt: skip
_UNARY = {ast.USub: "neg", ast.UAdd: "pos", ast.Invert: "invert"}
_COMPARE = {ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}

_TYPE_TESTS = ("isinstance", "type", "hasattr", "is_short", "is_iterator")

_KINDS: dict[type, Callable[[Builder, Any], Value]] = {}


def _lowers(*kinds: type) -> Callable[[Any], Any]:
    return lambda function: _KINDS.update(dict.fromkeys(kinds, function)) or function


def expression(b: Builder, node: ast.expr) -> Value:
    frame = b.frame
    outer, frame.node = frame.node, node
    try:
        if type(node) not in _KINDS:
            raise Refusal(f"this kind of expression ({type(node).__name__}) is not supported")
        return _KINDS[type(node)](b, node)
    except Refusal as refusal:
        b.note_refusal(refusal)
    finally:
        frame.node = outer


def test(b: Builder, node: ast.expr, yes: Label, no: Label) -> None:
    """Go to one label or the other. A variable that is tested has the narrower type there."""
    try:
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            test(b, node.operand, no, yes)
        elif isinstance(node, ast.BoolOp):
            for operand in node.values[:-1]:
                onward = Label()
                test(b, operand, *((onward, no) if isinstance(node.op, ast.And) else (yes, onward)))
                b.place(onward)
            test(b, node.values[-1], yes, no)
        elif (key := _tested_variable(b, node)) and isinstance((value := b.get(key)).type, Union):

            def as_member(member: Value) -> None:
                b.variables[key] = member
                _decide(b, node, yes, no)

            b.dispatch(value, as_member)
        else:
            _decide(b, node, yes, no)
    except Dead:
        pass


def _decide(b: Builder, node: ast.expr, yes: Label, no: Label) -> None:
    value = expression(b, node)
    outer, b.frame.node = b.frame.node, node
    try:
        b.split(operators.truth(b, value), yes, no)
    except Refusal as refusal:
        b.note_refusal(refusal)
    finally:
        b.frame.node = outer
    raise Dead


def _tested_variable(b: Builder, node: ast.expr) -> Any:
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Is | ast.IsNot):
        node = node.left
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Call):  # type(x).name is ...
            node = node.value
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") in _TYPE_TESTS and node.args:
        node = node.args[0]
    definition = b.frame.definition
    if isinstance(node, ast.Name) and node.id in definition.locals and node.id not in definition.cells:
        return b.frame, node.id
    return None


def either(b: Builder, condition: ast.expr, yes: Callable[[], Any], no: Callable[[], Any]) -> Value:
    labels = Label(), Label()
    test(b, condition, *labels)
    return b.join(zip(labels, (yes, no)))


@_lowers(ast.Constant)
def _constant(b: Builder, node: ast.Constant) -> Value:
    return attributes.literal(b, node.value)


@_lowers(ast.Name)
def _name(b: Builder, node: ast.Name) -> Value:
    return variables.read(b, node.id)


@_lowers(ast.NamedExpr)
def _named(b: Builder, node: ast.NamedExpr) -> Value:
    variables.write(b, node.target.id, expression(b, node.value))
    return variables.read(b, node.target.id)


@_lowers(Declaring)
def _declaring(b: Builder, node: Declaring) -> Value:
    return expression(b, node.value)


@_lowers(ast.Attribute)
def _attribute(b: Builder, node: ast.Attribute) -> Value:
    return attributes.get(b, expression(b, node.value), node.attr)


@_lowers(ast.Subscript)
def _subscript(b: Builder, node: ast.Subscript) -> Value:
    return operators.get_item(b, expression(b, node.value), expression(b, node.slice))


@_lowers(ast.Slice)
def _slice(b: Builder, node: ast.Slice) -> Value:
    bounds = [expression(b, bound) if bound else NOTHING for bound in (node.lower, node.upper, node.step)]
    return calls.helper(b, objects.Slice, *bounds)


@_lowers(ast.BinOp)
def _binary(b: Builder, node: ast.BinOp) -> Value:
    return operators.binary(b, BINARY[type(node.op)], expression(b, node.left), expression(b, node.right))


@_lowers(ast.UnaryOp)
def _unary(b: Builder, node: ast.UnaryOp) -> Value:
    operand = expression(b, node.operand)
    if isinstance(node.op, ast.Not):
        return operators.boolean(b.negate(operators.truth(b, operand)))
    return operators.unary(b, _UNARY[type(node.op)], operand)


@_lowers(ast.BoolOp)
def _boolean(b: Builder, node: ast.BoolOp, at: int = 0) -> Value:
    operand = node.values[at]
    if at == len(node.values) - 1:
        return expression(b, operand)
    goes_on_if = isinstance(node.op, ast.And)
    onward, after = Label(), Label()

    def decide(member: Value) -> None:
        stop = Label()
        b.split(operators.truth(b, member), *((onward, stop) if goes_on_if else (stop, onward)))
        b.place(stop)
        b.goto(after, constant(not goes_on_if) if member.type.cls is bool else member)

    b.attempt(after, lambda: b.dispatch(expression(b, operand), decide))
    if onward.edges:
        b.place(onward)
        b.attempt(after, lambda: _boolean(b, node, at + 1))
    return b.place(after)


@_lowers(ast.IfExp)
def _conditional(b: Builder, node: ast.IfExp) -> Value:
    return either(b, node.test, lambda: expression(b, node.body), lambda: expression(b, node.orelse))


@_lowers(ast.Compare)
def _compare(b: Builder, node: ast.Compare, at: int = 0, left: Value | None = None) -> Value:
    left = left or expression(b, node.left)
    operator, operand = node.ops[at], node.comparators[at]
    if isinstance(operator, ast.In | ast.NotIn):
        if isinstance(operand, ast.List) and at == len(node.ops) - 1:
            operand = ast.copy_location(ast.Tuple(operand.elts, ast.Load()), operand)
        right = _constant_set(b, operand) or expression(b, operand)
        atom = operators.contains(b, right, left)
        result = operators.boolean(atom if isinstance(operator, ast.In) else b.negate(atom))
    elif isinstance(operator, ast.Is | ast.IsNot):
        atom = operators.identical(b, left, right := expression(b, operand))
        result = operators.boolean(atom if isinstance(operator, ast.Is) else b.negate(atom))
    else:
        result = operators.compare(b, _COMPARE[type(operator)], left, right := expression(b, operand))
    if at == len(node.ops) - 1:
        return result
    failed = constant(False) if result.type.cls is bool else result
    return b.branch(operators.truth(b, result), lambda: _compare(b, node, at + 1, right), lambda: failed)


@_lowers(ast.Call)
def _call(b: Builder, node: ast.Call) -> Value:
    match node:
        case ast.Call(ast.Attribute(ast.Call(ast.Name("bin"), [number], []) as inner, "count"), [one], []):
            is_plain = getattr(one, "value", None) == "1" and not isinstance(number, ast.Starred)
            if is_plain and known(expression(b, inner.func)) is bin:
                return calls.helper(b, formatting.ones, expression(b, number))
    callee = expression(b, node.func)
    args: list[Any] = []
    for at, arg in enumerate(node.args):
        if isinstance(arg, ast.Constant) and primitives.takes_name(known(callee), at):
            args.append(constant(arg.value))
        elif not isinstance(arg, ast.Starred):
            args.append(expression(b, arg))
        elif is_short_tuple((spread := expression(b, arg.value)).type):
            args += items_of(spread)
        else:
            rest = node.args[at + 1 :]
            if rest or at and node.keywords:  # then Python reads it before the arguments that follow
                spread = _filled(b, calls.helper(b, list, spread), rest, "append", "extend")
            args.append(calls.Spread(spread))
            break
    if isinstance(node.func, Nested) and node.func.definition.name == "<genexpr>" and not node.func.immediate:
        args = [calls.helper(b, objects.begun, *args)]
    keywords: calls.Keywords = {}
    for keyword in node.keywords:
        more = {keyword.arg: expression(b, keyword.value)} if keyword.arg else _keywords(b, keyword.value)
        if keywords.keys() & more and not b.frame.definition.trusted:
            b.fail()
        keywords |= more
    return calls.call(b, callee, args, keywords)


def _keywords(b: Builder, node: ast.expr) -> "calls.Keywords":
    row = expression(b, node)
    if not isinstance(row.type, Struct) or not is_short_tuple(row.type):
        raise Refusal("** is supported only to pass on a ** parameter that has no other use")
    if not issubclass(row.type.cls, objects.KeywordRow):
        b.fail()
    return dict(zip(row.type.names, items_of(row)))


@_lowers(Imported)
def _imported(b: Builder, node: Imported) -> Value:
    """Only the standard library is imported early; any other module might do something."""
    package = b.frame.definition.namespace.get("__package__")
    name = resolve_name(node.module, package) if package else node.module
    top = name.partition(".")[0]
    if top in sys.stdlib_module_names and top not in ("antigravity", "this"):
        with suppress(ImportError):
            import_module(name)
    if not sys.modules.get(name):
        raise Refusal(f"{name} is not imported yet; import it at the top of the file")
    return constant(sys.modules[top if node.top else name])


@_lowers(Nested)
def _nested(b: Builder, node: Nested) -> Value:
    return variables.closure(b, node, [expression(b, default) for default in node.defaults])


@_lowers(ast.Yield)
def _yield(b: Builder, node: ast.Yield) -> Value:
    assert b.frame.consumer
    b.frame.consumer(expression(b, node.value) if node.value else NOTHING)
    return NOTHING


def iterable(b: Builder, node: ast.expr) -> Value:
    """An expression that is only looped over. A list written out there needs no memory."""
    if isinstance(node, ast.List) and not any(isinstance(item, ast.Starred) for item in node.elts):
        return struct(tuple, [expression(b, item) for item in node.elts])
    return _constant_set(b, node) or expression(b, node)


def _constant_set(b: Builder, node: ast.expr) -> Value | None:
    """The frozenset that Python's compiler made for a set of constants. Its order is the one that counts."""
    code = b.frame.definition.code
    if not isinstance(node, ast.Set) or code is None:
        return None
    try:
        wanted = ast.literal_eval(node)
    except ValueError:
        return None
    for inner in nested_code(code):
        for found in inner.co_consts:
            if type(found) is frozenset and sorted(map(repr, found)) == sorted(map(repr, wanted)):
                return attributes.literal(b, found)
    return None


@_lowers(ast.Tuple)
def _tuple(b: Builder, node: ast.Tuple) -> Value:
    row = struct(tuple, [])
    for item in node.elts:
        if isinstance(item, ast.Starred):
            more = calls.helper(b, tuple, expression(b, item.value))
        else:
            value = expression(b, item)
            more = struct(tuple, [value if b.frame.definition.trusted else resuming.start(b, value)])
        row = operators.binary(b, "add", row, more)
    return row


def _method(b: Builder, receiver: Value, name: str, *args: Value) -> None:
    calls.call(b, attributes.get(b, receiver, name), args)


@_lowers(ast.List)
def _list(b: Builder, node: ast.List) -> Value:
    return _filled(b, calls.helper(b, list), node.elts, "append", "extend")


@_lowers(ast.Set)
def _set(b: Builder, node: ast.Set) -> Value:
    if len(node.elts) > 2 and (frozen := _constant_set(b, node)):
        return calls.helper(b, set, frozen)
    return _filled(b, calls.helper(b, set), node.elts, "add", "update")


def _filled(b: Builder, container: Value, items: list[ast.expr], add: str, extend: str) -> Value:
    for item in items:
        if isinstance(item, ast.Starred):
            _method(b, container, extend, expression(b, item.value))
        else:
            _method(b, container, add, expression(b, item))
    return container


@_lowers(ast.Dict)
def _dict(b: Builder, node: ast.Dict) -> Value:
    made = calls.helper(b, dict)
    for key, value in zip(node.keys, node.values):
        if key is None:
            _method(b, made, "update", expression(b, value))
        else:
            operators.set_item(b, made, expression(b, key), expression(b, value))
    return made


@_lowers(ast.ListComp, ast.SetComp, ast.DictComp)
def _comprehension(b: Builder, node: ast.ListComp | ast.SetComp | ast.DictComp) -> Value:
    are_moves = isinstance(node, ast.ListComp) and moves.is_candidates(b, node)
    as_bits = are_moves and b.session.moves_are_bits
    kind = {ast.ListComp: list, ast.SetComp: set, ast.DictComp: dict}[type(node)]
    made = calls.helper(b, Collector if as_bits else kind)
    names = assigned([node])
    for name in sorted(assigned(clause.target for clause in node.generators) & b.frame.definition.cells):
        variables.open_cell(b, name, MISSING)

    def add() -> None:
        if isinstance(node, ast.DictComp):
            operators.set_item(b, made, expression(b, node.key), expression(b, node.value))
        else:
            item = expression(b, node.elt)
            if are_moves:
                moves.notice(b, item)
            attributes.call_method(b, made, "append" if kind is list else "add", item)

    def clause(at: int) -> None:
        if at == len(node.generators):
            return add()
        this = node.generators[at]

        def body(item: Value) -> None:
            statements.assign(b, this.target, item)
            if not this.ifs:
                return clause(at + 1)
            either(b, ast.BoolOp(ast.And(), this.ifs), lambda: clause(at + 1), lambda: None)

        if at + 1 < len(node.generators) and not b.frame.definition.trusted:
            b.poll()
        source = iterable(b, this.iter)
        outer, b.frame.node = b.frame.node, this.iter
        try:
            iteration.each(b, source, names, body)
        finally:
            b.frame.node = outer

    clause(0)
    return attributes.call_method(b, made, "moves") if as_bits else made


@_lowers(ast.JoinedStr)
def _joined(b: Builder, node: ast.JoinedStr) -> Value:
    if not node.values:
        return attributes.literal(b, "")
    text = expression(b, node.values[0])
    for part in node.values[1:]:
        text = operators.binary(b, "add", text, expression(b, part))
    return text


@_lowers(ast.FormattedValue)
def _formatted(b: Builder, node: ast.FormattedValue) -> Value:
    value = expression(b, node.value)
    if node.conversion != -1:
        value = calls.helper(b, {"s": str, "r": repr, "a": ascii}[chr(node.conversion)], value)
    return calls.helper(b, format, value, *([expression(b, node.format_spec)] if node.format_spec else []))
