"""The least of many changing numbers, without looking at them all."""

OUT = 1 << 60
"""The key of a player who has left."""


class Tournament:
    """A knockout tree over one score per player: each match keeps the lower of the two below it.

    A key is score * size + player, so ties go to the lower number. The tree depends on the scores
    alone, not on the order in which they were set, so setting a score back undoes a change exactly.
    """

    def __init__(self, scores: list[int]) -> None:
        self.size = size = max(1, len(scores))
        self.keys = [OUT] * size + ([score * size + player for player, score in enumerate(scores)] or [OUT])
        for match in range(size - 1, 0, -1):
            self.keys[match] = min(self.keys[2 * match], self.keys[2 * match + 1])

    def winner(self) -> int:
        return self.keys[1] % self.size

    def enter(self, player: int, score: int) -> None:
        self.replay(player, score * self.size + player)

    def withdraw(self, player: int) -> None:
        self.replay(player, OUT)

    def replay(self, player: int, key: int) -> None:
        keys = self.keys
        match = self.size + player
        while match and keys[match] != key:
            keys[match] = key
            key = min(key, keys[match ^ 1])
            match >>= 1
