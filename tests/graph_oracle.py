"""Random graphs as problems, and a brute force that shares nothing with the library."""

from hypothesis import strategies as st


class Paths:
    """Paths from vertex 0. A move is the next vertex; entering a vertex adds its gain."""

    def __init__(self, edges, goals, dead, gains, extends):
        self.edges, self.goals, self.dead, self.gains = edges, goals, dead, gains
        self.extends_solutions = extends
        self.trail = [0]

    def candidates(self):
        assert self.extends_solutions or not self.goals[self.trail[-1]]
        return self.edges[self.trail[-1]]

    def apply(self, vertex):
        self.trail.append(vertex)

    def undo(self, vertex):
        self.trail.pop()

    def is_dead_end(self):
        return self.dead[self.trail[-1]]

    def is_complete(self):
        return self.goals[self.trail[-1]]

    def objective(self):
        return sum([self.gains[vertex] for vertex in self.trail[1:]])

    def lower_bound(self):
        return self.objective() + self.slack(-1)

    def upper_bound(self):
        return self.objective() + self.slack(1)

    def slack(self, sign):
        gains = [gain for vertex, gain in enumerate(self.gains) if vertex not in self.trail]
        return sum([gain for gain in gains if gain * sign > 0])

    def state_key(self):
        return self.trail[-1]

    def __repr__(self):
        return f"Paths({self.edges}, {self.goals}, {self.dead}, {self.gains}, {self.extends_solutions})"


@st.composite
def graphs(draw, cyclic=False):
    source = draw(st.randoms(use_true_random=True))
    size = draw(st.integers(1, 6 if cyclic else 10))
    edges = [[v for v in range(0 if cyclic else u + 1, size) if source.random() < 0.55] for u in range(size)]
    for row in edges:
        source.shuffle(row)
    goals = [source.random() < 0.05 + 0.6 * (u / size) ** 2 for u in range(size)]
    dead = [source.random() < 0.08 for _ in range(size)]
    return Paths(edges, goals, dead, [source.randint(-9, 9) for _ in range(size)], source.random() < 0.4)


def brute(problem, max_depth=None, simple=False):
    """The solutions, breadth first. `simple` forbids coming back to a vertex."""
    found, level = [], [(0,)]
    while level:
        level = [path for path in level if not problem.dead[path[-1]]]
        found += [path[1:] for path in level if problem.goals[path[-1]]]
        level = [
            (*path, vertex)
            for path in level
            if len(path) - 1 != max_depth and (problem.extends_solutions or not problem.goals[path[-1]])
            for vertex in problem.edges[path[-1]]
            if not (simple and vertex in path)
        ]
    return found


def value(problem, path):
    return sum(problem.gains[vertex] for vertex in path)


class Dominoes:
    """Tilings of a board: cover the first empty cell. `ahead` has a bit for each cell from there on."""

    def __init__(self, rows, columns):
        self.cells, self.columns = rows * columns, columns
        self.states = [(0, 0)]

    def candidates(self):
        cell, ahead = self.states[-1]
        moves = []
        if (cell + 1) % self.columns and not ahead & 2:
            moves.append(1)
        if cell + self.columns < self.cells:
            moves.append(self.columns)
        return moves

    def apply(self, reach):
        cell, ahead = self.states[-1]
        ahead |= 1 | 1 << reach
        while ahead & 1:
            cell, ahead = cell + 1, ahead >> 1
        self.states.append((cell, ahead))

    def undo(self, reach):
        self.states.pop()

    def is_complete(self):
        return self.states[-1][0] == self.cells

    def state_key(self):
        return self.states[-1]
