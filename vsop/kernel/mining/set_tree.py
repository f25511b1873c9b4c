"""Sets of numbers as a prefix tree in flat arrays, for finding a set's subsets quickly."""

from __future__ import annotations

import cython

if not cython.compiled:
    from vsop.kernel.store.buffers import Ints


def place_of(numbers: cython.p_int, start: cython.int, end: cython.int, number: cython.int) -> int:
    """Where a number is among the rising `numbers[start:end]`, or -1."""
    span: cython.int = end - start
    while span > 1:
        half: cython.int = span >> 1
        if numbers[start + half] <= number:
            start += half
        span -= half
    return start if span and numbers[start] == number else -1


class SetTree:
    """Node 0 is the empty set, and any other is its `parent` with one more `item`.

    Nodes are added in order of their parents, and then of their items. So they are numbered by
    size, and the children of `node` run from `children_start(node)` up to that of `node + 1`.
    """

    def __init__(self) -> None:
        self.item = Ints(1)
        self.parent = Ints(1)
        self.first = Ints()  # `children_start`, up to the last parent

    def add(self, parent: cython.int, item: cython.int) -> int:
        """A new node."""
        node: cython.int = self.item.size
        while self.first.size <= parent:
            self.first.push(node)
        self.item.push(item)
        self.parent.push(parent)
        return node

    def children_start(self, node: cython.int) -> int:
        """The first child of a node, or where that would be."""
        start: cython.int = self.first.data[node] if node < self.first.size else self.item.size
        return start

    def child(self, node: cython.int, item: cython.int) -> int:
        """A set with one more item, or -1 if the tree lacks it."""
        end: cython.int = self.children_start(node + 1)
        return place_of(self.item.data, self.children_start(node), end, item)

    def spell(self, node: cython.int, items: Ints) -> int:
        """Replaces `items` with those of a set, in the order of its path."""
        size: cython.int = 0
        above: cython.int = node
        while above:
            size += 1
            above = self.parent.data[above]
        items.resize(size)
        while node:
            size -= 1
            items.data[size] = self.item.data[node]
            node = self.parent.data[node]
        return 0
