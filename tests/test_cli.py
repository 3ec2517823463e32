"""The `backtrack` command, in this process where that shows enough and as a process of its own where not."""

import io
import json
import os
import signal
import subprocess
import sys
from importlib.metadata import entry_points
from pathlib import Path
from typing import NamedTuple

import pytest

from backtrack.cli import GROUP, Exit, main

ROOT = Path(__file__).parent.parent
COMMANDS = "nikolaus queens trail maze knight sudoku cover color golomb run".split()

HOUSE = "0 1\n0 2\n0 3\n1 2\n1 3\n2 3\n2 4\n3 4\n"
ONE, SEVERAL, NONE = "1.....2..3.....4", "1...............", "11.............."
PUZZLE = """
class Bits:
    def __init__(self, n, ones=1):
        self.n, self.ones, self.bits = n, ones, []

    def candidates(self):
        return [0, 1] if len(self.bits) < self.n else []

    def apply(self, bit):
        self.bits.append(bit)

    def undo(self, bit):
        self.bits.pop()

    def is_complete(self):
        return len(self.bits) == self.n and sum(self.bits) == self.ones

    def objective(self):
        return self.bits.index(1)


class Forgetful(Bits):
    def undo(self, bit):
        pass


class Faulty(Bits):
    def candidates(self):
        return [1 // 0]


ready = Bits(3)
"""


class Result(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    (tmp_path / "puzzle.py").write_text(PUZZLE)

    def call(line, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        return Result(main(line.split()), *capsys.readouterr())

    yield call
    for name in [name for name in sys.modules if name.rstrip("_") == "puzzle"]:
        del sys.modules[name]


def spawn(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, *arguments], cwd=ROOT, text=True, **pipes | options)


def test_nikolaus(run):
    code, out, _ = run("nikolaus")
    assert code == 0
    assert len({line for line in out.splitlines() if "->" in line}) == 88
    table = [list(map(int, line.split())) for line in out.splitlines()[-5:]]
    assert table == [[0, 44, 10], [1, 44, 10], [2, 0, 92], [3, 0, 92], [4, 0, 62]]


def test_queens(run):
    assert run("queens 4") == (0, ". Q . .\n. . . Q\nQ . . .\n. . Q .\n\n2 solutions\n", "")
    assert run("queens 4 --all --json").out == "[1, 3, 0, 2]\n[2, 0, 3, 1]\n"
    assert sorted(json.loads(run("queens 200 --json").out)) == list(range(200))


@pytest.mark.parametrize(
    ("line", "stdin", "total"),
    [
        ("nikolaus", "", 88),
        ("nikolaus --start 1", "", 44),
        ("queens 8", "", 92),
        ("queens 8 --distinct", "", 12),
        ("queens 3", "", 0),
        ("trail - --start 0", HOUSE, 44),
        ("trail - --directed", "a b\nb a\n", 2),
        ("maze -", "S...\n....\n....\n...E\n", 184),
        ("knight 5 --start 0,0", "", 304),
        ("knight 3x4", "", 16),
        ("knight 3 4 --closed", "", 0),
        ("sudoku -", "." * 16, 288),
        ("cover -", "a b\na\nb\na b\n", 2),
        ("color - --colors 4", HOUSE, 48),
        ("run puzzle.py:Bits 5 ones=2", "", 10),
        ("run puzzle.py:ready", "", 3),
        ("run problems:Queens 6", "", 4),
    ],
)
def test_count_is_the_bare_number_of_json_lines(run, line, stdin, total):
    code = Exit.SOLVED if total else Exit.NO_SOLUTION
    assert run(f"{line} --count", stdin)[:2] == (code, f"{total}\n")
    listed = run(f"{line} --all --json", stdin)
    assert listed.code == code
    assert len({json.dumps(json.loads(row)) for row in listed.out.splitlines()}) == total
    assert run(f"{line} --first --json", stdin).out.splitlines() == listed.out.splitlines()[:1]


def test_sudoku_tells_none_from_one_from_several(run):
    puzzles = f"{ONE}\n{SEVERAL}\n{NONE}\n"
    code, out, _ = run("sudoku -", puzzles)
    assert code == Exit.NO_SOLUTION
    assert out.index("One solution") < out.index("Several solutions") < out.index("No solution: givens clash")
    assert run("sudoku - --count", puzzles).out == "1\n72\n0\n"
    assert run("sudoku - --json", puzzles).out.splitlines()[2] == "null"
    assert run("sudoku - --puzzle 2 --count", puzzles).out == "72\n"


def test_best_solutions(run):
    assert run("color -", HOUSE).out.startswith("Chromatic number: 4\ncolor 0: ")
    assert run("maze -", "S.#E\n#...\n").out == "Steps on the shortest path: 5\nS*#E\n#***\n"
    assert run("golomb 5").out.startswith("Shortest length: 11\n")
    assert run("run puzzle.py:Bits 3 --maximize").out == "Best value: 2\n(0, 0, 1)\n"


def test_rulers_are_counted_up_to_a_stated_length(run):
    for marks, length, rulers in (4, 6, 1), (5, 11, 2), (6, 17, 4), (7, 25, 5), (7, 24, 0):  # OEIS A036501
        assert run(f"golomb {marks} --length {length} --count").out == f"{rulers}\n"
    code, out, err = run("golomb 5 --count")
    assert (code, out) == (Exit.BAD_INPUT, "") and "--length" in err


def test_no_trail_says_why(run):
    code, out, _ = run("trail -", "0 1\n0 2\n0 3\n")
    assert code == Exit.NO_SOLUTION and "odd degree" in out


@pytest.mark.parametrize("line", ["queens 18 --count", "golomb 20 --json", "knight 8 --count"])
def test_a_limit_never_looks_like_an_answer(run, line):
    code, out, err = run(f"{line} --timeout 0.05 --backend python")
    assert code == Exit.LIMIT_REACHED and "stopped" in err
    assert "--count" not in line or not out


@pytest.mark.parametrize(
    ("line", "stdin", "words"),
    [
        ("queens 1000000000", "", "from 0 to 5,000"),
        ("queens eight", "", "invalid int"),
        ("queens 8 --first --all", "", "not allowed with"),
        ("queens 8 --timeout nan", "", "seconds"),
        ("queens 8 --workers 0", "", "1 or more"),
        ("queen 8", "", "invalid choice"),
        ("knight 8y8", "", "like 8 or 5x6"),
        ("knight 8 --start 3", "", "like 0,2"),
        ("maze missing.txt", "", "missing.txt: No such file"),
        ("maze .", "", "directory"),
        ("trail -", "a b\nb a\n", "standard input, line 1: every edge is listed in both directions"),
        ("trail - --start z", HOUSE, "'z' is not a vertex"),
        ("color - --count", HOUSE, "--colors"),
        ("sudoku - --html page.html", f"{ONE}\n{ONE}", "one puzzle"),
        ("queens 4 --html missing/page.html", "", "No such file"),
        ("run puzzle.py", "", "FILE.py:NAME"),
        ("run missing.py:Bits", "", "no such file"),
        ("run puzzle.py:Bit", "", "it has Bits"),
        ("run puzzle.py:Bits", "", "missing a required argument"),
    ],
)
def test_bad_input(run, line, stdin, words):
    code, out, err = run(line, stdin)
    assert (code, out) == (Exit.BAD_INPUT, "")
    assert words in err and "Traceback" not in err


def test_check_and_explain(run):
    code, out, _ = run("run puzzle.py:Bits 3 --check")
    assert code == 0 and "the whole tree" in out
    assert "only part of the tree" in run("run problems:Queens 20 --check").out
    code, _, err = run("run puzzle.py:Forgetful 3 --check")
    assert code == Exit.FAILED and "undo" in err
    assert "compiles" in run("run puzzle.py:Bits 3 --explain").out


def test_an_error_in_the_users_class_keeps_its_traceback(run):
    code, _, err = run("run puzzle.py:Faulty 3")
    assert code == Exit.FAILED and "puzzle.py" in err and "ZeroDivisionError" in err


def test_stats_and_backend(run, backend):
    _, out, err = run(f"queens 8 --count --stats --backend {backend}")
    assert out == "92\n" and "nodes 2,057" in err and f"backend {backend}" in err


def test_workers(run):
    assert run("queens 8 --count --workers 2").out == "92\n"
    listed = spawn("-m", "backtrack", "run", f"{Path.cwd()}/puzzle.py:Bits", "4", "--all", "--workers", "2")
    assert len(set(listed.communicate()[0].splitlines())) == 4


def test_a_checkpoint_carries_a_count_over(run):
    line = "queens 11 --count --checkpoint saved"
    assert run(f"{line} --backend python --timeout 0.02").code == Exit.LIMIT_REACHED
    assert run("queens 10 --count --checkpoint saved").code == Exit.BAD_INPUT
    assert run(line)[:2] == (0, "2680\n")


def test_html(run):
    assert run("queens 5 --count --html page.html").out == "10\n"
    assert "<svg" in Path("page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("command", COMMANDS)
def test_help_shows_an_example(run, command):
    assert f"$ backtrack {command} " in run("--help").out
    assert f"example:\n  backtrack {command} " in run(f"{command} --help").out


def test_another_package_can_add_a_command(run, tmp_path):
    (tmp_path / "extra-1.dist-info").mkdir()
    (tmp_path / "extra-1.dist-info/METADATA").write_text("Name: extra\nVersion: 1\n")
    (tmp_path / "extra-1.dist-info/entry_points.txt").write_text(
        f"[{GROUP}]\nbits = puzzle:Bit\nlost = lost:Lost\n"
    )
    command = (
        "from backtrack.cli import Command\nclass Bit(Command):\n  def problems(self, args): return [Bits(4)]"
    )
    (tmp_path / "puzzle.py").write_text(PUZZLE + command)
    sys.path.insert(0, str(tmp_path))
    assert "bits" in entry_points(group=GROUP).names
    assert run("bits --count").out == "4\n"
    assert "cannot be loaded" in run("--help").out


def test_a_small_job_loads_nothing_heavy():
    code = "import sys, backtrack.cli as c; c.main(['queens', '8']); print(*sys.modules)"
    modules = spawn("-c", code).communicate()[0].split()
    assert "92" in modules and not {"llvmlite", "tqdm", "loky", "networkx", "numpy"} & set(modules)


@pytest.mark.skipif(os.name != "posix", reason="signals")
@pytest.mark.parametrize(
    ("stop", "code"), [(lambda p: p.stdout.close(), 141), (lambda p: p.send_signal(signal.SIGINT), 130)]
)
def test_a_closed_pipe_or_ctrl_c_prints_no_traceback(stop, code):
    def listen():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job inherits "ignore"

    with spawn("-m", "backtrack", "queens", "15", "--all", "--timeout", "20", preexec_fn=listen) as process:
        assert "Q" in process.stdout.readline()
        stop(process)
        if not process.stdout.closed:
            process.stdout.read()
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == code
