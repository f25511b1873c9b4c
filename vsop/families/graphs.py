"""Makes graphs: from files, edge lists and NetworkX, and grids. Each is the sum of its edges."""

import operator
import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from typing import Any, Literal

from vsop.algebra.decimals import exact_decimal
from vsop.algebra.names import printable, quote
from vsop.algebra.value import Universe, Value
from vsop.errors import VsopError
from vsop.families.edge_files import EdgeList, ListedEdge, read_edges, table_edges
from vsop.families.edge_order import arrange, narrow_order
from vsop.families.edges import Edge, edge_symbol, numbered
from vsop.limits import MAX_SYMBOLS

type Repeats = Literal["merge", "parallel"]


def load_graph(
    source: str | os.PathLike[str] | Iterable[Any],
    universe: Universe | None = None,
    *,
    ends: Sequence[str] | None = None,
    cost: str | None = None,
    header: bool | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    repeats: Repeats | None = None,
    drop_isolated: bool = False,
    note: Callable[[str], object] = lambda text: None,
) -> Value:
    """An undirected graph, as the sum of its edges: symbols such as `ca-or`, with their costs.

    Args:
        source: A file, a data frame, a NetworkX graph, or edges as `(u, v)` or `(u, v, cost)`.
            A vertex is named as it prints.
        universe: By default, a new one.
        ends: The two columns of vertices.
        cost: The column of costs, or the attribute of NetworkX's edges: by default `weight`.
        header: Whether the first line names the columns; by default found from the file.
        separator: One character, `tab` or `space`; by default found from the file.
        encoding: Needed for any but UTF-8, UTF-16 and cp1252.
        repeats: Whether an edge that is listed again is the same one, or another beside it. By
            default it is an error, unless each edge is listed once in each direction.
        drop_isolated: Leaves out vertices that have no edge, which are otherwise an error.
        note: Is told what was read, and what was decided.
    """
    if isinstance(source, str | os.PathLike):
        from vsop.data.files import decode, read_bytes

        path = os.fspath(source)
        text = decode(read_bytes(path), path, encoding)
        listed = read_edges(text, path, separator, header, ends, cost)
    elif hasattr(source, "is_multigraph"):
        listed = _from_networkx(source, cost or "weight")
        repeats = repeats or "parallel"
    elif hasattr(source, "columns"):
        listed = _from_frame(source, ends, cost)
    else:
        listed = _from_python(source)
    notes = [*listed.notes, *_isolated(listed, drop_isolated)]
    edges = _without_repeats(listed.edges, repeats, notes)
    graph = _declared(Universe() if universe is None else universe, edges, notes)
    vertices = {end for edge in edges for end in edge[:2]}
    for text in [f"read {len(edges):,} edges between {len(vertices):,} vertices", *notes]:
        note(text)
    return graph


def grid(rows: int, columns: int, universe: Universe | None = None) -> Value:
    """The graph of `rows` by `columns` vertices, named 1, 2, ... row by row."""
    rows, columns = operator.index(rows), operator.index(columns)
    if min(rows, columns) < 1 or rows * columns < 2:
        raise VsopError(f"a grid of {rows} by {columns} vertices has no edge")
    if 2 * rows * columns - rows - columns > MAX_SYMBOLS:
        raise VsopError(f"that grid has more edges than the limit of {MAX_SYMBOLS:,} symbols")
    edges = [
        ListedEdge(str(vertex), str(other), None, "")
        for vertex in range(1, rows * columns + 1)
        for other in [vertex + 1] * bool(vertex % columns) + [vertex + columns]
        if other <= rows * columns
    ]
    return _declared(Universe() if universe is None else universe, edges, [])


def _from_networkx(graph: Any, cost: str) -> EdgeList:
    if graph.is_directed():
        raise VsopError("the graph is directed, and edges here are not", "use to_undirected()")
    return _from_python(graph.edges(data=cost))._replace(vertices=[*map(str, graph.nodes)])


def _from_frame(frame: Any, ends: Sequence[str] | None, cost: str | None) -> EdgeList:
    names = getattr(frame, "column_names", frame.columns)  # Arrow's columns are the data
    rows = [names, *zip(*(frame[name] for name in names), strict=True)]
    cells = [["" if str(x) in ("None", "nan", "<NA>") else str(x) for x in row] for row in rows]
    return table_edges(list(enumerate(cells, 1)), "the frame", True, ends, cost)


def _from_python(source: Iterable[Any]) -> EdgeList:
    edges = []
    named: dict[str, object] = {}
    for number, edge in enumerate(source, 1):
        if isinstance(edge, str) or not isinstance(edge, Iterable):
            edge = [edge]
        if len(cells := list(edge)) not in (2, 3) or "" in cells[:2]:
            raise VsopError(f"edge {number} is not two vertices and perhaps a cost: {cells!r}")
        u, v, cost = [*cells, None][:3]
        for end in (u, v):
            if named.setdefault(str(end), end) != end:
                raise VsopError(f"the vertices {named[str(end)]!r} and {end!r} print alike")
        price = None if cost is None else exact_decimal(cost)
        edges.append(ListedEdge(str(u), str(v), price, f"edge {number}"))
    return EdgeList(edges)


def _isolated(listed: EdgeList, drop: bool) -> list[str]:
    """A note on the vertices that have no edge. No value can hold them, so that takes consent."""
    ends = {end for edge in listed.edges for end in edge[:2]}
    lone = next((name for name in map(str, listed.vertices) if name not in ends), None)
    if lone is not None and not drop:
        raise VsopError(
            f'the vertex "{printable(lone)}" has no edge, and a graph is only its edges',
            "add drop_isolated to go on without such vertices",
        )
    return [] if lone is None else [f'left out the vertices without an edge, such as "{lone}"']


def _without_repeats(
    edges: list[ListedEdge], repeats: Repeats | None, notes: list[str]
) -> list[ListedEdge]:
    if repeats not in (None, "merge", "parallel"):
        raise VsopError(f"repeats is merge or parallel, not {repeats!r}")
    if repeats == "parallel":
        return edges
    listings = Counter(edge[:3] for edge in edges)
    both_ways = all(listings[v, u, cost] == 1 for u, v, cost in listings)
    firsts: dict[frozenset[str], ListedEdge] = {}
    for edge in edges:
        first = firsts.setdefault(frozenset(edge[:2]), edge)
        if first is edge:
            continue
        message = f"{edge.place} repeats the edge {quote(edge_symbol(*first[:2]))} of {first.place}"
        if first.cost != edge.cost:
            raise VsopError(f"{message}, at another cost", "add repeats parallel to keep both")
        if not (repeats or both_ways):
            hint = "add repeats merge if they are one edge, or repeats parallel if they are two"
            raise VsopError(message, hint)
    if len(firsts) < len(edges) and not repeats:
        notes.append("each edge is listed in both directions; repeats parallel would keep both")
    return list(firsts.values())


def _declared(universe: Universe, listed: list[ListedEdge], notes: list[str]) -> Value:
    """Gives the edges symbols, in a good order. One that exists either way round is used again."""
    copies: Counter[frozenset[str]] = Counter()
    edges: list[Edge] = []
    costs: dict[str, Decimal] = {}
    with universe.manager.lock, universe.journal:
        for u, v, cost, _ in listed:
            copies[pair := frozenset((u, v))] += 1
            symbol = edge_symbol(u, v, copies[pair])
            if symbol not in universe and (back := edge_symbol(v, u, copies[pair])) in universe:
                symbol = back
            edges.append(Edge(symbol, u, v))
            if cost is not None:
                costs[symbol] = cost
        new = {edge.symbol for edge in edges if edge.symbol not in universe}
        if not new:  # they may be in a good order already
            by_symbol = {edge.symbol: edge for edge in edges}
            edges = [by_symbol[symbol] for symbol in universe.in_order(by_symbol)]
        order = [edges[place].symbol for place in narrow_order(numbered(edges)[1], False)]
        for symbol in order:
            universe.declare(symbol)
        arrange(universe, order, new)
        if changed := sum(universe.costs.get(name, cost) != cost for name, cost in costs.items()):
            notes.append(f"{changed:,} of the edges had another cost before")
        if 0 < len(costs) < len(edges):
            notes.append(f"{len(edges) - len(costs):,} of the edges were given no cost")
        for symbol, cost in costs.items():
            universe.set_cost(symbol, cost)
        return universe.from_sets([symbol] for symbol in order)
