"""Makes the rows of a table of rules.

The best rules come in no order of their patterns, so most of the time goes on waiting for memory.
Each look-up is therefore a short loop of its own, in which those waits overlap.
"""

from __future__ import annotations

from typing import Any

import cython

if not cython.compiled:
    from vsop.kernel.mining.rule_measures import RuleMeasures
    from vsop.kernel.mining.set_tree import SetTree
    from vsop.kernel.store.buffers import Ints
    from vsop.kernel.store.store import Store

BATCH = cython.declare(cython.int, 256)  # rules whose sides stay close to the processor


class RuleRows:
    """The caller gives each rule the rank of its count in `both`, and its sides as patterns."""

    def __init__(self, store: Store, count: int) -> None:
        self.store = store
        self.count = count
        self.both, self.left, self.right = Ints(count), Ints(count), Ints(count)

    def sides(self, tree: SetTree, labels: list[Any], first_item: cython.int) -> list[Any]:
        """By pattern, if it is a side: the labels of its items, as a tuple that its rules share."""
        is_side: Ints = Ints(tree.item.size)
        at: cython.Py_ssize_t
        for at in range(self.count):
            is_side.data[self.left.data[at]] = is_side.data[self.right.data[at]] = True
        sides: list[Any] = [None] * is_side.size
        items: Ints = Ints()
        pattern: cython.int
        for pattern in range(is_side.size):
            if is_side.data[pattern]:
                self.store.step()
                tree.spell(pattern, items)
                names = [labels[items.data[at] - first_item] for at in range(items.size)]
                sides[pattern] = _plain_tuple(names)
        return sides

    def rows(
        self, sides: list[Any], ranks: Ints, measures: RuleMeasures, kinds: list[int]
    ) -> list[tuple[Any, ...]]:
        """For each rule: its two sides, its count, and the measures of some kinds."""
        rows = []
        cells: list[Any] = [0.0] * (3 + len(kinds))
        lefts: list[Any] = [None] * BATCH
        left_ranks: Ints = Ints(BATCH)
        start: cython.Py_ssize_t
        at: cython.Py_ssize_t
        column: cython.Py_ssize_t
        for start in range(0, self.count, BATCH):
            size: cython.Py_ssize_t = min(BATCH, self.count - start)
            for at in range(size):
                lefts[at] = sides[self.left.data[start + at]]
                left_ranks.data[at] = ranks.data[self.left.data[start + at]]
            for at in range(size):
                self.store.step()
                both: cython.int = self.both.data[start + at]
                right: cython.int = self.right.data[start + at]
                cells[0], cells[1], cells[2] = lefts[at], sides[right], measures.counts[both]
                for column in range(3, len(cells)):
                    score: cython.double = measures.rounded(
                        kinds[column - 3], both, left_ranks.data[at], ranks.data[right]
                    )
                    if score != cython.cast(cython.double, cells[column]):  # else rows share it
                        cells[column] = score
                rows.append(_plain_tuple(cells))
        return rows


@cython.cfunc
def _plain_tuple(cells: list[Any]) -> tuple[Any, ...]:
    """A new tuple of texts, numbers and such tuples, which Python's collector need not visit."""
    plain = tuple(cells)
    if cython.compiled:
        PyObject_GC_UnTrack(plain)  # noqa: F821 - rule_rows.pxd declares it
    return plain
