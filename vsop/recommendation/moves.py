"""Turns a score and the clauses of `advise` into the choices that the kernel searches."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from vsop.algebra.decimals import whole_multiples
from vsop.data.schema import ordered_items, schema_of
from vsop.errors import VsopError
from vsop.kernel.near import edit_search
from vsop.kernel.near.choices import FREE, KEPT, WORD, Arrays, Choices, Lists
from vsop.limits import MAX_ADVICE_TRIALS
from vsop.recommendation.changes import Names, column_of, missing_cost

if TYPE_CHECKING:
    from decimal import Decimal

    from vsop.algebra.value import Universe
    from vsop.recommendation.neighbours import Rules
    from vsop.recommendation.score import Score

UNKNOWN_VALUES = frozenset({"unknown", "missing", "na", "n/a", "#n/a", "nan", "null", "-"})


class Pace(NamedTuple):
    """How far things may change, and what that takes.

    Attributes:
        up: The ordered columns that only rise.
        down: Those that only fall.
        steps: The most values by which an ordered column moves.
        efforts: By item, what changing it or its column costs; else 1. None if prices count.
    """

    up: Collection[str] = ()
    down: Collection[str] = ()
    steps: int | None = None
    efforts: Mapping[str, Decimal] | None = None


class Suggestions(NamedTuple):
    """A record's log odds, and its suggestions: each a gain, and edits for `Moves.changed`."""

    before: float
    reached: bool
    suggestions: list[tuple[float, tuple[int, ...]]]


class Moves:
    """The moves for some records. Items have the score's numbers, and those it lacks come after."""

    def __init__(
        self, universe: Universe, score: Score, rules: Rules, pace: Pace, records: Sequence[Names]
    ) -> None:
        self._universe, self._score, self._rules, self.pace = universe, score, rules, pace
        self._records = records
        self._held = set().union(*records)
        self._names = [*score.items, *sorted(self._held.difference(score.items))]
        self._numbers = {name: number for number, name in enumerate(self._names)}
        self._slots = np.arange(len(self._names), dtype=np.int32)
        self._columns: dict[str, int] = {}  # the slot of each
        for key, members in universe.groups.items():
            if numbers := self._numbered(members):
                self._slots[numbers] = min(numbers)
                if isinstance(key, str):
                    self._columns[key] = min(numbers)

    def search(self, bar: float, top: int) -> list[Suggestions]:
        """For each record, the best suggestions to take its log odds safely past the bar."""
        universe, rules, count = self._universe, self._rules, len(self._names)
        prices, efforts, budget = self._costs()
        intercept = self._score.log_odds(())
        limits = min(rules.add, count), min(rules.delete, count), min(top, 1 << 30)
        goal = edit_search.Goal(*limits, bar - intercept, budget, MAX_ADVICE_TRIALS)
        records = [self._numbered(names) for names in self._records]
        try:
            choices = self._choices(prices, efforts, limits[0] + limits[1])
            found = universe.manager.query(edit_search.search, choices, goal, records)
        except edit_search.UnpricedError as error:
            names = (self._names[item] for item in error.args if item)
            raise _unpriced(universe, next(n for n in names if n not in universe.costs)) from None
        except edit_search.LongSearchError:
            raise VsopError(
                f"a record takes more than the limit of {MAX_ADVICE_TRIALS:,} trials",
                "lower add, del or top, or keep more",
            ) from None
        return [Suggestions(intercept + weights, reached, best) for weights, reached, best in found]

    def changed(self, edits: Iterable[int]) -> tuple[list[str], list[str]]:
        """The items that some edits add, and those that they delete."""
        sides: tuple[list[str], list[str]] = [], []
        for edit in edits:
            sides[edit & 1].append(self._names[edit // 2])
        return sides

    def _numbered(self, names: Iterable[str]) -> list[int]:
        return sorted(filter(None, map(self._numbers.get, names)))

    def _choices(self, prices: Any, efforts: Any, most_edits: int) -> Choices:
        fit, count, words = self._score.fit, len(self._names), schema_of(self._universe).words
        weights, variances = np.zeros((2, count))
        weights[1 : len(fit.coefficients)] = fit.coefficients[1:]
        variances[len(fit.covariance) : len(fit.coefficients)] = fit.variances
        marks = np.zeros(count, np.int32)
        marks[self._numbered(self._rules.kept)] |= KEPT
        marks[self._numbered(words.intersection(self._names))] |= WORD
        is_column = np.zeros(count, bool)  # by slot; such a one is never emptied or filled in
        is_column[list(self._columns.values())] = True
        places, least_steps, most_steps = self._steps(weights)

        # Any slot but a column may be emptied, if some record has it filled.
        addable = np.array(self._numbered(filter(self._may_add, self._score.coefficients)), int)
        filled = np.unique(self._slots[self._numbered(self._held)])
        emptiable = filled[~is_column[filled]]
        slots, items = np.r_[self._slots[addable], emptiable], np.r_[addable, 0 * emptiable]
        starts = np.r_[0, np.bincount(slots, minlength=count).cumsum()].astype(np.int32)
        options = Lists(starts, items[np.lexsort((-weights[items], slots))].astype(np.int32))
        is_helpful = (weights[addable] > 0) | (prices[addable] < 0)
        helpful = addable[is_helpful & ~is_column[self._slots[addable]]]
        by_gain = self._slots[helpful[np.argsort(-weights[helpful], kind="stable")]]
        open_slots = np.array(list(dict.fromkeys(by_gain.tolist())), np.int32)

        clashes = self._score.clashes
        clash_starts = clashes.indptr.take(np.arange(2 * count + 1), mode="clip")
        edit_burden = (most_edits + 1) * (int(places.max()) + 2)
        return Choices(
            Arrays(
                self._slots,
                marks,
                weights,
                prices,
                places,
                least_steps,
                most_steps,
                efforts,
                open_slots,
                options,
                Lists(clash_starts.astype(np.int32), clashes.indices.astype(np.int32)),
                self._company(self._numbered(words & self._held), helpful),
                fit.covariance.ravel(),
                len(fit.covariance),
                variances,
                edit_burden,
                edit_burden * (most_edits + 1),
            )
        )

    def _company(self, words: list[int], helpful: Any) -> Lists:
        """For each of some rising words, the rising helpful items that go with it."""
        sizes, members = np.zeros(len(self._names) + 1, np.int32), np.empty(0, np.int32)
        if words:
            pairs = self._score.company([self._names[word] for word in words], helpful)
            pairs.sort_indices()
            sizes[1:][words] = np.diff(pairs.indptr)
            members = helpful.astype(np.int32)[pairs.indices]
        return Lists(sizes.cumsum(dtype=np.int32), members)

    def _may_add(self, name: str) -> bool:
        column = column_of(self._universe, name)
        is_unknown = column is not None and name[len(column) + 1 :].casefold() in UNKNOWN_VALUES
        return self._rules.may_add(name) and not is_unknown

    def _steps(self, weights: Any) -> tuple[Any, Any, Any]:
        """By item its place in its column; by slot, how far down and up it may move.

        A column with no order has no limits, and its values are placed by their weights. So a
        value that is enough comes before one that is more than enough.
        """
        pace, count = self.pace, len(self._names)
        places, least, most = np.full((3, count), [[-1], [-FREE], [FREE]], np.int32)
        for column, slot in self._columns.items():
            if ordered := ordered_items(self._universe, column):
                for place, name in enumerate(ordered):
                    if name in self._numbers:
                        places[self._numbers[name]] = place
                far = FREE if pace.steps is None else min(pace.steps, FREE - 1)
                least[slot] = 0 if column in pace.up else -far
                most[slot] = 0 if column in pace.down else far
            else:
                members = self._numbered(self._universe.groups[column])
                scored = sorted(weights[n] for n in members if weights[n])
                places[members] = np.searchsorted(scored, weights[members])
        return places, least, most

    def _costs(self) -> tuple[Any, Any, float]:
        """Prices by item, efforts by slot and the budget, in a unit that keeps their sums exact."""
        budget, named = self._rules.budget, self.pace.efforts
        prices, efforts = np.zeros((2, len(self._names)))
        if budget is None and named is None:
            return prices, efforts, math.inf
        given: dict[int, Any]
        if named is None:
            costs = self._universe.costs
            given = {at: costs[name] for at, name in enumerate(self._names) if name in costs}
            prices[1:] = math.nan
        else:
            given = dict.fromkeys(range(1, len(self._names)), 1)
            known = named.keys() & self._numbers.keys()
            given |= {int(self._slots[self._numbers[name]]): named[name] for name in known}
        multiples, _ = whole_multiples(given | {0: budget or 0})
        scaled = multiples.pop(0)
        counted = prices if named is None else efforts
        counted[list(multiples)] = list(map(float, multiples.values()))
        return prices, efforts, math.inf if budget is None else float(scaled)


def _unpriced(universe: Universe, name: str) -> VsopError:
    error = missing_cost(universe, name)
    if column := column_of(universe, name):
        error.hint = f'say what changing its column costs, as in: effort "{column}" 2'
    return error
