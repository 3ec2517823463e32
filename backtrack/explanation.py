"""Whether a problem compiles, and if not, why."""

from typing import Any, NamedTuple

from . import contract
from .options import Options
from .problem import Problem
from .walk import Walk


class Explanation(NamedTuple):
    """What `explain` found. Printed, it shows the line that stands in the way.

    Attributes:
        name: The problem's class.
        compiles: Whether its searches can run as machine code.
        reason: If not, why, with the file, the line and the construct.
    """

    name: str
    compiles: bool
    reason: str = ""

    def __str__(self) -> str:
        if self.compiles:
            return f"{self.name} compiles to machine code."
        return f"{self.name} does not compile and will run in Python: {self.reason}"

    def __repr__(self) -> str:
        return str(self)


def explain(problem: Problem[Any]) -> Explanation:
    """Say whether the problem compiles, without searching it."""
    from .native.program import Request, analyse
    from .native.refusal import Refusal

    contract.validate(problem)
    cursor = Walk(problem, Options(backend="python")).cursor
    try:
        list(analyse(Request(problem, cursor, {})))
    except Refusal as refusal:
        return Explanation(type(problem).__name__, False, str(refusal))
    return Explanation(type(problem).__name__, True)
