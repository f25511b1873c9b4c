"""What the benchmarks share: timing a process, and printing a table."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

VSOP = [str(Path(sys.executable).with_name("vsop"))]
DATA = Path(os.environ.get("VSOP_DATA", Path(__file__).absolute().parents[2] / "shared" / "data"))
# The program of VSOP 1.43, built with Lcm, and a node limit that it never meets.
ORIGINAL = [os.environ["VSOP_ORIGINAL"], "-400000000"] if os.environ.get("VSOP_ORIGINAL") else None


class Run(NamedTuple):
    """One process: wall time, peak memory, and the words of its output; None if it failed."""

    seconds: float
    megabytes: float | None
    words: list[str] | None


def measure(command: Sequence[str | Path], repeats: int = 1) -> Run:
    """The quickest of some runs. Their peak memory is unknown if this process's was as high."""
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        streams = {"stdin": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **streams) as child:
            output = child.stdout.read()
            _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        is_own = usage.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        runs.append(Run(seconds, megabytes if is_own else None, None if status else output.split()))
    return min(runs, key=lambda run: run.seconds)


def require_equal(name: str, ours: object, theirs: object) -> None:
    """Ends the benchmark if two answers differ."""
    if ours is None or ours != theirs:
        sys.exit(f"{name}: the answers differ: {str(ours)[:200]} and {str(theirs)[:200]}")


def heading(*columns: str) -> None:
    """Starts a Markdown table."""
    row(*columns)
    print("|---" * len(columns) + "|")


def row(*cells: object) -> None:
    """One row of a Markdown table. Floats get three significant digits, and None is empty."""
    texts = [_number(cell) if isinstance(cell, float) else str(cell or "") for cell in cells]
    print("| " + " | ".join(text.replace("|", "\\|") for text in texts) + " |", flush=True)


def _number(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"
