"""Subcommands that are given a file."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from contextlib import closing
from itertools import islice

from backtrack.cli import Command, Job, Refusal

from .. import Coloring, EulerTrail, ExactCover, Maze, Sudoku
from ..readers import load, read_coloring, read_cover, read_graph, read_maze, read_sudokus


class FileCommand(Command):
    holds = ""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help=f"{self.holds}; - is standard input")


class GraphCommand(FileCommand):
    holds = "an edge list, adjacency matrix or DIMACS graph"

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--format", choices=("edges", "matrix", "dimacs"), help="if the file does not show it"
        )
        parser.add_argument(
            "--header", action=BooleanOptionalAction, help="whether the first row is a header"
        )


class TrailCommand(GraphCommand):
    """Use every edge of a graph once, without lifting the pen."""

    example = "backtrack trail bridges.csv --start North"

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--start", metavar="VERTEX", help="default: wherever a trail can start")
        kind = parser.add_mutually_exclusive_group()
        for name, text in (
            ("directed", "edges are one-way"),
            ("simple", "a pair has one edge, however often it is listed"),
            ("multi", "every listing is an edge of its own"),
        ):
            kind.add_argument(f"--{name}", dest="kind", action="store_const", const=name, help=text)

    def problems(self, args: Namespace) -> list[EulerTrail]:
        graph = load(args.file, read_graph, kind=args.kind, format=args.format, header=args.header)
        start = next((label for label in graph.nodes if str(label) == args.start), args.start)
        return [EulerTrail(graph, start)]


class ColorCommand(GraphCommand):
    """Color a graph so that neighbours differ, with the fewest colors or with k."""

    example = "backtrack color myciel4.col"

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--colors", metavar="K", type=int, help="default: find the chromatic number")

    def problems(self, args: Namespace) -> list[Coloring]:
        if args.colors is None and args.mode in ("all", "count"):
            raise ValueError(f"--{args.mode} needs the number of colors: add --colors K")
        return [load(args.file, read_coloring, colors=args.colors, format=args.format, header=args.header)]

    def answer(self, job: Job) -> None:
        if job.args.colors is None:
            job.best("Chromatic number: {}")
        else:
            job.first()


class MazeCommand(FileCommand):
    """Find the shortest way through a text maze."""

    example = "backtrack maze maze.txt"
    holds = "a maze, with # for walls and the ends S and E, S and G, or A and B"

    def problems(self, args: Namespace) -> list[Maze]:
        return [load(args.file, read_maze)]

    def answer(self, job: Job) -> None:
        job.best("Steps on the shortest path: {}")


class SudokuCommand(FileCommand):
    """Solve sudokus from 4x4 to 25x25, and say if the solution is the only one."""

    example = "backtrack sudoku puzzles.txt --count"
    holds = "one or more puzzles, as lines or grids"

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--puzzle", metavar="N", type=int, help="only the N-th of the file, from 1")

    def problems(self, args: Namespace) -> list[Sudoku]:
        puzzles = load(args.file, read_sudokus)
        if args.puzzle is None:
            return puzzles
        if not 1 <= args.puzzle <= len(puzzles):
            raise ValueError(f"--puzzle must be from 1 to {len(puzzles)}, not {args.puzzle}")
        return [puzzles[args.puzzle - 1]]

    def answer(self, job: Job) -> None:
        if job.args.json:
            job.first()
            return
        if job.args.checkpoint:  # a resumed search would not meet the first solution again
            raise Refusal("with --checkpoint, say --first, --all or --count")
        with closing(job.search().solutions()) as solutions:
            found = list(islice(solutions, 2))
        if found:
            job.say("One solution:" if len(found) == 1 else "Several solutions, such as:")
            job.show(found[0])
        else:
            job.no_solution()


class CoverCommand(FileCommand):
    """Solve an exact cover, with colors."""

    example = "backtrack cover pentominoes.dlx --count"
    holds = "items and options in Knuth's DLX format"

    def problems(self, args: Namespace) -> list[ExactCover]:
        return [load(args.file, read_cover)]
