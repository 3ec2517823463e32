"""The states along a search, each stored as its changes from its parent's.

A state is cut into pieces (an SVG's tags, a text's lines), and equal pieces are kept once. A frame lists
its pieces: a number n >= 0 is that piece, and a pair (~start, length) copies a run of the parent's pieces.
"""

import re

KEY_FRAME = 64
"""At each multiple of this depth a frame copies nothing, so that any state is quick to rebuild."""

MAX_READ = 400_000_000
MAX_KEPT = 40_000_000
"""The characters of states that one film reads, and keeps. Later nodes go without."""

_PIECE = re.compile(r"[^<\n]+\n?|<[^<\n]*\n?|\n")


class Film:
    def __init__(self) -> None:
        self.pieces: dict[str, int] = {}
        self.frames: list[list[int]] = []
        self.drawn: list[int] = []  # for each frame, 1 if it is SVG and 0 if it is text
        self.path: list[list[int]] = []  # the pieces of the states from the root to the latest
        self.read = self.kept = 0

    def is_full(self) -> bool:
        return self.read > MAX_READ or self.kept > MAX_KEPT

    def add(self, depth: int, state: str, drawn: bool) -> None:
        pieces, numbers = self.pieces, []
        for piece in _PIECE.findall(state):
            if (number := pieces.get(piece)) is None:
                number = pieces[piece] = len(pieces)
                self.kept += len(piece)
            numbers.append(number)
        frame = _changes(self.path[depth - 1], numbers) if depth % KEY_FRAME else numbers
        self.path[depth:] = [numbers]
        self.frames.append(frame)
        self.drawn.append(int(drawn))
        self.read += len(state) + 8 * len(numbers)
        self.kept += 4 * len(frame)


def _changes(old: list[int], new: list[int]) -> list[int]:
    places = {piece: place for place, piece in enumerate(old)}
    frame: list[int] = []
    following = size = len(old)  # the place in old that would lengthen the present run
    for piece in new:
        if following < size and old[following] == piece:
            frame[-1] += 1
            following += 1
        elif piece in places:
            frame += ~places[piece], 1
            following = places[piece] + 1
        else:
            frame.append(piece)
            following = size
    return frame
