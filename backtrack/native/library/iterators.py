"""Generators that are advanced step by step.

A generator that is looped over once needs none of this: it is expanded around the loop's body. One that
is used twice, kept in a container, or loops over itself is `started`, and then lives on the heap.
"""

from collections.abc import Iterator
from types import GeneratorType
from typing import Any

from .primitives import require, suspend
from .registry import models, shared

READY, RUNNING, FINISHED = 0, 1, 2


@models(None)
class Started:
    _python = GeneratorType
    _stays = "a generator or iterator is kept from one node to the next; make it a list"

    _item: Any

    def __init__(self, generator: Any) -> None:
        self._generator = generator
        self._state = READY

    def _advance(self) -> bool:
        """Put the next item in `_item`, if there is one."""
        if self._state == FINISHED:
            return False
        require(self._state == READY)  # it is advancing itself, or has raised
        self._state = RUNNING
        found = self._resume()
        self._state = READY if found else FINISHED
        return found

    @shared
    def _resume(self) -> bool:
        if self._state == RUNNING:  # always; the other way gives an endless generator a result type
            for item in self._generator:
                self._item = item
                suspend()
        return False

    def __iter__(self) -> Iterator[Any]:
        while self._advance():
            yield self._item

    def __next__(self) -> Any:
        require(self._advance(), StopIteration)
        return self._item
