"""Deciding, before each slice, whether machine code runs it."""

from typing import Any

from .cursor import Cursor


class Switch:
    def __init__(self, problem: Any, owner: Any, cursor: Cursor, backend: str) -> None:
        self.backend = backend

    def run(self, nodes: int) -> bool:
        return False

    def spent(self, seconds: float, nodes: int) -> None: ...
    def interrupt(self) -> None: ...
    def settle(self) -> None: ...
    def show(self) -> None: ...
    def close(self) -> None: ...

    def peek(self, holder: Any, name: str) -> Any:
        return getattr(holder, name)

    def poke(self, holder: Any, name: str, value: Any) -> None:
        setattr(holder, name, value)
