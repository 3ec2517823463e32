"""How the compiler says no."""

import ast
import linecache
from typing import NamedTuple


class Site(NamedTuple):
    """A span of the user's source."""

    filename: str
    node: ast.AST

    def excerpt(self) -> str:
        """File, line and the construct with carets under it."""
        number = getattr(self.node, "lineno", 0)
        line = linecache.getline(self.filename, number).rstrip()
        heading = f'  File "{self.filename}", line {number}'
        if not line:
            return heading
        encoded = line.encode()  # the parser counts bytes
        start = len(encoded[: getattr(self.node, "col_offset", 0)].decode(errors="ignore"))
        end = len(line)
        if getattr(self.node, "end_lineno", None) == number:
            end = len(encoded[: getattr(self.node, "end_col_offset", None)].decode(errors="ignore"))
        indent = len(line) - len(line.lstrip())
        return f"{heading}\n    {line[indent:]}\n    {' ' * (start - indent)}{'^' * max(1, end - start)}"


class Refusal(Exception):
    """Something that the compiler does not take. Lowering fills in where it was."""

    def __init__(self, reason: str, site: Site | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.site = site

    def __str__(self) -> str:
        return f"{self.reason}\n{self.site.excerpt()}" if self.site else self.reason
