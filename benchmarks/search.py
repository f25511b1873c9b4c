"""Cost bounds, ranking, sampling, sifting and saving, on generated products and prices."""

import random
import sys
import tempfile
import time
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
from harness import heading, require_equal, row

import vsop

LIMIT = 15


def timed(job: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    """The seconds that a job takes, and its result."""
    start = time.perf_counter()
    result = job(*arguments)
    return time.perf_counter() - start, result


def baskets(products: vsop.Value, milk: vsop.Value) -> vsop.Value:
    """All baskets of five products within the limit, with at most one kind of milk."""
    return products.choose(5).non_sup(milk.choose(2)).where_cost("<=", LIMIT)


def count_baskets(cents: list[int], milk_cents: list[int]) -> int:
    """Their number, by a table over sizes and prices."""
    ways = np.zeros((6, 100 * LIMIT + 1), np.int64)
    ways[0, 0] = 1
    np.add.at(ways[1], [price for price in milk_cents if price <= 100 * LIMIT], 1)
    for price in (price for price in cents if price <= 100 * LIMIT):
        ways[1:, price:] += ways[:-1, : ways.shape[1] - price].copy()
    return int(ways[5].sum())


def main(quick: bool) -> None:
    """Prints each time, and its ratio to one count of the same value."""
    noise, universe = random.Random(1), vsop.Universe()
    cents = [int(noise.lognormvariate(5.6, 0.7)) + 1 for _ in range(200 if quick else 2000)]
    items = [universe.symbol(f"x{n}", Decimal(price) / 100) for n, price in enumerate(cents)]
    chances = {name: noise.random() ** 8 for name in universe.order}
    building, family = timed(baskets, universe.sum(items), universe.sum(items[:20]))
    counting, count = timed(family.count)
    require_equal("baskets", count, count_baskets(cents[20:], cents[:20]))
    heading("Job", "Nodes", "Seconds", "Times one count")

    def report(job: str, seconds: float) -> None:
        row(job, f"{family.node_count():,}", seconds, seconds / counting)

    report(f"5 of {len(items):,} products within a price limit", building)
    seconds, top = timed(vsop.best, family, 3, chances)
    report("best 3 by item scores", seconds)
    seconds, many = timed(vsop.best, family, 10_000, chances)
    report("best 10,000", seconds)
    require_equal("best", top.rows, sorted(many.rows, key=lambda cells: -cells[2])[:3])
    seconds, drawn = timed(vsop.sample, family, 1000, 1)
    report("sample 1,000", seconds)
    require_equal("sample", drawn.value.keep(family).count(), 1000)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "baskets.vsopz")
        report("save", timed(vsop.save, path, {"F": family})[0])
        seconds, restored = timed(vsop.restore, path)
        report("restore", seconds)
        require_equal("restore", restored.registers["F"].count(), count)

    universe = vsop.Universe()
    a, b = (universe.symbols(f"{letter}{n}" for n in range(16)) for letter in "ab")
    family = universe.product(x + y for x, y in zip(a, b, strict=True))
    nodes, counting = family.node_count(), timed(family.count)[0]
    seconds = timed(vsop.sift, universe)[0]
    require_equal("sifting", family.node_count(), 32)
    row("sift the product of 16 sums to 32 nodes", f"{nodes:,}", seconds, seconds / counting)


if __name__ == "__main__":
    main("--quick" in sys.argv)
