"""Moves and states as text that is safe to put anywhere."""

import re
import reprlib
from html import unescape
from inspect import signature
from typing import Any

from ..state.image import attributes_of, layout

LONGEST = 80

_text = reprlib.Repr()
_text.maxlist = _text.maxtuple = _text.maxset = _text.maxfrozenset = _text.maxdeque = _text.maxdict = 40
_text.maxstring = _text.maxother = 400
_text.maxlevel = 3


def label(value: Any, longest: int = LONGEST) -> str:
    """One short line of printable characters."""
    if isinstance(value, str):
        text = str(value) if value.strip() else repr(value)
    elif isinstance(value, int) and value.bit_length() > 200:
        text = hex(value)
    elif type(value) in (list, tuple, set, frozenset, dict):
        text = _short(value)
    else:
        text = str(value) if _describes_itself(value) else _fields(value)
    text = text if len(text) <= longest else text[: longest - 1] + "…"
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def takes_path(problem: Any) -> bool:
    """Whether the problem's `_repr_svg_` wants to be told the moves made."""
    try:
        return "path" in signature(problem._repr_svg_).parameters
    except (AttributeError, TypeError, ValueError):
        return False


def move_named_in(svg: str) -> str | None:
    """The `data-move` attribute of the picture's first tag."""
    found = re.search(r"""<svg\b[^>]*?\sdata-move=(["'])(.*?)\1""", svg[:2000])
    return label(unescape(found[2])) if found else None


def picture(problem: Any, **arguments: Any) -> tuple[str, bool]:
    """The problem's state, and whether that is SVG."""
    svg = problem._repr_svg_(**arguments) if getattr(problem, "_repr_svg_", None) else None
    if isinstance(svg, tuple):  # IPython allows (data, metadata)
        svg = svg[0]
    if isinstance(svg, str):
        return svg, True
    if svg is not None:
        raise TypeError(f"_repr_svg_() must return a str or None, not {type(svg).__name__}")
    if _describes_itself(problem):
        return str(problem), False
    return "".join(f"{name} = {_rows(value)}\n" for name, value in _attributes(problem).items()), False


def _describes_itself(value: Any) -> bool:
    kind: Any = type(value)
    return kind.__str__ is not object.__str__ or kind.__repr__ is not object.__repr__


def _attributes(thing: Any) -> dict[str, Any]:
    shape = layout(type(thing))
    found = attributes_of(thing, shape) if shape else {}
    return {name: value for name, value in found.items() if not callable(value)}


def _fields(value: Any) -> str:
    fields = [f"{name}={field!r}" for name, field in _attributes(value).items() if type(field) in (int, str)]
    return f"{type(value).__name__}({', '.join(fields)})"


def _rows(value: Any) -> str:
    """A board row by row; anything else on one line."""
    if type(value) is list and 1 < len(value) <= 40 and all(type(row) is list for row in value):
        return "[\n" + "".join(f"  {_short(row)},\n" for row in value) + "]"
    return _short(value)


def _short(value: Any) -> str:
    try:
        text = _text.repr(value)
    except ValueError:  # an int with more digits than Python will print
        return "…"
    return text if len(text) <= 600 else text[:599] + "…"
