"""Facts about the live state that machine code may rely on. Each later state is checked against them."""

from typing import Any

from ...cursor import Cursor
from ..layout import CONTROL, HEADER, Layout, Layouts
from ..live import Place
from ..runtime.memory import MEMORY

SMALL_TABLE = 2048
"""A read-only buffer of up to this many bytes is compiled in."""


class Facts:
    """With no arguments, nothing is assumed.

    Attributes:
        pins: For a layout with only one object, its offset from the base address and its number of rows.
        constants: By layout and leaf, the value that all its objects have and keep.
        tables: For a pinned buffer that never changes, its bytes.
    """

    def __init__(self) -> None:
        self.pins: dict[Layout, tuple[int, int]] = {}
        self.constants: dict[Layout, dict[int, Any]] = {}
        self.tables: dict[Layout, bytes] = {}
        self.hot = 8 * len(CONTROL)  # where the pins end above the base
        self.cold = 0  # and below it
        self.special = False

    def hold(self, addresses: dict[Layout, list[int]], base: int) -> bool:
        if any(layout not in addresses for layout in self.pins):
            return False
        for layout, constants in self.constants.items():
            unpack, wanted = layout.row.unpack_from, constants.items()
            for address in addresses.get(layout, ()):
                row = unpack(MEMORY, address + HEADER)
                for leaf, value in wanted:
                    if row[leaf] != value or not value and str(row[leaf]) != str(value):  # -0.0
                        return False
        for layout, table in self.tables.items():
            start = base + self.pins[layout][0] + HEADER
            if MEMORY[start : start + len(table)] != table:
                return False
        return True


def survey(
    layouts: Layouts, addresses: dict[Layout, list[int]], places: dict[str, Place], special: bool
) -> Facts:
    """The facts of one state: all of them if `special`, else those that other instances will share."""
    facts = Facts()
    facts.special = special
    plural = _in_buffers(layouts)
    for layout, found in addresses.items():
        if layout.allocated and layout is not layouts.root:
            continue
        if layout is layouts.root or len(found) == 1 and (special or layout not in plural):
            _pin(facts, layout, found[0])
        if layout.is_buffer:
            continue
        rows = [layout.row.unpack_from(MEMORY, address + HEADER) for address in found]
        for name, kind in layout.fields.items():
            literal = name in places and places[name].literal and layout is layouts.root
            flag = layout.cls is Cursor and kind.cls is bool
            if name in layout.written or layout.cls is Cursor and name == "stop":
                continue
            for leaf in range(layout.first[name], layout.first[name] + len(kind.leaves)):
                if (special or literal or flag) and layout.leaves[leaf] != "ptr":
                    if len({repr(row[leaf]) for row in rows}) == 1:
                        facts.constants.setdefault(layout, {})[leaf] = rows[0][leaf]
    return facts


def _pin(facts: Facts, layout: Layout, address: int) -> None:
    count = int.from_bytes(MEMORY[address + 4 : address + 8], "little")
    size = layout.size(count)
    if layout.is_hot:
        facts.pins[layout] = facts.hot, count
        facts.hot += size
        return
    facts.cold -= size
    facts.pins[layout] = facts.cold, count
    if layout.is_buffer and size <= SMALL_TABLE and "ptr" not in layout.leaves:
        facts.tables[layout] = bytes(MEMORY[address + HEADER : address + HEADER + count * layout.row.size])


def _in_buffers(layouts: Layouts) -> set[Layout]:
    """The buffers, and all that they lead to: how many there are, or how long, depends on the instance."""
    found = [layout for layout in layouts.all() if layout.is_buffer]
    for layout in found:
        found += [held for held in layouts.held(layout) if held not in found]
    return set(found)
