"""Commands that count within a family, and that make families from graphs and formulas."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from vsop.algebra.value import Relation, Value
from vsop.errors import VsopError
from vsop.language.registry import MEASURES, METHODS, Clause, Command, Entry, Kind, operand
from vsop.language.run.arguments import (
    COLUMN,
    COLUMNS,
    COUNT,
    FILE,
    FLAG,
    ITEMS,
    SHARE,
    TEXT,
    VALUE,
    VERTEX,
    VERTICES,
    Argument,
    choice_kind,
)
from vsop.language.run.call import Call

if TYPE_CHECKING:
    from decimal import Decimal

    from vsop.families.subgraphs import Family, FrontierSearch
    from vsop.results.table import Table


@Entry(
    MEASURES,
    "sum",
    "W",
    "The sum of the weights that W gives to a term's symbols.",
    "(a + b + c).Subsets where sum(3 a + 5 b + 4 c) >= 8",
)
def by_sum(value: Value, relation: Relation, bound: int | Decimal, weights: Value) -> Value:
    """Filters by a sum."""
    return value.where_sum(weights, relation, bound)


@Command(
    "sizes",
    "How many terms there are of each size.",
    "sizes (a + b + c).Subsets",
    operand(VALUE, "The value."),
    has_table=True,
)
def sizes(call: Call) -> Table:
    """Counts terms by size."""
    from vsop.families.polynomial import sizes

    return sizes(call.operand)


@Command(
    "probability",
    "The chance that a random set of the symbols in use is a term. A symbol's chance is its cost.",
    "symbol a(0.1) b(0.2)\nprobability a + b + a b",
    operand(VALUE, "The terms, whatever their weights."),
    [
        Clause("each", SHARE, "One chance for every symbol.", "chances"),
        Clause("over", ITEMS, "The symbols that are drawn, if more than are in use."),
    ],
    has_table=True,
)
def probability(call: Call) -> Table:
    """Finds a chance."""
    from decimal import Decimal

    from vsop.families.polynomial import probability
    from vsop.results.table import Table

    chance = probability(call.operand, **call.options)
    # A table's usual four decimals would hide a rare failure.
    shown = Table(["probability"], [(Decimal(f"{chance:.12g}"),)])
    return Table(shown.columns, [(chance,)], display=shown)


def _loaded(call: Call, value: Value) -> Value | None:
    """As after any load, the notes say what was read, and the value is not shown."""
    if call.assigned:
        return value
    call.workspace.assign("_", value)
    return None


@Command(
    "load cnf",
    "The models of a formula, each as the set of its true variables x1, x2, ...",
    'F = load cnf "examples/data/party.cnf"\nF',
    operand(FILE, "A DIMACS file, perhaps gzipped."),
    has_value=True,
)
def load_cnf(call: Call) -> Value | None:
    """Reads a formula."""
    from vsop.families.cnf import load_cnf

    return _loaded(call, load_cnf(call.operand, call.universe, note=call.output.note))


@Command(
    "load graph",
    "Reads an edge a line: two vertices, and perhaps a cost. Gives the sum of the edges.",
    'G = load graph "examples/data/borders.csv"\nG.Count',
    operand(FILE, "Text with any separator, DIMACS or Matrix Market, perhaps gzipped."),
    [
        Clause("ends", COLUMNS, "The two columns of vertices."),
        Clause("cost", COLUMN, "The column of costs."),
        Clause("repeats", choice_kind("merge", "parallel"), "What an edge listed again is."),
        Clause("drop_isolated", FLAG, "Leaves out vertices that have no edge."),
        Clause("header", FLAG, "The first line names the columns."),
        Clause("no_header", FLAG, "The first line is an edge."),
        Clause("separator", TEXT, 'Such as ";", "tab" or "space".'),
        Clause("encoding", TEXT, "Needed for any but UTF-8, UTF-16 and cp1252."),
    ],
    has_value=True,
)
def load_graph(call: Call) -> Value | None:
    """Reads a graph."""
    from vsop.families.graphs import load_graph

    options = dict(call.options)
    if options.pop("no_header", False) and options.setdefault("header", False):
        raise VsopError("give header or no_header, not both")
    return _loaded(call, load_graph(call.operand, call.universe, note=call.output.note, **options))


@Command(
    "grid",
    "The graph of a grid, as the sum of its edges. Vertices are 1, 2, ... row by row.",
    "grid 2 by 3",
    operand(COUNT, "Rows of vertices."),
    [Clause("by", COUNT, "Columns.", required=True)],
    has_value=True,
)
def grid(call: Call) -> Value:
    """Makes a grid."""
    from vsop.families.graphs import grid

    return grid(call.operand, call.options["by"], call.universe)


_GRAPH = operand(Kind("G", Argument.value, literal=False), "A graph: any value over edges.")


@Command(
    "incident",
    "The edges that end at some vertices, as a sum.",
    "G = grid 2 by 3\nincident G at 2",
    _GRAPH,
    [Clause("at", VERTICES, "The vertices.", required=True)],
    has_value=True,
)
def incident(call: Call) -> Value:
    """Picks edges."""
    from vsop.families.edges import incident

    return incident(call.operand, *call.options["at"])


@Entry(
    METHODS, "Ends", "", "Each edge in use, as the term of its vertices.", "('a-b' + 'b-c').Ends"
)
def ends(graph: Value) -> Value:
    """Turns to vertices."""
    from vsop.families.edges import ends

    return ends(graph)


def frontier_search(family: Family, call: Call) -> FrontierSearch:
    """The search that one of the commands below asks for."""
    from vsop.families.subgraphs import FrontierSearch

    options = call.options
    vertices = [options["from"], options["to"]] if "to" in options else options.get("joining")
    return FrontierSearch(family, call.operand, vertices, options.get("spanning", False))


def _set_target_aside(call: Call) -> bool:
    """Takes the old value of `R` in `R = command` out of the store, until the statement fails.

    In a loop over grids, which share symbols, it would hold them in the order of the last round.
    """
    argument, universe = call.arguments[""], call.universe
    scope, start = argument.evaluator, argument.node.first
    registers: dict[str, Any] = call.workspace.registers if scope.own is None else scope.own
    name, sign, _ = scope.texts[start - 3 : start] if start >= 3 else ("", "", "")
    old = registers.get(name) if call.assigned and sign == "=" else None
    if not isinstance(old, Value) or old.is_in_digits():
        return False
    copy = old.diagram()

    def bring_back() -> None:
        [registers[name]] = universe.from_nodes(copy.columns(), copy.weights(), copy.roots)

    universe.journal.record(bring_back)
    registers[name] = universe.value(0)
    return True


def _subgraphs(family: Family, summary: str, example: str, *clauses: Clause) -> None:
    @Command(family, summary, f"G = grid 2 by 3\n{example}", _GRAPH, clauses, has_value=True)
    def run(call: Call) -> Value:
        search = frontier_search(family, call)
        if search.blocked and _set_target_aside(call):
            search = frontier_search(family, call)
        if search.apart:
            call.output.note("there are none: the graph is in parts that no edge joins")
        return search.family()


_HAMILTONIAN = Clause("hamiltonian", FLAG, "Only those through every vertex.", "spanning")

_subgraphs(
    "paths",
    "The edge sets of the paths between two vertices.",
    "paths G from 1 to 6",
    Clause("from", VERTEX, "One end.", required=True),
    Clause("to", VERTEX, "The other.", required=True),
    _HAMILTONIAN,
)
_subgraphs("cycles", "The edge sets of the cycles.", "cycles G", _HAMILTONIAN)
_subgraphs("trees", "The edge sets of the spanning trees.", "T = trees G\nT.Count")
_subgraphs("forests", "The edge sets without a cycle.", "F = forests G\nF.Count")
_subgraphs(
    "matchings",
    "The edge sets in which no two edges meet.",
    "matchings G perfect",
    Clause("perfect", FLAG, "Only those that meet every vertex.", "spanning"),
)
_subgraphs(
    "connected",
    "Every edge set that joins all vertices.",
    "C = connected G joining 1 6\nprobability C each 0.9",
    Clause("joining", VERTICES, "Only these need be joined."),
)
