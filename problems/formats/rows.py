"""A graph file as rows of cells, whether blanks, tabs, commas or semicolons part them."""

import re
from collections import Counter
from typing import Any, NamedTuple

from .text import cells, is_comment, numbered_lines, separator_of, without_remark

MAX_VERTICES = 1_000_000
MAX_EDGES = 5_000_000

NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:[.,][0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,17})(?:\.0+)?")

_UNUSUAL = re.compile(r"[^\w .]")
_NUMBERS = re.compile(r"(?:[ep] +|p +[a-z]+ +)?[0-9]+ +[0-9]")


class Row(NamedTuple):
    line: int
    cells: list[str]
    sheet: bool  # a separator parts the cells, so they may be empty or hold blanks


def split_rows(text: str) -> list[Row]:
    """The rows, without comments and blank lines. Rows of bare separators are kept."""
    lines = []
    for number, line in numbered_lines(text):
        if _UNUSUAL.search(line):
            line = "" if is_comment(line) else _bare(without_remark(line))
        if line.strip(" "):
            lines.append((number, line))
    votes = Counter(separator_of(line.strip()) for _, line in lines[:1000] if not line.startswith("c "))
    usual = max(votes, key=lambda separator: (votes[separator], bool(separator)), default=None)
    return [_row(number, line, usual) for number, line in lines]


def labels_of(names: list[str]) -> list[Any]:
    """The names as ints if they all are whole numbers, and else as they are."""
    numbers = [WHOLE.fullmatch(name) for name in names]
    return [int(number[1]) for number in numbers if number] if all(numbers) else names


def _bare(line: str) -> str:
    """The line less the attributes that networkx writes, or the brackets of a Python literal."""
    if line.rstrip().endswith("}") and " {" in line:
        line = line[: line.index(" {")]
    inner = line.strip().removesuffix(",").rstrip("])").lstrip("[(")
    if line.lstrip()[:1] in "[(" and not re.search(r"[][()]", inner):
        return inner.replace("'", '"')
    return line


def _row(number: int, line: str, usual: str | None) -> Row:
    if not _UNUSUAL.search(line) and not usual:
        return Row(number, line.split(), False)
    separator = usual if usual and usual in line else separator_of(line.strip())
    if separator:
        parts = cells(line, separator, number)
        if not any(_NUMBERS.match(part) for part in parts[:2]) and (usual or " " not in parts[0]):
            return Row(number, parts, True)
        line = line.strip(",; ")  # blanks part the cells, and a comma in one is a decimal comma
    elif usual and not _NUMBERS.match(line.strip()):
        return Row(number, cells(line, usual, number), True)
    return Row(number, [cell for cell in cells(" ".join(line.split()), " ", number) if cell], False)
