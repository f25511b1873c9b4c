"""The greatest of many rows of numbers."""

from __future__ import annotations

import cython

if not cython.compiled:
    from vsop.kernel.store.heap import Heap
    from vsop.kernel.store.store import Store


class Shortlist(Heap):
    """A heap of at most `room` rows, whose least is the first to go."""

    def __init__(self, width: int, room: int) -> None:
        Heap.__init__(self, width)
        self.room = room

    def admit(self) -> int:
        """Adds row 0. If there is no more room, it replaces the least row."""
        if self.size < self.room:
            self.push()
        elif self.size:
            self.replace_least()
        return 0

    def sort(self, store: Store) -> int:
        """Puts the greatest row first. No more can be admitted."""
        size: cython.Py_ssize_t = self.size
        while self.size:
            store.step()
            self.pop()
        self.size = size
        return 0
