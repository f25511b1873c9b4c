"""Mining through the Python API against pyfim, on the FIMI files.

Both sides start from lists of names. vsop first builds the diagram of the baskets, which later
questions share, and ends with the patterns as a value; pyfim ends with a list. The ratio counts
both of vsop's steps. In the last row, each is a whole process that reads the file.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import fim
from harness import DATA, VSOP, heading, measure, require_equal, row

from vsop import Universe, frequent_patterns, rules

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
    ("retail.dat", "rules", 10, 500),
]
TARGETS = {"all": "s", "closed": "c", "maximal": "m", "rules": "r"}
PYFIM_SCRIPT = """import fim, sys
rows = [line.split() for line in open(sys.argv[1])]
print(len(fim.fpgrowth(rows, supp=-int(sys.argv[2]), zmin=1, report="a")) + 1)  # the empty set"""


def compare(rows: list[list[str]], kind: str, least: int) -> tuple[int, float, float, float]:
    """The number of results, and the seconds of vsop's two steps and of pyfim."""
    start = time.perf_counter()
    baskets = Universe().from_sets(rows)
    built = time.perf_counter()
    if kind == "rules":
        table = rules(baskets, least, "60%", max_then=1)
    else:
        found = frequent_patterns(
            baskets, least, closed=kind == "closed", maximal=kind == "maximal"
        )
    middle = time.perf_counter()
    # The empty row keeps pyfim from leaving out an item that is in every row.
    options = {"zmin": 2, "conf": 59.9999, "mode": "o"} if kind == "rules" else {"zmin": 1}
    listed = fim.fpgrowth([*rows, []], TARGETS[kind], supp=-least, report="a", **options)
    end = time.perf_counter()
    if kind == "rules":
        ours = {(frozenset(left), then): count for left, (then,), count, *_ in table.rows}
        theirs = {(frozenset(left), then): count for then, left, count in listed if count >= least}
    else:
        ours = {term: count for term, count in found.terms() if term}
        theirs = {frozenset(items): count for items, count in listed}
    require_equal(kind, ours, theirs)
    return len(ours), built - start, middle - built, end - middle


def main() -> None:
    """Prints one row for each case."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--quick", action="store_true", help="use high supports")
    quick = parser.parse_args().quick
    heading(
        "File",
        "Kind",
        "Least count",
        "Results",
        "Building, s",
        "Mining, s",
        "pyfim, s",
        "Times faster",
    )
    for name, kind, *supports in CASES:
        lines = (DATA / "fimi" / name).read_text().replace(",", " ").splitlines()
        count, building, mining, theirs = compare(
            [line.split() for line in lines], kind, supports[quick]
        )
        row(
            name,
            kind,
            supports[quick],
            f"{count:,}",
            building,
            mining,
            theirs,
            theirs / (building + mining),
        )
    path, least, repeats = DATA / "fimi" / "retail.dat", *((500, 1) if quick else (10, 3))
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "mine.vsop")
        script.write_text(f'print /count Lcm("FQ" "{path}" {least})\n')
        own = measure([*VSOP, script], repeats)
    peer = measure([sys.executable, "-c", PYFIM_SCRIPT, path, str(least)], repeats)
    require_equal("whole process", own.words, peer.words)
    times = (None, own.seconds, peer.seconds, peer.seconds / own.seconds)
    row(path.name, "whole process", least, f"{int(own.words[0]):,}", *times)


if __name__ == "__main__":
    main()
