"""Commands that show how a diagram looks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vsop.algebra.value import Value
from vsop.language.registry import NEW_FILE, SWITCHES, Clause, Command, Entry, operand
from vsop.language.run.arguments import ITEMS, VALUE
from vsop.language.run.call import Call

if TYPE_CHECKING:
    from vsop.drawing.plot import Drawing


@Command(
    "plot",
    "Draws the diagram: one row a symbol, dashed 0-edges, solid 1-edges, weights in the leaves.",
    example="plot a b + a c + 2 c",
    operand=operand(VALUE, "The value."),
    clauses=[
        Clause("over", ITEMS, "The symbols of the BDD; by default all that are declared."),
        Clause("into", NEW_FILE, "Writes a .svg, .png or .dot file."),
    ],
    switches={
        "digits": "One root for each digit of the weights in base -2.",
        "bdd": "The ordinary BDD instead, and both sizes.",
    },
)
def plot(call: Call) -> Drawing | None:
    """Draws a value, for the terminal or into a file."""
    from vsop.drawing.plot import plot

    drawing = plot(call.operand, "digits" in call.switches, "bdd" in call.switches, **call.options)
    if call.into is None:
        return drawing
    if not drawing.drawable:
        call.output.show(drawing, call.universe)
    drawing.save(call.into)
    return None


@Entry(SWITCHES, "plot", "", "The diagram, as plot draws it.", "print /plot a b + c")
def print_plot(value: Value) -> list[str]:
    """The diagram."""
    from vsop.drawing.plot import plot

    return [f"{plot(value)}\n"]
