"""Subcommands that are given a size."""

from argparse import ArgumentParser, Namespace

from backtrack.cli import Command, Job

from ..nikolaus import HOUSE, Nikolaus
from ..queens import Queens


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

    def problems(self, args: Namespace) -> list[Queens]:
        return [Queens(args.n)]

    def answer(self, job: Job) -> None:
        solution = job.search(side=True).first()
        if solution is None:
            job.no_solution()
            return
        job.show(solution)
        if not job.args.json:
            total = job.search().count()
            job.say(f"{total} solution{'s' * (total != 1)}")
