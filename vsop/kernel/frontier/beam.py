"""Beam search for an order of the vertices that keeps the frontier narrow, after Inoue and Minato.

The frontier is here the placed vertices that have unplaced neighbours. Its *spread* is the
logarithm of the number of states that it is expected to have.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import exp, log
from operator import itemgetter
from typing import Any

import cython

from vsop.limits import MAX_FRONTIER

if cython.compiled:
    from cython.cimports.cpython.exc import PyErr_CheckSignals
    from cython.cimports.vsop.kernel.store.buffers import Floats, Ints
else:
    from vsop.kernel.store.buffers import Floats, Ints

# A vertex with only one edge on some side cannot be both passed through and still open.
ONE_EDGE = cython.declare(cython.double, log(3))
MORE_EDGES = cython.declare(cython.double, log(4))
FORESIGHT = cython.declare(
    cython.double, 100
)  # a prefix is judged as if its frontier lasted so long
WIDEST = cython.declare(cython.double, MAX_FRONTIER * log(4))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _spread(edges: cython.int) -> cython.double:
    """What a vertex adds to the spread, with this many edges on its poorer side."""
    return 0.0 if edges == 0 else ONE_EDGE if edges == 1 else MORE_EDGES


def expected_states(edges: Sequence[tuple[int, int]], vertices: int) -> float:
    """About how many states a search has in all, with the edges in this order."""
    left: Ints = Ints(vertices)
    done: Ints = Ints(vertices)
    vertex: cython.int
    for edge in edges:
        for vertex in edge:
            left.data[vertex] += 1
    spread: cython.double = 0
    total: cython.double = 0
    for edge in edges:
        for vertex in edge:
            spread -= _spread(min(left.data[vertex], done.data[vertex]))
            left.data[vertex] -= 1
            done.data[vertex] += 1
            spread += _spread(min(left.data[vertex], done.data[vertex]))
        total += exp(min(spread, 2 * WIDEST))
    return total


@cython.final
@cython.cclass
class _Prefix:
    """The start of an order."""

    placed: bytearray
    frontier: list[int]  # the newest first; some may have no unplaced neighbour any more
    trail: Any  # the last vertex, and the trail before it
    key: cython.longlong  # a hash of the placed set
    states: cython.double  # expected, on all levels so far


@cython.final
@cython.cclass
class Beam:
    """A connected graph without loops or repeated edges, whose vertices count from 0."""

    first: Ints  # by vertex: where its neighbours begin in `adjacent`
    adjacent: Ints
    change: Floats  # by vertex: what placing it does to the spread of its placed neighbours
    touching: Ints  # by vertex: how many of those it has; 0 between uses
    candidates: Ints

    def __init__(self, neighbours: Sequence[Sequence[int]]) -> None:
        self.first, self.adjacent, self.candidates = Ints(1), Ints(), Ints()
        for others in neighbours:
            for other in others:
                self.adjacent.push(other)
            self.first.push(self.adjacent.size)
        self.change, self.touching = Floats(len(neighbours)), Ints(len(neighbours))

    def order(self, start: int, width: int) -> list[int] | None:
        """The best order from `start`, keeping `width` prefixes a step; None if all are wide."""
        empty: _Prefix = _Prefix()
        empty.placed, empty.frontier = bytearray(self.touching.size), []
        empty.trail, empty.key, empty.states = None, 0, 0
        beam = [_extended(empty, start, 0.0)]
        for _ in range(self.touching.size - 1):
            moves: list[tuple[float, int, int, float]] = []
            for number, prefix in enumerate(beam):
                self.offer(prefix, number, moves)
            # Ties go to the neighbours of the newest vertices, so trees are taken depth first.
            moves.sort(key=itemgetter(0))
            kept: dict[int, _Prefix] = {}
            for _, number, vertex, states in moves:
                parent: _Prefix = beam[number]
                key = parent.key ^ _key(vertex)
                if key not in kept:
                    kept[key] = _extended(parent, vertex, states)
                    if len(kept) == width:
                        break
            if not kept:
                return None
            beam = list(kept.values())
        order, trail = [], cython.cast(_Prefix, beam[0]).trail
        while trail is not None:
            vertex, trail = trail
            order.append(vertex)
        return order[::-1]

    @cython.cfunc
    def offer(self, prefix: _Prefix, number: int, moves: list[Any]) -> None:
        """Adds the vertices that may come next, each after the score of that move."""
        placed: bytearray = prefix.placed
        spread: cython.double = 0
        frontier = []
        vertex: cython.int
        index: cython.int
        if cython.compiled:
            PyErr_CheckSignals()
        self.candidates.size = 0
        for vertex in prefix.frontier:
            left: cython.int = 0
            for index in range(self.first.data[vertex], self.first.data[vertex + 1]):
                left += 1 - placed[self.adjacent.data[index]]
            if left:
                frontier.append(vertex)
                spread += _spread(left)
                for index in range(self.first.data[vertex], self.first.data[vertex + 1]):
                    other: cython.int = self.adjacent.data[index]
                    if not placed[other]:
                        if not self.touching.data[other]:
                            self.candidates.push(other)
                            self.change.data[other] = 0
                        self.touching.data[other] += 1
                        self.change.data[other] += _spread(left - 1) - _spread(left)
        prefix.frontier = frontier
        least: cython.double = WIDEST
        for index in range(self.candidates.size):
            vertex = self.candidates.data[index]
            degree: cython.int = self.first.data[vertex + 1] - self.first.data[vertex]
            self.change.data[vertex] += _spread(degree - self.touching.data[vertex])
            self.touching.data[vertex] = 0
            least = min(least, self.change.data[vertex])
        for index in range(self.candidates.size if spread + least < WIDEST else 0):
            vertex = self.candidates.data[index]
            # A move that narrows the frontier is as good now as later: no other is tried.
            narrows: cython.bint = least < 1e-9
            if not narrows or self.change.data[vertex] == least:
                here: cython.double = exp(spread + self.change.data[vertex])
                moves.append(
                    (prefix.states + FORESIGHT * here, number, vertex, prefix.states + here)
                )
                if narrows:
                    break


@cython.cfunc
@cython.exceptval(check=False)
def _key(vertex: cython.int) -> cython.longlong:
    mixed: cython.longlong = (cython.cast(cython.longlong, vertex) + 1) * 0x4F1BBCDD & 0x7FFFFFFF
    return (mixed ^ (mixed >> 15)) * (mixed | 1)


@cython.cfunc
def _extended(prefix: _Prefix, vertex: cython.int, states: cython.double) -> _Prefix:
    longer: _Prefix = _Prefix()
    longer.placed = bytearray(prefix.placed)
    longer.placed[vertex] = 1
    longer.frontier = [vertex, *prefix.frontier]
    longer.trail = vertex, prefix.trail
    longer.key = prefix.key ^ _key(vertex)
    longer.states = states
    return longer
