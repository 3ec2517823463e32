"""What all readers share: numbered lines, comments, separators, and the error for a bad file."""

import re
import unicodedata

MAX_CHARACTERS = 50_000_000

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0e-\x19\x1b-\x1f\x7f]")
_COMMENT = re.compile(r'\s*"?(//|%|#(?!N/A|[A-Z/0]+[!?]))')  # but not a spreadsheet's #DIV/0!


class FormatError(ValueError):
    """A text that is bad or ambiguous.

    Attributes:
        cause: What is wrong.
        line: Where, counted from 1; None if it is the text as a whole.
        name: The file, if the text came from one.
    """

    def __init__(self, cause: str, line: int | None = None, name: str | None = None) -> None:
        super().__init__(cause, line, name)
        self.cause, self.line, self.name = cause, line, name

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.name, f"line {self.line}" if self.line else None]))
        return f"{place}: {self.cause}" if place else self.cause


def numbered_lines(text: str) -> list[tuple[int, str]]:
    """The lines, with their numbers and without their endings or a byte-order mark."""
    if not isinstance(text, str):
        raise TypeError(f"expected the text as a str, not {type(text).__name__}")
    if len(text) > MAX_CHARACTERS:
        raise FormatError(f"the text is longer than the limit of {MAX_CHARACTERS:,} characters")
    text = text.replace("\ufeff", "").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    text = unicodedata.normalize("NFC", text.replace("\xa0", " "))
    if control := _CONTROL.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise FormatError(f"found the control character {control[0]!r}; save the file as UTF-8 text", line)
    lines = list(enumerate(text.removesuffix("\n").split("\n"), 1))
    if "```" in text:  # pasted from Markdown
        lines = [(number, "" if line.startswith("```") else line) for number, line in lines]
    return lines[1:] if re.fullmatch(r'"?sep=."?', lines[0][1]) else lines  # Excel's hint


def is_comment(line: str) -> bool:
    return bool(_COMMENT.match(line))


def without_remark(line: str) -> str:
    """The line less a comment at its end, which begins with a lone # or //."""
    return re.split(r"\s(?:#|//)(?:\s|$)", line, maxsplit=1)[0] if "#" in line or "//" in line else line


def cells(line: str, separator: str, number: int) -> list[str]:
    """The cells of a spreadsheet's row, unquoted and trimmed."""
    if '"' not in line:
        return [cell.strip() for cell in line.split(separator)]
    import csv

    if line.count('"') % 2 and any(cell.lstrip().startswith('"') for cell in line.split(separator)):
        raise FormatError("a quotation mark is not closed on its line", number)
    try:
        (row,) = csv.reader([line], delimiter=separator, skipinitialspace=True)
    except csv.Error as error:
        raise FormatError(str(error), number) from None
    return [cell.strip() for cell in row]


def separator_of(line: str) -> str | None:
    """The tab, semicolon or comma that parts this row's cells, if any does."""
    bare = re.sub(r'"[^"]*"', "", line) if '"' in line else line
    return next((mark for mark in "\t;," if mark in bare), None)


def shown(text: str) -> str:
    """The text in quotes, cut short for a message."""
    return repr(text if len(text) <= 40 else text[:37] + "...")
