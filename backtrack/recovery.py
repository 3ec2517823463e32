"""Finding out where a search stood when an exception ended its slice.

The engine has no handlers. Its frames are still in the traceback, and they know which moves are applied.
"""

import reprlib
from types import TracebackType
from typing import Any

from . import engine
from .cursor import Cursor

_BOOKKEEPING = (engine.step.__code__, Cursor.leave.__code__, Cursor.turn.__code__)
_GENERATORS = ("backtrack.strategies", "backtrack.listing", "backtrack.long.campaign")


def recover(error: BaseException, cursor: Cursor) -> str | None:
    """Extend `cursor.path` by the moves of the lost frames. Returns what was cut short, if anything."""
    calls: list[TracebackType] = []
    call = error.__traceback__
    while call and call.tb_frame.f_code is not engine.resume.__code__:
        call = call.tb_next
    call = call and call.tb_next
    while call and call.tb_frame.f_code is engine.explore.__code__:
        calls.append(call)
        call = call.tb_next
    if call and call.tb_frame.f_code in _BOOKKEEPING:
        return _describe(call, _name_called(call))
    for call in calls:
        name = _name_called(call)
        if name in ("apply", "undo", "leave"):
            return _describe(call, name)
        if name == "explore":
            cursor.path.append(call.tb_frame.f_locals["move"])
    return None


def disguised(error: BaseException | None) -> StopIteration | None:
    """A hook's `StopIteration`, if Python made this `RuntimeError` of it as it left a generator of ours."""
    stop = error and error.__cause__
    if type(error) is not RuntimeError or not isinstance(stop, StopIteration) or not stop.__traceback__:
        return None
    if stop.__traceback__.tb_frame.f_globals.get("__name__") not in _GENERATORS:
        return None
    vars(stop).setdefault("__notes__", []).extend(getattr(error, "__notes__", ()))
    return stop


def note(error: BaseException, text: str) -> None:
    """Add a note to an exception, even to a frozen dataclass, on which `add_note` fails."""
    vars(error).setdefault("__notes__", []).append(f"backtrack: {text}")


def describe_path(path: list[Any]) -> str:
    """A path as one line; of a long one, both ends."""
    if not path:
        return "at the root, before any move"
    if len(path) <= 40:
        return f"after the moves [{', '.join(map(shown, path))}]"
    ends = [*map(shown, path[:20]), "...", *map(shown, path[-20:])]
    return f"after the {len(path):,} moves [{', '.join(ends)}]"


def shown(move: Any) -> str:
    shortener = reprlib.Repr()
    shortener.maxother = shortener.maxstring = 100
    try:
        return shortener.repr(move)
    except Exception:  # such as an int with too many digits to print
        return f"<{type(move).__name__}>"


def _name_called(call: TracebackType) -> str | None:
    """Which of the engine's own calls is on the line at which this frame stopped."""
    import dis

    for instruction in dis.get_instructions(call.tb_frame.f_code):
        on_line = instruction.positions and instruction.positions.lineno == call.tb_lineno
        if on_line and instruction.argval in ("apply", "undo", "explore", "leave"):
            return str(instruction.argval)
    return None


def _describe(call: TracebackType, name: str | None) -> str:
    if name in ("apply", "undo"):
        return f"{name}({shown(call.tb_frame.f_locals['move'])})"
    return "the step from one move to the next"
