"""Mining through the Python API against pyfim, on the FIMI files.

Both sides start from lists of names. vsop first builds the diagram of the baskets, which later
questions share, and ends with the patterns as a value; pyfim ends with a list. The ratio counts
both of vsop's steps, against the faster of pyfim's two fastest algorithms. In the last row,
each is a whole process that reads the file.

`online_retail.dat` has a line for each invoice of UCI's Online Retail, with the stock codes that
it bought. A file that is absent gets an empty row.
"""

import argparse
import gc
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import fim
from harness import DATA, VSOP, heading, measure, require_equal, row

from vsop import Table, Universe, Value, frequent_patterns, rules
from vsop.kernel.mining import crew

# File, kind, least count, and least count with --quick.
CASES = [
    ("mushroom.dat", "all", 600, 2500),
    ("mushroom.dat", "closed", 10, 1000),
    ("mushroom.dat", "maximal", 10, 1000),
    ("chess.dat", "all", 1500, 2600),
    ("chess.dat", "closed", 1500, 2600),
    ("chess.dat", "maximal", 1200, 2600),
    ("retail.dat", "all", 10, 500),
    ("retail.dat", "closed", 10, 500),
    ("BMS1_itemset_mining.txt", "closed", 35, 200),
    ("online_retail.dat", "closed", 60, 500),
    ("online_retail.dat", "maximal", 60, 500),
    ("retail.dat", "rules", 10, 500),
]
TARGETS = {"all": "s", "closed": "c", "maximal": "m", "rules": "r"}
ALGORITHMS = ["fpgrowth", "eclat"]
PYFIM_SCRIPT = """import fim, sys
rows = [line.split() for line in open(sys.argv[1])]
print(len(fim.eclat(rows, supp=-int(sys.argv[2]), zmin=1, report="a")) + 1)  # the empty set"""


def mine(rows: list[list[str]], kind: str, least: int) -> Value | Table:
    """All that vsop does, from lists of names."""
    baskets = Universe().from_sets(rows)
    if kind == "rules":
        return rules(baskets, least, "60%", max_then=1)
    return frequent_patterns(baskets, least, closed=kind == "closed", maximal=kind == "maximal")


def quickest(job: Callable[[], Any], repeats: int) -> tuple[float, Any]:
    """The least seconds of some runs, and the result."""
    seconds = []
    for _ in range(repeats):
        result = None  # freed outside the timing
        gc.collect()
        start = time.perf_counter()
        result = job()
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


def compare(rows: list[list[str]], kind: str, least: int, repeats: int) -> tuple[object, ...]:
    """One row's results, seconds and ratios."""
    crew.THREADS = 1
    one_core, first = quickest(partial(mine, rows, kind, least), repeats)
    crew.THREADS = None
    all_cores, found = quickest(partial(mine, rows, kind, least), repeats)
    options = {"zmin": 2, "conf": 59.9999, "mode": "o"} if kind == "rules" else {"zmin": 1}
    # The empty row keeps pyfim from leaving out an item that is in every row.
    job = {"tracts": [*rows, []], "target": TARGETS[kind], "supp": -least, "report": "a", **options}
    times = {name: quickest(partial(getattr(fim, name), **job), 1)[0] for name in ALGORITHMS}
    best = min(times, key=times.__getitem__)
    seconds, listed = quickest(partial(getattr(fim, best), **job), max(repeats - 1, 1))
    seconds = min(seconds, times[best])
    if kind == "rules":
        require_equal("cores", first.rows, found.rows)
        ours = {(frozenset(left), then): count for left, (then,), count, *_ in found.rows}
        theirs = {(frozenset(left), then): count for then, left, count in listed if count >= least}
        require_equal(kind, ours, theirs)
        count = len(ours)
    else:
        require_equal("cores", first.count(), found.count())
        found = found.where_size(">=", 1)
        require_equal(kind, found == found.universe.from_sets(dict(listed)), True)
        count = len(listed)
    return f"{count:,}", one_core, all_cores, best, seconds, seconds / one_core, seconds / all_cores


def main() -> None:
    """Prints one row for each case."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--quick", action="store_true", help="use high supports")
    quick = parser.parse_args().quick
    heading(
        *("File", "Kind", "Least count", "Results", "One core, s", "All cores, s"),
        *("Fastest of pyfim", "Its s", "Times faster on one", "On all"),
    )
    for name, kind, *supports in CASES:
        if not (path := DATA / "fimi" / name).exists():
            row(name, kind, supports[quick], "absent")
            continue
        lines = path.read_text().replace(",", " ").splitlines()
        rows = [line.split() for line in lines]
        row(name, kind, supports[quick], *compare(rows, kind, supports[quick], 1 if quick else 3))
    path, least, repeats = DATA / "fimi" / "retail.dat", *((500, 1) if quick else (10, 3))
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "mine.vsop")
        script.write_text(f'print /count Lcm("FQ" "{path}" {least})\n')
        own = measure([*VSOP, script], repeats)
    peer = measure([sys.executable, "-c", PYFIM_SCRIPT, path, str(least)], repeats)
    require_equal("whole process", own.words, peer.words)
    times = (None, own.seconds, "eclat", peer.seconds, None, peer.seconds / own.seconds)
    row(path.name, "whole process", least, f"{int(own.words[0]):,}", *times)


if __name__ == "__main__":
    main()
