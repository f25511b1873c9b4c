"""The diagram of the edits that `advise` may make to a record.

Its terms are sets of toggled items: those of the record are deleted, and the others added.
"""

from __future__ import annotations

from bisect import insort
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from vsop.data.schema import schema_of
from vsop.recommendation.changes import Names, given_cost
from vsop.recommendation.neighbours import Finder, Rules

if TYPE_CHECKING:
    from decimal import Decimal

    from vsop.algebra.value import Universe, Value
    from vsop.recommendation.score import Score

UNKNOWN_VALUES = frozenset({"unknown", "missing", "na", "n/a", "#n/a", "nan", "null", "-"})


class Moves:
    """Builds the diagrams for one score and one set of rules.

    A move is left out only if it cannot be in the best `top` suggestions: it neither raises the
    score nor saves money, or enough others do at least as well on both.
    """

    def __init__(self, universe: Universe, score: Score, rules: Rules, top: int) -> None:
        self._universe = universe
        self._score = score
        self._rules = rules
        self._top = top
        self._rank = {name: rank for rank, name in enumerate(score.coefficients)}
        self._plain: list[str] = []  # like the members of each group, best first
        self._members: dict[str | int | None, list[str]] = {}
        for name in score.coefficients:
            key = universe.group(name)
            value = name.removeprefix(f"{key}=").casefold()
            if not rules.may_add(name) or (isinstance(key, str) and value in UNKNOWN_VALUES):
                continue
            if key is not None:
                self._members.setdefault(key, []).append(name)
            elif name not in schema_of(universe).words:
                self._plain.append(name)

    def edits(self, record: Names) -> Value:
        """Every allowed set of edits that is worth trying, at weight 1."""
        universe, rules = self._universe, self._rules
        movable, choices = self._swaps(record)
        loose = [name for name in record if universe.group(name) is None]
        deletable = [name for name in loose if name not in rules.kept and self._helps(name, None)]
        words = [name for name in loose if name in schema_of(universe).words]
        needs = self._needs(words, deletable)
        unheld = (name for name in self._plain if name not in record)
        added = [
            *self._best(None, unheld, rules.add),
            *self._best(None, sorted(needs, key=self._rank.__getitem__), rules.add, needs),
        ]
        choices += [1 + universe.term([name]) for name in (*deletable, *added)]
        start = universe.in_order([*movable, *deletable])
        results = Finder(
            universe.product(choices), rules._replace(kept=(), barred=(), allowed=None)
        )
        edits = results.near(start, rules.add + len(start)).delta(universe.from_sets([start]))
        if words:
            stranded = [[name, *needs[name]] for name in added if needs.get(name)]
            edits = edits.non_sup(universe.from_sets(stranded))
            doomed = universe.from_sets([name] for name in words)
            edits = edits.non_sup(doomed.choose(len(words) // 2 + 1))
        return edits

    def _swaps(self, record: Names) -> tuple[list[str], list[Value]]:
        """The record's grouped items that may go, and for each group the sum of its options."""
        universe = self._universe
        held: dict[str | int | None, list[str]] = {}
        for name in record:
            held.setdefault(universe.group(name), []).append(name)
        movable, choices = [], []
        for key in (self._members.keys() | held.keys()) - {None}:
            old, clashing = next(iter(held.get(key, ())), None), len(held.get(key, ())) > 1
            is_column = isinstance(key, str)
            if clashing or old in self._rules.kept or (old is None and is_column):
                continue
            rivals = (name for name in self._members.get(key, ()) if name != old)
            options = [[name] for name in self._best(old, rivals, min(self._rules.add, 1))]
            if old is not None and not is_column and self._helps(old, None):
                options.append([])
            if options:
                movable += [old] if old else []
                choices.append(universe.sum(map(universe.term, [*options, [old] if old else []])))
        return movable, choices

    def _needs(self, words: list[str], deletable: list[str]) -> dict[str, list[str]]:
        """Each word that may be added, and the words of which it needs one kept, if any may go."""
        needs: dict[str, list[str]] = {}
        for word in words:
            if word in deletable:
                for name in self._score.company(word):
                    needs.setdefault(name, []).append(word)
        for word in words:
            if word not in deletable:
                needs |= {name: [] for name in self._score.company(word)}
        return {
            name: kept
            for name, kept in needs.items()
            if name in schema_of(self._universe).words
            and name not in words
            and self._rules.may_add(name)
        }

    def _gain(self, old: str | None, new: str | None) -> float:
        coefficients = self._score.coefficients
        return coefficients.get(new or "", 0) - coefficients.get(old or "", 0)

    def _helps(self, old: str | None, new: str | None) -> bool:
        """Whether a move raises the score, or leaves more of a budget for others."""
        if self._gain(old, new) > 0:
            return True
        costs = self._universe.costs
        if self._rules.budget is None or any(name and name not in costs for name in (old, new)):
            return False
        return costs.get(new or "", 0) < costs.get(old or "", 0)

    def _best(
        self,
        old: str | None,
        ranked: Iterable[str],
        together: int,
        needs: dict[str, list[str]] | None = None,
    ) -> Iterator[str]:
        """Of items to put in place of `old`, those that too few others beat.

        At most `together` are used at once, so one that `together + top - 1` others beat can be
        exchanged in `top` ways. An item that needs others kept is no sure exchange.
        """
        enough = together + self._top - 1
        priced = self._rules.budget is not None
        cheapest: list[Decimal | int] = []
        for name in ranked if together else ():
            if not priced and (len(cheapest) >= enough or self._gain(old, name) <= 0):
                return
            if self._helps(old, name):
                cost = given_cost(self._universe, name) if priced else 0
                if len(cheapest) < enough or cost < cheapest[enough - 1]:
                    yield name
                    if not (needs and needs[name]):
                        insort(cheapest, cost)
