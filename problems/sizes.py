"""The check on a size that a plug-in is given."""

from operator import index
from typing import Any


def whole(name: str, value: Any, least: int, most: int) -> int:
    """The value as an int, if it is a whole number within the limits."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or not least <= value <= most:
        raise ValueError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}")
    return index(value)
