"""What `advise` found, as rows and notes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from functools import cache, cached_property
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from vsop.algebra.decimals import exact_sum
from vsop.data.schema import schema_of
from vsop.recommendation import changes
from vsop.recommendation.batch import Batch, sorter
from vsop.recommendation.changes import Names
from vsop.recommendation.neighbours import check_answers
from vsop.recommendation.score import Score, chance
from vsop.results.table import Chart, Table

if TYPE_CHECKING:
    from vsop.algebra.value import Universe, Value
    from vsop.recommendation.moves import Moves, Suggestions

COLUMNS = ("record", "add", "del", "result", "before", "after", "reached", "evidence")


class Advice(Table):
    """The table of `advise`. Its value and its form for the terminal are made when first read.

    Attributes:
        score: The fitted score, with its `coefficients` and its held-out `auc`.
        target: The chance that was to be reached.
    """

    def __init__(
        self,
        universe: Universe,
        batch: Batch,
        score: Score,
        moves: Moves,
        bar: float,
        top: int,
        label: str,
    ) -> None:
        self._universe, self._is_many = universe, batch.is_many
        self.score, self.target = score, chance(bar)
        outcomes = moves.search(bar, top)
        check_answers(batch.total([len(outcome.suggestions) or 1 for outcome in outcomes]))
        efforts = moves.pace.efforts
        self.columns = batch.columns(COLUMNS if efforts is None else (*COLUMNS, "effort"))
        self.rows = batch.spread(self._rows(batch, moves, outcomes))
        self.title = batch.title(universe, label)
        self.notes = [*self._unseen(batch), *self._summary(batch, outcomes), *self._caveats()]

    def _rows(
        self, batch: Batch, moves: Moves, outcomes: list[Suggestions]
    ) -> list[list[tuple[Any, ...]]]:
        """The rows of each distinct record."""
        edited = {edits for outcome in outcomes for _, edits in outcome.suggestions}
        sides = {edits: moves.changed(edits) for edits in edited}
        in_order = sorter(
            self._universe, set().union(*batch.distinct, *(a for a, _ in sides.values()))
        )
        efforts = moves.pace.efforts
        described = {}
        for edits, (new, old) in sides.items():
            added, deleted = in_order(new), in_order(old)
            tail: tuple[Any, ...] = (self._evidence(added, deleted, brief=False),)
            if efforts is not None:
                slots = {self._universe.group_members(name)[0] for name in added + deleted}
                tail += (exact_sum(efforts.get(name, Decimal(1)) for name in slots),)
            described[edits] = added, deleted, frozenset(added + deleted), tail
        blank = (None,) * (1 if efforts is None else 2)
        rows = []
        for record, (before, reached, suggestions) in zip(batch.distinct, outcomes, strict=True):
            own, start = [], chance(before)
            for gain, edits in suggestions:
                added, deleted, toggled, tail = described[edits]
                result, after = (
                    in_order(toggled.symmetric_difference(record)),
                    chance(before + gain),
                )
                own.append((record, added, deleted, result, start, after, reached, *tail))
            if not own and batch.is_many:
                own.append((record, None, None, None, start, None, reached, *blank))
            rows.append(own)
        return rows

    @cached_property
    def value(self) -> Value:  # type: ignore[override]
        """The results, at weight 1."""
        results = set(self._cells("result")) - {None}
        return self._universe.from_sets(results)

    @cached_property
    def display(self) -> Table:  # type: ignore[override]
        """The rows as people read them."""
        brief = cache(lambda added, deleted: self._evidence(added or (), deleted or (), brief=True))
        at = self.columns.index("evidence")
        rows = [
            (*row[:at], brief(added, deleted), *row[at + 1 :])
            for row, added, deleted in zip(
                self.rows, *map(self._cells, ("add", "del")), strict=True
            )
        ]
        chart = Chart(measures=("before", "after"), kind="change", target=self.target)
        return changes.displayed(Table(self.columns, rows), self._universe, self._is_many, chart)

    def _cells(self, column: str) -> Iterable[Any]:
        return map(itemgetter(self.columns.index(column)), self.rows)

    def _evidence(self, added: Names, deleted: Names, *, brief: bool) -> str:
        """Such as `job=none 12:80 → job=clerk 95:31; milk 70:4`, or briefly without `job=`."""
        slots: dict[tuple[str | None, str], list[str]] = {}
        for name in (*deleted, *added):
            column = changes.column_of(self._universe, name)
            shown = name.removeprefix(f"{column}=") if brief and column else name
            counts = "{} {}:{}".format(shown, *self.score.holders(name))
            slots.setdefault((column, "" if column else name), []).append(counts)
        return "; ".join(map(" → ".join, slots.values()))

    def _unseen(self, batch: Batch) -> list[str]:
        """A note on items, other than words, about which the classes say nothing."""
        held = set().union(*batch.distinct) - schema_of(self._universe).words
        if unseen := [name for name in held if self.score.holders(name) == (0, 0)]:
            names = changes.few_text(self._universe, unseen)
            return [f"the score ignores {names}: not in either class"]
        return []

    def _summary(self, batch: Batch, outcomes: list[Suggestions]) -> list[str]:
        """How the records fare, unless there is one and its rows reach the target."""
        fates: Counter[tuple[bool, bool]] = Counter()
        for outcome, copies in zip(outcomes, batch.copies, strict=True):
            fates[outcome.reached, bool(outcome.suggestions)] += copies
        there, reaching = fates[True, False], fates[True, True]
        stuck, short = fates[False, False], fates[False, True]
        if batch.is_many:
            return [
                f"of {batch.text(self._universe)}, {there:,} already meet the target, {reaching:,} "
                f"can reach it, {short:,} fall short of it, and {stuck:,} have no edit that helps"
            ]
        if there:
            now = chance(outcomes[0].before)
            return [f"no advice is needed: at {now:.2f}, the record already meets the target"]
        if stuck:
            return ["no advice: no allowed edit raises the record's score"]
        return ["this falls short: no allowed edits safely reach the target"] * short

    def _caveats(self) -> list[str]:
        sizes = "{:,} wanted : {:,} other".format(*self.score.sizes)
        return [
            f"reached means one standard error above a chance of {self.target:.4g}",
            f"held-out AUC {self.score.auc:.2f}; evidence counts an item in {sizes} records",
            "this is association, not cause: making a change need not change the outcome",
        ]
