"""Pausing a deeply recursive call, which a generator cannot do."""

import sys
import threading
from collections.abc import Callable
from queue import SimpleQueue
from time import perf_counter
from typing import Any


class _Dropped(BaseException):
    pass


class Errand:
    """A call in a thread of its own, which runs only while the caller waits in `run`.

    Attributes:
        result: What the call returned, once it has.
    """

    def __init__(self, call: Callable[[], Any]) -> None:
        self.result: Any = None
        self._deadline = 0.0
        self._orders: SimpleQueue[bool] = SimpleQueue()  # whether to go on
        self._news: SimpleQueue[bool | BaseException] = SimpleQueue()  # whether it is done
        self._thread = threading.Thread(
            target=self._serve, args=(call,), name="backtrack-errand", daemon=True
        )
        self._thread.start()

    def run(self, seconds: float) -> bool:
        """Let it run for about so long. Whether it has returned; what it raises is raised here."""
        if not self._thread.is_alive():
            raise RuntimeError("the process has forked")
        self._deadline = perf_counter() + seconds
        self._orders.put(True)
        news = self._news.get()
        if isinstance(news, BaseException):
            raise news
        return news

    def breathe(self) -> None:
        """For the call: here it may be paused."""
        if perf_counter() > self._deadline and threading.current_thread() is self._thread:
            self._news.put(False)
            self._wait()

    def drop(self) -> None:
        """End the call where it was paused."""
        self._deadline = 0.0
        self._orders.put(False)
        if not sys.is_finalizing() and threading.current_thread() is not self._thread:
            self._thread.join(0.1)

    def _wait(self) -> None:
        if not self._orders.get():
            raise _Dropped

    def _serve(self, call: Callable[[], Any]) -> None:
        try:
            self._wait()
            self.result = call()
            self._news.put(True)
        except BaseException as error:
            self._news.put(error)
