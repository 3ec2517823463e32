"""Routes that mow a whole lawn from one corner, on a bytearray with a flood fill to prune.

Counts: OEIS A145157, Greek-key tours (n=6, n=4).
"""

from collections import deque

GRASS, CUT, FENCE = b".o#"


class Mower:
    def __init__(self, n):
        w = n + 1
        self.lawn = bytearray(b"#" * w + (b"." * n + b"#") * n + b"#" * w)
        self.offset = dict(zip(b"NESW", (-w, 1, w, -1)))
        self.pos = w
        self.lawn[w] = CUT
        self.log = b""

    def candidates(self):
        return bytes(key for key, d in self.offset.items() if self.lawn[self.pos + d] == GRASS)

    def apply(self, key):
        self.pos += self.offset[key]
        self.lawn[self.pos] = CUT
        self.log += bytes([key])

    def undo(self, key):
        self.lawn[self.pos] = GRASS
        self.pos -= self.offset[key]
        self.log = self.log[:-1]

    def is_dead_end(self):
        start = self.lawn.find(GRASS)
        if start < 0:
            return False
        wet = self.lawn[:]
        wet[start] = CUT
        queue = deque([start])
        while queue:
            p = queue.popleft()
            for d in self.offset.values():
                if wet[p + d] == GRASS:
                    wet[p + d] = CUT
                    queue.append(p + d)
        return b"." in wet

    def is_complete(self):
        return self.lawn.count(b".") == 0

    def snapshot(self):
        return self.log.decode()


def make():
    return Mower(6)


def small():
    return Mower(4)


COUNT = 22144
SMALL_COUNT = 52
