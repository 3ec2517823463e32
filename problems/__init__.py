"""Ready-made puzzles, written on backtrack's public protocol."""

from .nikolaus import HOUSE, Nikolaus
from .queens import Queens

__all__ = ["HOUSE", "Nikolaus", "Queens"]
