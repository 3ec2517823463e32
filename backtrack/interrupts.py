"""Ending a slice early: for Ctrl-C, for SIGTERM, and when its time is up."""

import _signal  # type: ignore[import-not-found]  # signal's enum wrappers would triple the cost of a solution
import os
import time
from _thread import allocate_lock, start_new_thread
from collections.abc import Callable
from typing import Any

TICK = 0.02
"""Seconds between two calls of a ticker's listeners."""


class CtrlC:
    """While held, the first Ctrl-C only ends the slice and sets `pending`; the second acts at once.

    It does nothing outside the main thread, or if the program has set a handler of its own.
    """

    def __init__(self, interrupt: Callable[[], None]) -> None:
        self.interrupt = interrupt
        self.pending = False
        self.held = False

    def hold(self) -> None:
        if _signal.getsignal(_signal.SIGINT) is _signal.default_int_handler:
            try:
                self.held = True
                _signal.signal(_signal.SIGINT, self._handle)
            except ValueError:  # not the main thread
                self.held = False

    def release(self) -> None:
        """Give the signal back, and raise the Ctrl-C that was waiting, if any."""
        if self.held:
            self.held = False
            previous = _signal.signal(_signal.SIGINT, _signal.default_int_handler)
            if previous != self._handle:  # a hook set its own handler meanwhile
                _signal.signal(_signal.SIGINT, previous)
        self.check()

    def check(self) -> None:
        if self.pending:
            self.pending = False
            raise KeyboardInterrupt

    def _handle(self, number: int, frame: Any) -> None:
        self.check()
        self.pending = True
        self.interrupt()


class Termination:
    """While held, SIGTERM only ends the slice, and `check` then raises `SystemExit` with status 143.

    If no `check` follows in time, because the caller keeps a solution or a method is slow, it is raised
    wherever the program is. Like `CtrlC`, this leaves alone a handler that the program has set.
    """

    GRACE = 2.0

    def __init__(self, interrupt: Callable[[], None]) -> None:
        self.interrupt = interrupt
        self.deadline: float | None = None
        self.held = False

    def hold(self) -> None:
        if _signal.getsignal(_signal.SIGTERM) == _signal.SIG_DFL:
            try:
                _signal.signal(_signal.SIGTERM, self._handle)
                self.held = True
            except ValueError:  # not the main thread
                pass

    def release(self) -> None:
        held, self.held = self.held, False
        if held and _signal.getsignal(_signal.SIGTERM) == self._handle:
            try:
                _signal.signal(_signal.SIGTERM, _signal.SIG_DFL)
            except ValueError:  # another thread has closed the iterator; `_handle` steps aside
                pass
        self.check()

    def check(self) -> None:
        if self.deadline is not None:
            self.deadline = None
            ticker.remove(self._insist)
            raise SystemExit(128 + _signal.SIGTERM)

    def _handle(self, number: int, frame: Any) -> None:
        if not self.held:
            _signal.signal(number, _signal.SIG_DFL)
            _signal.raise_signal(number)
        if self.deadline is None:
            self.deadline = time.monotonic() + self.GRACE
            self.interrupt()
            start_new_thread(ticker.add, (self._insist,))  # this thread may hold the ticker's lock
        elif time.monotonic() >= self.deadline:
            self.check()

    def _insist(self) -> None:
        deadline = self.deadline
        if deadline is None:
            ticker.remove(self._insist)
        elif time.monotonic() >= deadline:
            os.kill(os.getpid(), _signal.SIGTERM)
            ticker.remove(self._insist)


class Ticker:
    """One background thread that calls its listeners every `TICK`, and ends when it has had none for a while.

    Node counts cannot bound a slice's time, because the cost of a node may jump at any moment.
    """

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.listeners: set[Callable[[], None]] = set()
        self.lock = allocate_lock()
        self.running = False

    def add(self, listener: Callable[[], None]) -> None:
        with self.lock:
            self.listeners.add(listener)
            if not self.running:
                from threading import Thread

                Thread(target=self._run, name="backtrack-ticker", daemon=True).start()
                self.running = True

    def remove(self, listener: Callable[[], None]) -> None:
        self.listeners.discard(listener)

    def _run(self) -> None:
        idle = 0
        while True:
            time.sleep(TICK)
            with self.lock:
                listeners = list(self.listeners)
                idle = 0 if listeners else idle + 1
                if idle > 3:
                    self.running = False
                    return
            for listener in listeners:
                listener()


ticker = Ticker()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=ticker.reset)
