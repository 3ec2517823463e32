"""A copy of the IR with the facts put in, for one build to change as it likes."""

import operator
from collections.abc import Callable
from typing import Any

from ..ir import CASTS, Access, Atom, Block, Function, Op
from ..layout import Layouts
from .facts import Facts

_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "add": operator.add, "sub": operator.sub, "mul": operator.mul,
    "and": operator.and_, "or": operator.or_, "xor": operator.xor,
    "eq": operator.eq, "ne": operator.ne, "slt": operator.lt, "sle": operator.le,
    "sgt": operator.gt, "sge": operator.ge,
}  # fmt: skip


def specialised(functions: list[Function], layouts: Layouts, facts: Facts) -> Function:
    """The copy of the first function. Branches that the facts decide are gone from it."""
    twins = {function: Function(function.name) for function in functions}
    for function, twin in twins.items():
        twin.parameters, twin.result, twin.cold = function.parameters, function.result, function.cold
    for function, twin in twins.items():
        _copy(function, twin, twins, layouts, facts)
    return twins[functions[0]]


def _copy(
    function: Function, twin: Function, twins: dict[Function, Function], layouts: Layouts, facts: Facts
) -> None:
    order = function.blocks()
    position = {block: at for at, block in enumerate(order)}
    blocks = {function.entry: twin.entry}  # only those that can still be reached
    values: dict[Atom, Atom] = {}
    open_phis: list[tuple[Op, Op, Block]] = []

    def new(atom: Atom) -> Atom:
        return values.get(atom, atom) if isinstance(atom, Op) else atom

    def incoming(phi: Op, block: Block) -> list[tuple[Atom, Block]]:
        pairs = zip(phi.args, phi.detail)
        return [(new(a), blocks[old]) for a, old in pairs if old in blocks and block in blocks[old].targets]

    for old in order:
        if old not in blocks:
            continue
        block = blocks[old]
        block.hint = old.hint
        for phi in old.phis:
            is_loop = any(position[source] >= position[old] for source in phi.detail)
            pairs = [] if is_loop else incoming(phi, block)
            if len(pairs) == 1:
                values[phi] = pairs[0][0]
            else:
                values[phi] = made = Op("phi", phi.leaf, [])
                block.phis.append(made)
                open_phis.append((phi, made, block))
        for op in old.ops:
            made = Op(
                op.name,
                op.leaf,
                [new(arg) for arg in op.args],
                twins[op.detail] if op.name == "call" else op.detail,
            )
            if op.name in CASTS and isinstance(op.args[0], Op):
                made.detail = op.args[0].leaf  # a constant would not say what it is cast from
            folded = _known(made, layouts, facts) if op.name == "load" else _folded(made)
            values[op] = made if folded is None else folded
            if folded is None:
                block.ops.append(made)
        targets = old.targets
        if old.condition is not None:
            if isinstance(condition := new(old.condition), Op):
                block.condition = condition
            else:
                targets = [targets[not condition]]
        block.targets = [blocks.setdefault(target, Block()) for target in targets]
        block.returns = old.returns and [new(atom) for atom in old.returns]
    for phi, made, block in open_phis:
        made.args, made.detail = map(list, zip(*incoming(phi, block)))


def _known(op: Op, layouts: Layouts, facts: Facts) -> Atom | None:
    """The value of a load, if it is a constant. Finding a row of a matrix becomes arithmetic."""
    access: Access = op.detail
    layout, holder = layouts[access.ref], op.args[0]
    if access.field == "items" and isinstance(holder, Op) and holder.name == "load":
        if matrix := facts.matrices.get(layouts[holder.detail.ref]):
            op.name, op.args, op.detail = "row", [holder.args[1]], matrix[1]
            return None
    value: Any = facts.constants.get(layout, {}).get(layout.first[access.field] + access.part)
    if isinstance(value, bytes):
        return int.from_bytes(value, "little", signed=True)
    return int(value) if isinstance(value, bool) else value


def _folded(op: Op) -> Atom | None:
    """The result, if it needs no instruction."""
    name, args = op.name.removesuffix(" nsw"), op.args
    if name == "select" and not isinstance(args[0], Op):
        return args[1] if args[0] else args[2]
    if name == "check":
        return 1 if not isinstance(args[0], Op) and args[0] else None
    if not args or any(type(arg) is not int for arg in args):
        return None
    if name == "zext" or name == "sext" or name == "trunc" and abs(args[0]) < 1 << 31:  # type: ignore[arg-type]
        return args[0]
    if name == "sitofp":
        return float(args[0])  # type: ignore[arg-type]
    if name == "overflows":
        return 0 if abs(_ARITHMETIC[op.detail[0]](*args)) < 1 << 63 else None
    if name == "icmp" and op.detail[0] in _ARITHMETIC:
        return int(_ARITHMETIC[op.detail[0]](*args))
    if name in _ARITHMETIC and abs(result := _ARITHMETIC[name](*args)) < 1 << 63:
        return result  # type: ignore[no-any-return]
    return None
