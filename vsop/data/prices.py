"""How often each item was bought at each price. Its cost is the median, over all files loaded."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from vsop.data.arrays import Ints, offsets_of


@dataclass(frozen=True, eq=False)
class PriceCounts:
    """One entry for each pair of an item and a price, sorted by item and then by price.

    Attributes:
        source: What was loaded. Loading it again replaces these counts.
        items: The items' names.
        prices: The distinct prices, rising.
        item: Each entry's position in `items`.
        price: Each entry's position in `prices`.
        count: How many rows have that item at that price.
    """

    source: str
    items: list[str]
    prices: list[Decimal]
    item: Ints
    price: Ints
    count: Ints

    def medians(self) -> dict[str, Decimal]:
        """Each item's middle price, which returns and one-off discounts do not move."""
        below = offsets_of(self.count)
        firsts = np.flatnonzero(np.diff(self.item, prepend=-1))
        bounds = below[np.append(firsts, len(self.item))]
        middles = np.searchsorted(below, (bounds[:-1] + bounds[1:] - 1) // 2, "right") - 1
        pairs = zip(self.item[firsts].tolist(), self.price[middles].tolist(), strict=True)
        return {self.items[item]: self.prices[price] for item, price in pairs}


def count_prices(
    source: str,
    items: list[str],
    prices: Sequence[Decimal],
    item: Ints,
    price: Ints,
    count: Ints | None = None,
) -> PriceCounts:
    """Counts rows, given as positions in `items` and `prices`. Each comes `count` times."""
    rising = sorted(set(prices))
    rank_of = {amount: rank for rank, amount in enumerate(rising)}
    ranks = np.array([rank_of[amount] for amount in prices], np.int64)
    keys = item.astype(np.int64) * len(rising) + ranks[price]
    if count is None:
        keys, count = np.unique(keys, return_counts=True)
    else:
        keys, inverse = np.unique(keys, return_inverse=True)
        count = np.bincount(inverse, count).astype(np.int64)
    return PriceCounts(source, items, rising, *np.divmod(keys, max(len(rising), 1)), count)


def pooled(parts: Sequence[PriceCounts]) -> PriceCounts:
    """The counts of several loads together, under the source of the first."""
    if len(parts) == 1:
        return parts[0]
    places: dict[str, int] = {}
    prices: list[Decimal] = []
    item, price = [], []
    for part in parts:
        own = np.array([places.setdefault(name, len(places)) for name in part.items], np.int64)
        item.append(own[part.item])
        price.append(part.price + len(prices))
        prices += part.prices
    counts = np.concatenate([part.count for part in parts])
    return count_prices(
        parts[0].source, list(places), prices, np.concatenate(item), np.concatenate(price), counts
    )
