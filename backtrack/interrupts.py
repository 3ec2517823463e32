"""Ending a slice early: for Ctrl-C, and when its time is up."""

import _signal  # type: ignore[import-not-found]  # signal's enum wrappers would triple the cost of a solution
import os
import time
from _thread import allocate_lock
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
