"""Subcommands that are given a size."""

from argparse import ArgumentParser, Namespace

from backtrack.cli import Command, Job

from .. import HOUSE, ConstrainedQueens, DistinctQueens, Golomb, KnightsTour, Nikolaus, Queens
from ..more_queens import MAX_QUEENS
from ..sizes import whole

COUNTED_QUEENS = 14
"""Up to here `backtrack queens N` also counts the solutions."""

TEXTBOOK_QUEENS = 20
"""Up to here the textbook search finds a first solution at once."""


class NikolausCommand(Command):
    """Draw the house of Nikolaus without lifting the pen."""

    example = "backtrack nikolaus --start 0"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--start", metavar="CORNER", type=int, help="0 and 1 are the floor, 4 the roof")

    def problems(self, args: Namespace) -> list[Nikolaus]:
        return [Nikolaus(args.start)]

    def answer(self, job: Job) -> None:
        job.say("    4\n   / \\\n  2---3\n  | X |\n  0---1\n")
        job.all()
        job.say("\ncorner  ways  dead ends")
        for corner in range(len(HOUSE)) if job.args.start is None else [job.args.start]:
            search = job.search(Nikolaus(corner), side=True)
            job.say(f"{corner:>6}{search.count():>6}{search.stats.dead_ends:>11}")


class QueensCommand(Command):
    """Place n queens so that none attacks another."""

    example = "backtrack queens 8"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("n", type=int, help="the side of the board")
        parser.add_argument("--distinct", action="store_true", help="up to rotation and reflection")

    def problems(self, args: Namespace) -> list[Queens | ConstrainedQueens]:
        n = whole("n", args.n, 0, MAX_QUEENS)
        if args.distinct and (n <= TEXTBOOK_QUEENS or args.mode in ("all", "count")):
            return [DistinctQueens(n)]
        return [Queens(n) if n <= TEXTBOOK_QUEENS else ConstrainedQueens(n)]

    def answer(self, job: Job) -> None:
        if job.args.json or job.args.n > COUNTED_QUEENS:
            job.first()
            job.say("Add --count for the number of solutions.")
            return
        solution = job.search(side=True).first()
        if solution is not None:
            job.show(solution)
        total = job.search().count()
        job.say(f"{total} {'distinct ' * job.args.distinct}solution{'s' * (total != 1)}")


class KnightCommand(Command):
    """Lead a knight over every square of a board once."""

    example = "backtrack knight 8 --closed"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("size", nargs="+", help="the board: 8, 5x6 or 5 6")
        parser.add_argument("--start", metavar="ROW,COLUMN", help="the first square, counted from 0,0")
        parser.add_argument("--closed", action="store_true", help="end a leap away from the first square")

    def problems(self, args: Namespace) -> list[KnightsTour]:
        size = _numbers("x".join(args.size).lower(), "x", "the size must be like 8 or 5x6")
        start = None if args.start is None else _numbers(args.start, ",", "--start must be like 0,2")
        if start and len(start) < 2:
            raise ValueError(f"--start must be like 0,2, not {args.start!r}")
        return [KnightsTour(size[0], size[-1], (start[0], start[1]) if start else None, args.closed)]


class GolombCommand(Command):
    """Find the shortest ruler whose marks are all at different distances."""

    example = "backtrack golomb 8"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("marks", type=int, help="the number of marks")
        parser.add_argument("--length", metavar="L", type=int, help="only rulers of at most this length")

    def problems(self, args: Namespace) -> list[Golomb]:
        if args.length is None and args.mode in ("all", "count"):
            raise ValueError(f"--{args.mode} needs the greatest length: add --length L")
        return [Golomb(args.marks, args.length)]

    def answer(self, job: Job) -> None:
        job.best("Shortest length: {}")


def _numbers(text: str, separator: str, rule: str) -> list[int]:
    parts = text.split(separator)
    if len(parts) > 2 or not all(part.strip().isdecimal() for part in parts):
        raise ValueError(f"{rule}, not {text!r}")
    return [int(part) for part in parts]
