"""Commands that steer a script, and the measures of `where`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vsop.algebra.value import Relation, Value
from vsop.errors import VsopError
from vsop.language.registry import MEASURES, Command, Entry, Kind, operand
from vsop.language.run.arguments import WORD
from vsop.language.run.call import Call
from vsop.language.run.interpreter import Exit

if TYPE_CHECKING:
    from decimal import Decimal

_SCRIPT = Kind('"FILE"', lambda argument: argument.workspace.find(WORD.read(argument)))


@Command(
    "source",
    "Runs the statements of a file. The quotes may be left out.",
    "source examples/queens.vsop",
    operand(_SCRIPT, "The script."),
    compound=True,
)
def source(call: Call) -> None:
    """Runs another script in this workspace."""
    call.runner.execute_file(call.operand)


@Command("exit", "Ends the run, also from a sourced file.", 'print "goodbye"\nexit')
@Command("quit", "The same as exit.", 'print "goodbye"\nquit')
def leave(call: Call) -> None:
    """Ends the run."""
    raise Exit


def _whole(bound: int | Decimal, measure: str) -> int:
    if bound != int(bound):
        raise VsopError(f"a {measure} is a whole number")
    return int(bound)


@Entry(MEASURES, "weight", "", "A term's weight.", "3 a + b where weight > 2")
def by_weight(value: Value, relation: Relation, bound: int | Decimal) -> Value:
    """Filters by weight."""
    return value.where_weight(relation, _whole(bound, "weight"))


@Entry(MEASURES, "size", "", "A term's number of symbols.", "a b + c where size == 2")
def by_size(value: Value, relation: Relation, bound: int | Decimal) -> Value:
    """Filters by size."""
    return value.where_size(relation, _whole(bound, "size"))


Entry(MEASURES, "cost", "", "The sum of a term's costs.", "a b + c where cost < 1")(
    Value.where_cost
)
