"""`plot /graph`: a graph itself, with some of its edges marked."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from vsop.algebra.names import printable, quote
from vsop.algebra.value import Value
from vsop.drawing.graphviz import quoted
from vsop.drawing.plot import Drawing
from vsop.drawing.scene import counted
from vsop.errors import VsopError
from vsop.families.edges import Edge, as_edge, edges, named_edges, numbered
from vsop.limits import MAX_DRAWN_NODES, MAX_TERMINAL_COLUMNS

_STYLE = """\
  graph [layout=neato, bgcolor=transparent, pad=0.15, outputorder=edgesfirst, start=1, {spacing}]
  node [shape={shape}, width=0.36, height=0.36, margin=0.02, style=filled, penwidth=1.2,
    color="#768390", fillcolor="#eef1f4", fontname=Helvetica, fontsize=11, fontcolor="#16202c"]
  edge [color="#76839090", penwidth=1.2, len=0.9]"""
_MARKED_EDGE = ', color="#3b82d6", style=bold, penwidth=4'
_MARKED_VERTEX = ', color="#3b82d6", fillcolor="#e3effc"'
_GRID_INCHES = 0.65


class GraphDrawing(Drawing):
    """A graph. A terminal shows a grid as it lies, and any other as each vertex's neighbours."""

    def __init__(self, graph: Sequence[Edge], marked: Collection[str]) -> None:
        self._numbers, _ = numbered(graph)
        self._graph = graph
        self._marked = marked
        self._columns = _grid_columns(graph)
        caption = f"{len(self._numbers):,} vertices, {counted(len(graph), 'edge')}"
        super().__init__(None, {}, f"{caption}, {len(marked):,} marked", False)

    @property
    def drawable(self) -> bool:
        """Whether it is small enough to have a picture."""
        return len(self._numbers) <= MAX_DRAWN_NODES and len(self._graph) <= 4 * MAX_DRAWN_NODES

    def __str__(self) -> str:
        if not self.drawable:
            return f"{self.caption}\nToo large to read."
        fits = 0 < self._columns * 6 <= MAX_TERMINAL_COLUMNS
        return "\n".join([*(self._grid_lines() if fits else self._neighbour_lines()), self.caption])

    __repr__ = __str__

    def _grid_lines(self) -> Iterator[str]:
        marks = {tuple(sorted(map(int, e[1:]))): e.symbol in self._marked for e in self._graph}
        columns, last = self._columns, max(map(int, self._numbers))
        width = len(str(last))
        for first in range(1, last + 1, columns):
            line = below = ""
            for vertex in range(first, min(first + columns, last + 1)):
                right = {True: "━", False: "·", None: " "}[marks.get((vertex, vertex + 1))]
                down = {True: "┃", False: "·", None: " "}[marks.get((vertex, vertex + columns))]
                name = str(vertex) if str(vertex) in self._numbers else ""
                link = " · " if right == "·" else right * 3
                line += name.ljust(width, link[0]) + link
                below += down.ljust(width + 3)
            yield f" {line}".rstrip()
            if first + columns <= last:
                yield f" {below}".rstrip()

    def _neighbour_lines(self) -> Iterator[str]:
        around: dict[tuple[str, bool], list[str]] = {}
        for symbol, u, v in self._graph:
            for near, far in {(u, v), (v, u)}:
                around.setdefault((near, symbol in self._marked), []).append(far)
        width = max(map(len, self._numbers), default=0)
        for name in self._numbers:
            parts = [
                f"{sign} " + ", ".join(sorted(others, key=self._numbers.__getitem__))
                for sign, marked in (("━", True), ("·", False))
                if (others := around.get((name, marked)))
            ]
            yield printable(f" {name:<{width}}  " + "  ".join(parts))

    def dot(self) -> str:
        """The picture's source, in Graphviz's DOT language.

        In SVG, vertices have the classes `v0`, `v1`, ... by name, and edges `edge0`, ... in order.
        """
        if not self.drawable:
            limit = f"{MAX_DRAWN_NODES} vertices and {4 * MAX_DRAWN_NODES:,} edges"
            raise VsopError(f"the graph has {self.caption}, and at most {limit} are drawn")
        touched = {end for e in self._graph if e.symbol in self._marked for end in e[1:]}
        lines = []
        for name, number in self._numbers.items():
            look = _MARKED_VERTEX if name in touched else ""
            if self._columns:
                row, column = divmod(int(name) - 1, self._columns)
                look += f', pos="{column * _GRID_INCHES:.2f},{-row * _GRID_INCHES:.2f}!"'
            label = quoted(printable(name))
            lines.append(f'  v{number} [class="v{number}", label={label}{look}]')
        for place, (symbol, u, v) in enumerate(self._graph):
            look = _MARKED_EDGE if symbol in self._marked else ""
            lines.append(
                f'  v{self._numbers[u]} -- v{self._numbers[v]} [class="edge{place}"{look}]'
            )
        shape = "circle" if max(map(len, self._numbers), default=0) <= 3 else "ellipse"
        style = _STYLE.format(spacing="" if self._columns else "overlap=scale", shape=shape)
        return "\n".join(["graph edges {", style, *lines, "}\n"])


def _grid_columns(graph: Sequence[Edge]) -> int:
    """The columns of a grid, numbered row by row, that has all these edges; or 0."""
    names = {end for edge in graph for end in edge[1:]}
    if not graph or not names <= set(map(str, range(1, 2 * len(names)))):
        return 0
    pairs = {(min(ends), max(ends)) for edge in graph for ends in [[*map(int, edge[1:])]]}
    columns = max(v - u for u, v in pairs)
    if columns == 1:
        columns = max(v for _, v in pairs)
    fits = all(v - u == columns > 0 or (v - u == 1 and u % columns) for u, v in pairs)
    return columns if fits and len(pairs) == len(graph) else 0


def plot_graph(term: Value, over: Value | Iterable[str] | None = None) -> GraphDrawing:
    """Draws a graph, with the edges of one term marked. Given a graph instead, it marks none.

    Args:
        term: One edge set, such as `paths(graph, 1, 9).nth(1)`.
        over: The graph, or its edges' symbols; by default, all edges that are declared.
    """
    universe = term.universe
    marked = [edge.symbol for edge in named_edges(term.support())]
    if term.count() != 1:
        if not is_graph(term):
            hint = "pick one, as with F.Nth(1), best or sample"
            raise VsopError(f"expected one term to mark, but there are {term.count():,}", hint)
        if over is None:
            return GraphDrawing(edges(term), ())
    if over is None:
        graph = [edge for edge in map(as_edge, universe.order) if edge]
    else:
        graph = edges(over) if isinstance(over, Value) else named_edges(over)
    if missing := set(marked).difference(edge.symbol for edge in graph):
        raise VsopError(f"over leaves out {quote(min(missing))}, which the term uses")
    return GraphDrawing(graph, set(marked))


def is_graph(value: Value) -> bool:
    """Whether a value is a sum of edges."""
    terms = value.ordered_terms()
    return bool(value) and all(len(names) == 1 and as_edge(names[0]) for names, _ in terms)


def graph_around(term: Value, values: Iterable[Value]) -> Value | None:
    """The graph among some values that has all edges of a term, and of any other such graph."""
    wanted = term.unweighted().items()
    graphs = {value.unweighted() for value in values if is_graph(value) and wanted.issubset(value)}
    widest = [graph for graph in graphs if not any(graph < other for other in graphs)]
    if len(widest) > 1:
        raise VsopError("several graphs have these edges", "say which, as in over G")
    return widest[0] if widest else None
