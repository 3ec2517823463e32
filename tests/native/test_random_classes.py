"""Random well-typed problem classes do the same under both back ends.

For a long run:  FUZZ_SECONDS=1800 FUZZ_SEED=1 pytest -s tests/native/test_random_classes.py
"""

import enum
import os
import time
import traceback
import warnings
from collections import Counter, deque
from contextlib import ExitStack, contextmanager
from random import Random
from unittest import mock

import hypothesis
import pytest
from differential import drafts, optimized
from hypothesis import strategies as st
from random_classes import general, guarded, load, textbook

import backtrack
from backtrack.native.runtime import heap
from backtrack.switch import Switch
from backtrack.walk import Walk

SECONDS = float(os.environ.get("FUZZ_SECONDS", 0))
SEED = int(os.environ.get("FUZZ_SEED", 0))

QUESTIONS = {
    "count": lambda search: search.count(),
    "all_solutions": lambda search: search.all_solutions(),
    "solutions": lambda search: list(search.solutions()),
    "first": lambda search: search.first(),
    "maximize": lambda search: search.maximize(),
}
OPTIONS = [{}] * 7 + [{"seed": 1}, {"max_depth": 2}]
STRATEGIES = [{"strategy": name, "seed": 2} for name in ("deepening", "discrepancy", "restarts")]
SIZES = [1, 2, 4, 5, 6, 7, 8, 8, 9, 12, 16, 17, 31, 32, 33, 63, 64, 65, 70]

tally = Counter()


def picture(value, met):
    """All that can be told about a value: its types, its order, and which parts are the same object."""
    if isinstance(value, tuple | frozenset):
        return type(value).__name__, [picture(item, met) for item in value]
    if type(value).__module__ == "numpy":
        return str(value.dtype), value.tolist()
    if value is None or isinstance(value, int | float | str | enum.Enum):
        return repr(value)
    if callable(value):
        return "function"
    if id(value) in met:
        return f"object {met[id(value)][0]}"
    met[id(value)] = len(met), value
    if isinstance(value, list | set | deque | bytearray):
        return type(value).__name__, [picture(item, met) for item in value]
    parts = value.items() if isinstance(value, dict) else sorted(vars(value).items())
    return type(value).__name__, [picture(part, met) for part in parts]


def as_compared(answer):
    """A solution is a copy, so neither the order of its sets nor the sharing of its parts is promised."""
    if isinstance(answer, list | tuple):
        return type(answer).__name__, [as_compared(part) for part in answer]
    return sorted(answer) if isinstance(answer, set) else picture(answer, {})


def outcome(module, size, seed, question, backend):
    """The answer or exception, the statistics and the final state; then the lines that raised."""
    rng = Random(seed)
    problem = module.Puzzle(size, rng)
    options = Random(seed // 2).choice(OPTIONS + STRATEGIES * (question == "first"))
    search = backtrack.Search(problem, backend=backend, max_nodes=rng.choice([150, 1000]), **options)
    lines = []
    try:
        answer = QUESTIONS[question](search)
    except backtrack.NotCompilable:
        raise
    except backtrack.LimitReached as stop:
        answer = "stopped", stop.partial
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == module.__file__]
        answer = type(error).__name__, str(error), lines
    met = {}
    state = {name: picture(value, met) for name, value in sorted(vars(problem).items())}
    shared = getattr(module.Puzzle, "shared", None)
    if backend == "native":
        tally["searches that ended in machine code"] += search.stats.backend == "native"
    return {"answer": as_compared(answer), "stats": search.stats[:4], "shared": shared, **state}, lines


@contextmanager
def switching(rng):
    """Let "auto" change between the back ends at random nodes."""
    advance = Walk.advance

    def at_random(walk, nodes=1 << 60):
        native = walk.cursor.nodes > 0 and rng.random() < 0.7
        if not native:
            walk.settle()
        walk.switch.backend, walk.switch.owed = "native" if native else "python", 0.0
        advance(walk, min(nodes, rng.randint(1, 40)))

    assert {"backend", "owed"} <= set(Switch.__init__.__code__.co_names)
    with mock.patch.object(Walk, "advance", at_random):
        yield


def written(kind, seed, pieces, size, question):
    """The class's source. Most lines that raise get a handler, so that most searches go on."""
    text = kind(seed, pieces)
    for _ in range(12 if kind is general and seed % 5 else 0):
        lines = outcome(load(text), size, seed, question, "python")[1]
        if not lines or (text == (text := guarded(text, lines[0]))):
            break
    return text


def compare(kind, seed, pieces):
    rng = Random(seed)
    sizes = SIZES if kind is textbook else SIZES[:6]
    size, question = rng.choice(sizes), rng.choice(["count", *QUESTIONS])
    with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
        text = written(kind, seed, pieces, size, question)
        module = load(text)
    tally["classes"] += 1
    ways = {
        "a draft": ("native", size, seed, drafts()),
        "a tiny nursery": ("native", size, seed, mock.patch.multiple(heap, NURSERY=64, ROOMY=64)),
        "switching": ("auto", size, seed, switching(rng)),
        "optimized code": ("native", size, seed, optimized()),
        "that, in a tiny nursery": ("native", size, seed, mock.patch.multiple(heap, NURSERY=64, ROOMY=64)),
        "a second instance": ("native", rng.choice(sizes), seed ^ 1, ExitStack()),
    }
    for way, (backend, size, seed, setting) in ways.items():
        try:
            expected = outcome(module, size, seed, question, "python")[0]
            with setting:
                found = outcome(module, size, seed, question, backend)[0]
            for name in expected:
                assert found[name] == expected[name], f"{name}: {found[name]}"[:400]
        except Exception as error:
            error.add_note(f"{text}\n{question}() on Puzzle({size}, Random({seed})) with {way}")
            raise


@pytest.mark.parametrize("kind", [general, textbook])
def test_both_back_ends_agree(kind):
    seeds = st.integers(0, 2**32)
    end, batch = time.monotonic() + SECONDS / 2, 0
    tally.clear()
    while not batch or time.monotonic() < end:
        batch += 1

        @hypothesis.seed(f"{SEED} {batch}")
        @hypothesis.settings(max_examples=20 if SECONDS else 6, derandomize=False)
        @hypothesis.given(seeds, st.lists(seeds, min_size=1, max_size=12, unique=True))
        def check(seed, pieces):
            compare(kind, Random(f"{SEED} {batch} {seed}").getrandbits(32), pieces)  # noqa: B023

        check()
    print(dict(tally))
    assert tally["searches that ended in machine code"] >= tally["classes"]
