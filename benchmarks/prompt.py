"""How soon the first prompt appears, and how soon Tab answers among 50,000 items.

    python benchmarks/prompt.py [--quick]

The prompt runs on a pseudo-terminal with a history of 1,000 inputs. It is set against a process
that only imports Lark and prompt_toolkit, up to that one's exit; the target is 1.6 times.
Completion is set against one plain scan of the names. Each time is the least of several runs.
"""

import argparse
import os
import sys
import tempfile
import time
import timeit
from pathlib import Path

import pexpect
from harness import heading, row
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from vsop import Calculator
from vsop.shell.completion import Completer

ITEMS = 50_000


def seconds_until(arguments: list[str], sign: object, history: Path) -> float:
    """From the start of a Python process on a terminal until it shows a sign."""
    environment = os.environ | {"TERM": "xterm", "VSOP_HISTORY": str(history)}
    start = time.perf_counter()
    child = pexpect.spawn(sys.executable, arguments, env=environment)
    child.expect(sign)
    seconds = time.perf_counter() - start
    child.close(force=True)
    return seconds


def first_prompt(runs: int) -> tuple[float, float]:
    """The times of the prompt and of the bare imports."""
    with tempfile.TemporaryDirectory() as folder:
        history = Path(folder, "history")
        history.write_text("".join(f"\n# date\n+F = a b + {n} c\n" for n in range(1000)))
        sides = (["-m", "vsop"], "vsop>"), (["-c", "import lark, prompt_toolkit"], pexpect.EOF)
        times = [[seconds_until(*side, history) for side in sides] for _ in range(runs)]
    ours, theirs = map(min, zip(*times, strict=True))
    return ours, theirs


def completion(calculator: Calculator, start: str, runs: int) -> tuple[float, float]:
    """The times of completing a quoted name and of a scan, which must find the same first name."""
    document = Document(f"1 + '{start}")
    names = calculator.universe.numbers

    def complete() -> str:
        return Completer(calculator).get_completions(document, CompleteEvent())[0].text

    def scan() -> str:
        return min(name for name in names if f" {start}" in f" {name.casefold()}")

    assert complete() == f"'{scan()}'"
    ours, theirs = (min(timeit.repeat(side, number=1, repeat=runs)) for side in (complete, scan))
    return ours, theirs


def main() -> None:
    """Prints the table."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--quick", action="store_true")
    runs = 3 if parser.parse_args().quick else 15
    calculator = Calculator()
    for number in range(ITEMS):
        calculator.universe.declare(f"item {number * 7919 % ITEMS:05}")
    rows = {
        "The first prompt": first_prompt(runs),
        "Tab, where all items match": completion(calculator, "it", runs),
        "Tab, on a later word of a name": completion(calculator, "4999", runs),
    }
    heading("Work", "vsop, ms", "Baseline, ms", "Ratio")
    for work, (ours, theirs) in rows.items():
        row(work, ours * 1000, theirs * 1000, ours / theirs)


if __name__ == "__main__":
    main()
