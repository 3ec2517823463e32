"""Writing operations and control flow, and keeping track of variables on the way."""

import ast
import operator
from collections.abc import Callable, Hashable, Iterable
from typing import Any, NoReturn

from ... import cursor
from ..inference import Inference
from ..ir import ABORTED, FIRST_EXCEPTION, FIRST_OVERFLOW, UNUSUAL, Atom, Block, Function, Op
from ..live import Census, Root
from ..refusal import Refusal, Site
from ..scopes import Definition
from ..types import INT, Ref, Slot, Type, Union, tag_of
from . import merging
from .coercion import unboxed
from .merging import Label, Later, Loop
from .values import MISSING, NOTHING, Value, alternatives


class Dead(Exception):
    """Control does not get past this point."""


class Restart(Exception):
    """A decision has changed, and the types found under the old one would mislead."""


class Context:
    """What one expansion of a function remembers from round to round."""

    def __init__(self) -> None:
        self._memory: dict[Hashable, Any] = {}

    def keep(self, key: Hashable, make: Callable[[], Any]) -> Any:
        if key not in self._memory:
            self._memory[key] = make()
        return self._memory[key]


class Session:
    """What all functions of one program share while it is lowered."""

    def __init__(self, root: Root, widths: dict[Any, int]) -> None:
        self.root = root
        self.widths = widths  # by site, for operations that have overflowed before
        self.reused: set[tuple[Definition, str]] = set()  # variables whose generators must be started
        self.moves_count = False  # some candidates are the counter of a loop
        self.moves_differ = False  # some are not small ints
        self.moves_are_bits = False
        self.breathe: Callable[[], None] = lambda: None  # called often; the search may have a turn in it
        self.begin_afresh()

    def begin_afresh(self) -> None:
        self.root.places.clear()
        self.inference = Inference()
        self.census = Census(self.inference, self.root)
        self.context = Context()
        self.exceptions: list[type] = []
        self.place_names: dict[Hashable, str] = {}
        self.sites: dict[Ref, Site | None] = {}  # where objects were made that Python cannot take back
        self.assigned: dict[Hashable, dict[str, None]] = {}  # by class, the attributes that code sets
        self.cloned: set[Hashable] = set()
        self.begin_round()

    def note_assigned(self, cls: Hashable, name: str) -> None:
        if name not in self.assigned.setdefault(cls, {}):
            self.assigned[cls][name] = None
            self.inference.changed |= cls in self.cloned

    def begin_round(self) -> None:
        self.inference.round += 1
        self.inference.changed = False
        self.refusal: Refusal | None = None
        self.overflows: dict[tuple[Hashable, int], int] = {}  # numbers each site and width
        self.escaping: list[Type] = []  # values that outlive their function or their turn of a loop
        self.first_calls: dict[Definition, Hashable] = {}
        self.active: list[Any] = []  # the functions being lowered out of line
        self.catches = False
        self.size = 0

    def code_of(self, error: type | None) -> int:
        if error is None:
            return UNUSUAL
        if error not in self.exceptions:
            self.exceptions.append(error)
            self.inference.changed |= self.catches
        return FIRST_EXCEPTION + self.exceptions.index(error)


class Frame:
    """One call of a Python function."""

    def __init__(self, definition: Definition, function: Value, context: Context, caller: "Frame | None"):
        self.definition = definition
        self.function = function  # holds its free variables and defaults
        self.context = context
        self.caller = caller
        self.node: ast.AST = definition.node  # what is being lowered
        self.signature: Hashable = None
        self.raw = False
        self.open = True
        self.exit = Label()
        self.loops: list[tuple[Label, Label]] = []  # where continue and break go
        self.handling: list[Atom] = []  # the codes of the exceptions whose handlers are running
        self.consumer: Callable[[Value], None] | None = None  # in a generator: the body of its loop

    def chain(self) -> Iterable["Frame"]:
        frame: Frame | None = self
        while frame:
            yield frame
            frame = frame.caller


class Handler(Label):
    """Where the exceptions of a `try` in this frame go, with their code as the value."""

    def __init__(self, frame: Frame) -> None:
        super().__init__()
        self.frame = frame


Key = tuple[Frame, str]

_FOLDS: dict[str, Callable[[Any, Any], Any]] = {
    "and": operator.and_, "or": operator.or_, "xor": operator.xor,
    "eq": operator.eq, "ne": operator.ne, "slt": operator.lt, "sle": operator.le,
    "sgt": operator.gt, "sge": operator.ge, "ult": lambda a, b: a % 2**64 < b % 2**64,
}  # fmt: skip
_NO_DEFINITION = Definition("", ast.arguments([], [], None, [], [], None, []), [], ast.Pass())
_NO_DEFINITION.trusted = True


class Builder:
    """Appends to one function of the IR."""

    def __init__(
        self, session: Session, function: Function, depth: Atom, caller: Frame | None = None
    ) -> None:
        self.session = session
        self.inference = session.inference
        self.function = function
        self.depth = depth  # of Python calls, for the recursion limit
        self.caller = caller  # only for error messages
        self.block = function.entry
        self.variables: dict[Any, Value | Later] = {}
        self.frame = Frame(_NO_DEFINITION, NOTHING, session.context, None)
        self.handler: Handler | None = None
        self.carried: frozenset[Key] = frozenset()  # assigned by the loops that consume this generator
        self.loops: list[Loop] = []
        self.outer: frozenset[Definition] = frozenset()  # the functions on the way to this one

    # Operations

    def op(self, name: str, leaf: str, *args: Atom, detail: Any = None) -> Op:
        op = Op(name, leaf, list(args), detail)
        self.block.ops.append(op)
        return op

    def compare(self, test: str, a: Atom, b: Atom, leaf: str = "i64") -> Atom:
        if isinstance(a, Op) or isinstance(b, Op) or leaf == "double":
            return self.op("fcmp" if leaf == "double" else "icmp", "i1", a, b, detail=(test, leaf))
        return int(_FOLDS[test](a, b))

    def logic(self, name: str, a: Atom, b: Atom, leaf: str = "i1") -> Atom:
        if isinstance(a, Op) or isinstance(b, Op):
            return self.op(name, leaf, a, b)
        return int(_FOLDS[name](a, b))

    def negate(self, condition: Atom) -> Atom:
        return self.logic("xor", condition, 1)

    def select(self, condition: Atom, a: Atom, b: Atom, leaf: str = "i64") -> Atom:
        if not isinstance(condition, Op):
            return a if condition else b
        return a if a is b else self.op("select", leaf, condition, a, b)

    # Failing

    def check(self, condition: Atom, error: type | None = None) -> None:
        self.check_code(condition, self.session.code_of(error), catchable=error is not None)

    def check_code(self, condition: Atom, code: Atom, catchable: bool = False) -> None:
        if not isinstance(condition, Op):
            if not condition:
                self.fail_with(code, catchable)
        elif catchable and self.handler:
            self.branch(condition, lambda: NOTHING, lambda: self.fail_with(code, True))
        else:
            self.op("check", "", condition, self.catchable_code(code) if catchable else code)

    def fail(self, error: type | None = None) -> NoReturn:
        """Raise this exception; with none, leave the node to Python."""
        self.fail_with(self.session.code_of(error), error is not None)

    def fail_with(self, code: Atom, catchable: bool) -> NoReturn:
        code = self.catchable_code(code) if catchable else code
        if catchable and self.handler:
            self.goto(self.handler, Value(INT, (code,)))
        self.leave([code])

    def catchable_code(self, code: Atom) -> Atom:
        """A StopIteration that leaves a generator turns into something else, which is left to Python."""
        if StopIteration in self.session.exceptions:
            for frame in self.frame.chain():
                if self.handler and frame is self.handler.frame:
                    break
                if frame.consumer:
                    stop = self.compare("eq", code, self.session.code_of(StopIteration))
                    return self.select(stop, UNUSUAL, code)
        return code

    def overflow_code(self, site: Hashable, bits: int) -> int:
        overflows = self.session.overflows
        return FIRST_OVERFLOW + overflows.setdefault((site, bits), len(overflows))

    def leave(self, atoms: list[Atom]) -> NoReturn:
        self.block.returns = atoms
        raise Dead

    def note_refusal(self, refusal: Refusal) -> NoReturn:
        """Carry on elsewhere: with the types of a later round, this code may be fine or out of reach."""
        refusal.site = refusal.site or self.site()
        self.session.refusal = self.session.refusal or refusal
        self.fail()

    def site(self) -> Site | None:
        """The innermost place in the user's source."""
        frames = [*self.frame.chain(), *(self.caller.chain() if self.caller else ())]
        users = (frame for frame in frames if not frame.definition.trusted)
        return next((Site(frame.definition.filename, frame.node) for frame in users), None)

    # Control flow. Whatever ends a block raises Dead.

    def goto(self, label: Label, value: Value = NOTHING) -> NoReturn:
        self.arrive(label, value)
        raise Dead

    def arrive(self, label: Label, value: Value = NOTHING) -> None:
        self.block.targets = [label.block]
        label.add(self, self.block, self.variables, value)

    def attempt(self, label: Label, action: Callable[[], Value | None]) -> None:
        """Lower something, and if control gets through it, go on to the label with its value."""
        try:
            self.arrive(label, action() or NOTHING)
        except Dead:
            pass

    def place(self, label: Label) -> Value:
        """Continue where the label's edges meet, with the value they bring."""
        if not label.edges:
            raise Dead
        return merging.enter(self, label)

    def split(self, condition: Atom, yes: Label, no: Label) -> None:
        if not isinstance(condition, Op):
            self.arrive(yes if condition else no)
            return
        block, variables = self.block, self.variables
        block.condition, block.targets = condition, [Block(), Block()]
        for target, label in zip(block.targets, (yes, no)):
            self.block, self.variables = target, dict(variables)
            self.arrive(label)

    def branch(
        self, condition: Atom, yes: Callable[[], Value | None], no: Callable[[], Value | None]
    ) -> Value:
        if not isinstance(condition, Op):
            return (yes() if condition else no()) or NOTHING
        labels = Label(), Label()
        self.split(condition, *labels)
        return self.join(zip(labels, (yes, no)))

    def join(self, arms: Iterable[tuple[Label, Callable[[], Value | None]]]) -> Value:
        """Lower each action at its label, and continue after all of them."""
        after = Label()
        for label, action in arms:
            if label.edges:
                self.place(label)
                self.attempt(after, action)
        return self.place(after)

    def dispatch(self, value: Value, action: Callable[[Value], Value | None]) -> Value:
        """Lower the action once for each type that the value can have."""
        if not isinstance(value.type, Union):
            return action(unboxed(self, value)) or NOTHING
        after = Label()
        *others, last = alternatives(value)
        for member in others:
            this, rest = Label(), Label()
            self.split(self.compare("eq", value.atom, tag_of(member.type), "i32"), this, rest)
            if this.edges:
                self.place(this)
                self.attempt(after, lambda: action(unboxed(self, member)))  # noqa: B023
            if not rest.edges:
                return self.place(after)
            self.place(rest)
        self.attempt(after, lambda: action(unboxed(self, last)))
        return self.place(after)

    def loop(self, names: Iterable[str], turn: Callable[[Loop], None]) -> None:
        """Open a loop that assigns to these names; `turn` lowers its body and jumps back to it."""
        head = Loop(self, self.carried.union((self.frame, name) for name in names))
        if any(frame.definition.namespace is vars(cursor) for frame in self.frame.chain()):
            head.block.hint = "cold"
        self.loops.append(head)
        try:
            turn(head)
        except Dead:
            pass
        finally:
            self.loops.pop()

    def poll(self) -> None:
        self.check_code(self.compare("eq", self.op("control", "i64", detail="abort"), 0), ABORTED)

    # Variables

    def get(self, key: Key) -> Value:
        return merging.resolve(self, self.variables.get(key, MISSING))

    def slot(self, *key: Hashable) -> Slot:
        slot: Slot = self.frame.context.keep((self.frame.node, *key), Slot)
        return slot

    def ref(self, cls: Any, *key: Hashable) -> Ref:
        """The ref of the objects that are made here."""
        ref: Ref = self.frame.context.keep((self.frame.node, cls, *key), lambda: Ref(cls))
        return ref
