"""The figures that a search reports while it runs."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from long_problems import QUEENS, Lattice, Words

import backtrack
from backtrack import LimitReached, Search, progress
from problems import Golomb, Queens


@pytest.fixture(autouse=True)
def often(monkeypatch):
    monkeypatch.setattr(progress, "EVERY", 0.01)


@pytest.mark.parametrize("workers", [1, 2])
def test_the_share_of_15_queens(workers):
    reports = []
    search = Search(Queens(15), progress=reports.append, workers=workers, backend="native")
    assert search.count() == QUEENS[15]
    pairs = [(report.share, report.nodes / search.stats.nodes) for report in reports]
    assert sum(0.1 < truth < 1 for _, truth in pairs) > 2
    assert all(abs(share - truth) <= 0.1 for share, truth in pairs if truth >= 0.1)


def test_the_figures(backend):
    reports = []
    search = Search(Queens(10), progress=reports.append, backend=backend)
    search.count()
    last = reports[-1]
    assert (last.nodes, last.solutions, last.best, last.backend) == (search.stats.nodes, 724, None, backend)
    assert (last.share, last.seconds_left, last.nodes_per_second > 0) == (1, 0, True)
    assert [report.share for report in reports] == sorted(report.share for report in reports)


def test_the_best_value(backend):
    with ThreadPoolExecutor(2) as executor:
        for options in {}, {"executor": executor}:
            reports = []
            backtrack.minimize(Golomb(7), progress=reports.append, backend=backend, **options)
            assert reports[-1].best == 25


def test_a_stopped_search_never_reports_the_end():
    reports = []
    assert not backtrack.minimize(Golomb(13), progress=reports.append, timeout=0.2).optimal
    assert reports and reports[-1].share < 1


def test_a_resumed_search_goes_on_from_its_share(tmp_path):
    options = {"checkpoint": tmp_path / "search.json", "backend": "python"}
    with pytest.raises(LimitReached):
        backtrack.count(Words(10, 5), max_nodes=60_000, **options)
    reports = []
    backtrack.count(Words(10, 5), progress=reports.append, **options)
    assert all(abs(report.share - report.solutions / 10**5) < 0.15 for report in reports)
    assert reports[0].share > 0.5


def test_the_bar(capsys):
    backtrack.minimize(Golomb(7), progress=True, backend="python")
    out, errors = capsys.readouterr()
    last = errors.split("\r")[-1]
    assert not out and all(part in last for part in ("100%", "nodes/s", "solutions", "best 25", "python"))


def test_the_bar_takes_any_count(capsys):
    backtrack.count(Lattice(40), progress=True)
    assert "1.075e+23 solutions" in capsys.readouterr().err


def test_nothing_is_printed_unless_asked(capfd, tmp_path):
    backtrack.count(Queens(11), workers=2, backend="python", checkpoint=tmp_path / "search.json")
    backtrack.count(Queens(8), progress=False)
    assert capfd.readouterr() == ("", "")


def test_an_error_in_the_callable_ends_the_search():
    problem = Words(10, 30)
    with pytest.raises(ZeroDivisionError):
        backtrack.count(problem, progress=lambda report: 1 / 0)
    assert problem.word == []
