"""Exact offers for every user: within a budget, or from any family of baskets."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from vsop.algebra.decimals import exact_decimal
from vsop.algebra.names import quote
from vsop.algebra.value import Universe, Value
from vsop.data.schema import schema_of
from vsop.errors import VsopError
from vsop.limits import MAX_RANKED_TERMS
from vsop.results.table import Table
from vsop.workspace.models import Progress, using_hrm

if TYPE_CHECKING:
    from hrm import History, Model
    from hrm.ragged import Floats, Ints

type Money = Decimal | float


def priced_items(universe: Universe, names: Sequence[str], notes: list[str]) -> list[str]:
    """Those of the items that have a price. No other can be promised to fit a budget."""
    priced = [name for name in names if name in universe.costs]
    if names and not priced:
        hint = 'load the orders with price "COLUMN"; from Python, pass their universe too'
        raise VsopError("budget needs prices, and no item on offer has one", hint)
    if len(priced) < len(names):
        first = next(name for name in names if name not in universe.costs)
        count = len(names) - len(priced)
        notes.append(f"left out the items with no price: {count:,}, such as {quote(first)}")
    return priced


def within_budget(
    history: History,
    users: Ints,
    blocks: Iterable[tuple[Ints, Floats]],
    universe: Universe,
    names: Sequence[str],
    top: int,
    budget: Money | Mapping[Any, Money],
    progress: Progress | None,
) -> tuple[Ints, Floats]:
    """For each of the users, whose probabilities `blocks` gives, a row of items and of scores.

    They are the at most `top` of the named items that have the greatest total within the budget,
    best first. A row that has fewer ends in items of -1.
    """
    import numpy as np

    from vsop.families.many_scores import WithinBudget

    if top < 1:
        raise VsopError("top must be at least 1")
    budgets = _budgets([history.users[user] for user in users.tolist()], budget)
    columns = np.array([history.item_index[name] for name in names], np.int64)
    shape = (len(users), min(top, len(names)))
    items, scores = np.full(shape, -1), np.zeros(shape)
    if not names:
        return items, scores
    search, done = WithinBudget(universe, names, top), 0
    for _, block in blocks:
        for row in block.take(columns, 1):
            chosen = sorted(search.best(row, budgets[done]), key=lambda place: (-row[place], place))
            items[done, : len(chosen)], scores[done, : len(chosen)] = columns[chosen], row[chosen]
            done += 1
        if progress:
            progress(done / len(users))
    return items, scores


def _budgets(users: list[str], budget: Money | Mapping[Any, Money]) -> list[Decimal]:
    if not hasattr(budget, "items"):  # a pandas Series will do for a mapping
        return [exact_decimal(budget)] * len(users)
    by_name = {str(user): amount for user, amount in budget.items()}
    if missing := [user for user in users if user not in by_name]:
        more = f" or {len(missing) - 1:,} more" * (len(missing) > 1)
        raise VsopError(f'there is no budget for user "{missing[0]}"{more}', "give every user one")
    return [exact_decimal(by_name[user]) for user in users]


def best_for_all(
    model: Model,
    value: Value,
    count: int = 1,
    *,
    lowest: bool = False,
    progress: Progress | None = None,
) -> Table:
    """Each user's `count` best terms, by the sum of their probabilities: `user rank items score`.

    The value weighs each term by the number of users who get it.
    """
    import numpy as np

    from vsop.families.many_scores import BestOfFamily

    if count < 0:
        raise VsopError(f"cannot give {count} terms")
    with using_hrm():
        history, search = model.history, BestOfFamily(value, count)
        if len(history.users) * search.count > MAX_RANKED_TERMS:
            raise VsopError(f"that is over the limit of {MAX_RANKED_TERMS:,} rows", "ask for fewer")
        columns = np.array([history.item_index.get(name, -1) for name in search.names], np.int64)
        signs = (columns >= 0) * (-1.0 if lowest else 1.0)
        rows: list[tuple[Any, ...]] = []
        for users, block in model.probability_blocks():
            for user, row in zip(users.tolist(), block.take(columns, 1) * signs, strict=True):
                for rank, places in enumerate(search.best(row), 1):
                    names = tuple(search.names[place] for place in places)
                    score = abs(math.fsum(row[place] for place in places))
                    rows.append((history.users[user], rank, names, score))
            if progress:
                progress((users[-1] + 1) / len(history.users))
    notes = [f"the value has only {search.count:,} terms"] * (search.count < count)
    if unseen := [name for name in search.names if name not in history.item_index]:
        listed = " ".join(map(quote, unseen[:10])) + " ..." * (len(unseen) > 10)
        notes.append(f"these score 0, as the model has never seen them: {listed}")
    found = value.universe.from_sets(Counter(row[2] for row in rows))
    headings: tuple[str, ...] = ("user", "rank", "items", "score")
    if labels := schema_of(value.universe).labels:
        headings += ("label",)
        rows = [(*row, "; ".join(labels.get(name, name) for name in row[2])) for row in rows]
    return Table(headings, rows, found, notes=notes)
