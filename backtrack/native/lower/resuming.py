"""Generators that can stop and go on.

    loop: i = phi 0, j          entry: if self.<at> == 1 goto on, else loop
          suspend               loop:  i = phi 0, j;  self.<0> = i;  self.<at> = 1;  return True
          j = i + 1             on:    j = self.<0> + 1

`Started._resume` is lowered like any function. When the types have settled it is cut at each `suspend`,
and the registers that are in use across a cut move into fields of the object.
"""

from collections.abc import Iterator

from ..ir import Access, Atom, Block, Function, Op
from ..library.iterators import Started
from ..types import BOOL, FLOAT, INT, Ref, Scalar, Struct, Type
from . import calls
from .builder import Builder, Session
from .values import Generator, Value, holds_generator, items_of, struct

_AT = "<at>"


class Anything:
    """The class of what a saved pointer points to."""


def start(b: Builder, value: Value) -> Value:
    """The value with each generator in it on the heap, where all who hold it share its progress."""

    def one(member: Value) -> Value:
        kind = member.type
        if not isinstance(kind, Struct) or not holds_generator(kind):
            return member
        if not isinstance(kind.cls, Generator):
            return struct(kind.cls, [start(b, item) for item in items_of(member)], kind.names)
        # One ref for each generator of the user's, or recursion would make ever new ones.
        context = b.frame.context if kind.cls.definition.trusted else b.session.context
        site = b.frame.node if kind.cls.definition.trusted else None
        ref = context.keep((site, kind.cls), lambda: Ref(Started))
        return calls.instantiate(b, ref, [member], {})

    return b.dispatch(value, one) if holds_generator(value.type) else value


def _object(function: Function) -> Ref | None:
    """The ref of the objects that this function advances, if it suspends."""
    return next((op.detail.find() for op in function.ops() if op.name == "suspend"), None)


def are_distinct(functions: list[Function]) -> bool:
    """Whether each object has one function; refs that merged in this round leave it two."""
    refs = list(filter(None, map(_object, functions)))
    return len(refs) == len(set(refs))


def cut(session: Session, function: Function) -> None:
    """Make a function that suspends return there, and continue there when it is called again."""
    if (ref := _object(function)) is None:
        return
    this = function.parameters[1]
    session.escaping += [op.detail for op in function.ops() if op.name == "new"]  # they outlive this call
    cuts = list(_split(function))
    for number, register in enumerate(_in_use(function, [after for _, after in cuts])):
        name = f"<{number}>"
        ref.field(name).type = _type_of(register.leaf)
        _keep_in_field(function, register, this, Access(ref, name, 0))
    ref.field(_AT).type = INT
    at = Op("load", "i64", [this], Access(ref, _AT, 0))
    for number, (before, after) in enumerate(cuts, 1):
        before.ops.append(Op("store", "", [number, this], at.detail))
        before.targets, before.returns = [], [0, 1]
        test = Block()
        test.ops = [Op("icmp", "i1", [at, number], ("eq", "i64"))]
        test.condition, test.targets = test.ops[0], [after, function.entry]
        function.entry = test
    function.entry.ops.insert(0, at)


def _split(function: Function) -> Iterator[tuple[Block, Block]]:
    """End a block at each `suspend`, and go on in a new one."""
    blocks = function.blocks()
    for block in blocks:
        at = next((at for at, op in enumerate(block.ops) if op.name == "suspend"), None)
        if at is None:
            continue
        after = Block()
        after.ops, block.ops = block.ops[at + 1 :], block.ops[:at]
        after.targets, after.condition, after.returns = block.targets, block.condition, block.returns
        block.targets, block.condition, block.returns = [after], None, None
        for phi in (phi for target in after.targets for phi in target.phis):
            phi.detail = [after if source is block else source for source in phi.detail]
        blocks.append(after)
        yield block, after


def _exit_uses(block: Block) -> list[Atom | None]:
    phis = (phi for target in block.targets for phi in target.phis)
    passed = [arg for phi in phis for arg, source in zip(phi.args, phi.detail) if source is block]
    return [block.condition, *(block.returns or ()), *passed]


def _in_use(function: Function, resumed: list[Block]) -> list[Op]:
    """The registers that no longer reach all their uses once these blocks are entered directly."""
    blocks = function.blocks()
    own = {block: {*block.phis, *block.ops} for block in blocks}
    live: dict[Block, set[Op]] = {}
    for block in blocks:
        uses = [*(arg for op in block.ops for arg in op.args), *_exit_uses(block)]
        live[block] = {atom for atom in uses if isinstance(atom, Op)} - own[block]
    changed = True
    while changed:
        changed = False
        for block in reversed(blocks):
            more = {op for target in block.targets for op in live[target]} - own[block] - live[block]
            live[block] |= more
            changed |= bool(more)
    wanted = {op for block in resumed for op in live[block]}
    return [op for block in blocks for op in (*block.phis, *block.ops) if op in wanted]


def _keep_in_field(function: Function, register: Op, this: Op, field: Access) -> None:
    """Store the register where it is set, and load it in every other block that uses it."""

    def swapped(atoms: list[Atom], new: Op) -> list[Atom]:
        return [new if atom is register else atom for atom in atoms]

    for block in function.blocks():
        if register in block.phis or register in block.ops:
            at = block.ops.index(register) + 1 if register in block.ops else 0
            block.ops.insert(at, Op("store", "", [register, this], field))
        elif register in _exit_uses(block) or any(register in op.args for op in block.ops):
            load = Op("load", register.leaf, [this], field)
            for op in block.ops:
                op.args = swapped(op.args, load)
            block.ops.insert(0, load)
            block.condition = load if block.condition is register else block.condition
            block.returns = block.returns and swapped(block.returns, load)
            for phi in (phi for target in block.targets for phi in target.phis):
                pairs = zip(phi.args, phi.detail)
                phi.args = [load if arg is register and source is block else arg for arg, source in pairs]


def _type_of(leaf: str) -> Type:
    if leaf == "ptr":
        return Ref(Anything)
    return {"i1": BOOL, "double": FLOAT}.get(leaf) or Scalar(int, leaf, int(leaf[1:]))
