"""Searches that are cut into jobs, for workers or for a checkpoint.

campaign  one call: the caller's own walks, the handover to workers, saving, and the way out
stint     the walk over one job
answer    what the jobs have found
residue   results that methods record on the object, which jobs would lose
reach     what a problem is made of
"""

import atexit
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Any
from weakref import WeakSet

from ..errors import LimitReached
from ..optimize import settle_for
from ..run import Run

_open: "WeakSet[Generator[Any, None, None]]" = WeakSet()


def ask(run: Run, question: Any, watch: Any = None) -> Any:
    """The answer to any question but `solutions`."""
    from .campaign import Campaign

    campaign = Campaign(run, question, watch)
    try:
        for _ in campaign.conduct():
            pass
    except LimitReached as error:
        return settle_for(run, campaign.answer.best, error)
    return campaign.answer.result()


def solutions(begin: Callable[[], Run]) -> Generator[Any, None, None]:
    def each() -> Generator[Any, None, None]:
        from .campaign import Campaign

        with begin() as run, closing(Campaign(run, "solutions").conduct()) as found:
            for solution in found:
                run.suspend()
                try:
                    yield solution
                except GeneratorExit:
                    run.ctrl_c.hold()
                    raise
                run.resume()

    _open.add(iterator := each())
    return iterator


@atexit.register
def _close_all() -> None:
    """Save, and stop the workers, while the interpreter is still whole."""
    for iterator in [*_open]:
        if not iterator.gi_running:  # type: ignore[attr-defined]
            iterator.close()
