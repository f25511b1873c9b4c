"""The smallest changes that turn a record into a term of a value (Shirai et al., 2012)."""

from __future__ import annotations

import math
import operator
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypedDict

from vsop.algebra.value import Value
from vsop.data.items import Items, item_names
from vsop.kernel.near.term_list import summed
from vsop.recommendation import changes
from vsop.recommendation.batch import Batch, RecordsGiven, batch_of
from vsop.recommendation.changes import Names
from vsop.recommendation.evidence import Evidence
from vsop.recommendation.neighbours import Finder, Matches, Rules, check_answers
from vsop.recommendation.shortfall import why_none
from vsop.results.table import Chart, Table

if TYPE_CHECKING:
    from decimal import Decimal

COLUMNS = ("record", "add", "del", "result", "weight")


class RecommendOptions(TypedDict, total=False):
    """The keyword arguments of `recommend`, for functions that pass them on."""

    add: int
    delete: int
    min_weight: int
    top: int | None
    keep: Items
    allow: Items | None
    forbid: Items
    ignore: Items
    budget: Decimal | float | str | None
    scores: Mapping[str, float] | None
    classes: tuple[Value, Value] | None
    label: str


def recommend(
    record: RecordsGiven,
    source: Value,
    *,
    add: int = 1,
    delete: int = 1,
    min_weight: int = 1,
    top: int | None = None,
    keep: Items = (),
    allow: Items | None = None,
    forbid: Items = (),
    ignore: Items = (),
    budget: Decimal | float | str | None = None,
    scores: Mapping[str, float] | None = None,
    classes: tuple[Value, Value] | None = None,
    label: str = "",
) -> Recommendations:
    """Every term of `source`, other than the record, that a few edits turn the record into.

    The answer is exact. Its columns are `record add del result weight`, with the fewest edits
    first, then the greatest weight, then the fewest deletions. Its value is those terms, weighted.

    Args:
        record: One term, or several; or pairs of an id and items, such as `Data.unwanted_rows()`,
            for which `id` is the first column. Of several, one with no answer gets `None`s.
        source: Usually the wanted class less the other one.
        add: The most items that may be added.
        delete: The most items that may be deleted.
        min_weight: The least weight of an answer.
        top: The most answers for each record.
        keep: Items that are never deleted, and columns that never change.
        allow: The only items or columns that may be added.
        forbid: Items or columns that are never added.
        ignore: Items or columns that are first taken out of the record and of every term.
        budget: The most that the added items may cost, less the cost of the deleted ones.
        scores: A number for each item, or else 0. Their sum over a result is a further column,
            `score`, and the highest comes first.
        classes: The wanted and the other records. The further columns `wanted` and `others` count
            those that equal a result, and `significant` says whether the share of wanted ones is
            above that of all records by more than chance.
        label: What the title and the notes call `source`.
    """
    changes.check_counts(add, delete, top)
    universe = record.universe if isinstance(record, Value) else source.universe
    source = universe.value(source)
    if budget is not None:
        from vsop.algebra.decimals import exact_decimal

        budget = exact_decimal(budget)
    with universe.manager.lock:  # no other thread may reorder the symbols under the records
        batch = batch_of(universe, record)
        compared = batch.distinct
        protected = changes.protected(universe, keep, allow, forbid)
        rules = Rules(add, delete, operator.index(min_weight), *protected, budget)
        if ignored := set(item_names(universe, ignore)):
            dropped = universe.from_sets([name] for name in ignored)
            source = source.ignore(dropped)
            classes = classes and (classes[0].ignore(dropped), classes[1].ignore(dropped))
            compared = [tuple(name for name in names if name not in ignored) for names in compared]
        evidence = None if classes is None else Evidence(*map(universe.value, classes))
        return Recommendations(batch, compared, source, rules, top, scores, evidence, label)


class Recommendations(Table):
    """The search is done at once. Rows, notes and value are made from it when first read."""

    def __init__(
        self,
        batch: Batch,
        compared: list[Names],
        source: Value,
        rules: Rules,
        top: int | None,
        scores: Mapping[str, float] | None,
        evidence: Evidence | None,
        label: str,
    ) -> None:
        self._own_columns: Names = COLUMNS if scores is None else (*COLUMNS, "score")
        self._own_columns += () if evidence is None else Evidence.COLUMNS
        self.columns = batch.columns(self._own_columns)
        self._batch = batch
        self._compared = compared
        self._source = source
        self._rules = rules
        self._top = top
        self._scores = None if scores is None else dict(scores)
        self._evidence = evidence
        self._label = label
        self._finder = Finder(source, rules)
        self._found = []
        sizes, count = [], 0
        for names in compared:
            if scores is None or top is None:
                found = self._finder.matches(names, top)
            else:
                found = self._finder.contenders(names, top, scores)
            self._found.append(found)
            sizes.append(int(batch.is_many) if found is None else found.places.size)
            check_answers(count := count + sizes[-1])
        self._count = batch.total(sizes)
        check_answers(self._count)

    @property
    def question(self) -> tuple[list[Names], Value, Rules]:
        """The records and the value, without the ignored items, and the rules."""
        return self._compared, self._source, self._rules

    def __reduce__(self) -> tuple[object, ...]:
        return Table, (self.columns, self.rows, self.value, self.title, self.notes, self.display)

    def __len__(self) -> int:
        return self._count if self._scores is None else len(self.rows)

    @cached_property
    def rows(self) -> list[tuple[Any, ...]]:  # type: ignore[override]
        """The answers, record by record."""
        asked = self._batch.distinct, self._compared, self._found
        return self._batch.spread([*map(self._rows_of, *asked, strict=True)])

    def _rows_of(
        self, record: Names, compared: Names, found: Matches | None
    ) -> list[tuple[Any, ...]]:
        if found is None:
            return [(record, *[None] * (len(self._own_columns) - 1))] * self._batch.is_many
        rows = self._finder.rows(compared, found, record)
        if (scores := self._scores) is not None:
            rows = [(*row, math.fsum(scores.get(name, 0.0) for name in row[3])) for row in rows]
            rows = sorted(rows, key=operator.itemgetter(5), reverse=True)[: self._top]
        if self._evidence is not None:
            rows = [row + self._evidence.cells(row[3]) for row in rows]
        return rows

    @cached_property
    def value(self) -> Value:  # type: ignore[override]
        """The terms that were reached, with their weights."""
        universe = self._source.universe
        if self._scores is not None:
            return universe.from_sets({row.result: row.weight for row in self if row.weight})
        chosen = tuple(filter(None, self._found))
        terms = Value(universe, universe.manager.apply(summed, chosen))
        # Several records may reach one term, whose weight must still count once.
        return self._source.keep(terms) if len(chosen) > 1 else terms

    @cached_property
    def title(self) -> str:  # type: ignore[override]
        """What was searched, and for which record."""
        return self._batch.title(self._source.universe, self._label)

    @cached_property
    def display(self) -> Table:  # type: ignore[override]
        """The rows as people read them."""
        chart = Chart(measures=tuple(name for name in ("weight", "score") if name in self.columns))
        if self._evidence is not None and self._scores is None:
            chart = Chart(measures=Evidence.COLUMNS[:2], kind="paired")
        return changes.displayed(self, self._source.universe, self._batch.is_many, chart)

    @cached_property
    def notes(self) -> list[str]:  # type: ignore[override]
        """Why there is no answer, which takes further searches, or fewer than were asked for."""
        batch, label = self._batch, self._label or "the value"
        unanswered = batch.total([found is None for found in self._found])
        notes = changes.idle_keep(self._source.universe, batch.distinct, self._rules.kept)
        if self._evidence is not None and unanswered < batch.size:
            notes.append(self._evidence.note())
        if batch.is_many:
            note = (
                f"{unanswered:,} of {batch.text(self._source.universe)} have no answer; "
                "advise can suggest changes that are not in the data"
            )
            return [*notes, note] if unanswered else notes
        weight = self._source[self._compared[0]]
        qualifies = weight != 0 and weight >= self._rules.min_weight
        notes += [f"the record already qualifies: its weight in {label} is {weight}"] * qualifies
        if unanswered:
            notes += why_none(self._compared[0], self._source, self._rules, label, qualifies)
        elif self._top is not None and len(self) < self._top:
            answers = "is only 1 answer" if len(self) == 1 else f"are only {len(self):,} answers"
            notes.append(f"there {answers}, fewer than top {self._top}")
        return notes
