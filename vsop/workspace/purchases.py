"""Loaded orders as a purchase history."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from vsop.data.arrays import take_rows
from vsop.data.records import Records
from vsop.data.wording import counted
from vsop.errors import VsopError

if TYPE_CHECKING:
    from hrm.history import History


def history_of(records: Records) -> History | None:
    """The baskets that have a user, if any has."""
    buyers = records.buyers
    if buyers is None or not buyers.names:
        return None
    from hrm.history import History

    owned = np.flatnonzero(buyers.codes >= 0)
    offsets, items = take_rows(records.offsets, records.codes, owned)
    if not len(items):
        return None
    baskets = np.repeat(owned, np.diff(offsets))
    return History.from_arrays(
        buyers.names,
        records.names,
        user=buyers.codes[baskets],
        basket=baskets,
        item=items,
        time=None if buyers.times is None else buyers.times[baskets],
    )


def extended(history: History, later: History, path: str, notes: list[str]) -> History:
    """Both histories as one. Orders that it holds already would count twice, and are refused."""
    if (history.times is None) != (later.times is None):
        hint = 'add time "column"' if later.times is None else "load both without time, or with it"
        raise VsopError(f"only one of the history and {path} has times", hint)
    if history.times is not None and later.times is not None:
        overlap = float(later.times.min()), float(history.times.max())
        if repeated := len(_baskets_within(history, *overlap) & _baskets_within(later, *overlap)):
            raise VsopError(
                f"the history has {counted(repeated, 'basket')} of {path} already, "
                "with the same user, time and items",
                'leave them out, as with only "date" > "2024-01-31"',
            )
    joined = history.extended(later)
    users, baskets = counted(len(joined.users), "user"), counted(joined.basket_count, "basket")
    notes.append(f"the history now has {baskets} of {users}")
    return joined


def _baskets_within(
    history: History, since: float, until: float
) -> set[tuple[str, float, frozenset[str]]]:
    """The user, time and items of each basket in a span of time."""
    times, starts, found = history.times, history.basket_starts, set()
    assert times is not None
    for basket in np.flatnonzero((times >= since) & (times <= until)).tolist():
        items = history.purchases[starts[basket] : starts[basket + 1]].tolist()
        user = history.users[history.basket_users[basket]]
        found.add((user, float(times[basket]), frozenset(history.items[item] for item in items)))
    return found
