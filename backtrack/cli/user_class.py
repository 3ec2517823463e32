"""`backtrack run`: the shared flags on a class in the user's own file."""

import ast
import inspect
import sys
from argparse import ArgumentParser, Namespace
from importlib import import_module
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

import backtrack

from ..contract import validate
from ..errors import ContractError
from .command import Command
from .job import Exit, Job, Refusal


class Run(Command):
    """Search a problem class of your own."""

    example = "backtrack run puzzle.py:MagicSquare 4 --count"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "target", metavar="FILE.py:NAME", help="a class, a function that returns a problem, or a problem"
        )
        parser.add_argument(
            "arguments", metavar="ARGS", nargs="*", help="passed to it: Python literals, words, or name=value"
        )
        parser.add_argument("--check", action="store_true", help="test that the class keeps the protocol")
        parser.add_argument("--explain", action="store_true", help="say whether it compiles, or why not")
        goal = parser.add_mutually_exclusive_group()
        goal.add_argument("--minimize", action="store_true", help="the solution of least objective()")
        goal.add_argument("--maximize", action="store_true", help="the solution of greatest objective()")

    def problems(self, args: Namespace) -> list[Any]:
        place, _, name = args.target.rpartition(":")
        if not place or not name.isidentifier():
            raise Refusal(f"expected FILE.py:NAME, such as puzzle.py:MagicSquare, not {args.target!r}")
        module = _load(place)
        if not hasattr(module, name):
            classes = [key for key, value in vars(module).items() if hasattr(value, "is_complete")]
            raise Refusal(f"{place} has no {name}" + (f"; it has {', '.join(classes)}" if classes else ""))
        problem = _make(getattr(module, name), name, args.arguments)
        try:
            validate(problem)
        except ContractError as error:
            raise Refusal(str(error)) from None
        return [problem]

    def answer(self, job: Job) -> None:
        if job.args.minimize or job.args.maximize:
            if not hasattr(job.problem, "objective"):
                raise Refusal(f"{type(job.problem).__name__} has no objective() to optimize")
            job.best("Best value: {}", maximize=job.args.maximize)
        else:
            job.first()

    def run(self, args: Namespace) -> int:
        if args.mode and (args.minimize or args.maximize):
            raise Refusal(f"--{args.mode} does not go with --minimize or --maximize")
        if not args.check and not args.explain:
            return super().run(args)
        (problem,) = self.build(args)
        if args.explain:
            print(backtrack.explain(problem))
        if args.check:
            try:
                print(backtrack.check(problem))
            except ContractError as error:
                raise Refusal(str(error), Exit.FAILED) from None
        return Exit.SOLVED


def _load(place: str) -> ModuleType:
    """Run a file as `import` would, with its folder on the path; or import an installed module."""
    path = Path(place)
    if not path.is_file():
        if path.suffix == ".py" or not all(part.isidentifier() for part in place.split(".")):
            raise Refusal(f"{place}: no such file")
        try:
            return import_module(place)
        except ModuleNotFoundError as error:
            raise Refusal(f"{place}: no such file, and {error}") from None
    path = path.resolve()
    name = path.stem
    while name in sys.modules:
        name += "_"
    loader = SourceFileLoader(name, str(path))
    spec = spec_from_file_location(name, path, loader=loader)
    assert spec
    sys.path.insert(0, str(path.parent))
    module = sys.modules[name] = module_from_spec(spec)
    try:
        loader.exec_module(module)
    except SyntaxError as error:
        raise Refusal(f"{error.filename or place}, line {error.lineno}: {error.msg}") from None
    return module


def _make(target: Any, name: str, words: list[str]) -> Any:
    if not isinstance(target, type) and (hasattr(target, "candidates") or not callable(target)):
        if words:
            raise Refusal(f"{name} is not a class or function, so it takes no arguments")
        return target
    positional, keywords = [], {}
    for word in words:
        key, equals, value = word.partition("=")
        if equals and key.isidentifier():
            keywords[key] = _literal(value)
        else:
            positional.append(_literal(word))
    try:
        inspect.signature(target).bind(*positional, **keywords)
    except TypeError as error:
        raise Refusal(f"{name}: {error}") from None
    return target(*positional, **keywords)


def _literal(word: str) -> Any:
    if word.isdecimal() and word.startswith("0") and word != "0":  # a row of digits, not a number
        return word
    try:
        return ast.literal_eval(word)
    except (ValueError, SyntaxError, TypeError):
        return word
