"""Where control flow meets. A variable gets its phis only when something reads it."""

from typing import TYPE_CHECKING, Any, NamedTuple

from ..ir import Block, Op
from ..types import Slot, Type
from .coercion import coerce
from .values import MISSING, NOTHING, Value

if TYPE_CHECKING:
    from .builder import Builder, Key

_RESULT = None  # the key under which an edge brings its value


class Later(NamedTuple):
    """The value of a variable where edges meet, not yet asked for."""

    label: "Label"
    key: Any


Edge = tuple[Block, dict[Any, Value | Later]]


class Label:
    def __init__(self) -> None:
        self.block = Block()
        self.edges: list[Edge] = []
        self.merged: dict[Any, Value] = {}

    def add(self, b: "Builder", block: Block, variables: dict[Any, Value | Later], value: Value) -> None:
        variables[_RESULT] = value
        self.edges.append((block, variables))

    def types(self) -> list[Type]:
        """Those of the values that the edges bring."""
        return [value.type for _, variables in self.edges if isinstance(value := variables[_RESULT], Value)]

    def merge(self, b: "Builder", key: Any) -> Value:
        values = [resolve(b, variables.get(key, MISSING)) for _, variables in self.edges]
        if key in self.merged:  # reading those went round a loop and came back here
            return self.merged[key]
        kind = values[0].type
        for value in values[1:]:
            kind = b.inference.join(kind, value.type)
        rows = [_on_edge(b, block, value, kind) for (block, _), value in zip(self.edges, values)]
        atoms = []
        for leaf, column in zip(kind.leaves, zip(*(row.atoms for row in rows))):
            if all(atom is column[0] or leaf != "double" and atom == column[0] for atom in column):
                atoms.append(column[0])
            else:
                atoms.append(Op("phi", leaf, list(column), [block for block, _ in self.edges]))
                self.block.phis.append(atoms[-1])
        self.merged[key] = Value(kind, tuple(atoms))
        return self.merged[key]


class Loop(Label):
    """A loop's head. Its back edges come after its phis are used, so their types are last round's."""

    def __init__(self, b: "Builder", keys: "frozenset[Key]") -> None:
        super().__init__()
        self.keys = keys
        self.counter: Op | None = None  # if it counts upwards
        self.context, self.node = b.frame.context, b.frame.node
        self.before = b.variables
        b.arrive(self)
        b.block = self.block
        b.variables = {**self.before, **{key: Later(self, key) for key in keys}}

    def add(self, b: "Builder", block: Block, variables: dict[Any, Value | Later], value: Value) -> None:
        self.edges.append((block, variables))
        for key in list(self.merged):
            self._feed(b, key, self.edges[-1])

    def merge(self, b: "Builder", key: Any) -> Value:
        first = resolve(b, self.before.get(key, MISSING))
        if key not in self.merged:
            b.inference.widen(self._slot(key), first.type)
            kind = b.inference.read(self._slot(key))
            assert kind
            b.session.escaping.append(kind)
            phis = [Op("phi", leaf, [], []) for leaf in kind.leaves]
            self.block.phis += phis
            self.merged[key] = Value(kind, tuple(phis))
            for edge in list(self.edges):
                self._feed(b, key, edge)
        return self.merged[key]

    def _slot(self, key: Any) -> Slot:
        slot: Slot = self.context.keep((self.node, key[0].context, key[1]), Slot)
        return slot

    def _feed(self, b: "Builder", key: Any, edge: Edge) -> None:
        block, variables = edge
        head, value = self.merged[key], resolve(b, variables.get(key, MISSING))
        slot = self._slot(key)
        b.inference.widen(slot, value.type)
        if slot.type and slot.type.shape == head.type.shape:  # otherwise this round is void
            for phi, atom in zip(head.atoms, _on_edge(b, block, value, head.type).atoms):
                assert isinstance(phi, Op)
                phi.args.append(atom)
                phi.detail.append(block)


def resolve(b: "Builder", value: Value | Later) -> Value:
    if isinstance(value, Later):
        return value.label.merged.get(value.key) or value.label.merge(b, value.key)
    return value


def enter(b: "Builder", label: Label) -> Value:
    (block, first), *others = label.edges
    if not others:
        block.targets = []
        b.block, b.variables = block, first
        return resolve(b, first.pop(_RESULT))
    b.block, b.variables = label.block, {}
    for key in {key: None for _, variables in label.edges for key in variables if key and key[0].open}:
        value = first.get(key)
        agree = value is not None and all(variables.get(key) is value for _, variables in others)
        b.variables[key] = value if value and agree else Later(label, key)
    if all(variables[_RESULT] is NOTHING for _, variables in label.edges):
        return NOTHING
    return label.merge(b, _RESULT)


def _on_edge(b: "Builder", block: Block, value: Value, kind: Type) -> Value:
    current, b.block = b.block, block
    try:
        return coerce(b, value, kind)
    finally:
        b.block = current
