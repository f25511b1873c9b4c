"""Using the processor without spinning, and with the same results on any number of cores.

PyTorch's own threads wait for each other by spinning, which is ruinous on a busy machine, and split
sums by their number. So each operation runs on one thread, and whole jobs are shared out instead.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice

import torch

# PyTorch's first count follows OMP_NUM_THREADS. Past a few, workers only queue for Python's lock.
_MOST_WORKERS = min(torch.get_num_threads(), 8)


@contextmanager
def own_torch(*, gradients: bool = False) -> Iterator[None]:
    """One thread and full precision, whatever modes the caller has put PyTorch in."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with (
            torch.inference_mode(False),
            torch.set_grad_enabled(gradients),
            torch.autocast("cpu", enabled=False),
        ):
            yield
    finally:
        torch.set_num_threads(threads)


def worker_count() -> int:
    """The cores that this process may use."""
    return min(os.process_cpu_count() or 1, _MOST_WORKERS)


def shared_out[Job, Outcome](
    work: Callable[[Job], Outcome], jobs: Iterable[Job]
) -> Iterator[Outcome]:
    """Like `map`, on every core. It works only a few jobs ahead, which bounds its memory."""
    jobs, workers = iter(jobs), worker_count()
    opening = list(islice(jobs, 2))
    work = own_torch()(work)
    if workers == 1 or len(opening) < 2:
        yield from map(work, chain(opening, jobs))
        return
    with ThreadPoolExecutor(workers) as pool:
        started: deque[Future[Outcome]] = deque()
        for job in chain(opening, jobs):
            started.append(pool.submit(work, job))
            if len(started) > workers:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
