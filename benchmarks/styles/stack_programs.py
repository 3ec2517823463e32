"""Programs for a tiny typed stack machine that leave a wanted value, written with pattern matching.

Counts: a count over distinct stacks, step by step.
"""

from dataclasses import dataclass
from enum import IntEnum


class Op(IntEnum):
    ADD = 1
    MUL = 2
    DUP = 3
    SWAP = 4
    SHOW = 5
    LEN = 6


@dataclass(frozen=True)
class Push:
    value: int | str


def execute(instruction, stack):
    """The stack after one instruction, or None if the types do not fit."""
    match instruction, stack:
        case Push(value), _:
            return [*stack, value]
        case (Op.ADD, [*rest, int(a), int(b)]) | (Op.ADD, [*rest, str(a), str(b)]):
            return [*rest, a + b]
        case Op.MUL, [*rest, a, int(b)] if isinstance(a, int) or b < 4:
            return [*rest, a * b]
        case Op.DUP, [*_, top]:
            return stack + [top]
        case Op.SWAP, [*rest, a, b] if a != b:
            return [*rest, b, a]
        case Op.SHOW, [*rest, int() as number]:
            return [*rest, str(number)]
        case Op.LEN, [*rest, str() as text]:
            return [*rest, len(text)]
        case _:
            return None


class Synthesis:
    instructions = [Push(2), Push(3), Push("1"), *Op]

    def __init__(self, wanted, length):
        self.wanted = wanted
        self.fuel = length
        self.stacks = [[]]

    def candidates(self):
        return self.instructions if self.fuel else []

    def apply(self, instruction):
        self.stacks.append(execute(instruction, self.stacks[-1]))
        self.fuel -= 1

    def undo(self, instruction):
        self.stacks.pop()
        self.fuel += 1

    def is_dead_end(self):
        stack = self.stacks[-1]
        return stack is None or len(stack) - 1 > self.fuel

    def is_complete(self):
        return self.fuel == 0 and self.stacks[-1] == [self.wanted]


def make():
    return Synthesis("121", 9)


def small():
    return Synthesis("12", 5)


COUNT = 182
SMALL_COUNT = 2
