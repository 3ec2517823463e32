"""Ready-made puzzles, written on backtrack's public protocol."""

from .golomb import Golomb
from .knapsack import Knapsack
from .nikolaus import HOUSE, Nikolaus
from .queens import Queens

__all__ = ["HOUSE", "Golomb", "Knapsack", "Nikolaus", "Queens"]
