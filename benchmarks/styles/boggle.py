"""Ways to spell a dictionary word on a Boggle board, following a trie. Counts: one search per word."""

from itertools import product


class TrieNode:
    __slots__ = ("children", "parent", "word")

    def __init__(self, parent=None):
        self.children = {}
        self.parent = parent
        self.word = None


class Boggle:
    extends_solutions = True

    def __init__(self, rows, words):
        self.board = [list(row) for row in rows]
        self.node = TrieNode()
        for word in words:
            node = self.node
            for letter in word:
                if letter not in node.children:
                    node.children[letter] = TrieNode(node)
                node = node.children[letter]
            node.word = word
        self.trail = []
        self.found = set()

    def reachable(self):
        height, width = len(self.board), len(self.board[0])
        if not self.trail:
            yield from product(range(height), range(width))
            return
        i, j, _ = self.trail[-1]
        for di, dj in product((-1, 0, 1), repeat=2):
            if 0 <= i + di < height and 0 <= j + dj < width:
                yield i + di, j + dj

    def candidates(self):
        for i, j in self.reachable():
            letter = self.board[i][j]
            if letter.islower() and self.node.children.get(letter) is not None:
                yield i, j, letter

    def apply(self, move):
        i, j, letter = move
        self.board[i][j] = letter.upper()  # upper case marks a used die
        self.node = self.node.children[letter]
        self.trail.append(move)

    def undo(self, move):
        i, j, letter = self.trail.pop()
        self.node = self.node.parent
        self.board[i][j] = letter

    def is_complete(self):
        if self.node.word is None:
            return False
        self.found.add(self.node.word)
        return True


SYLLABLES = ["ta", "te", "na", "ne", "an", "et", "sa"]


def language(longest):
    return ["".join(parts) for n in range(2, longest + 1) for parts in product(SYLLABLES, repeat=n)]


def make():
    return Boggle(["tanet", "enata", "atesn", "netae", "tanet"], language(5))


def small():
    return Boggle(["tan", "ena", "ste"], language(3))


COUNT = 392028
SMALL_COUNT = 350
