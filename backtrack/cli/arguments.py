"""Finding the subcommand and reading its arguments. Only the subcommand that is asked for gets imported."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib.metadata import EntryPoint, entry_points, version

from .command import Command

GROUP = "backtrack.commands"

_RUN = EntryPoint("run", "backtrack.cli.user_class:Run", GROUP)
_EXIT_CODES = "exit codes: 0 solved, 1 no solution, 2 bad input, 3 limit reached, 4 the problem's code failed"


def parse(argv: Sequence[str]) -> tuple[Command, Namespace]:
    """The subcommand and its arguments. Help and usage errors are printed and raise SystemExit."""
    known = {point.name: point for point in (*entry_points(group=GROUP), _RUN)}
    if not argv or argv[0] not in known:
        overview = _overview(known)
        overview.parse_args(argv[:1] or ["--help"])
        overview.error("name the command first")
    command: Command = known[argv[0]].load()()
    parser = ArgumentParser(
        prog=f"backtrack {argv[0]}",
        description=command.__doc__,
        epilog=f"example:\n  {command.example}\n\n{_EXIT_CODES}",
        formatter_class=RawDescriptionHelpFormatter,
    )
    command.add_arguments(parser)
    _add_shared_flags(parser)
    return command, parser.parse_intermixed_args(argv[1:])


def _overview(known: dict[str, EntryPoint]) -> ArgumentParser:
    lines = ["commands:"]
    for name, point in known.items():
        try:
            command = point.load()
            lines += [f"  {name:<10}{command.__doc__ or ''}", f"  {'':<12}$ {command.example}"]
        except Exception as error:  # one broken package must not hide the other commands
            lines.append(f"  {name:<10}cannot be loaded: {error}")
    parser = ArgumentParser(
        prog="backtrack",
        usage="backtrack COMMAND [ARGUMENTS]",
        description="Solve puzzles by backtracking search.",
        epilog="\n".join([*lines, "", "`backtrack COMMAND --help` lists its flags.", _EXIT_CODES]),
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("command", metavar="COMMAND", choices=list(known), help="one of those below")
    parser.add_argument("--version", action="version", version=f"backtrack {version('backtrack-engine')}")
    return parser


def _add_shared_flags(parser: ArgumentParser) -> None:
    output = parser.add_argument_group("what to print")
    mode = output.add_mutually_exclusive_group()
    for name, text in (
        ("first", "one solution"),
        ("all", "every solution"),
        ("count", "the bare number of solutions, one line a puzzle"),
    ):
        mode.add_argument(f"--{name}", dest="mode", action="store_const", const=name, help=text)
    output.add_argument("--json", action="store_true", help="solutions as JSON, one a line, and nothing else")
    output.add_argument("--stats", action="store_true", help="nodes, time and back end, on standard error")
    output.add_argument("--html", metavar="FILE", help="also save a page that replays the search")
    output.add_argument(
        "--html-nodes", metavar="N", type=_positive, default=3000, help="nodes on that page (default: 3000)"
    )
    search = parser.add_argument_group("how to search")
    search.add_argument("--backend", choices=("auto", "python", "native"), help="default: auto")
    search.add_argument("--workers", metavar="N", type=_workers, help="search in parallel; -1 is every core")
    search.add_argument("--timeout", metavar="SECONDS", type=_seconds, help="give up after this long")
    search.add_argument("--checkpoint", metavar="FILE", help="save progress here, and resume from it")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"must be a whole number, 1 or more, not {text!r}")
    return int(text)


def _workers(text: str) -> int:
    return -1 if text == "-1" else _positive(text)


def _seconds(text: str) -> float:
    try:
        if float(text) >= 0:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"must be 0 or more seconds, not {text!r}")
