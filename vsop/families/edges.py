"""How a symbol names an edge. A graph is the sum of its edges, so it needs no other storage.

The edge between `ca` and `or` is `ca-or`, and a second one between them `ca-or#2`. A vertex whose
name holds `-`, `#` or `"` is in double quotes, as in CSV: `"winston-salem"-durham`.
"""

import re
from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import NamedTuple

from vsop.algebra.names import printable, quote
from vsop.algebra.value import Value
from vsop.errors import VsopError, suggestion

type Vertex = Hashable  # stands for the vertex that is named as it prints

_PLAIN = r'[^-#"]+'
_VERTEX = rf'{_PLAIN}|"(?:[^"]|"")+"'
_EDGE = re.compile(rf"({_VERTEX})-({_VERTEX})(?:#[0-9]+)?")
_HINT = "a graph is a sum of symbols such as 'ca-or': see load graph and grid"


class Edge(NamedTuple):
    """An edge's symbol, and the names of its two ends."""

    symbol: str
    u: str
    v: str


def edge_symbol(u: str, v: str, copy: int = 1) -> str:
    """The symbol of an edge; of parallel edges, that of one `copy`, counted from 1."""
    ends = [
        end if re.fullmatch(_PLAIN, end) else '"' + end.replace('"', '""') + '"' for end in (u, v)
    ]
    return "-".join(ends) + (f"#{copy}" if copy > 1 else "")


def as_edge(symbol: str) -> Edge | None:
    """The edge that a symbol names, if it names one."""
    if match := _EDGE.fullmatch(symbol):
        u, v = (end[1:-1].replace('""', '"') if end[0] == '"' else end for end in match.groups())
        return Edge(symbol, u, v)
    return None


def named_edges(symbols: Iterable[str]) -> list[Edge]:
    """The edges of some symbols, each of which must name one."""
    found = []
    for symbol in symbols:
        if (edge := as_edge(symbol)) is None:
            raise VsopError(f"{quote(symbol)} is no edge", _HINT)
        found.append(edge)
    return found


def edges(graph: Value) -> list[Edge]:
    """The edges that a value uses, from the top. So a term, or a family, is a graph too."""
    found = named_edges(graph.support())
    if graph.is_constant() and graph not in (0, 1):
        raise VsopError(f"{graph} is a number, not a graph", _HINT)
    if odd := graph.where_weight("!=", 1):
        names, weight = next(odd.ordered_terms())
        term = " ".join(map(quote, names)) or "the empty term"
        hint = "take .Terms, to count it once"
        if weight < 0:
            hint = "an edge can be taken away only under the name that the graph has for it"
        raise VsopError(f"{term} has weight {weight} in the graph, not 1", hint)
    return found


def vertex_name(vertex: Vertex, known: Collection[str]) -> str:
    """The name of a vertex, which must be one of these."""
    name = str(vertex)
    if name not in known:
        hint = "" if name.isdigit() else suggestion(name, known)
        raise VsopError(f'the graph has no vertex "{printable(name)}"', hint)
    return name


def incident(graph: Value, *vertices: Vertex) -> Value:
    """The sum of the edges that end at any of some vertices."""
    found = edges(graph)
    known = set(vertices_of(found))
    names = {vertex_name(vertex, known) for vertex in vertices}
    return graph.universe.from_sets([e.symbol] for e in found if not names.isdisjoint(e[1:]))


def ends(graph: Value) -> Value:
    """Each edge in use as the term of its two vertices, which become symbols, at weight 1."""
    return graph.universe.from_sets(edge[1:] for edge in edges(graph)).unweighted()


def _natural_key(name: str) -> tuple[list[str | tuple[int, str]], str]:
    """Sorts `v2` before `v10`."""
    pieces = re.split("([0-9]+)", name)
    return [(len(p), p) if place % 2 else p for place, p in enumerate(pieces)], name


def vertices_of(graph: Iterable[Edge]) -> list[str]:
    """The ends of some edges, sorted by name."""
    return sorted({end for edge in graph for end in edge[1:]}, key=_natural_key)


def numbered(graph: Sequence[Edge]) -> tuple[dict[str, int], list[tuple[int, int]]]:
    """A number from 0 for each of `vertices_of`, and the edges in these numbers."""
    numbers = {name: number for number, name in enumerate(vertices_of(graph))}
    return numbers, [(numbers[u], numbers[v]) for _, u, v in graph]
