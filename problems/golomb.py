"""Golomb rulers: put marks on a ruler so that no two pairs are the same distance apart.

The search slides along the ruler and stops at each spot where a mark would fit. A move says whether to
put one there. A solution is the tuple of marks, and its value is the length. Of a ruler and its mirror
image, only one whose middle marks lie to the left is offered.

    >>> import backtrack
    >>> backtrack.minimize(Golomb(4))
    Best(solution=(0, 1, 4, 6), value=6, optimal=True)

Three sets of distances are kept as bits of an int: `behind`, from the spot back to each mark;
`measured`, between any two marks; and `blocked`, from the spot on to where no mark fits.
"""

from collections.abc import Sequence

from .sizes import whole


class Golomb:
    """Rulers with this many marks.

    Args:
        length: The greatest length. By default it is that of the ruler which takes every spot that fits.
    """

    checkpoint_version = 1

    def __init__(self, marks: int, length: int | None = None) -> None:
        self.size = whole("marks", marks, 1, 100)
        self.marks = [0]
        self.states = [(1, 0b10, 0, 0)]  # spot, behind, measured, blocked
        while not self.is_complete():
            self.apply(True)
        self.longest = self.marks[-1] if length is None else whole("length", length, 0, 1_000_000)
        del self.marks[1:], self.states[1:]

    def candidates(self) -> list[bool]:
        spot = self.states[-1][0]
        if spot > self.longest:
            return []
        if len(self.marks) == self.size - 1 and self.middle(spot) > spot:
            return [False]
        return [True, False]

    def apply(self, put: bool) -> None:
        spot, behind, measured, blocked = self.states[-1]
        if put:
            self.marks.append(spot)
            measured |= behind
            blocked |= measured
            behind |= 1
        step = lowest_absent(blocked | 1)
        self.states.append((spot + step, behind << step, measured, blocked >> step))

    def undo(self, put: bool) -> None:
        self.states.pop()
        if put:
            self.marks.pop()

    def is_complete(self) -> bool:
        return len(self.marks) == self.size

    def snapshot(self) -> tuple[int, ...]:
        return tuple(self.marks)

    def objective(self) -> int:
        return self.marks[-1]

    def lower_bound(self) -> int:
        """The gaps after the next mark are at best the shortest distances not yet measured."""
        if self.is_complete():
            return self.marks[-1]
        spot, _, measured, _ = self.states[-1]
        length, taken = spot, measured | 1
        for _ in range(self.size - len(self.marks) - 1):
            length += lowest_absent(taken)
            taken |= taken + 1
        return max(length, self.middle(spot))

    def middle(self, spot: int) -> int:
        """Twice the position of the middle mark, or the sum of the middle two; at least, if still to come."""
        return self.earliest((self.size - 1) // 2, spot) + self.earliest(self.size // 2, spot)

    def earliest(self, index: int, spot: int) -> int:
        gaps = index - len(self.marks)
        return self.marks[index] if gaps < 0 else spot + gaps * (gaps + 1) // 2

    def draw(self, marks: Sequence[int]) -> str:
        """A solution as a ruler, with its marks listed after it."""
        ruler = "".join("|" if spot in marks else "." for spot in range(marks[-1] + 1))
        return f"{ruler}  {' '.join(map(str, marks))}"

    def __str__(self) -> str:
        return self.draw(self.marks)


def lowest_absent(bits: int) -> int:
    """The position of the lowest 0 bit."""
    return (bits ^ (bits + 1)).bit_length() - 1
