"""Remembers the patterns of projections, so that shared structure is mined once."""

from __future__ import annotations

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.mining.pairs import Pair
else:
    from vsop.kernel.mining._declared import UNKNOWN, Pair
    from vsop.kernel.mining.crew import Worker
    from vsop.kernel.mining.pairs import Pairs
    from vsop.kernel.store.buffers import Longs

HEAD = cython.declare(cython.int, 2)  # an entry's length and patterns, then its two labels
PAIRS_PER_PLACE = cython.declare(cython.int, 8)


class Memo:
    """Copies of rows, each with two labels and its patterns. When it is full, it starts again.

    A *ticket* is the place of an entry, counting all that were ever written; 0 is no entry.
    """

    def __init__(self, worker: Worker, most: int) -> None:
        """Holds at most so many pairs."""
        self.worker = worker
        self.most = most
        self.entries = Pairs()
        self.places = Longs(64)  # tickets by hash
        self.forgotten = 1
        self.used = 0

    def look_up(
        self, rows: Pairs, count: cython.Py_ssize_t, first: cython.longlong, second: cython.longlong
    ) -> int:
        """The ticket of the entry for these rows and labels, which is made if there is none."""
        if 16 * (HEAD + count) > self.most:
            return 0
        digest: cython.longlong = _mix(_mix(0, first), second)
        at: cython.Py_ssize_t
        for at in range(count):
            digest = _mix(digest, rows.data[at].key ^ ((rows.data[at].value & 0x7FFFFFFF) << 13))
        ticket: cython.longlong = self.places.data[digest & (self.places.size - 1)]
        entries: cython.pointer[Pair] = self.entries.data
        start: cython.Py_ssize_t = ticket - self.forgotten
        if (
            start >= 0
            and entries[start].key == count
            and entries[start + 1].key == first
            and entries[start + 1].value == second
        ):
            for at in range(count):
                if entries[start + HEAD + at].key != rows.data[at].key:
                    break
                if entries[start + HEAD + at].value != rows.data[at].value:
                    break
            else:
                return ticket
        if self.used + HEAD + count > self.most:
            self.forgotten += self.used
            self.used = 0
        start = self.used
        self.used += HEAD + count
        self.worker.reserve(self.entries, self.used)
        if self.used > PAIRS_PER_PLACE * self.places.size:
            self.worker.reserve(self.places, 2 * self.places.size)
        entries = self.entries.data
        entries[start].key, entries[start].value = count, UNKNOWN
        entries[start + 1].key, entries[start + 1].value = first, second
        for at in range(count):
            entries[start + HEAD + at] = rows.data[at]
        ticket = self.places.data[digest & (self.places.size - 1)] = self.forgotten + start
        return ticket

    def recall(self, ticket: cython.longlong) -> int:
        """The patterns of an entry, or `UNKNOWN`."""
        if ticket < self.forgotten:
            return UNKNOWN
        return cython.cast(cython.int, self.entries.data[ticket - self.forgotten].value)

    def remember(self, ticket: cython.longlong, patterns: cython.int) -> None:
        """Gives an entry its patterns, unless it has been forgotten meanwhile."""
        if ticket >= self.forgotten:
            self.entries.data[ticket - self.forgotten].value = patterns


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _mix(digest: cython.longlong, number: cython.longlong) -> cython.longlong:
    mixed: cython.longlong = ((digest + (number ^ (number >> 31))) & 0x7FFFFFFF) * 0x4F1BBCDD
    return (mixed >> 30) ^ (mixed & 0x7FFFFFFF)
