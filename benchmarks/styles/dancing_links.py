"""Domino tilings by dancing links, with one object for each link. Counts: OEIS A099390 (6x8, 4x4)."""

import math


class Node:
    def __init__(self, column=None):
        self.left = self.right = self.up = self.down = self
        self.column = column


class Column(Node):
    def __init__(self, name):
        super().__init__(self)
        self.name = name
        self.size = 0

    def cover(self):
        self.right.left = self.left
        self.left.right = self.right
        i = self.down
        while i is not self:
            j = i.right
            while j is not i:
                j.down.up = j.up
                j.up.down = j.down
                j.column.size -= 1
                j = j.right
            i = i.down

    def uncover(self):
        i = self.up
        while i is not self:
            j = i.left
            while j is not i:
                j.column.size += 1
                j.down.up = j.up.down = j
                j = j.left
            i = i.up
        self.right.left = self.left.right = self


class DancingLinks:
    def __init__(self, names, rows):
        self.root = Column("root")
        columns = {name: Column(name) for name in names}
        self.link([self.root, *columns.values()])
        for row in rows:
            nodes = [Node(columns[name]) for name in row]
            self.link(nodes)
            for node in nodes:
                node.up, node.down = node.column.up, node.column
                node.up.down = node.down.up = node
                node.column.size += 1

    @staticmethod
    def link(nodes):
        for a, b in zip(nodes, nodes[1:] + nodes[:1]):
            a.right, b.left = b, a

    def candidates(self):
        best, fewest = None, math.inf
        column = self.root.right
        while column != self.root:
            if column.size < fewest:
                best, fewest = column, column.size
            column = column.right
        row = best.down
        while row != best:
            yield row
            row = row.down

    def apply(self, row):
        node = row
        while True:
            node.column.cover()
            node = node.right
            if node is row:
                break

    def undo(self, row):
        node = row
        while True:
            node = node.left
            node.column.uncover()
            if node is row:
                break

    def is_complete(self):
        return self.root.right is self.root


def dominoes(height, width):
    cells = [(r, c) for r in range(height) for c in range(width)]
    pairs = [((r, c), other) for r, c in cells for other in ((r + 1, c), (r, c + 1)) if other in cells]
    return DancingLinks(cells, pairs)


def make():
    return dominoes(6, 8)


def small():
    return dominoes(4, 4)


COUNT = 167089
SMALL_COUNT = 36
