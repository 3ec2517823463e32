"""Problems for the benchmarks: one plain one for every call, and some trees of extreme shapes."""

import random


class Seating:
    """Seat n guests in a row so that no two with consecutive numbers are neighbours; other pairs cost."""

    def __init__(self, n):
        dice = random.Random(n)
        self.n = n
        self.costs = [[dice.randrange(20, 40) for _ in range(n)] for _ in range(n)]
        self.row = []
        self.seated = [False] * n
        self.total = 0

    def candidates(self):
        last = self.row[-1] if self.row else -2
        return [guest for guest in range(self.n) if not self.seated[guest] and abs(guest - last) != 1]

    def apply(self, guest):
        if self.row:
            self.total += self.costs[self.row[-1]][guest]
        self.row.append(guest)
        self.seated[guest] = True

    def undo(self, guest):
        self.seated[self.row.pop()] = False
        if self.row:
            self.total -= self.costs[self.row[-1]][guest]

    def is_complete(self):
        return len(self.row) == self.n

    def objective(self):
        return self.total

    def lower_bound(self):
        return self.total

    def upper_bound(self):
        return self.total + 40 * (self.n - len(self.row))


class LateSeating(Seating):
    """The same with the last guest first, which the search finds out only when all are seated."""

    def is_complete(self):
        return len(self.row) == self.n and self.row[0] == self.n - 1


class Full:
    """A full tree, whose leaves are all solutions."""

    def __init__(self, width, height):
        self.width = width
        self.left = height

    def candidates(self):
        return range(self.width)

    def apply(self, move):
        self.left -= 1

    def undo(self, move):
        self.left += 1

    def is_complete(self):
        return self.left == 0


class Board(Full):
    """The same, with solutions that are copies of a board."""

    def __init__(self, width, height):
        super().__init__(width, height)
        self.board = [[0] * width for _ in range(height)]

    def apply(self, move):
        self.left -= 1
        self.board[self.left][move] = 1

    def undo(self, move):
        self.board[self.left][move] = 0
        self.left += 1

    def snapshot(self):
        return self.board


class Walks:
    """Walks of a given length in a large graph with three edges from each vertex. Few of them are visited."""

    def __init__(self, vertices, length):
        self.edges = [[(7 * v + 1) % vertices, (11 * v + 2) % vertices, v // 2] for v in range(vertices)]
        self.length = length
        self.path = [0]

    def candidates(self):
        return self.edges[self.path[-1]]

    def apply(self, vertex):
        self.path.append(vertex)

    def undo(self, vertex):
        self.path.pop()

    def is_complete(self):
        return len(self.path) > self.length


class Copies:
    """Words with no three 0s or 1s in a row. Each move copies the end, which undo makes garbage."""

    def __init__(self, n):
        self.n = n
        self.words = [()]

    def candidates(self):
        return [bit for bit in (0, 1) if self.words[-1][-2:] != (bit, bit)] + [2]

    def apply(self, bit):
        self.words.append(self.words[-1][-7:] + (bit,))

    def undo(self, bit):
        self.words.pop()

    def is_complete(self):
        return len(self.words) > self.n
