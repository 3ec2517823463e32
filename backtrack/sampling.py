"""Uniform sampling: count the solutions, draw their numbers, and walk again to pick those up.

The second walk may meet the solutions in another order than the first; any numbering is as good.
"""

from typing import Any

from .chance import generator
from .errors import ContractError
from .listing import count
from .memo import counting, is_keyed
from .options import Options
from .run import Run
from .solution import copied, take_path
from .wrapper import Sieve


class Picking(Sieve):
    """Shows only the solutions with the given numbers, which ascend. With keys it skips the rest unseen."""

    def __init__(self, problem: Any, options: Options, numbers: list[int]) -> None:
        self.keyed = is_keyed(problem, options)
        if self.keyed:
            problem = counting(problem, options)
            problem.wanted = numbers[0]
        super().__init__(problem, options)
        self.numbers = numbers
        self.picked = 0
        self.met = 0

    def wants(self) -> bool:
        self.met = self.problem.total if self.keyed else self.met + 1
        if self.picked == len(self.numbers) or self.met - 1 != self.numbers[self.picked]:
            return False
        self.picked += 1
        if self.keyed:
            self.problem.wanted = self.numbers[self.picked] if self.picked < len(self.numbers) else -1
        return True

    def candidates(self) -> list[Any]:
        if self.ended or self.picked == len(self.numbers):
            return []
        return self.moves()


def sample(run: Run, k: int) -> list[Any]:
    if k == 0:
        return []
    try:
        total = count(run)
    finally:
        run.partial = lambda: None  # the solutions met so far are no fair sample
    if total == 0:
        return []
    source = generator(run.options.seed)
    draws = [source.randrange(total) for _ in range(k)]
    numbers = sorted(set(draws))

    run.stop()
    walk = run.start("collect", Picking(run.problem, run.options, numbers))
    found: list[Any] = []
    while run.advance():
        found += walk.drain()
        run.restate(0, 0)  # the first walk has counted them all
    if len(found) < len(numbers):
        raise ContractError(
            f"a second walk did not find the {total:,} solutions of the first; backtrack.check may show why"
        )

    solutions = dict(zip(numbers, found))
    if walk.take is take_path:
        return [solutions[number] for number in draws]
    return [copied(solutions[number], run.problem) for number in draws]  # two draws must not share a board
