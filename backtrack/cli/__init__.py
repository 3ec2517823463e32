"""The `backtrack` command. Packages add subcommands by naming a `Command` in the group `GROUP`."""

import os
import sys
from collections.abc import Sequence

from ..errors import CheckpointError, ContractError, NotCompilable
from .arguments import GROUP, parse
from .command import Command
from .job import Exit, Job, Refusal

__all__ = ["GROUP", "Command", "Exit", "Job", "Refusal", "main"]


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit code."""
    try:
        try:
            return _dispatch(sys.argv[1:] if argv is None else argv)
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again at exit
        return Exit.CLOSED_PIPE
    except KeyboardInterrupt:
        print("backtrack: interrupted", file=sys.stderr)
        return Exit.INTERRUPTED
    except Exception:
        import traceback

        traceback.print_exc()
        return Exit.FAILED


def _dispatch(argv: Sequence[str]) -> int:
    try:
        command, args = parse(argv)
    except SystemExit as request:  # --help, or a usage error that argparse has printed
        return Exit.BAD_INPUT if request.code else Exit.SOLVED
    try:
        return command.run(args)
    except Refusal as error:
        code, message = error.code, str(error)
    except (CheckpointError, NotCompilable) as error:
        code, message = Exit.BAD_INPUT, str(error)
    except ContractError as error:
        code, message = Exit.FAILED, "\n".join([str(error), *getattr(error, "__notes__", ())])
    sys.stdout.flush()
    print(f"backtrack: {message}", file=sys.stderr)
    return code
