"""Walks the terms of a diagram in print order: at each node, the high edge before the low."""

from __future__ import annotations

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.store.store import LEAF, ZERO
else:
    from vsop.kernel.store.buffers import Ints, Longs, Node, Nodes
    from vsop.kernel.store.store import LEAF, ZERO, Store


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


class Rows:
    """Terms side by side: the symbols of term `t` are `symbols[starts[t]:starts[t + 1]]`."""

    def __init__(self) -> None:
        self.symbols = Ints()
        self.starts = Longs(1)
        self.count = 0


def list_rows(store: Store, f: cython.int, most_symbols: cython.longlong) -> Rows | None:
    """The terms of `f` in print order; or None if they hold more symbols than so many in all."""
    rows: Rows = Rows()
    paths: Paths = Paths(store.node_buffer, f)
    most_symbols = min(most_symbols, 0x7FFFFFF0)
    index: cython.Py_ssize_t
    while paths.advance() != ZERO:
        store.step()
        if rows.symbols.size + paths.symbols.size > most_symbols:
            return None
        for index in range(paths.symbols.size):
            rows.symbols.push(paths.symbols.data[index])
        rows.starts.push(rows.symbols.size)
        rows.count += 1
    return rows
