"""Whole scripts against VSOP 1.43, and start-up against importing Lark.

python benchmarks/scripts.py [NAME ...]
"""

import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from harness import ORIGINAL, VSOP, heading, measure, require_equal, row
from workloads import FIMI, WORKLOADS

# VSOP 1.43 crashes on this file, so the peer is pyfim, which omits the empty set.
PYFIM = f"""
import fim
with open({str(FIMI / "retail.dat")!r}) as file:
    print(len(fim.fpgrowth([line.split() for line in file], supp=-10, report="a")) + 1)
"""


def compare(name: str, script: Path) -> None:
    """Prints the row of one workload."""
    lines, answer, target = WORKLOADS[name]
    script.write_text("\n".join(lines()) + "\n")
    ours = measure([*VSOP, script], repeats=3)
    require_equal(name, ours.words, answer.split())
    peer = ORIGINAL and [*ORIGINAL, script]
    if target is None:
        name, target = f"{name} (against pyfim)", 1
        peer = find_spec("fim") and [sys.executable, "-c", PYFIM]
    if not peer:
        row(name, ours.seconds, None, None, target, ours.megabytes, None)
        return
    theirs = measure(peer, repeats=3 if target < 6 else 1)
    require_equal(name, ours.words, theirs.words)
    ratio = theirs.seconds / ours.seconds
    row(name, ours.seconds, theirs.seconds, ratio, target, ours.megabytes, theirs.megabytes)


def main() -> None:
    """Prints both tables."""
    heading("Script", "vsop, s", "VSOP 1.43, s", "Times faster", "Target", "vsop, MB", "1.43, MB")
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or WORKLOADS:
            if FIMI.is_dir() or not name.startswith("mine"):
                compare(name, Path(folder, "script.vsop"))
    print()
    heading("Start-up", "vsop, s", "`import lark`, s", "Ratio", "Target")
    ours = measure([*VSOP, "-e", "print 1"], repeats=20)
    lark = measure([sys.executable, "-c", "import lark"], repeats=20)
    row("`vsop -e 'print 1'`", ours.seconds, lark.seconds, ours.seconds / lark.seconds, "1.6")


if __name__ == "__main__":
    main()
