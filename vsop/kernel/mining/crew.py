"""Spreads the top branches of a search over the cores.

Every worker runs the same search without the GIL, and skips the top branches that it has not
claimed. It takes the GIL only to claim more, to enlarge a buffer, and now and then to check in.
The caller's thread *leads*: it alone touches the store, and so hears Ctrl-C. It starts the other
threads at its first check-in, so a short search has none.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from typing import Any

import cython

from vsop.errors import MemoryLimitError
from vsop.limits import default_memory

if cython.compiled:
    from cython.cimports.vsop.kernel.store.store import Store
else:
    from vsop.kernel.store.buffers import Buffer
    from vsop.kernel.store.store import Store

THREADS: int | None = None  # one for each core; uncompiled, threads would only take turns
MOST_THREADS = 8
CELLS_PER_STEP: float = 64  # reading so many takes about as long as a step of an operation on nodes
CLAIMED_SHARE = 64  # of the branches that are left
WAITING_SECONDS = 0.02


def thread_count() -> int:
    """How many threads a search may use."""
    if THREADS is not None:
        return THREADS
    if not cython.compiled:
        return 1
    return min(os.process_cpu_count() or 1, MOST_THREADS)


class _StoppedError(Exception):
    """Ends one worker's search because another's has failed."""


class Crew:
    """The workers of one search, and the memory that they have taken."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.unstarted = 0
        self.on_check_in: Callable[[], object] | None = None
        self.interval = int(store.poll_interval * CELLS_PER_STEP)
        self.free_bytes = (store.max_memory or default_memory()) - store.memory()
        self.lock = threading.Lock()
        self.claimed = 0
        self.helpers: list[threading.Thread] = []
        self.results: list[Any] = []
        self.error: BaseException | None = None

    def run(
        self, search: Callable[[Worker], Any], threads: int, on_check_in: Callable[[], object]
    ) -> list[Any]:
        """What `search` gives for each worker. No thread outlives this call."""
        self.search = search
        self.unstarted = threads - 1
        self.on_check_in = on_check_in
        try:
            self.results.append(search(Worker(self, True)))
            self.unstarted = 0
            for helper in self.helpers:
                while helper.is_alive():
                    self.check_in(True)
                    helper.join(WAITING_SECONDS)
            self.check_in(True)
            return self.results
        finally:
            self.error = _StoppedError()
            for helper in self.helpers:
                if helper.is_alive():
                    helper.join()
            del self.search, self.results  # they lead back here, and would wait for a collection

    def help(self) -> None:
        """The life of a thread that does not lead."""
        try:
            self.results.append(self.search(Worker(self, False)))
        except BaseException as error:
            self.error = self.error or error.with_traceback(None)

    def check_in(self, leads: bool) -> None:
        """Raises what should stop a worker."""
        if self.error is not None:
            raise self.error if leads else _StoppedError
        if not leads:
            return
        store: Store = self.store
        store.step()
        store.listen()
        if self.on_check_in is not None:
            self.on_check_in()
        while self.claimed and self.unstarted:
            self.unstarted -= 1
            self.helpers.append(threading.Thread(target=self.help, daemon=True))
            try:
                self.helpers[len(self.helpers) - 1].start()
            except RuntimeError:  # the system has no thread to give
                self.unstarted = 0

    def claim(self, branches: int) -> tuple[int, int]:
        """The next range of branches that nobody has."""
        with self.lock:
            first = self.claimed
            self.claimed += max(branches - first, 0) // CLAIMED_SHARE + 1
            return first, self.claimed

    def charge(self, size: int) -> None:
        """Counts some more bytes against the limit."""
        with self.lock:
            self.free_bytes -= size
        if self.free_bytes < 0:
            self.refuse()

    def refuse(self) -> None:
        """Ends a search that is too large."""
        raise MemoryLimitError(
            "mining needs more memory than the limit", "raise the support, or --max-memory"
        )


class Worker:
    """What one thread's search asks of its crew. The rare steps that need the GIL stand apart."""

    def __init__(self, crew: Crew, leads: bool) -> None:
        self.crew = crew
        self.leads = leads
        self.countdown = self.interval = crew.interval
        self.first_claimed = self.end_claimed = 0

    def spend(self, work: cython.longlong) -> int:
        """Counts some cells as read. Every long loop calls this."""
        self.countdown -= work
        if self.countdown <= 0:
            self.check_in()
        return 0

    def reserve(self, buffer: Buffer, size: cython.Py_ssize_t) -> int:
        """Gives a buffer at least this size, which may move its `data`."""
        if size > buffer.size:
            self.enlarge(buffer, size)
        return 0

    def claims(self, branch: cython.Py_ssize_t, branches: cython.Py_ssize_t) -> int:
        """Whether a top branch falls to this worker, which must ask about them in order."""
        while branch >= self.end_claimed:
            self.claim_more(branches)
        return branch >= self.first_claimed

    def check_in(self) -> int:
        """See `Crew.check_in`."""
        self.countdown = self.interval
        with cython.gil:
            self.crew.check_in(self.leads)
        return 0

    def enlarge(self, buffer: Buffer, size: cython.Py_ssize_t) -> int:
        """At least doubles a buffer, within the memory limit."""
        size = max(size, 2 * buffer.size)
        with cython.gil:
            self.crew.charge((size - buffer.size) * buffer.width)
            buffer.resize(size)
        return 0

    def claim_more(self, branches: cython.Py_ssize_t) -> int:
        """See `Crew.claim`."""
        with cython.gil:
            self.first_claimed, self.end_claimed = self.crew.claim(branches)
        return 0
