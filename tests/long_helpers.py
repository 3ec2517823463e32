"""What the tests of long searches share."""

import os
import subprocess
import sys
import textwrap
import time
from concurrent.futures import Executor, Future
from pathlib import Path

import pytest

import backtrack
from backtrack.parallel import task
from backtrack.walk import Walk

FOLDERS = [str(Path(__file__).parent), str(Path(backtrack.__file__).parent.parent)]


class Inline(Executor):
    """The least executor: it runs each task at once. The idle workers that it claims make tasks split."""

    _max_workers = 8

    def __init__(self):
        self.tasks = 0

    def submit(self, function, /, *arguments):
        self.tasks += 1
        future = Future()
        future.set_result(function(*arguments))
        return future


@pytest.fixture
def eager(monkeypatch):
    """Makes each task cut up its piece after a few nodes, so that small trees are split everywhere."""
    advance = Walk.advance
    monkeypatch.setattr(task, "is_due", lambda *_: True)
    monkeypatch.setattr(Walk, "advance", lambda walk, nodes: advance(walk, min(nodes, 3)))
    return Inline()


def resumed(question, make, path, **options):
    """Repeat a call until it gets to the end. Returns its answer and how often it was stopped."""
    for stops in range(2000):
        try:
            answer = question(make(), checkpoint=path, **options)
        except backtrack.LimitReached:
            continue
        if getattr(answer, "optimal", True):
            return answer, stops
    raise AssertionError("the search makes no progress")


def start(code, *arguments, seed="random", **keywords):
    """Start a Python program that can import these modules."""
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(FOLDERS), "PYTHONHASHSEED": str(seed)}
    command = [sys.executable, "-c", textwrap.dedent(code), *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, env=environment, **pipes, **keywords)


def finish(process):
    try:
        return process.communicate(timeout=120)
    finally:
        process.kill()


def output(code, *arguments, **keywords):
    process = start(code, *arguments, **keywords)
    out, errors = finish(process)
    assert process.returncode == 0, errors
    return out.strip()


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
