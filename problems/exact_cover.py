"""Exact cover: choose options so that every primary item is in exactly one of them.

A secondary item may be in at most one, or in several that give it the same color. A move is an option's
number, counted from 0, and a solution is the sorted tuple of those numbers.

    >>> import backtrack
    >>> backtrack.all_solutions(ExactCover(["CEF", "ADG", "BCF", "AD", "BG", "DEG"]))
    [(0, 3, 4)]
    >>> backtrack.all_solutions(ExactCover([["p", "x:red"], ["q", "x:blue"], ["q", "x:red"]], secondary="x"))
    [(0, 2)]

An option is live while it clashes with none of those chosen. The search always covers the item that has
the fewest live options. Two tables can keep track of them: see `cover_tables`.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from .cover_tables import table_for
from .graph import some


class ExactCover:
    """Exact covers, with colors.

    Args:
        options: Each lists its items, which may be any hashable values. A secondary item takes a color as
            `(item, color)` or `"item:color"`. An option may also be a dict from items to colors or None.
            One without a primary item is never chosen.
        primary: The items to cover; by default, all that are named and not secondary.
        secondary: The items that need not be covered.

    Attributes:
        obstacle: Names the primary items that are in no option, if there are any.
    """

    checkpoint_version = 1

    def __init__(
        self,
        options: Iterable[Iterable[Any]],
        primary: Iterable[Hashable] | None = None,
        secondary: Iterable[Hashable] = (),
    ) -> None:
        if isinstance(options, Mapping | str):
            raise TypeError("options must be a list of options; for a dict, pass list(options.values())")
        optional = dict.fromkeys(secondary)
        self.options = [_colored(number, option, optional) for number, option in enumerate(options)]
        if primary is None:
            primary = (item for option in self.options for item in option if item not in optional)
        needed = dict.fromkeys(primary)
        if both := [item for item in optional if item in needed]:
            raise ValueError(f"an item cannot be both primary and secondary: {some(both)}")

        # In the table, primary items have the low numbers, and color 0 is no color.
        numbers = {item: number for number, item in enumerate([*needed, *optional])}
        colors: dict[Any, int] = {None: 0}
        rows: list[dict[int, int]] = []
        for number, option in enumerate(self.options):
            try:
                row = {numbers[item]: colors.setdefault(hue, len(colors)) for item, hue in option.items()}
            except KeyError as error:
                raise ValueError(f"option {number} has {error}, which is not primary or secondary") from None
            rows.append(row if row and min(row) < len(needed) else {})
        self.table = table_for(rows, len(needed), len(numbers))
        self.chosen: list[int] = []

        covered = {item for option in self.options for item in option}
        bare = [item for item in needed if item not in covered]
        self.obstacle = f"no option covers {some(bare)}" if bare else None

    def candidates(self) -> list[int]:
        return self.table.fewest_options()

    def apply(self, option: int) -> None:
        self.table.choose(option)
        self.chosen.append(option)

    def undo(self, option: int) -> None:
        self.chosen.pop()
        self.table.unchoose(option)

    def is_complete(self) -> bool:
        return self.table.uncovered == 0

    def snapshot(self) -> tuple[int, ...]:
        return tuple(sorted(self.chosen))

    def draw(self, solution: Sequence[int]) -> str:
        return "\n".join(
            f"option {number}: "
            + " ".join(
                f"{item}" if hue is None else f"{item}:{hue}" for item, hue in self.options[number].items()
            )
            for number in solution
        )


def _colored(number: int, option: Iterable[Any], secondary: Mapping[Any, None]) -> dict[Any, Any]:
    """The option as a dict from each item to its color or None."""
    if not hasattr(option, "__iter__") or (isinstance(option, str) and " " in option):
        raise ValueError(f"option {number} is {option!r}, not a list of items")
    if isinstance(option, Mapping):
        pairs = list(option.items())
    else:
        pairs = [_split(entry, secondary) if secondary else (entry, None) for entry in option]
    colored: dict[Any, Any] = {}
    for item, color in pairs:
        if item in colored:
            raise ValueError(f"option {number} has the item {item!r} twice")
        if color is not None and item not in secondary:
            raise ValueError(f"option {number} gives a color to {item!r}, which is not a secondary item")
        colored[item] = color
    return colored


def _split(entry: Any, secondary: Mapping[Any, None]) -> tuple[Any, Any]:
    pair = entry.split(":", 1) if isinstance(entry, str) else entry
    if isinstance(pair, tuple | list) and len(pair) == 2 and pair[0] in secondary and entry not in secondary:
        return pair[0], pair[1]
    return entry, None
