"""The commands that suggest changes to a record."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from vsop.errors import VsopError
from vsop.language.registry import Clause, Command, operand
from vsop.language.run.arguments import (
    ALL,
    COLUMN_NUMBERS,
    COUNT,
    ITEMS,
    NUMBER,
    RECORD,
    SHARE,
    USER,
    VALUE,
    or_all,
)
from vsop.language.run.call import Call

if TYPE_CHECKING:
    from vsop.results.table import Table

RECORDS = operand(
    or_all(RECORD),
    "The record to change, or a sum of them; all for every unwanted row of the last load.",
)
PROTECTION = [
    Clause("keep", ITEMS, "Items that are never deleted, or columns that never change."),
    Clause("allow", ITEMS, "The only items or columns that may be added."),
    Clause("forbid", ITEMS, "Items or columns that are never added."),
]
BUDGET = Clause("budget", NUMBER, "The most that the added items may cost, less the deleted ones.")
RECOMMEND_CLAUSES = [
    Clause("from", VALUE, "The terms to reach; by default C_alpha - C_beta.", "source"),
    Clause("add", COUNT, "The most items to add; by default 1."),
    Clause("del", COUNT, "The most items to delete; by default 1.", "delete"),
    Clause("min", NUMBER, "The least weight of an answer; by default 1.", "min_weight"),
    Clause("top", COUNT, "The most answers for each record; by default all."),
    *PROTECTION,
    Clause("ignore", ITEMS, "Items or columns to take out of the record and of every term first."),
    BUDGET,
    Clause("for", USER, "Orders the answers by this user's next-basket model.", "user"),
]


def _records(call: Call) -> Any:
    if call.operand is not ALL:
        return call.operand
    data = call.workspace.loaded()
    if not (rows := data.unwanted_rows()):
        raise VsopError(f"{data.path} has no unwanted row", "check want and against in the load")
    return rows


def _of_earlier_file(call: Call) -> str:
    """Names the file that the classes came from, if another has been loaded since."""
    path, data = call.workspace.classes_from, call.workspace.data
    return "" if path is None or (data is not None and data.wanted is not None) else f" of {path}"


def recommend_options(call: Call) -> dict[str, Any]:
    """The clauses of a call as the keyword arguments of `vsop.recommend`, `source` among them."""
    from math import ceil

    options = dict(call.options)
    if "source" in options:
        options["label"] = " ".join(call.arguments["source"].source.split())
    else:
        options |= {"source": call.workspace.difference(), "label": "C_alpha - C_beta"}
    if "C_alpha" in options["label"] and call.workspace.classes_from is not None:
        options["classes"] = call.workspace.classes()
        options["label"] += _of_earlier_file(call)
    if "min_weight" in options:
        options["min_weight"] = ceil(options["min_weight"])
    if "user" in options:
        from vsop.workspace.prediction import item_probabilities

        with call.at("user"):
            options["scores"] = item_probabilities(call.workspace, options.pop("user"))
    return options


@Command(
    "recommend",
    "The smallest changes that turn a record into a term of the wanted class: "
    "fewest edits first, then greatest weight.",
    example="C_alpha = a b c + 2 b c + c + 3 e\nC_beta = a c + a b d\nrecommend a c add 1 del 1",
    operand=RECORDS,
    clauses=RECOMMEND_CLAUSES,
    has_value=True,
    has_table=True,
)
def recommend(call: Call) -> Table:
    """Runs `recommend`."""
    from vsop.recommendation.exact_search import recommend

    options = recommend_options(call)
    if "source" not in call.options and not call.workspace.classes()[0]:
        call.output.note("C_alpha is empty, so there is no wanted record to reach")
    return recommend(_records(call), **options)


@Command(
    "advise",
    "The fewest edits that make a record look like the wanted class, under a score fitted to both "
    "classes. Unlike recommend, it can suggest records that are not in the data.",
    example="C_alpha = 40 a b + 30 b c + 5 a\nC_beta = 30 a d + 40 c d + 20 c\nadvise c d",
    operand=RECORDS,
    clauses=[
        Clause("toward", VALUE, "The wanted records; by default C_alpha."),
        Clause("against", VALUE, "The other records; by default C_beta."),
        Clause("add", COUNT, "The most items to add; by default 2."),
        Clause("del", COUNT, "The most items to delete; by default 2.", "delete"),
        Clause("top", COUNT, "The most suggestions for each record; by default 3."),
        *PROTECTION,
        BUDGET,
        Clause("up", ITEMS, "Ordered columns that may only rise."),
        Clause("down", ITEMS, "Ordered columns that may only fall."),
        Clause("steps", COUNT, "The most values by which an ordered column moves."),
        Clause(
            "effort",
            COLUMN_NUMBERS,
            "What changing a column costs; else 1. budget bounds the sum.",
            repeats=True,
        ),
        Clause(
            "target",
            SHARE,
            "The chance to reach; by default 75%, or more if most records are wanted.",
        ),
    ],
    has_value=True,
    has_table=True,
)
def advise(call: Call) -> Table:
    """Runs `advise`."""
    from vsop.recommendation.advice import advise

    options = dict(call.options)
    if not {"toward", "against"} <= options.keys() and (earlier := _of_earlier_file(call)):
        options["label"] = f"the classes{earlier}"
    if "effort" in options:
        options["effort"] = {name: x for given in options["effort"] for name, x in given.items()}
    for parameter, register in (("toward", "C_alpha"), ("against", "C_beta")):
        if parameter not in options:
            options[parameter] = call.workspace.class_named(register)
    return advise(_records(call), **options)
