"""Ready-made puzzles, written on backtrack's public protocol."""

from .coloring import Coloring
from .cover_puzzles import PENTOMINOES, Langford, Polyominoes
from .euler import EulerTrail
from .exact_cover import ExactCover
from .golomb import Golomb
from .hamilton import HamiltonPath
from .knapsack import Knapsack
from .knight import KnightsTour
from .maze import Maze
from .more_queens import ConstrainedQueens, DistinctQueens
from .nikolaus import HOUSE, Nikolaus
from .queens import Queens
from .sudoku import Sudoku

__all__ = [
    "HOUSE",
    "PENTOMINOES",
    "Coloring",
    "ConstrainedQueens",
    "DistinctQueens",
    "EulerTrail",
    "ExactCover",
    "Golomb",
    "HamiltonPath",
    "Knapsack",
    "KnightsTour",
    "Langford",
    "Maze",
    "Nikolaus",
    "Polyominoes",
    "Queens",
    "Sudoku",
]
