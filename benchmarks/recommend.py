"""Table 1 of Shirai et al. (2012): `recommend` against a NumPy scan of bitsets.

    python benchmarks/recommend.py [--quick]

Two classes of five-item records over 170 items are generated, at random or around fixed patterns.
Times are means over ten records of the unwanted class, each at its best of three but the walk.

- The scan holds only the distinct records of positive weight, as three columns of 64-bit words. It
  works in blocks that fit the cache, skips words that the record does not touch, and tests a least
  weight above 1 first. It returns the positions of the matches, unsorted.
- `walk` is the first `recommend` on a value, and `indexed` one after its index was built. Both
  return the same matches as the scan, in order. `rows` also makes a Python tuple of each.

The targets are 2 times the scan in every cell, and 20 times at add = del = 1. A last table times
1,000 queries on a fresh value, whose walks and indexing are thus included, against a scan that was
set up for free. Its targets are 15, 12 and 8 times at 1, 2 and 3 edits.
"""

import argparse
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from harness import heading, require_equal, row
from loading import ITEMS, SIZE, generated

from vsop import Universe, Value, build_index, recommend

CELLS = [(1, 1), (2, 1), (3, 1), (3, 2), (3, 3)]  # add and del; the least weight
NAMES = [f"i{item}" for item in range(ITEMS)]
QUERIES = 10
FRESH_QUERIES = 1_000
FRESH_TARGETS = {1: 15, 2: 12, 3: 8}  # by add and del
BLOCK = 1 << 15


class Scan:
    """The distinct records of the wanted class that outweigh the other, as bitsets."""

    def __init__(self, wanted: Any, others: Any) -> None:
        (keys, counts), (rival_keys, rival_counts) = (
            np.unique(rows @ 256 ** np.arange(SIZE), return_counts=True)
            for rows in (wanted, others)
        )
        places = np.searchsorted(rival_keys, keys).clip(max=len(rival_keys) - 1)
        counts -= np.where(rival_keys[places] == keys, rival_counts[places], 0)
        keys, self.weights = keys[counts > 0], counts[counts > 0].astype(np.int32)
        self.items = np.stack([(keys >> 8 * at).astype(np.uint8) for at in range(SIZE)], axis=1)
        self.words = np.zeros((3, len(keys)), np.uint64)
        for items in self.items.T:
            self.words[items >> 6, np.arange(len(keys))] |= np.uint64(1) << (items & 63)

    def matches(self, record: list[int], edits: int, least: int) -> Any:
        """The positions of the records within `edits` additions and deletions."""
        words, positions = self.words, None
        if least > 1:
            heavy = self.weights >= least
            if np.count_nonzero(heavy) < len(heavy) // 8:  # else gathering costs more than it saves
                positions = np.flatnonzero(heavy)
                words = words[:, positions]
        masks = [np.uint64(sum(1 << (i & 63) for i in record if i >> 6 == at)) for at in range(3)]
        found = [np.empty(0, np.intp)]
        for start in range(0, words.shape[1], BLOCK):
            shared = sum(
                np.bitwise_count(column[start : start + BLOCK] & mask)
                for column, mask in zip(words, masks, strict=True)
                if mask
            )
            near = np.flatnonzero(shared >= SIZE - edits)
            found.append(start + near[shared[near] < SIZE])
        near = np.concatenate(found)
        return near[self.weights[near] >= least] if positions is None else positions[near]


def milliseconds(work: Callable[[], object]) -> float:
    """The best of three runs."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * min(times)


def query(source: Value, scan: Scan, items: list[int], edits: int, least: int) -> list[float]:
    """The number of matches, and the times of the scan, the walk, the index and its rows."""
    record = source.universe.term(NAMES[item] for item in items)

    def ask(value: Value) -> Any:
        return recommend(record, value, add=edits, delete=edits, min_weight=least)

    start = time.perf_counter()
    first = ask(Value(source.universe, source.root))  # a new value has no index
    walked = 1000 * (time.perf_counter() - start)
    found = scan.matches(items, edits, least)
    results = map(tuple, np.array(NAMES, object)[scan.items[found]].tolist())
    rows = ask(source).rows
    expected = dict(zip(results, scan.weights[found].tolist(), strict=True))
    require_equal("the index", {cells[3]: cells[4] for cells in rows}, expected)
    require_equal("the walk", first.rows, rows)
    del first, rows, expected
    return [
        len(found),
        milliseconds(lambda: scan.matches(items, edits, least)),
        walked,
        milliseconds(lambda: ask(source)),
        milliseconds(lambda: ask(source).rows),
    ]


def classes(kind: str, count: int) -> tuple[Value, Scan, Any]:
    """The difference of two generated classes, its scan, and the unwanted records."""
    wanted, others = (generated(count, seed, kind == "fixed") for seed in (0, 1))
    universe = Universe()
    first, second = (
        universe.from_rows(
            NAMES, SIZE * np.arange(len(rows) + 1, dtype=np.int64), rows.astype(np.int32).ravel()
        )
        for rows in (wanted, others)
    )
    return first - second, Scan(wanted, others), others


def fresh(kind: str, count: int) -> None:
    """Prints the times of many queries on a value that has no index yet."""
    source, scan, others = classes(kind, count)
    queries = others[:FRESH_QUERIES].tolist()
    records = [source.universe.term(NAMES[item] for item in items) for items in queries]
    for edits, target in FRESH_TARGETS.items():
        value, start = Value(source.universe, source.root), time.perf_counter()
        found = [len(recommend(record, value, add=edits, delete=edits)) for record in records]
        middle = time.perf_counter()
        expected = [len(scan.matches(items, edits, 1)) for items in queries]
        ours, theirs = middle - start, time.perf_counter() - middle
        require_equal("the numbers of matches", found, expected)
        row(kind, f"{count:,}", edits, theirs, ours, theirs / ours, target)


def data_set(kind: str, count: int) -> list[object]:
    """Prints the cells of one data set, and gives its line for the table of sizes."""
    source, scan, others = classes(kind, count)
    start = time.perf_counter()
    require_equal("indexing", build_index(source), True)
    indexing = time.perf_counter() - start
    for edits, least in CELLS:
        trials = [query(source, scan, items, edits, least) for items in others[:QUERIES].tolist()]
        matches, scanned, *ours = np.mean(trials, axis=0).tolist()
        cells = [cell for own in ours for cell in (own, scanned / own)]
        row(kind, f"{count:,}", edits, least, f"{matches:,.0f}", scanned, *cells)
    return [kind, f"{count:,}", f"{source.count():,}", f"{source.node_count():,}", indexing]


def main() -> None:
    """Prints the times, and then the sizes."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--quick", action="store_true", help="200,000 records a class")
    counts = [200_000] if parser.parse_args().quick else [1_000_000, 5_000_000, 10_000_000]
    ways = [title for way in ("Walk", "Indexed", "Rows") for title in (f"{way} ms", "Ratio")]
    heading("Data", "Records a class", "add, del", "min", "Matches", "Scan ms", *ways)
    sizes = [data_set(kind, count) for kind in ("random", "fixed") for count in counts]
    print()
    heading("Data", "Records a class", "Terms of the difference", "Nodes", "Indexing s")
    for cells in sizes:
        row(*cells)
    print()
    heading("Data", "Records a class", "add, del", "Scan s", "Fresh value s", "Ratio", "Target")
    for kind in ("random", "fixed"):
        fresh(kind, min(counts[-1], 2_000_000))


if __name__ == "__main__":
    main()
