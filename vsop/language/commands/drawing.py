"""Commands that show how a diagram looks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vsop.algebra.value import Value
from vsop.errors import VsopError
from vsop.language.registry import NEW_FILE, SWITCHES, Clause, Command, Entry, operand
from vsop.language.run.arguments import ITEMS, VALUES
from vsop.language.run.call import Call

if TYPE_CHECKING:
    from vsop.drawing.plot import Drawing


@Command(
    "plot",
    "Draws the diagram: one row a symbol, dashed 0-edges, solid 1-edges, weights in the leaves.",
    example="plot a b + a c + 2 c",
    operand=operand(VALUES, "The value; or several, which share their nodes."),
    clauses=[
        Clause(
            "over", ITEMS, "The symbols of the BDD, or the graph; by default all that are declared."
        ),
        Clause("into", NEW_FILE, "Writes a .svg, .png, .pdf, .tex (TikZ) or .dot file."),
    ],
    switches={
        "digits": "One root for each digit of the weights in base -2.",
        "bdd": "The ordinary BDD instead, and both sizes.",
        "graph": "The graph itself, with the edges of a term marked.",
    },
)
def plot(call: Call) -> Drawing | None:
    """Draws a value, for the terminal or into a file."""
    drawing = _graph(call) if "graph" in call.switches else _diagram(call)
    if call.into is None:
        return drawing
    if not drawing.drawable:
        call.output.show(drawing, call.universe)
    drawing.save(call.into)
    return None


def _diagram(call: Call) -> Drawing:
    from vsop.drawing.plot import plot

    values = dict(call.operand) if len(call.operand) > 1 else call.operand[0][1]
    return plot(values, "digits" in call.switches, "bdd" in call.switches, **call.options)


def _graph(call: Call) -> Drawing:
    from vsop.drawing.graph_plot import graph_around, plot_graph

    if len(call.switches) > 1 or len(call.operand) > 1:
        raise VsopError("plot /graph takes one term, and no other switch")
    term, registers = call.operand[0][1], call.workspace.registers.values()
    if "over" in call.options or term.count() != 1:
        return plot_graph(term, **call.options)
    return plot_graph(term, graph_around(term, registers))


@Entry(SWITCHES, "plot", "", "The diagram, as plot draws it.", "print /plot a b + c")
def print_plot(value: Value) -> list[str]:
    """The diagram."""
    from vsop.drawing.plot import plot

    return [f"{plot(value)}\n"]
