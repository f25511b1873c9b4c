"""Loading two files of five-item records and subtracting, against DuckDB reading and grouping them.

    python benchmarks/loading.py [--records 10000000]

Each side runs as a whole process on one core. Both must find the same numbers of distinct records.
The records are generated as in Shirai et al. (2012): drawn at random, or with three of their items
from one of 20 patterns. The targets are 1.3 times DuckDB's time, and 4 GB.
"""

import argparse
import sys
import tempfile
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from harness import VSOP, heading, measure, require_equal, row

ITEMS, SIZE, PATTERNS = 170, 5, 20
DUCKDB = """
import sys, duckdb
database = duckdb.connect(config={"threads": 1})
database.execute("SET enable_progress_bar = false")
query = "SELECT count(*) FROM (SELECT *, count(*) FROM read_csv(?) GROUP BY ALL)"
for path in sys.argv[1:]:
    print(database.execute(query, [path]).fetchall()[0][0])
"""


def generated(count: int, seed: int, fixed: bool) -> Any:
    """An array of records of distinct items in rising order, so that equal sets are equal rows."""
    import numpy as np

    random = np.random.default_rng(seed)
    patterns = np.array([random.choice(ITEMS, 3, replace=False) for _ in range(PATTERNS)])
    rows = random.integers(ITEMS, size=(count * 5 // 4 + 100, SIZE), dtype=np.int16)
    if fixed:
        rows[:, :3] = patterns[random.integers(PATTERNS, size=len(rows))]
    rows.sort(axis=1)
    return rows[(np.diff(rows, axis=1) > 0).all(axis=1)][:count]


def write_records(path: Path, count: int, seed: int, fixed: bool, header: bool) -> None:
    """Writes generated records as CSV."""
    import duckdb

    rows = generated(count, seed, fixed)
    database = duckdb.connect()
    database.execute("SET enable_progress_bar = false")
    database.register("records", {f"c{i}": rows[:, i].copy() for i in range(SIZE)})
    database.table("records").write_csv(str(path), header=header)


def main() -> None:
    """Prints one line for each kind of data."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--records", type=int, default=10_000_000, help="in each file")
    options = parser.parse_args()
    heading("Layout", "Data", "vsop, s", "DuckDB, s", "Ratio", "vsop, MB", "DuckDB, MB")
    for layout, kind in product(("baskets", "table"), ("random", "fixed")):
        is_table = layout == "table"
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, name) for name in ("a.csv", "b.csv")]
            # In other processes, since a child's peak memory starts from its parent's.
            with get_context("spawn").Pool(1) as pool:
                for seed, path in enumerate(paths):
                    pool.apply(
                        write_records, (path, options.records, seed, kind == "fixed", is_table)
                    )
            a, b = (f'load {layout} "{path}"' + " bins 0" * is_table for path in paths)
            script = f"A = {a}\nB = {b}\nF = A - B\nprint A.Count\nprint B.Count"
            ours = measure([*VSOP, "-e", script])
            theirs = measure([sys.executable, "-c", DUCKDB, *paths])
        require_equal(kind, ours.words, theirs.words)
        ratio = ours.seconds / theirs.seconds
        row(layout, kind, ours.seconds, theirs.seconds, ratio, ours.megabytes, theirs.megabytes)


if __name__ == "__main__":
    main()
