"""Commands that search: for the best terms, for random ones, and for a better symbol order."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vsop.errors import VsopError
from vsop.language.commands.next_basket import best_for_all
from vsop.language.registry import Clause, Command, operand
from vsop.language.run.arguments import ALL, COUNT, FLAG, ITEMS, USER, VALUE, choice_kind, or_all
from vsop.language.run.call import Call

if TYPE_CHECKING:
    from vsop.results.table import Table

_HOW_MANY = operand(COUNT, "How many terms; by default 1.", required=False)
_FROM = Clause("from", VALUE, "The terms to choose from.", "value", required=True)


@Command(
    "best",
    "The terms of greatest weight, cost or size, found exactly. Ties go by print order.",
    "symbol a(2.5) b(1) c(4)\nbest 3 from (a + b + c).Subsets by cost",
    _HOW_MANY,
    [
        _FROM,
        Clause(
            "by", choice_kind("weight", "cost", "size", "sum(W)"), "The score; by default weight."
        ),
        Clause("lowest", FLAG, "The least scores, not the greatest."),
        Clause(
            "for",
            or_all(USER),
            "Scores by the sum of a user's item probabilities; or of each user's.",
            "user",
        ),
    ],
    has_value=True,
    has_table=True,
)
def best(call: Call) -> Table:
    """Ranks terms."""
    from vsop.families.best import best

    options = dict(call.options)
    if "user" in options:
        if "by" in options:
            raise VsopError("best takes by or for, not both", "bound the cost with where")
        if options["user"] is ALL:
            return best_for_all(call, _count(call))
        from vsop.workspace.prediction import item_probabilities

        with call.at("user"):
            options["by"] = item_probabilities(call.workspace, options.pop("user"))
        if unseen := [name for name in options["value"].support() if name not in options["by"]]:
            call.workspace.note_symbols("these score 0, as the model has never seen them:", unseen)
    return best(count=_count(call), **options)


@Command(
    "sample",
    "Different terms drawn at random, each as likely as any other.",
    "sample 3 from (a + b + c + d).Choose(2) seed 1",
    _HOW_MANY,
    [
        _FROM,
        Clause("by", choice_kind("weight"), "Chances are in proportion to the weights."),
        Clause("seed", COUNT, "Makes the draw repeatable."),
    ],
    has_value=True,
    has_table=True,
)
def sample(call: Call) -> Table:
    """Draws terms."""
    from vsop.families.best import sample

    return sample(count=_count(call), **call.options)


@Command(
    "reorder",
    "Puts symbols at the top of the order; or, given none, looks for an order with fewer nodes."
    " No value changes.",
    "F = a b + 2 c\nreorder c b\nF",
    operand(ITEMS, "The symbols, top first.", required=False),
)
def reorder(call: Call) -> None:
    """Changes the symbol order, and notes what that did to the number of nodes."""
    from vsop.algebra.ordering import reorder, sift

    before = call.universe.live_nodes()
    if call.operand is None:
        sift(call.universe)
    else:
        reorder(call.universe, call.operand)
    after = call.universe.live_nodes()
    if after != before:
        call.output.note(f"there were {before:,} live nodes, and now there are {after:,}")
    elif call.operand is None:
        call.output.note(f"found no order with fewer than the present {before:,} live nodes")


def _count(call: Call) -> int:
    return 1 if call.operand is None else int(call.operand)
