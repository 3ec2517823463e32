"""Facts about the live state that machine code may rely on. Each later state is checked against them."""

from typing import Any, NamedTuple

from ...cursor import Cursor
from ..layout import CONTROL, HEADER, Layout, Layouts
from ..live import Place
from ..runtime.memory import MEMORY

SMALL_TABLE = 2048
"""A read-only buffer of up to this many bytes is compiled in."""


class Pin(NamedTuple):
    """All objects of a layout lie side by side at this offset from the base address, each of so many rows."""

    offset: int
    rows: int
    objects: int


class Facts:
    """With no arguments, nothing is assumed.

    Attributes:
        constants: By layout and leaf, the value that all its objects have and keep.
        tables: For a single buffer that never changes, its bytes.
        matrices: For the buffer of a list of lists: the lists' layout and their buffers', which lie in order.
        sizes: The length of the longest buffer of a layout. This is only a hint.
        shadows: Where each one's words are.
    """

    def __init__(self, special: bool = False) -> None:
        self.special = special
        self.pins: dict[Layout, Pin] = {}
        self.constants: dict[Layout, dict[int, Any]] = {}
        self.tables: dict[Layout, bytes] = {}
        self.matrices: dict[Layout, tuple[Layout, Layout]] = {}
        self.sizes: dict[Layout, int] = {}
        self.shadows: dict[Any, int] = {}
        self.hot = 8 * len(CONTROL)  # where the pins end above the base
        self.cold = 0  # and below it

    def is_single(self, layout: Layout) -> bool:
        return layout in self.pins and self.pins[layout].objects == 1

    def hold(self, addresses: dict[Layout, list[int]]) -> bool:
        for layout, pin in self.pins.items():
            if len(addresses[layout]) != pin.objects:
                return False
        for layout, constants in self.constants.items():
            unpack, wanted = layout.row.unpack_from, constants.items()
            for address in addresses[layout]:
                row = unpack(MEMORY, address + HEADER)
                for leaf, value in wanted:
                    if row[leaf] != value or type(value) is float and str(row[leaf]) != str(value):  # -0.0
                        return False
        for layout, table in self.tables.items():
            if bytes(_contents(layout, addresses[layout][0])) != table:  # a view compares item by item
                return False
        return all(_in_order(outer, *inner, addresses) for outer, inner in self.matrices.items())


def survey(
    layouts: Layouts, addresses: dict[Layout, list[int]], places: dict[str, Place], special: bool
) -> Facts:
    """The facts of one state: all of them if `special`, else those that other instances will share."""
    facts = Facts(special)
    plural = _in_buffers(layouts)
    fixed = {layout: found for layout, found in addresses.items() if found and not layout.allocated}
    for layout, found in fixed.items():
        if len(found) == 1 and (special or layout not in plural):
            _pin(facts, layout, found)
        if not layout.is_buffer:
            _find_constants(facts, layout, found, places if layout is layouts.root else {})
        elif special:
            facts.sizes[layout] = max(map(_count, found))
    for outer in list(facts.pins):
        if outer.is_buffer and not outer.written and outer.leaves == ["ptr"]:
            (lists,) = layouts.held(outer)
            if lists in fixed and "items" in lists.fields.keys() - lists.written and "size" in lists.fields:
                inner = next(held for held in layouts.held(lists) if held.is_buffer)
                if (
                    inner in fixed
                    and len(set(map(_count, fixed[inner]))) == 1
                    and _in_order(outer, lists, inner, fixed)
                ):
                    facts.matrices[outer] = lists, inner
                    _pin(facts, inner, fixed[inner])
    return facts


def _find_constants(facts: Facts, layout: Layout, found: list[int], places: dict[str, Place]) -> None:
    rows = [layout.row.unpack_from(MEMORY, address + HEADER) for address in found]
    for name, kind in layout.fields.items():
        if name in layout.written or layout.cls is Cursor and name == "stop":
            continue
        if (
            facts.special
            or name in places
            and places[name].literal
            or layout.cls is Cursor
            and kind.cls is bool
        ):
            for leaf in range(layout.first[name], layout.first[name] + len(kind.leaves)):
                if layout.leaves[leaf] != "ptr" and _agree([row[leaf] for row in rows]):
                    facts.constants.setdefault(layout, {})[leaf] = rows[0][leaf]


def _agree(values: list[Any]) -> bool:
    return values.count(values[0]) == len(values) and (
        type(values[0]) is not float or len(set(map(repr, values))) == 1
    )


def _count(address: int) -> int:
    return int.from_bytes(MEMORY[address + 4 : address + 8], "little")


def _contents(layout: Layout, address: int) -> memoryview:
    return MEMORY[address + HEADER : address + HEADER + _count(address) * layout.row.size]


def _in_order(outer: Layout, lists: Layout, inner: Layout, addresses: dict[Layout, list[int]]) -> bool:
    leaf = lists.first["items"]
    rows = _contents(outer, addresses[outer][0]).cast("Q")
    if not all(rows):  # the spare places of a dict or deque
        return False
    return [lists.row.unpack_from(MEMORY, row + HEADER)[leaf] for row in rows] == addresses[inner]


def _pin(facts: Facts, layout: Layout, found: list[int]) -> None:
    if layout in facts.pins:
        return
    rows = _count(found[0])
    size = layout.size(rows) * len(found)
    if layout.is_hot:
        facts.pins[layout] = Pin(facts.hot, rows, len(found))
        facts.hot += size
        return
    facts.cold -= size
    facts.pins[layout] = Pin(facts.cold, rows, len(found))
    if layout.is_buffer and len(found) == 1 and size <= SMALL_TABLE and "ptr" not in layout.leaves:
        facts.tables[layout] = bytes(_contents(layout, found[0]))


def _in_buffers(layouts: Layouts) -> set[Layout]:
    """The buffers, and all that they lead to: how many there are, or how long, depends on the instance."""
    found = [layout for layout in layouts.all() if layout.is_buffer]
    for layout in found:
        found += [held for held in layouts.held(layout) if held not in found]
    return set(found)
