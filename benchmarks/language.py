"""Loops and calls against the same work in Python, and tiny statements against VSOP 1.43.

python benchmarks/language.py
"""

import random
import sys
import tempfile
from pathlib import Path

from harness import ORIGINAL, VSOP, heading, measure, require_equal, row

# By name: the number of steps, the script, and the same in Python.
PROGRAMS = {
    "A round of `for` with an `if`": (
        300_000,
        "S = 0; for I in 1..300000 do if I % 3 == 0 do S = S + I I end end; print S",
        "s = 0\nfor i in range(1, 300001):\n if i % 3 == 0: s = s + i * i\nprint(s)",
    ),
    "A round of `while` over `R[I]`": (
        100_000,
        "R[0] = 1; I = 0; while I < 100000 do I = I + 1; R[I] = 3 R[I - 1] % 1009 end; print R[I]",
        "r = {0: 1}; i = 0\nwhile i < 100000: i += 1; r[i] = 3 * r[i - 1] % 1009\nprint(r[i])",
    ),
    "A recursive call": (
        242_785,
        "def F(N) do if N < 2 do return N end; return F(N - 1) + F(N - 2) end; print F(25)",
        "def f(n): return n if n < 2 else f(n - 1) + f(n - 2)\nprint(f(25))",
    ),
}


def tiny_statements(count: int) -> str:
    """Statements of a few tokens each, where only the cost of a statement as such shows."""
    rng = random.Random(1)
    forms = ["R{} = x{} x{} + {} x{}", "T = R{} * R{} - x{}", "U = (R{} + 1) / x{}", "? /count R{}"]
    lines = [f"R{i} = x{i}" for i in range(30)]
    lines += [rng.choice(forms).format(*rng.sample(range(30), 5)) for _ in range(count)]
    return "\n".join(lines) + "\n"


def main() -> None:
    """Prints the table. Times include start-up."""
    heading("Step", "vsop, µs", "Against", "Its µs")
    for name, (steps, script, python) in PROGRAMS.items():
        ours = measure([*VSOP, "-e", script], repeats=2)
        theirs = measure([sys.executable, "-c", python], repeats=2)
        require_equal(name, ours.words, theirs.words)
        row(name, 1e6 * ours.seconds / steps, "Python", 1e6 * theirs.seconds / steps)
    if ORIGINAL:
        with tempfile.TemporaryDirectory() as folder:
            script, count = Path(folder, "tiny.vsop"), 100_000
            script.write_text(tiny_statements(count))
            ours, theirs = (measure([*program, script], repeats=2) for program in (VSOP, ORIGINAL))
        require_equal("tiny statements", ours.words, theirs.words)
        row(
            "A tiny statement",
            1e6 * ours.seconds / count,
            "VSOP 1.43",
            1e6 * theirs.seconds / count,
        )


if __name__ == "__main__":
    main()
