"""Random numbers that compile, so that a seed means the same on both back ends."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from random import Random


def generator(seed: int | None) -> "Random":
    """Python's generator, for draws outside the search. It never touches the program's own."""
    from random import Random

    return Random(None if seed is None else hex(seed))  # as an int, -1 would equal 1


class Dice:
    """L'Ecuyer's two combined Lehmer generators: a period of 2e18, and no product past 47 bits."""

    def __init__(self, seed: int | None) -> None:
        source = generator(seed)
        self.left = 1 + source.getrandbits(30)
        self.right = 1 + source.getrandbits(30)

    def below(self, count: int) -> int:
        self.left = self.left * 40014 % 2147483563
        self.right = self.right * 40692 % 2147483399
        return (self.left - self.right) % 2147483562 % count

    def shuffle(self, items: list[Any], start: int) -> None:
        """Shuffle `items[start:]` in place."""
        for here in range(start, len(items) - 1):
            there = here + self.below(len(items) - here)
            items[here], items[there] = items[there], items[here]
