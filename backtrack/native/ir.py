"""The typed IR: functions of blocks of operations on machine scalars, in SSA form.

Beside LLVM's arithmetic, comparisons and casts, which keep their names, there are:

    check ok code                 return the failure code unless ok
    overflows a b                 whether the operation `detail` overflows
    load p [i], store v p [i]     one leaf of a field or buffer element; `detail` is an `Access`
    new, buffer n                 allocate the ref `detail`; a buffer's is (ref, its owner or None)
    buffer n size old             the same, starting with elements of an old one
    room n                        the capacity worth asking for, given the owner `detail`
    move to at source start n     copy buffer elements
    prefetch p i                  of an element of the buffer `detail`
    matching p i byte             a bit for each of 16 bytes that passes; `detail` is (ref, test)
    call ...                      of the `Function` in `detail`; `result` takes its parts
    foreign ...                   of the LLVM intrinsic or C function in `detail`
    collect p bits at code        set these bits from `at` on in the field `detail`, above all that it has
    stack                         the stack pointer
    root, control                 the root object; the word `detail` of the control block
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from .types import Ref, Type

UNUSUAL, OUT_OF_MEMORY, ABORTED = 1, 2, 3
"""Failure codes. Those of Python exceptions follow, and from `FIRST_OVERFLOW` those of overflow sites."""
FIRST_EXCEPTION, FIRST_OVERFLOW = 10, 1000

CASTS = ("sext", "zext", "trunc", "sitofp", "fptosi", "bitcast", "ptrtoint")


class Op:
    """An operation, and the register that holds its result."""

    __slots__ = ("args", "detail", "leaf", "name")

    def __init__(self, name: str, leaf: str, args: "list[Atom]", detail: Any = None) -> None:
        self.name = name
        self.leaf = leaf  # the result's machine type, or ""
        self.args = args
        self.detail = detail


Atom = Op | int | float


class Access(NamedTuple):
    ref: Ref
    field: str
    part: int  # which leaf


class Block:
    """Operations, then an exit: to one target, on `condition` to one of two, or out of the function."""

    __slots__ = ("condition", "hint", "ops", "phis", "returns", "targets")

    def __init__(self) -> None:
        self.phis: list[Op] = []  # the detail of each lists the blocks that its args come from
        self.ops: list[Op] = []
        self.targets: list[Block] = []
        self.hint = ""  # "cold"
        self.condition: Atom | None = None
        self.returns: list[Atom] | None = None  # the code (0 for success), then the result's leaves


class Function:
    def __init__(self, name: str) -> None:
        self.name = name
        self.parameters: list[Op] = []
        self.result: Type | None = None
        self.entry = Block()
        self.cold = False

    def blocks(self) -> list[Block]:
        """The reachable blocks, each after those that dominate it."""
        order, seen = [], {self.entry}
        stack = [(self.entry, reversed(self.entry.targets))]
        while stack:
            block, targets = stack[-1]
            target = next((target for target in targets if target not in seen), None)
            if target:
                seen.add(target)
                stack.append((target, reversed(target.targets)))
            else:
                order.append(stack.pop()[0])
        return order[::-1]

    def ops(self) -> Iterator[Op]:
        for block in self.blocks():
            yield from block.ops


def reachable(entry: Function) -> list[Function]:
    functions = [entry]
    for function in functions:
        for op in function.ops():
            if op.name == "call" and op.detail not in functions:
                functions.append(op.detail)
    return functions
