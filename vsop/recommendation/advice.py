"""The fewest edits that make a record look like the wanted class, under a fitted score."""

import math
import operator
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction

from vsop.algebra.decimals import exact_decimal
from vsop.algebra.value import Universe, Value
from vsop.data.items import Items, item_names
from vsop.data.schema import ordered_items, schema_of
from vsop.errors import VsopError
from vsop.recommendation import changes
from vsop.recommendation.advice_table import Advice
from vsop.recommendation.batch import RecordsGiven, batch_of
from vsop.recommendation.moves import Moves, Pace
from vsop.recommendation.neighbours import Rules
from vsop.recommendation.score import Score, fitted_score

USUAL_ODDS = 3


def advise(
    record: RecordsGiven,
    toward: Value,
    against: Value,
    *,
    add: int = 2,
    delete: int = 2,
    top: int = 3,
    keep: Items = (),
    allow: Items | None = None,
    forbid: Items = (),
    budget: Decimal | float | str | None = None,
    up: Items = (),
    down: Items = (),
    steps: int | None = None,
    effort: Mapping[str, Decimal | float | str] | None = None,
    target: Decimal | Fraction | float | str | None = None,
    label: str = "",
) -> Advice:
    """The fewest edits that safely give a record the target chance of being wanted, else the best.

    The search is exact for the fitted score. No suggestion contains a better one, or makes a pair
    of values that cannot exist. `before` and `after` are the fitted chances, and `reached` says
    that `after` is at least one standard error above the target. `evidence` counts the wanted and
    the other records that hold each changed item. The value is the results, at weight 1. It is an
    error if the score does no better than chance.

    Args:
        record: One term, or several; or pairs of an id and items, such as `Data.unwanted_rows()`,
            for which `id` is the first column. Of several, one with no advice gets `None`s.
        toward: The wanted records, weighted by how often each occurs.
        against: The other records.
        add: The most items that may be added. Changing a column adds one and deletes one.
        delete: The most items that may be deleted.
        top: The most suggestions for each record.
        keep: Items that are never deleted, and columns that never change.
        allow: The only items or columns that may be added.
        forbid: Items or columns that are never added.
        budget: The most that the added items may cost, less the cost of the deleted ones; with
            `effort`, the most that the efforts may add up to.
        up: Ordered columns that may only rise.
        down: Ordered columns that may only fall.
        steps: The most values by which an ordered column may move.
        effort: What changing a column or an item costs; else 1. The least sum comes first.
        target: The chance to reach, such as 0.8 or `"80%"`. By default 0.75, or more if most
            records are wanted: then three times their odds.
        label: What the title calls the classes.
    """
    changes.check_counts(add, delete, top)
    if steps is not None and operator.index(steps) < 0:
        raise VsopError("steps cannot be negative")
    bar = None if target is None else _log_odds(target)
    if toward is None or against is None:  # as a load without classes gives them
        raise VsopError("there are no classes to learn from", "load with class_column and want")
    universe = record.universe if isinstance(record, Value) else toward.universe
    with universe.manager.lock:  # no other thread may reorder the symbols under the records
        batch = batch_of(universe, record)
        kept, barred, allowed = changes.protected(universe, keep, allow, forbid)
        rising, falling = _one_way(universe, "up", up), _one_way(universe, "down", down)
        flags = schema_of(universe).flags
        rules = Rules(
            operator.index(add),
            operator.index(delete),
            kept=kept | (rising & flags),
            barred=barred | (falling & flags),
            allowed=allowed,
            budget=None if budget is None else exact_decimal(budget),
        )
        pace = Pace(rising, falling, steps, None if effort is None else _efforts(universe, effort))
        if toward and toward == against:
            raise VsopError("toward and against are the same records", "name both classes")
        score = fitted_score(universe.value(toward), against)
        bar = _usual_bar(score) if bar is None else bar
        moves = Moves(universe, score, rules, pace, batch.distinct)
        table = Advice(universe, batch, score, moves, bar, operator.index(top), label)
        table.notes[:0] = changes.idle_keep(universe, batch.distinct, kept)
        return table


def _log_odds(target: Decimal | Fraction | float | str) -> float:
    if isinstance(target, str):
        target = exact_decimal(target.removesuffix("%")) / (100 if target.endswith("%") else 1)
    if not 0 < (chance := float(target)) < 1:
        raise VsopError("target is a chance between 0 and 1", "such as target 80%, or 0.8")
    return math.log(chance / (1 - chance))


def _usual_bar(score: Score) -> float:
    """The log odds that are `USUAL_ODDS` both as the classes occur and if they were equal."""
    wanted, others = score.sizes
    return math.log(USUAL_ODDS * max(1, wanted / others))


def _one_way(universe: Universe, clause: str, items: Items) -> set[str]:
    """The columns that `up` or `down` names. A one-hot column is its own item."""
    flags = schema_of(universe).flags
    columns = set()
    for name in item_names(universe, items):
        column = name if name in flags else changes.column_of(universe, name)
        if column is None:
            raise VsopError(
                f"{clause} takes ordered columns, and {universe.spell(name)} is in no column",
                f"if {clause} is an item of the record, write '{clause}'",
            )
        if column not in columns and name not in flags and not ordered_items(universe, column):
            raise VsopError(
                f'{clause} takes ordered columns, and "{column}" has no order',
                f'give it one in the load, from low to high: order "{column}" "..." "..."',
            )
        columns.add(column)
    return columns


def _efforts(universe: Universe, given: Mapping[str, Decimal | float | str]) -> dict[str, Decimal]:
    """What it costs to change each item that `effort` names, or any other of its group."""
    efforts: dict[str, Decimal] = {}
    for name, number in given.items():
        if (effort := exact_decimal(number)) < 0:
            raise VsopError(f'the effort of "{name}" cannot be negative')
        for members in {universe.group_members(item) for item in item_names(universe, name)}:
            efforts |= dict.fromkeys(members, effort)
    return efforts
