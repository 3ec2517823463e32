"""The base class of subcommands."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import Any

from ..errors import LimitReached
from .job import Exit, Job, Refusal


class Command:
    """A subcommand. Its one-line docstring and its `example` appear in `--help`.

    A subclass must supply `problems`; the shared flags then work by themselves.
    """

    example = ""

    def add_arguments(self, parser: ArgumentParser) -> None:
        """Declare the command's own arguments."""

    def problems(self, args: Namespace) -> Sequence[Any]:
        """The puzzles that the arguments name, usually one. ValueError and OSError mean bad input."""
        raise NotImplementedError(f"{type(self).__name__} has no problems()")

    def answer(self, job: Job) -> None:
        """Print the answer to one puzzle when none of `--first`, `--all` and `--count` is given."""
        job.first()

    def run(self, args: Namespace) -> int:
        """Answer every puzzle and return the exit code."""
        problems = self.build(args)
        for flag in ("checkpoint", "html"):
            if len(problems) > 1 and getattr(args, flag):
                raise Refusal(f"--{flag} takes one puzzle, but there are {len(problems)}")
        code, spent = Exit.SOLVED, 0.0
        for number, problem in enumerate(problems, 1):
            job = Job(problem, args, number if len(problems) > 1 else None, spent)
            try:
                if args.html:
                    job.save_page()
                if args.mode:
                    getattr(job, args.mode)()
                else:
                    self.answer(job)
            except LimitReached as error:
                raise job.stopped(error) from None
            finally:
                job.print_stats()
            spent = job.seconds()
            if not job.solved:
                code = Exit.NO_SOLUTION
        return code

    def build(self, args: Namespace) -> Sequence[Any]:
        """`problems`, with bad input turned into a `Refusal`."""
        try:
            return self.problems(args)
        except OSError as error:
            raise Refusal.of(error) from None
        except ValueError as error:
            raise Refusal(str(error)) from None
