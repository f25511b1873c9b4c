"""Terms in order of score, without listing the value: Eppstein's k shortest paths, on a diagram."""

from __future__ import annotations

from heapq import heappop, heappush
from typing import Any

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.ops.measures import Numbers
    from cython.cimports.vsop.kernel.store.buffers import Floats, Ints, Node
    from cython.cimports.vsop.kernel.store.diagram import Diagram
    from cython.cimports.vsop.kernel.store.store import LEAF, ONE, ZERO, Store
else:
    from vsop.kernel.ops.measures import Numbers
    from vsop.kernel.store.buffers import Floats, Ints, Node
    from vsop.kernel.store.diagram import Diagram
    from vsop.kernel.store.store import LEAF, ONE, ZERO, Store

LARGE = cython.declare(cython.longlong, 1 << 62)  # in `Numbers.small`: the number is elsewhere
FIRST_BATCH = 4  # detours found at a time; each further batch is this many times larger


@cython.final
@cython.cclass
class BestTerms:
    """The terms of a diagram from the least score up: each one's labels and weight.

    One pass finds the best path from every node. Any other term is the best path from the root
    with some detours, each the worse edge of one node, and a heap gives the next set of detours.
    A detour is written as its node, negated if it leads toward the terms that win ties. Lists of
    detours that end in 0 then compare as their terms do in print order.
    """

    diagram: Diagram
    labels: Any  # by symbol
    last_first: cython.bint
    scores: Numbers  # by symbol
    least = cython.declare(Numbers, visibility="readonly")  # by node: the score of its best path
    in_floats: cython.bint  # if so, these two stand in for `scores` and `least`
    float_scores: Floats
    float_least: Floats
    taken: Ints  # by node: where that path first takes a high edge, or ends
    waiting: list[Any]  # a heap of (total loss, detours, where the last of them came from)
    given: Any  # the entry given last, whose successors are found only when they are wanted

    def __init__(
        self, store: Store, diagram: Diagram, labels: Any, scores: Any, last_first: bool
    ) -> None:
        """`scores`, by symbol, are all floats or all integers; symbol 0's multiplies the weight."""
        self.diagram = diagram
        self.labels = labels
        self.last_first = last_first
        self.scores = Numbers(store.levels.size)
        self.least = Numbers(diagram.size)
        self.in_floats = float in set(map(type, scores.values()))
        if self.in_floats:
            self.float_scores, self.float_least = Floats(store.levels.size), Floats(diagram.size)
        for symbol, score in scores.items():
            if self.in_floats:
                self.float_scores.data[symbol] = score
            else:
                self.scores.put(symbol, score)
        self.taken = Ints(diagram.size)
        self._find_best_paths(store)
        self.waiting = [(0, (0,), None)] if diagram.root else []
        self.given = None

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def _find_best_paths(self, store: Store) -> cython.int:
        index: cython.int
        for index in range(ONE, self.diagram.size):
            if (index & 0xFFFF) == 0:
                store.poll()
            x: Node = self.diagram.nodes[index]
            self.taken.data[index] = index
            if x.symbol == LEAF:
                if self.scores.small.data[LEAF]:
                    self.least.put(index, self.scores.get(LEAF) * self.diagram.weight(index))
            elif not self._settle(index, x):
                self.taken.data[index] = self.taken.data[x.low]
        return 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1, check=False)
    def _settle(self, index: cython.int, x: Node) -> cython.int:
        """Sets a node's least score from its children's, and says whether its high edge wins."""
        wins: cython.bint
        if self.in_floats:
            far: cython.double = self.float_least.data[x.high] + self.float_scores.data[x.symbol]
            near: cython.double = self.float_least.data[x.low]
            wins = x.low == ZERO or far < near or (far == near and not self.last_first)
            self.float_least.data[index] = far if wins else near
            return wins
        own: cython.longlong = self.scores.small.data[x.symbol]
        low: cython.longlong = self.least.small.data[x.low]
        high: cython.longlong = self.least.small.data[x.high]
        if own != LARGE and low != LARGE and high != LARGE and -LARGE < own + high < LARGE:
            wins = x.low == ZERO or own + high < low or (own + high == low and not self.last_first)
            self.least.small.data[index] = own + high if wins else low
            return wins
        large_low = self.least.get(x.low)
        large_high = self.least.get(x.high) + self.scores.get(x.symbol)
        wins = x.low == ZERO or (
            large_high < large_low if self.last_first else large_high <= large_low
        )
        self.least.put(index, large_high if wins else large_low)
        return wins

    @cython.cfunc
    def _loss(self, x: Node) -> Any:
        """How much more the worse edge of a node scores than the better."""
        if self.in_floats:
            far: cython.double = self.float_least.data[x.high] + self.float_scores.data[x.symbol]
            return abs(far - self.float_least.data[x.low])
        return abs(self.least.get(x.high) + self.scores.get(x.symbol) - self.least.get(x.low))

    @cython.cfunc
    def _detours(self, f: cython.int, count: cython.int) -> tuple[Any, ...]:
        """The cheapest detours from the best path of `f`, each after what it loses."""
        found: list[Any] = []
        worst = None
        while self.diagram.nodes[f].symbol != LEAF:
            x: Node = self.diagram.nodes[f]
            high_wins: cython.bint = self.taken.data[f] == f
            if x.low != ZERO:
                loss = self._loss(x)
                if worst is None or loss <= worst:
                    found.append((loss, -f if high_wins == self.last_first else f))
                    if len(found) > 2 * count:
                        found = sorted(found)[:count]
                        worst = found[count - 1][0]
            f = x.high if high_wins else x.low
        return tuple(sorted(found)[:count])  # Python's collector stops visiting plain tuples

    @cython.cfunc
    def _offer(
        self, score: Any, detours: Any, start: cython.int, batch: Any, place: cython.int
    ) -> None:
        """Queues a term with one more detour: the one at `place` among those from `start`."""
        may_have_more = place % FIRST_BATCH == 0  # a short batch was the last
        if place == len(batch) and may_have_more:
            batch = self._detours(start, max(FIRST_BATCH, FIRST_BATCH * place))
        if place < len(batch):
            loss, detour = batch[place]
            origin = score, start, batch, place
            heappush(self.waiting, (score + loss, (*detours, detour, 0), origin))

    @cython.cfunc
    def _expand(self, score: Any, detours: Any, origin: Any) -> None:
        """Queues the next choice of the last detour, and the first choice of a further one."""
        start: cython.int = self.diagram.root
        count: cython.int = len(detours) - 1
        if origin is not None:
            earlier, before, batch, place = origin
            self._offer(earlier, detours[: count - 1], before, batch, place + 1)
            f: cython.int = abs(detours[count - 1])
            x: Node = self.diagram.nodes[f]
            start = x.low if self.taken.data[f] == f else x.high
        self._offer(score, detours[:count], start, (), 0)

    def __iter__(self) -> BestTerms:
        return self

    def __next__(self) -> tuple[tuple[Any, ...], int]:
        if self.given is not None:
            score, detours, origin = self.given
            self._expand(score, detours, origin)
            self.given = None
        if not self.waiting:
            raise StopIteration
        self.given = heappop(self.waiting)
        chosen = []
        f: cython.int = self.diagram.root
        for detour in self.given[1]:
            # Follow the best path down to the detour's node, and take its other edge.
            turn: cython.int = abs(detour)
            f = self.taken.data[f]
            while f > turn and self.diagram.nodes[f].symbol != LEAF:
                chosen.append(self.labels[self.diagram.nodes[f].symbol])
                f = self.taken.data[self.diagram.nodes[f].high]
            if turn and self.taken.data[turn] == turn:
                f = self.diagram.nodes[turn].low
            elif turn:
                chosen.append(self.labels[self.diagram.nodes[turn].symbol])
                f = self.diagram.nodes[turn].high
        return tuple(chosen), self.diagram.weight(f)
