"""The few operations that the library is built on. `lower/primitives.py` gives them their meaning."""

from typing import Any, NoReturn

from .registry import Buffer


def _primitive() -> NoReturn:
    raise NotImplementedError("this exists only in machine code")


def buffer(count: int, owner: Any = None, kind: type[Buffer] = Buffer) -> Any:
    """An array whose elements are not yet set. It is freed with its owner, who must never share it."""
    _primitive()


def room(count: int, owner: Any) -> int:
    """A good capacity, at least `count`, for the first buffer of this owner."""
    _primitive()


def move(target: Any, at: int, source: Any, start: int, count: int) -> None:
    """Copy elements between buffers, which may overlap."""
    _primitive()


def regrown(items: Any, size: int, capacity: int) -> Any:
    """A larger buffer with the same first `size` elements."""
    _primitive()


def forget(items: Any, index: int) -> None:
    """Let go of what an element points to."""
    _primitive()


def require(condition: Any, error: type[BaseException] | None = None) -> None:
    """Unless the condition holds, raise this error; with none, let Python run the node."""
    _primitive()


def give_up() -> NoReturn:
    """Let Python run this node."""
    _primitive()


def refuse(reason: str) -> NoReturn:
    """Refuse to compile a program that can get here."""
    _primitive()


def poll() -> None:
    """A chance to abort, for a loop that may never end."""
    _primitive()


def index(value: Any) -> int:
    """A bool, an int of any width or an object with `__index__`, as a 64-bit int."""
    _primitive()


def position(at: Any, size: int) -> int:
    """Where an index points in a sequence of this size, negative ones from the end; or IndexError."""
    _primitive()


def rarely(condition: Any) -> bool:
    """The condition, which is seldom true."""
    _primitive()


def below(a: int, b: int) -> bool:
    """0 <= a < b, for a b that is not negative."""
    _primitive()


def choose(condition: Any, a: Any, b: Any) -> Any:
    """`a if condition else b` without a branch."""
    _primitive()


def shift_right(value: int, places: int) -> int:
    """>> that fills with zeros."""
    _primitive()


def bits(value: int) -> int:
    """The width of this integer's type, as a constant."""
    _primitive()


def low_word(value: int) -> int:
    """The lowest 64 bits of an integer, signed."""
    _primitive()


def reinterpret(value: Any) -> Any:
    """A float's bits as an int, or the reverse."""
    _primitive()


def convert(value: Any) -> Any:
    """An int as the nearest float, or a float that fits as the int towards zero."""
    _primitive()


def foreign(name: str | int, result: type, *args: Any) -> Any:
    """Call an LLVM intrinsic ("llvm.ctpop") or a C function by name or address, for an int or float."""
    _primitive()


def address(value: Any) -> int:
    """Where a heap object is, or a buffer's first element. It may move between slices."""
    _primitive()


def identity(value: Any) -> int:
    """`id` of a user's object; for one made in machine code, a number that is as stable."""
    _primitive()


def argument() -> int:
    """The address that the machine code was called with."""
    _primitive()


def peek(at: int) -> int:
    """The 64-bit word at an address."""
    _primitive()


def poke(at: int, word: int) -> None:
    _primitive()


def counting(start: int, stop: int) -> Any:
    """The ints from start up to stop, to loop over."""
    _primitive()


def unrolled(count: int) -> Any:
    """range(count) for a constant count; the loop's body is compiled once for each value."""
    _primitive()


def is_constant(value: Any) -> bool:
    """Whether this number is known when compiling."""
    _primitive()


def is_short(value: Any) -> bool:
    """Whether this is a tuple whose length is known when compiling."""
    _primitive()


def is_temporary(value: Any) -> bool:
    """Whether no other object can be holding this one."""
    _primitive()


def is_iterator(value: Any) -> bool:
    """Whether this is a generator, which can be looped over only once."""
    _primitive()


def moves_are_bits() -> bool:
    """Whether the engine, which is the caller, keeps candidates as the bits of a word."""
    _primitive()


def notice(move: Any) -> None:
    """Show the compiler a candidate, so that it can decide that."""
    _primitive()


def collect(collector: Any, move: Any) -> None:
    """Set the move's bit, which must be above all that are set."""
    _primitive()


def unite(a: Any, b: Any) -> None:
    """Treat two heap objects as if they could meet in one variable."""
    _primitive()


def like(target: Any, source: Any) -> None:
    """Let one buffer hold whatever the other can."""
    _primitive()


def started(value: Any) -> Any:
    """The value, with any generator in it made safe to use more than once."""
    _primitive()


def suspend() -> None:
    """Return True from this method of `Started`. Its next call goes on from here."""
    _primitive()


def unforeseen(condition: Any) -> bool:
    """The constant False, until the condition has once held here; then the program is compiled again."""
    _primitive()


def plain(member: Any) -> Any:
    """The int or str that an instance of a subclass, such as an IntEnum's member, is."""
    _primitive()


def admit(items: Any, value: Any) -> None:
    """Let a buffer hold values of this one's type."""
    _primitive()


def holds_nothing(items: Any) -> bool:
    """Whether nothing is ever put in this buffer."""
    _primitive()


def holds_words(items: Any) -> bool:
    """Whether nothing but 64-bit ints is ever put in this buffer."""
    _primitive()


def mark(holder: Any, name: str) -> None:
    """Note, when compiling, something about how this model is used."""
    _primitive()


def is_marked(holder: Any, name: str) -> bool:
    """Whether any code, before or after this, gives the model this mark."""
    _primitive()


def holds_points(items: Any, value: Any = None) -> bool:
    """Whether this buffer and the value hold just one kind of float, complex or short tuple of numbers."""
    _primitive()


def is_plain(value: Any) -> bool:
    """Whether there is no user's object in this value, and so no method of theirs in comparing it."""
    _primitive()


def is_same_object(a: Any, b: Any) -> bool:
    """`a is b` for what is on the heap; False for values."""
    _primitive()


def is_word(value: Any) -> bool:
    """Whether this can only be a 64-bit int."""
    _primitive()


def matching(items: Any, at: int, byte: int, or_more: bool = False) -> int:
    """A bit for each of the 16 bytes from `at` on that equals this one, or else is no less."""
    _primitive()


def cloned(original: Any, convert: Any) -> Any:
    """A new object of the same class of the user's, with `convert` of each attribute."""
    _primitive()


def prefetch(items: Any, at: int) -> None:
    """Start to bring this element of a buffer into the processor's cache."""
    _primitive()


def equal(a: Any, b: Any) -> bool:
    """`a is b or a == b`, which is how containers compare their items."""
    _primitive()
