"""Backtracking search from four plain methods, at machine-code speed."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import BacktrackError, CheckpointError, ContractError, LimitReached, NotCompilable
from .estimation import Estimate
from .functions import all_solutions, count, estimate, first, maximize, minimize, sample, solutions
from .optimize import Best
from .problem import Problem
from .progress import Progress
from .search import Search
from .stats import Stats
from .successors import from_successors
from .wrapper import Wrapper

if TYPE_CHECKING:
    from .checking import check
    from .explanation import explain
    from .view import trace

__all__ = [
    "BacktrackError",
    "Best",
    "CheckpointError",
    "ContractError",
    "Estimate",
    "LimitReached",
    "NotCompilable",
    "Problem",
    "Progress",
    "Search",
    "Stats",
    "Wrapper",
    "all_solutions",
    "check",
    "count",
    "estimate",
    "explain",
    "first",
    "from_successors",
    "maximize",
    "minimize",
    "sample",
    "solutions",
    "trace",
]

_ON_FIRST_USE = {"check": "checking", "explain": "explanation", "trace": "view"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _ON_FIRST_USE:
            raise AttributeError(f"module 'backtrack' has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_ON_FIRST_USE[name]}"), name)
