"""Frontier search (Kawahara, Inoue, Iwashita and Minato): a family of subgraphs, never listed.

The edges are decided in order. The *frontier* is the vertices that have both decided and undecided
edges. A rule keeps a small state about those, such that choices with equal states have the same
completions, and so share a node. The levels are made from the top, and reduced from the bottom.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from heapq import heappop, heappush
from typing import Any

import cython

from vsop.errors import MemoryLimitError
from vsop.kernel.frontier.level import Level
from vsop.limits import MAX_FRONTIER, default_memory

if cython.compiled:
    from cython.cimports.vsop.kernel.frontier.subgraph_rules import SubgraphRule
    from cython.cimports.vsop.kernel.store.buffers import Ints
    from cython.cimports.vsop.kernel.store.store import ONE, ZERO, Store
else:
    from vsop.kernel.frontier.subgraph_rules import SubgraphRule
    from vsop.kernel.store.buffers import Ints
    from vsop.kernel.store.store import ONE, ZERO, Store

Edge = tuple[int, int]

FIRST_STATE = cython.declare(cython.int, 3)  # as a child, after a rule's three final answers
STATE_BYTES = 20  # its two children, and its share of the nodes: about a third become one
MOST_STATES = 1 << 30
FORECAST_FROM = 1 << 16  # states in one level; fewer say too little about the levels to come


def frontier_widths(edges: Sequence[Edge]) -> list[int]:
    """For each edge, how many vertices have a slot while it is decided."""
    last = {vertex: place for place, edge in enumerate(edges) for vertex in edge}
    frontier: set[int] = set()
    widths = []
    for place, edge in enumerate(edges):
        frontier.update(edge)
        widths.append(len(frontier))
        frontier.difference_update([vertex for vertex in edge if last[vertex] == place])
    return widths


@cython.final
@cython.cclass
class _Descent:
    """Makes the levels from the top, keeping the states of only the newest."""

    store: Store
    rule: SubgraphRule
    widths: list[int]
    left: Any  # by vertex: the ends of undecided edges
    unmet: set[int]
    slots: dict[int, int]  # by vertex of the frontier
    spare_slots: list[int]  # a heap
    level: Any
    depth: cython.int

    def __init__(self, store: Store, edges: Sequence[Edge], rule: SubgraphRule) -> None:
        self.store = store
        self.rule = rule
        self.widths = frontier_widths(edges)
        width = max(self.widths, default=1)
        if width > MAX_FRONTIER:
            raise self.refusal(f"the limit of {MAX_FRONTIER} vertices")
        self.left = Counter([vertex for edge in edges for vertex in edge])
        self.unmet = set(rule.required)
        self.slots = {}
        self.spare_slots = list(range(width))
        rule.slots = width
        self.level = Level(width)
        self.depth = 0

    def refusal(self, limit: str) -> MemoryLimitError:
        """Says that the graph is too wide."""
        return MemoryLimitError(
            f"the graph's frontier is {max(self.widths):,} vertices wide, too wide for {limit}",
            "search a part of the graph, or one with fewer edges",
        )

    def check_room(self) -> None:
        """Refuses a search that has outgrown the memory, or that clearly will."""
        memory = self.store.max_memory or default_memory()
        count = self.level.count
        tables = count * (24 * self.level.words + 48)
        room = min((memory - tables) // STATE_BYTES, MOST_STATES) - self.level.total
        expected = float(count)
        if count >= FORECAST_FROM:
            # On the low side: a further vertex multiplies the states by only the root of what
            # each has so far, and then half of the sum is taken.
            here = self.widths[self.depth]
            growth = float(count) ** (1.0 / here)
            shifts = [width - here for width in self.widths[self.depth :]]
            shares = [growth ** min(shift / 2, 2 * shift, here) for shift in shifts]
            expected = max(expected, count * sum(shares) / 2)
        if expected > room:
            error = self.refusal(f"the limit of {memory / 2**20:,.0f} MB of memory")
            error.hint += "; or raise --max-memory"
            raise error

    def descend(self, edge: Edge) -> Ints:
        """Decides one edge, and gives the low and the high child of each state above it."""
        self.check_room()
        rule: SubgraphRule = self.rule
        for vertex in edge:
            self.left[vertex] -= 1
            if vertex not in self.slots:
                slot = self.slots[vertex] = heappop(self.spare_slots)
                self.unmet.discard(vertex)
                self.level.fill(slot, rule.first_cell(vertex, slot))
        rule.a, rule.b = self.slots[edge[0]], self.slots[edge[1]]
        rule.a_left, rule.b_left = self.left[edge[0]], self.left[edge[1]]
        rule.all_met = not self.unmet
        children: Ints = self.level.branch(self.store, rule)
        for vertex in set(edge):
            if not self.left[vertex]:
                heappush(self.spare_slots, self.slots.pop(vertex))
        self.depth += 1
        return children


def subgraphs(
    store: Store, edges: Sequence[Edge], symbols: Sequence[int], rule: SubgraphRule
) -> int:
    """The edge sets that `rule` accepts. The edges' `symbols` must be in order, top first."""
    descent: _Descent = _Descent(store, edges, rule)
    levels = [descent.descend(edge) for edge in edges]
    most_nodes = min(int(store.used) + int(descent.level.total) + len(edges), store.node_limit())
    descent = None  # type: ignore[assignment]  # its tables make room for the nodes
    if most_nodes > 2 * int(store.capacity):  # one move, where growing would take many
        store.move_to(most_nodes, True)
    # By child, the node that it stands for.
    below: Ints = Ints()
    above: Ints = Ints(FIRST_STATE)
    anything: cython.int = ONE
    symbol: cython.int
    index: cython.Py_ssize_t
    for index in (ZERO, ONE, anything, ONE if rule.accepts_at_end else ZERO):
        below.push(index)
    for symbol in reversed(symbols):
        children: Ints = levels.pop()
        above.resize(FIRST_STATE + children.size // 2)
        for index in range(children.size // 2):
            if (index & 0xF) == 0:
                store.step()
            low: cython.int = below.data[children.data[2 * index]]
            high: cython.int = below.data[children.data[2 * index + 1]]
            above.data[FIRST_STATE + index] = low if high == ZERO else store.node(symbol, low, high)
        anything = store.node(symbol, anything, anything)
        above.data[0], above.data[1], above.data[2] = ZERO, ONE, anything
        above, below = below, above
    return cython.cast(cython.int, below.data[FIRST_STATE])


def described_levels(
    store: Store, edges: Sequence[Edge], names: Mapping[int, str], rule: SubgraphRule, most: int
) -> list[tuple[list[str], list[list[str]], list[int]]] | None:
    """Above each edge: the frontier, each state in words, and their children, low and high.

    None if there are more than `most` states in all.
    """
    descent: _Descent = _Descent(store, edges, rule)
    levels = []
    for edge in edges:
        if descent.level.total > most:
            return None
        frontier = {slot: names[vertex] for vertex, slot in descent.slots.items()}
        states = [rule.describe(cells, frontier) for cells in descent.level.listed()]
        levels.append((list(frontier.values()), states, descent.descend(edge).view().tolist()))
    return levels
