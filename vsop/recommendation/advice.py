"""The fewest edits that make a record look like the wanted class, under a fitted score."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from vsop.algebra.decimals import exact_decimal
from vsop.algebra.value import Value
from vsop.data.schema import schema_of
from vsop.families.best import ranked
from vsop.recommendation import changes
from vsop.recommendation.changes import Items, Names
from vsop.recommendation.moves import Moves
from vsop.recommendation.neighbours import Rules, check_answers
from vsop.recommendation.score import Score, fitted_score
from vsop.results.table import Table

if TYPE_CHECKING:
    from decimal import Decimal

    from vsop.algebra.value import Universe

COLUMNS = ("record", "add", "del", "result", "before", "after", "reached", "evidence")
TARGET = math.log(3)  # odds of 3 to 1


class Advice(Table):
    """The table of `advise`.

    Attributes:
        score: The fitted score, with its `coefficients` and its held-out `auc`.
    """

    score: Score


def advise(
    record: Value,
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
) -> Advice:
    """The fewest edits that give a record odds of 3 to 1 of being wanted, or else the best ones.

    The search is exact for the fitted score, and no suggestion contains a better one. `before`
    and `after` are the fitted chances, with both classes taken as equally common. `evidence`
    counts the wanted and the other records that hold each changed item. The value is the
    results, at weight 1. It is an error if the score does no better than chance.

    Args:
        record: One term, or several. Then a record with no advice gets a row of `None`s.
        toward: The wanted records, weighted by how often each occurs.
        against: The other records.
        add: The most items that may be added. Changing a column adds one and deletes one.
        delete: The most items that may be deleted.
        top: The most suggestions for each record.
        keep: Items that are never deleted, and columns that never change.
        allow: The only items or columns that may be added.
        forbid: Items or columns that are never added.
        budget: The most that the added items may cost, less the cost of the deleted ones.
    """
    changes.check_counts(add, delete, top)
    universe = changes.universe_of(record)
    protected = changes.protected(universe, keep, allow, forbid)
    rules = Rules(add, delete, 1, *protected, None if budget is None else exact_decimal(budget))
    with universe.manager.lock:  # no other thread may reorder the symbols under the records
        return _advice(record, toward, against, rules, top)


def _advice(record: Value, toward: Value, against: Value, rules: Rules, top: int) -> Advice:
    universe, records, kept = record.universe, changes.records_of(record), rules.kept
    score = fitted_score(universe.value(toward), against)
    moves = Moves(universe, score, rules, top)
    rows: list[tuple[Any, ...]] = []
    there = stuck = short = 0
    for names in records:
        is_there = score.log_odds(names) >= TARGET
        found = [] if is_there else _suggestions(names, moves.edits(names), score, top)
        rows += [_row(universe, names, toggled, score) for toggled in found]
        check_answers(len(rows))
        there += is_there
        stuck += not is_there and not found
        short += bool(found) and not rows[-1][6]
        if not found and len(records) > 1:
            rows.append((names, None, None, None, _chance(score, names), None, is_there, None))
    results = universe.from_sets({row[3]: 1 for row in rows if row[3] is not None})
    table = Advice(COLUMNS, rows, results, f"For {changes.records_text(universe, records)}:")
    table.score = score
    brief = [(*r[:-1], r[-1] and _evidence(universe, r[1], r[2], score, True)) for r in rows]
    table.display = changes.displayed(Table(COLUMNS, brief), universe, len(records) > 1)
    table.notes = changes.idle_keep(universe, records, kept)
    table.notes += _unseen(universe, records, score)
    table.notes += _notes(records, score, there, stuck, short)
    return table


def _suggestions(record: Names, edits: Value, score: Score, top: int) -> list[Names]:
    """The best sets of edits: those that reach the target by size, or else those that help."""
    coefficients, held = score.coefficients, set(record)
    gains = {
        name: coefficients.get(name, 0.0) * (-1 if name in held else 1) for name in edits.support()
    }
    before = score.log_odds(held)

    def best(family: Value) -> tuple[Names, float]:
        for term in ranked(family, gains):
            return term.items, score.log_odds(held.symmetric_difference(term.items))
        return (), -math.inf

    found: list[Names] = []
    can_reach = best(edits)[1] >= TARGET
    size = 1
    while edits and len(found) < top:
        toggled, after = best(edits.where_size("==", size) if can_reach else edits)
        if after >= TARGET if can_reach else after > before:
            found.append(toggled)
            edits = edits.non_sup(edits.universe.from_sets([toggled]))
        elif can_reach:
            edits = edits.where_size(">", size)
            size += 1
        else:
            break
    return found


def _chance(score: Score, names: Names) -> float:
    return (1 + math.tanh(score.log_odds(names) / 2)) / 2


def _row(universe: Universe, record: Names, toggled: Names, score: Score) -> tuple[Any, ...]:
    added = tuple(name for name in toggled if name not in record)
    deleted = tuple(name for name in toggled if name in record)
    result = universe.in_order(set(record).symmetric_difference(toggled))
    evidence = _evidence(universe, added, deleted, score, False)
    chances = _chance(score, record), _chance(score, result)
    return record, added, deleted, result, *chances, score.log_odds(result) >= TARGET, evidence


def _evidence(universe: Universe, added: Names, deleted: Names, score: Score, brief: bool) -> str:
    """Such as `job=none 12:80 → job=clerk 95:31; milk 70:4`, or briefly without `job=`."""
    slots: dict[tuple[str | None, str], list[str]] = {}
    for name in (*deleted, *added):
        column = changes.column_of(universe, name)
        shown = name.removeprefix(f"{column}=") if brief and column else name
        counts = "{} {}:{}".format(shown, *score.holders(name))
        slots.setdefault((column, "" if column else name), []).append(counts)
    return "; ".join(map(" → ".join, slots.values()))


def _unseen(universe: Universe, records: list[Names], score: Score) -> list[str]:
    """A note on items, other than words, about which the classes say nothing."""
    held = set().union(*records) - schema_of(universe).words
    if unseen := [name for name in held if score.holders(name) == (0, 0)]:
        return [f"the score ignores {changes.few_text(universe, unseen)}: not in either class"]
    return []


def _notes(records: list[Names], score: Score, there: int, stuck: int, short: int) -> list[str]:
    notes = []
    if len(records) > 1:
        notes.append(
            f"of {len(records):,} records, {there:,} already have odds of 3 to 1, "
            f"{short:,} fall short of them, and no allowed edit helps {stuck:,}"
        )
    elif there:
        chance = _chance(score, records[0])
        notes.append(f"no advice is needed: at {chance:.2f}, the record already has odds of 3 to 1")
    elif stuck:
        notes.append("no advice: no allowed edit raises the record's score")
    elif short:
        notes.append("this falls short: no allowed edits reach odds of 3 to 1, a chance of 0.75")
    sizes = "{:,} wanted : {:,} other".format(*score.sizes)
    return [
        *notes,
        f"held-out AUC {score.auc:.2f}; evidence counts an item in {sizes} records",
        "this is association, not cause: making a change need not change the outcome",
    ]
