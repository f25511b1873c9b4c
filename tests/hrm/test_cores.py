import threading

import numpy as np
import pytest
import torch
from shops import habitual

import hrm
from hrm.cores import shared_out


@pytest.fixture
def cores(monkeypatch):
    def use(count):
        torch.set_num_threads(count)
        monkeypatch.setattr("hrm.cores.worker_count", lambda: count)

    before = torch.get_num_threads()
    yield use
    torch.set_num_threads(before)


def test_training_runs_on_one_thread_and_gives_the_callers_back(cores):
    cores(3)
    seen = set()
    history = hrm.History.from_baskets(habitual())
    hrm.create(epochs=1).fit(history, lambda _: seen.add(torch.get_num_threads()))
    assert (seen, torch.get_num_threads()) == ({1}, 3)


def test_results_do_not_depend_on_the_cores(cores, monkeypatch):
    monkeypatch.setattr("hrm.history._PART_PURCHASES", 2000)
    history, rankings = hrm.History.from_baskets(habitual(600, 900)), []
    for count in (1, 3):
        cores(count)
        rankings.append(hrm.create(epochs=1).fit(history).recommend_all())
    assert all(map(np.array_equal, *rankings, strict=True))


def test_jobs_are_shared_out_in_order_and_only_a_little_ahead(cores):
    cores(2)
    jobs = iter(range(100))
    outcomes = shared_out(lambda n: (n, threading.get_ident(), torch.get_num_threads()), jobs)
    numbers, workers, threads = zip(*(next(outcomes) for _ in range(5)), strict=True)
    assert (numbers, set(threads)) == ((0, 1, 2, 3, 4), {1})
    assert threading.get_ident() not in workers
    assert next(jobs) < 10
