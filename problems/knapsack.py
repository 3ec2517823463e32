"""The 0/1 knapsack: pack the most valuable items whose weights fit a capacity.

Items are considered by falling value per weight, and a move says whether to pack the next one.
A solution is the tuple of the packed items' positions in the lists given.

    >>> import backtrack
    >>> backtrack.maximize(Knapsack(weights=[5, 4, 6, 3], values=[10, 40, 30, 50], capacity=10))
    Best(solution=(1, 3), value=90, optimal=True)
"""

from collections.abc import Iterable, Sequence
from math import inf
from operator import index
from typing import Any


class Knapsack:
    """Every way to pack some of the items. Weights, values and capacity are ints or floats, 0 or more."""

    checkpoint_version = 1

    def __init__(self, weights: Iterable[float], values: Iterable[float], capacity: float) -> None:
        self.weights = [_amount(f"weights[{i}]", weight) for i, weight in enumerate(weights)]
        self.values = [_amount(f"values[{i}]", value) for i, value in enumerate(values)]
        self.capacity = _amount("capacity", capacity)
        if len(self.weights) != len(self.values):
            raise ValueError(f"there are {len(self.weights)} weights but {len(self.values)} values")
        self.whole = all(isinstance(amount, int) for amount in [*self.weights, *self.values, self.capacity])
        self.order = sorted(range(len(self.weights)), key=self.density, reverse=True)
        self.packed: list[int] = []
        self.totals: list[tuple[float, float]] = [(0, 0)]  # weight and value; subtracting floats would drift

    def candidates(self) -> list[bool]:
        item = self.order[len(self.totals) - 1]
        return [True, False] if self.totals[-1][0] + self.weights[item] <= self.capacity else [False]

    def apply(self, pack: bool) -> None:
        weight, value = self.totals[-1]
        if pack:
            item = self.order[len(self.totals) - 1]
            self.packed.append(item)
            weight, value = weight + self.weights[item], value + self.values[item]
        self.totals.append((weight, value))

    def undo(self, pack: bool) -> None:
        self.totals.pop()
        if pack:
            self.packed.pop()

    def is_complete(self) -> bool:
        return len(self.totals) > len(self.order)

    def snapshot(self) -> tuple[int, ...]:
        return tuple(sorted(self.packed))

    def objective(self) -> float:
        return self.totals[-1][1]

    def upper_bound(self) -> float:
        """Dantzig's bound: pack in order, and fill what room is left with a part of the next item."""
        weight, value = self.totals[-1]
        for place in range(len(self.totals) - 1, len(self.order)):
            item = self.order[place]
            if weight + self.weights[item] > self.capacity:
                part = (self.capacity - weight) * self.values[item]
                if self.whole:
                    return value + part // self.weights[item]
                return (value + part / self.weights[item]) * (1 + 1e-12)  # rounding must not lower a bound
            weight, value = weight + self.weights[item], value + self.values[item]
        return value

    def density(self, item: int) -> Any:
        from fractions import Fraction

        return Fraction(self.values[item]) / Fraction(self.weights[item]) if self.weights[item] else inf

    def draw(self, items: Sequence[int]) -> str:
        """A solution as a packing list."""
        lines = [f"item {item}: weight {self.weights[item]}, value {self.values[item]}" for item in items]
        weight, value = sum(self.weights[item] for item in items), sum(self.values[item] for item in items)
        return "\n".join([*lines, f"in all: weight {weight} of {self.capacity}, value {value}"])

    def __str__(self) -> str:
        return self.draw(self.snapshot())


def _amount(name: str, number: Any) -> float:
    if not hasattr(number, "__float__") or not 0 <= number < inf:
        raise ValueError(f"{name} must be a finite number, 0 or more, not {number!r}")
    return index(number) if hasattr(number, "__index__") else float(number)
