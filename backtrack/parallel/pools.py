"""The executors that run tasks: our threads, our processes, or the caller's own."""

import os
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from typing import Any

from .kit import Kit, halt, receive

HUNGRY, HALTED, NEWS = 1, 2, 4


class Beacon:
    """A number that running tasks can read on this machine: the length of an empty file.

    It is the sum of `HUNGRY` if a worker is idle, `HALTED` if the search is over, and `NEWS` for each
    better bound. It only saves time, so a task that cannot find the file does without.
    """

    def __init__(self) -> None:
        self.value = 0
        self.path: str | None = None
        with suppress(OSError):
            self.descriptor, self.path = tempfile.mkstemp(prefix="backtrack-beacon-")

    def show(self, value: int) -> None:
        if self.path and value != self.value:
            with suppress(OSError):
                os.ftruncate(self.descriptor, value)
        self.value = value

    def close(self) -> None:
        if path := self.path:
            self.path = None
            os.close(self.descriptor)
            with suppress(OSError):
                os.unlink(path)


def cores() -> int:
    """The cores that this process may use."""
    with suppress(ImportError):
        from loky import cpu_count  # it knows of containers' quotas

        return int(cpu_count())
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    """An executor of the caller's. It is never shut down.

    Attributes:
        packed: The kit for its workers, if they are other processes.
    """

    def __init__(self, executor: Any, kit: Kit, workers: int | None) -> None:
        self.executor, self.kit, self.workers = executor, kit, workers
        self.packed = None if isinstance(executor, ThreadPoolExecutor) else kit.pack()

    def slots(self) -> int:
        """How many tasks are to be out at once."""
        self.workers = self.workers or getattr(self.executor, "_max_workers", None) or cores()
        return self.workers

    def is_ready(self) -> bool:
        return True

    def submit(self, function: Any, argument: Any) -> Future[Any]:
        future: Future[Any] = self.executor.submit(function, argument)
        return future

    def revive(self) -> bool:
        """After a worker's death has broken the executor, try to go on."""
        return False

    def recall(self, futures: list[Future[Any]], patience: float) -> None:
        """Give tasks that have been told to halt some time to report."""
        wait([future for future in futures if not future.cancel()], max(patience, 10.0))

    def close(self) -> None:
        pass


class Cluster(Pool):
    """A Dask client. Dask itself runs a task again if its worker dies."""

    def __init__(self, client: Any, kit: Kit, workers: int | None) -> None:
        super().__init__(client.get_executor(pure=False), kit, workers)
        self.client = client
        self.threads, self.due = 1, 0.0

    def slots(self) -> int:
        if not self.workers and time.monotonic() >= self.due:  # workers come and go
            self.threads, self.due = sum(self.client.nthreads().values()), time.monotonic() + 2
        return self.workers or max(1, self.threads)

    def recall(self, futures: list[Future[Any]], patience: float) -> None:
        if not all(future.done() for future in futures) and self.client.status == "running":
            with suppress(OSError):
                self.client.run(halt, self.kit.token, on_error="ignore")
            wait(futures, max(patience, 3.0))
        for future in futures:
            future.cancel()


class Threads(Pool):
    """For compiled problems, which run without the GIL."""

    def __init__(self, kit: Kit, workers: int) -> None:
        super().__init__(ThreadPoolExecutor(workers, "backtrack-worker"), kit, workers)

    def close(self) -> None:
        self.executor.shutdown(cancel_futures=True)


class Processes(Pool):
    """For interpreted problems. They are fresh interpreters, and last for one search."""

    REVIVALS = 3

    def __init__(self, kit: Kit, workers: int) -> None:
        if not find_spec("loky"):
            raise ImportError(
                "workers for a problem that runs in Python are processes, which need loky; "
                'install the extra "parallel": pip install "backtrack-engine[parallel]"'
            )
        super().__init__(None, kit, workers)
        self.revivals = 0
        self._start()

    def _start(self) -> None:
        from loky import ProcessPoolExecutor

        self.executor = ProcessPoolExecutor(self.workers, initializer=_serve, initargs=(os.getpid(),))
        with _deaf_to_ctrl_c():
            self.greeting = self.executor.submit(_greet, self.kit.token, self.packed)

    def is_ready(self) -> bool:
        return bool(self.greeting.done())

    def revive(self) -> bool:
        self.revivals += 1
        if self.revivals > self.REVIVALS:
            return False
        self.close()
        self._start()
        return True

    def recall(self, futures: list[Future[Any]], patience: float) -> None:
        wait(futures, patience)

    def close(self) -> None:
        self.executor.shutdown(kill_workers=True)


def borrowed(executor: Any, kit: Kit, workers: int | None) -> Pool:
    dask = sys.modules.get("distributed")
    return (Cluster if dask and isinstance(executor, dask.Client) else Pool)(executor, kit, workers)


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Processes started meanwhile inherit this, so a Ctrl-C cannot hit them while they load."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the caller, and do not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    if sys.platform != "win32":  # there a process keeps its parent's id, and a launcher may stand between
        threading.Thread(target=watch, name="backtrack-orphan-watch", daemon=True).start()


def _greet(token: str, packed: bytes) -> None:
    from . import task  # noqa: F401

    receive(token, packed)
