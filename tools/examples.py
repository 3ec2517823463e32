"""Run the examples of Markdown pages as a reader would, and compare what they print.

    python tools/examples.py docs/tutorial/house.md

Each page gets an empty folder and one namespace. The opening line of a block says what is done with it:

    pycon                              typed at the prompt; `...` in the output matches anything
    python                             run; the comment after a `print(...)` is what it prints
    console                            each `$` line is run in a shell, and its output compared
    python title="a.py"                saved as that file (so is any other language with a file's name)
    python title="a.py (continued)"    added to the end of the file
    diff title="a.py"                  applied to the file

A function named `test_...` that a `python` block defines is called. Other blocks are only shown.
"""

import doctest
import linecache
import os
import re
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import chdir, redirect_stdout
from importlib import invalidate_caches
from io import StringIO
from pathlib import Path
from textwrap import dedent
from types import ModuleType
from typing import NamedTuple

FENCE = re.compile(r"^( *)```(\w*)([^\n]*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
FILE = re.compile(r'title="([\w-]+\.\w+)( \(continued\))?"')

PROGRAMS = ("backtrack", "python", "pytest")
"""What a console block may start. A page's other commands, such as a server, might never end."""


class Block(NamedTuple):
    line: int
    language: str
    text: str
    file: str | None
    continues: bool

    def edit(self, before: str) -> str:
        """The file's text after this block."""
        if self.language != "diff":
            return f"{before}\n\n{self.text}" if self.continues else self.text
        lines = [line if line.strip() else " \n" for line in self.text.splitlines(keepends=True)]
        old, new = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
        if before.count(old) != 1:
            raise Mismatch(f"the diff fits {self.file} in {before.count(old)} places")
        return before.replace(old, new)


class Mismatch(Exception):
    """An example does not do what the page shows."""


def blocks(page: Path) -> Iterator[Block]:
    text = page.read_text(encoding="utf-8")
    for fence in FENCE.finditer(text):
        file, continues = named.groups() if (named := FILE.search(fence[3])) else (None, None)
        body = re.sub(f"(?m)^{fence[1]}", "", fence[4])
        if not body.startswith("--8<--"):  # the product's own source, which has its own tests
            yield Block(text.count("\n", 0, fence.start()) + 1, fence[2], body, file, bool(continues))


def compare(source: str, shown: str, got: str) -> None:
    def tidy(output: str) -> str:
        return "".join(f"{line.rstrip()}\n" for line in output.rstrip().splitlines())

    if not doctest.OutputChecker().check_output(tidy(shown), tidy(got), doctest.ELLIPSIS):
        raise Mismatch(f"{source.rstrip()}\n--- the page shows\n{tidy(shown)}--- but it gives\n{tidy(got)}")


class Reader:
    """A prompt and a shell, both in the current folder."""

    def __init__(self) -> None:
        self.cells = 0
        self.restart()

    def restart(self) -> None:
        sys.modules["__main__"] = main = ModuleType("__main__")
        self.names = vars(main)

    def follow(self, block: Block) -> None:
        if block.file:
            self.save(block, Path(block.file))
        elif block.language in ("python", "pycon", "console"):
            getattr(self, block.language)(block.text)
        elif block.language in ("py", "python3"):
            raise Mismatch(f"a {block.language} block would not be run; call it python")

    def save(self, block: Block, file: Path) -> None:
        before = file.read_text(encoding="utf-8") if file.exists() else ""
        file.write_text(block.edit(before), encoding="utf-8")
        if file.suffix == ".py":
            compile(file.read_bytes(), file, "exec")
            if sys.modules.pop(file.stem, None):  # the reader has to restart the prompt
                self.restart()
            invalidate_caches()

    def python(self, text: str) -> None:
        shown = re.findall(r"(?m)^ *print\(.*\)  # (.*)$", text)
        compare(text, "\n".join(shown), self.execute(text, "exec"))
        for name in re.findall(r"(?m)^(?:def )?(test_\w+)", text):
            self.names[name]()

    def pycon(self, text: str) -> None:
        for example in doctest.DocTestParser().get_examples(text):
            try:
                got = self.execute(example.source, "single")
            except Exception as error:
                if example.exc_msg is None:
                    raise
                compare(example.source, example.exc_msg, "".join(traceback.format_exception_only(error)))
            else:
                compare(example.source, example.want, got)

    def console(self, text: str) -> None:
        for entry in re.split(r"(?m)^\$ ", dedent(text))[1:]:
            command, _, shown = entry.partition("\n")
            if command.split()[0] not in PROGRAMS:
                raise Mismatch(f"{command} is not run; show setting up in an sh block")
            done = subprocess.run(
                command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
            )
            compare(command, shown, done.stdout)
            if done.returncode and not shown.strip():
                raise Mismatch(f"{command} ended with the code {done.returncode}")

    def execute(self, source: str, mode: str) -> str:
        """What the source prints. It is kept as a notebook keeps a cell, where the compiler finds it."""
        self.cells += 1
        name = f"<example-{self.cells}>"
        linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
        with redirect_stdout(StringIO()) as output:
            exec(compile(source, name, mode), self.names)
        return output.getvalue()


def faults(page: Path) -> int:
    """Follow one page, and report each block that fails."""
    found, reader = 0, Reader()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        sys.path.insert(0, folder)
        for block in blocks(page):
            try:
                reader.follow(block)
            except Exception as error:
                found += 1
                reason = error if isinstance(error, Mismatch) else traceback.format_exc()
                print(f"{page}:{block.line}: {reason}", file=sys.stderr)
    return found


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: examples.py PAGE.md")
    sys.dont_write_bytecode = True  # a file may be edited twice within a second
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    sys.exit(1 if faults(Path(sys.argv[1]).resolve()) else 0)
