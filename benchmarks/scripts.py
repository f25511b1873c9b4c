"""Whole scripts against VSOP 1.43, and start-up against importing Lark.

python benchmarks/scripts.py [NAME ...]
"""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from pathlib import Path

from harness import ORIGINAL, VSOP, heading, measure, require_equal, row
from workloads import FIMI, WORKLOADS, other_workloads

# VSOP 1.43 crashes on this file, so the peer is pyfim, which omits the empty set.
PYFIM = f"""
import fim
with open({str(FIMI / "retail.dat")!r}) as file:
    print(len(fim.fpgrowth([line.split() for line in file], supp=-10, report="a")) + 1)
"""


def write_scripts(folder: str) -> dict[str, Path]:
    """Every workload's file, by its name."""
    scripts = {name: lines() for name, (lines, _, _) in WORKLOADS.items()} | other_workloads()
    paths = {name: Path(folder, f"{name}.vsop") for name in scripts}
    for name, lines in scripts.items():
        paths[name].write_text("\n".join(lines) + "\n")
    return paths


def compare(name: str, script: Path) -> None:
    """Prints the row of one workload."""
    _, answer, target = WORKLOADS.get(name, (None, None, None))
    ours = measure([*VSOP, script], repeats=3)
    if answer is not None:
        require_equal(name, ours.words, answer.split())
    peer = ORIGINAL and [*ORIGINAL, script]
    if "retail" in name:
        name = f"{name} (against pyfim)"
        peer = find_spec("fim") and [sys.executable, "-c", PYFIM]
    if not peer:
        row(name, ours.seconds, None, None, target, ours.megabytes, None)
        return
    theirs = measure(peer, repeats=3 if (target or 0) < 6 else 1)
    require_equal(name, ours.words, theirs.words)
    ratio = theirs.seconds / ours.seconds
    row(name, ours.seconds, theirs.seconds, ratio, target, ours.megabytes, theirs.megabytes)


def main() -> None:
    """Prints both tables."""
    heading("Script", "vsop, s", "VSOP 1.43, s", "Times faster", "Target", "vsop, MB", "1.43, MB")
    with tempfile.TemporaryDirectory() as folder:
        # Made here, the scripts' text would count toward the peak memory of every child.
        with ProcessPoolExecutor(1) as apart:
            scripts = apart.submit(write_scripts, folder).result()
        for name in sys.argv[1:] or scripts:
            if FIMI.is_dir() or not name.startswith("mine"):
                compare(name, scripts[name])
    print()
    heading("Start-up", "vsop, s", "`import lark`, s", "Ratio", "Target")
    ours = measure([*VSOP, "-e", "print 1"], repeats=20)
    lark = measure([sys.executable, "-c", "import lark"], repeats=20)
    row("`vsop -e 'print 1'`", ours.seconds, lark.seconds, ours.seconds / lark.seconds, "1.6")


if __name__ == "__main__":
    main()
