"""A real Dask cluster of two processes on this machine."""

import os
import signal
from itertools import product

import pytest
from long_helpers import output, until
from long_problems import QUEENS, Complaint, Failing, Slow, Words

import backtrack
from problems import Golomb, Queens

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            worker_dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            local_directory=str(tmp_path_factory.mktemp("dask")),
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def test_the_questions(client, backend):
    search = backtrack.Search(Queens(10), executor=client, backend=backend)
    assert (search.count(), search.stats.backend) == (QUEENS[10], backend)
    assert backtrack.minimize(Golomb(7), executor=client, backend=backend).value == 25


def test_both_workers_list(client):
    found = backtrack.all_solutions(Slow(3, 6), executor=client)
    assert sorted(word for word, _ in found) == list(product(range(3), repeat=6))
    assert {pid for _, pid in found} == set(client.run(os.getpid).values())


def test_an_exception_arrives_as_itself(client):
    with pytest.raises(Complaint, match=r"no \(1, 1\)"):
        backtrack.count(Failing(2, 2), executor=client)


def test_nothing_runs_on_after_a_limit(client):
    with pytest.raises(backtrack.LimitReached):
        backtrack.count(Words(10, 30), executor=client, timeout=0.5, backend="python")
    until(lambda: not any(client.run(lambda dask_worker: dask_worker.state.executing_count).values()))


def test_a_class_from_main_is_compiled_on_the_workers(client):
    code = """
        import sys, backtrack, distributed
        class Mine:
            def __init__(self): self.left = 25
            def candidates(self): return [step for step in (1, 2) if step <= self.left]
            def apply(self, step): self.left -= step
            def undo(self, step): self.left += step
            def is_complete(self): return self.left == 0
        with distributed.Client(sys.argv[1]) as client:
            search = backtrack.Search(Mine(), executor=client, backend="native")
            print(search.count(), search.stats.backend, "llvmlite" in sys.modules)
    """
    assert output(code, client.scheduler.address) == "121393 native False"


def test_a_worker_is_killed_in_mid_search(client):
    victims = [min(client.run(os.getpid).values())]  # a process that this cluster started

    def kill(progress):
        if victims and progress.solutions and progress.share < 1:
            os.kill(victims.pop(), signal.SIGKILL)

    assert backtrack.count(Slow(4, 6), executor=client, progress=kill) == 4**6
    assert not victims
