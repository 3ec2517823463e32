"""The code must build for other processors too. Where LLVM cannot, it aborts the process."""

import re
import subprocess
import sys

import pytest
from differential import agree

import backtrack
from backtrack.native import jit
from problems import Nikolaus, Queens

CROSS_COMPILE = """
import sys
from llvmlite import binding
binding.initialize_all_targets()
binding.initialize_all_asmprinters()
from backtrack.native.jit import module_for
for text in sys.stdin.read().split("\\0"):
    for level in 0, 2:
        target = binding.Target.from_triple(sys.argv[1])
        machine = target.create_target_machine(cpu=sys.argv[2], opt=level, jit=True)
        print(machine.emit_assembly(module_for(machine, sys.argv[1], text, draft=level == 0)))
"""


def wide_arithmetic(a, k):
    return a * a, a // k, a % k, a >> k, float(a), a < 1e30, a.bit_count(), len({a, k}), {(k, k): a}


@pytest.fixture(scope="module")
def modules():
    texts, engine_for = [], jit._engine_for
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jit, "_engine_for", lambda text, draft: texts.append(text) or engine_for(text, draft))
        backtrack.count(type("Fresh", (Queens,), {})(8), backend="native")
        backtrack.all_solutions(type("Fresh", (Nikolaus,), {})(), backend="native")
        agree(wide_arithmetic, (2**61, 3), (-5, 7))
    return "\0".join(texts)


@pytest.mark.parametrize(
    "triple, cpu",
    [
        ("arm64-apple-darwin", "apple-m1"),
        ("aarch64-linux-gnu", "generic"),
        ("x86_64-linux-gnu", "x86-64"),
        ("x86_64-pc-windows-msvc", "haswell"),
    ],
)
def test_code_builds_and_needs_no_compiler_helpers(modules, triple, cpu):
    command = [sys.executable, "-c", CROSS_COMPILE, triple, cpu]
    done = subprocess.run(command, input=modules, capture_output=True, text=True)
    if "No available targets" in done.stderr:
        pytest.skip("this llvmlite has no such target")
    assert (done.returncode, done.stderr) == (0, "")
    assert not re.findall(r"__\w+ti\w+", done.stdout)


def test_wide_integers_round_to_floats_as_in_python():
    halfway = 2**100 + 2**47
    agree(
        lambda a: float(a),
        *[(s * a,) for s in (1, -1) for a in (0, 7, halfway, halfway + 1, 3**400, 2**62 + 1)],
    )
