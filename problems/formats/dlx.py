"""Knuth's DLX text: a line of items, with `|` before the secondary ones, and then one option a line."""

import re
from collections import Counter
from typing import NamedTuple

from .text import FormatError, cells, numbered_lines, separator_of, shown, without_remark

Line = tuple[int, list[str]]


class Cover(NamedTuple):
    options: list[dict[str, str | None]]
    primary: list[str]
    secondary: list[str]


def parse_cover(text: str) -> Cover:
    lines = _lines(text)
    if not lines:
        raise FormatError("found no line of items")
    uses = Counter(word.partition(":")[0] for _, words in lines for word in set(words))
    # Names may begin with # or %, so such a line is a comment only if its first word is found nowhere else.
    while len(lines) > 1 and lines[0][1][0][0] in "#%" and uses[lines[0][1][0]] < 2:
        del lines[0]
    titles = 0
    while titles < len(lines) - 2 and all(uses[word.partition(":")[0]] < 2 for word in lines[titles][1]):
        titles += 1
    try:
        return _cover(lines)
    except FormatError as error:
        try:
            return _cover(lines[titles:])
        except FormatError as second:
            raise (
                second if (second.line or 0) > lines[min(titles + 1, len(lines) - 1)][0] else error
            ) from None


def _lines(text: str) -> list[Line]:
    lines = [
        (number, without_remark(line).strip())
        for number, line in numbered_lines(text)
        if not re.match(r'[\s"]*(\||//|[#%]+(\s|$))|[\s,;]*$', line)
    ]
    # Between blank-separated names, a comma is part of the name, as in "0,1 0,2".
    spaced = sum(bool(re.search(r"[^\s,;|] +[^\s,;|]", line)) for _, line in lines) > len(lines) / 2
    split: list[Line] = []
    for number, line in lines:
        separator = separator_of(line)
        if spaced and not line.startswith('"'):
            words = [word.rstrip(",;") for word in line.split()]
        else:
            words = " ".join(cells(line, separator or ",", number)).split()
        if any(words):
            split.append((number, [word for word in words if word]))
    return split


def _cover(lines: list[Line]) -> Cover:
    head, names = lines[0]
    bar = names.index("|") if "|" in names else len(names)
    primary, secondary = names[:bar], names[bar + 1 :]
    is_primary: dict[str, bool] = {}
    for place, name in enumerate(primary + secondary):
        if name == "|":
            raise FormatError("the line of items has a second |", head)
        if "|" in name or ":" in name:
            raise FormatError(
                f"the item {shown(name)} has a | or : in its name; multiplicities are not read", head
            )
        if name in is_primary:
            raise FormatError(f"the item {shown(name)} is listed twice", head)
        is_primary[name] = place < bar
    options = []
    for number, words in lines[1:]:
        if words[0][0] in "#%" and words[0].partition(":")[0] not in is_primary:
            continue
        option: dict[str, str | None] = {}
        for word in words:
            item, colon, color = word.partition(":")
            if item not in is_primary:
                raise FormatError(f"{shown(item)} is not among the items of line {head}", number)
            if item in option:
                raise FormatError(f"this option has {shown(item)} twice", number)
            if colon and is_primary[item]:
                raise FormatError(
                    f"{shown(word)} colors a primary item; only those after | take colors", number
                )
            if colon and not color:
                raise FormatError(f"{shown(word)} has no color after the colon", number)
            option[item] = color or None
        options.append(option)
    return Cover(options, primary, secondary)
