"""Walks the terms of a diagram in print order: at each node, the high edge before the low."""

from __future__ import annotations

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.store.store import LEAF, ZERO
else:
    from vsop.kernel.store.buffers import Ints, Node, Nodes
    from vsop.kernel.store.store import LEAF, ZERO


class Paths:
    """The paths from a root to its leaves. `nodes` is `store.node_buffer` or `diagram.buffer`.

    Attributes:
        symbols: Those of the current term, top first.
        shared: How many of them it starts with that the term before it started with too.
    """

    def __init__(self, nodes: Nodes, root: cython.int) -> None:
        self.nodes = nodes
        self.start = root
        self.symbols = Ints()
        self.untried = Ints()  # for each symbol, the low edge that goes on without it
        self.shared = 0

    def advance(self) -> int:
        """Goes to the next term, and gives its leaf; `ZERO` at the end."""
        f: cython.int = self.start
        self.start = ZERO
        while f == ZERO:
            if not self.untried.size:
                return ZERO
            self.untried.size -= 1
            self.symbols.size -= 1
            f = self.untried.data[self.untried.size]
        self.shared = self.symbols.size
        # No high edge leads to zero, so this ends in a term.
        x: Node = self.nodes.data[f]
        while x.symbol != LEAF:
            self.symbols.push(x.symbol)
            self.untried.push(x.low)
            f = x.high
            x = self.nodes.data[f]
        return f
