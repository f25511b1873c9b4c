"""Families of edge sets of a graph: paths, cycles, trees, forests, matchings and connected sets.

A graph is a value whose symbols name edges; its vertices are their ends. The search may reorder
those symbols, which changes no value. Every term of a result has weight 1.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from vsop.algebra.value import Value
from vsop.errors import MemoryLimitError, VsopError
from vsop.families.edge_order import arrange, components, narrow_order
from vsop.families.edges import Edge, Vertex, edges, numbered, vertex_name
from vsop.kernel.frontier.level_search import described_levels, subgraphs
from vsop.kernel.frontier.subgraph_rules import Joining, Matching, Route, SubgraphRule
from vsop.limits import MAX_EXPLAINED_STEPS

type Family = Literal["paths", "cycles", "trees", "forests", "matchings", "connected"]
type Answer = Literal["reject", "accept", "any"]
_ANSWERS: tuple[Answer, ...] = ("reject", "accept", "any")


class FrontierState(NamedTuple):
    """A state in words, and where leaving out the next edge leads, and where taking it.

    A child is the place of a state in the next level; or `reject`; or `accept`, if no further edge
    is taken; or `any`, which accepts whatever else is taken.

    In the words, `a~b` is a piece of a route from a to b, `a~end` one to an end of the whole path,
    and `a full` takes no further edge. `(a b)` are connected, and `(a b)*` to a vertex to join.
    """

    words: tuple[str, ...]
    low: int | Answer
    high: int | Answer


class FrontierLevel(NamedTuple):
    """An edge, and the frontier and the different states just before it is decided."""

    edge: Edge
    frontier: tuple[str, ...]
    states: list[FrontierState]


class FrontierSearch:
    """One search of one graph.

    Args:
        family: What is searched for.
        graph: The edges.
        vertices: The two ends of paths; or what connected sets join, if not all vertices.
        spanning: Only Hamiltonian paths or cycles, or perfect matchings.

    Attributes:
        edges: In the order in which they are decided.
        apart: Vertices that must be joined lie in different parts of the graph.
        blocked: Another value, or an exclusive group, keeps the edges from a better order.
    """

    def __init__(
        self,
        family: Family,
        graph: Value,
        vertices: Iterable[Vertex] | None = None,
        spanning: bool = False,
    ) -> None:
        self.universe = graph.universe
        self.edges = edges(graph)
        self._numbers, pairs = numbered(self.edges)
        named = None
        if vertices is not None:
            named = [self._numbers[vertex_name(vertex, self._numbers)] for vertex in vertices]
        self._rule = _rule(family, range(len(self._numbers)), named, spanning)
        joined = {*self._rule.required, *(named or ())}
        self.apart = sum(not joined.isdisjoint(part) for part in components(pairs)) > 1
        order = [self.edges[place].symbol for place in narrow_order(pairs, family != "matchings")]
        self.blocked = not self.apart and not arrange(self.universe, order)

    def _pairs(self) -> list[tuple[int, int]]:
        """Follows the present order of the symbols. The caller holds the lock."""
        by_symbol = {edge.symbol: edge for edge in self.edges}
        self.edges = [by_symbol[symbol] for symbol in self.universe.in_order(by_symbol)]
        return [(self._numbers[u], self._numbers[v]) for _, u, v in self.edges]

    def family(self) -> Value:
        """The edge sets."""
        universe = self.universe
        if self.apart:
            return universe.value(0)
        with universe.manager.lock:
            pairs = self._pairs()
            symbols = [universe.numbers[edge.symbol] for edge in self.edges]
            try:
                return Value(
                    universe, universe.manager.apply(subgraphs, pairs, symbols, self._rule)
                )
            except MemoryLimitError as error:
                if self.blocked:
                    error.hint = (
                        "an exclusive group, or a large value over the same edges, holds them"
                        " in a poor order: set that register to 0"
                    )
                raise

    def levels(self) -> list[FrontierLevel]:
        """Every state of a small search, before equal nodes are shared and dead ones dropped."""
        names = dict(enumerate(self._numbers))
        with self.universe.manager.lock:
            operands = self._pairs(), names, self._rule, MAX_EXPLAINED_STEPS
            described = self.universe.manager.query(described_levels, *operands)
        if described is None:
            message = f"the search has more than the {MAX_EXPLAINED_STEPS:,} states that are shown"
            raise VsopError(message, "take a smaller graph, such as grid 3 by 3")
        levels = []
        for edge, (frontier, states, numbers) in zip(self.edges, described, strict=True):
            at_end: list[Answer] = [_ANSWERS[self._rule.accepts_at_end]]
            below: list[int | Answer] = [*_ANSWERS]
            below += at_end if edge is self.edges[-1] else range(len(numbers))
            children = [below[number] for number in numbers]
            found = map(
                FrontierState, map(tuple, states), children[::2], children[1::2], strict=True
            )
            levels.append(FrontierLevel(edge, tuple(frontier), list(found)))
        return levels


def _rule(family: Family, every: range, named: list[int] | None, spanning: bool) -> SubgraphRule:
    if family == "paths" and len(set(named or ())) != 2:
        raise VsopError("a path runs between two different vertices", "for closed ones, see cycles")
    if family in ("paths", "cycles"):
        return Route(named or (), every if spanning else ())
    if family == "matchings":
        return Matching(spanning)
    if family == "connected":
        return Joining(every if named is None else named, False)
    if family in ("trees", "forests"):
        return Joining(every if family == "trees" else (), True)
    raise VsopError(f"{family!r} is no family of subgraphs")


def paths(graph: Value, start: Vertex, end: Vertex, *, hamiltonian: bool = False) -> Value:
    """The paths between two vertices that visit no vertex twice; if `hamiltonian`, each once."""
    return FrontierSearch("paths", graph, (start, end), hamiltonian).family()


def cycles(graph: Value, *, hamiltonian: bool = False) -> Value:
    """The cycles that visit no vertex twice. A loop is one, and so are two parallel edges."""
    return FrontierSearch("cycles", graph, None, hamiltonian).family()


def trees(graph: Value) -> Value:
    """The spanning trees; none, if the graph is in several parts."""
    return FrontierSearch("trees", graph).family()


def forests(graph: Value) -> Value:
    """The edge sets that hold no cycle."""
    return FrontierSearch("forests", graph).family()


def matchings(graph: Value, *, perfect: bool = False) -> Value:
    """The edge sets in which no vertex has two edges; if `perfect`, each has one."""
    return FrontierSearch("matchings", graph, None, perfect).family()


def connected(graph: Value, joining: Iterable[Vertex] | None = None) -> Value:
    """Every edge set that joins these vertices, or all. It may hold any other edges too."""
    if isinstance(joining, str):
        raise VsopError(f"expected a list of vertices, not the text {joining!r}")
    return FrontierSearch("connected", graph, joining).family()
