"""Problem classes in many hands' styles, each with a count from elsewhere."""

import importlib.util
import sys
from pathlib import Path

import pytest
from differential import optimized

import backtrack

ROOT = Path(__file__).resolve().parent.parent
STYLES = sorted((ROOT / "benchmarks" / "styles").glob("*.py"))
BESIDE = sorted((ROOT.parent / "shared" / "cases").glob("*.py"))
ABSENT = pytest.param(None, marks=pytest.mark.skip(reason="no shared/cases beside the checkout"))


def load(path):
    name = f"case_{path.stem}"
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path)
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    return sys.modules[name]


def stem(path):
    return path.stem if path else None


def test_the_styles_are_there():
    assert len(STYLES) >= 15


@pytest.mark.parametrize("path", STYLES + BESIDE, ids=stem)
def test_small_case(path, backend):
    case = load(path)
    problem = case.small()
    if backend == "native" and not backtrack.explain(problem).compiles:
        with pytest.raises(backtrack.NotCompilable):
            backtrack.count(problem, backend=backend)
        backend = "auto"
    assert backtrack.count(problem, backend=backend) == case.SMALL_COUNT
    with optimized():
        assert backtrack.count(problem, backend=backend) == case.SMALL_COUNT
    assert len(backtrack.all_solutions(problem, backend=backend)) == case.SMALL_COUNT


@pytest.mark.parametrize("path", BESIDE or [ABSENT], ids=stem)
def test_full_case_beside_the_checkout_with_default_options(path):
    case = load(path)
    problem = case.make()
    assert backtrack.count(problem) == case.COUNT
    if hasattr(case, "LONGEST"):
        assert problem.longest == case.LONGEST
