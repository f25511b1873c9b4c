"""The classic uses of ZDDs, each against an answer that is published or found without diagrams."""

import math
import re
from itertools import combinations, product
from pathlib import Path

import pytest

from vsop import Calculator

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(name):
    script = (EXAMPLES / f"{name}.vsop").read_text()
    assert len(script.splitlines()) < 25
    return Calculator().run(script)


def chances(output):
    return [float(chance) for chance in re.findall(r"probability\s+(\S+)", output)]


@pytest.mark.parametrize(
    ("name", "answers"),
    [
        ("grid_paths", ["7 by 7 vertices: 575780564", "11 vertices: 1568758030464750013214100"]),
        ("dominoes", ["chessboard: 12988816", "corners: 0", "112 edges, 32 marked"]),
        ("colourings", ["colourings: 25623183458304", "colour: 211954906"]),
    ],
)
def test_known_counts(name, answers):
    output = run(name)
    assert all(answer in output for answer in answers), output


def test_reliability():
    bridge, states = chances(run("reliability"))
    assert bridge == pytest.approx(2 * 0.9**2 + 2 * 0.9**3 - 5 * 0.9**4 + 2 * 0.9**5)
    assert 0.99 - 0.001 < states < 0.99  # Maine hangs by one link, and few states by two


def test_knapsack():
    masses, volumes = [12, 7, 11, 8, 9, 3, 2, 6], [9, 4, 14, 3, 2, 2, 1, 5]
    items = list(zip(masses, volumes, [24, 13, 23, 15, 16, 7, 5, 10], strict=True))
    loads = [load for size in range(9) for load in combinations(items, size)]
    sums = [[sum(item[at] for item in load) for at in range(3)] for load in loads]
    worths = sorted(worth for mass, volume, worth in sums if mass <= 26 and volume <= 15)
    count, _, *best = [line.split()[-1] for line in run("knapsack").splitlines()]
    assert (int(count), [*map(int, best)]) == (len(worths), worths[:-4:-1])


def test_fault_tree():
    rates, top = [0.01, 0.05, 0.001, 0.02, 0.02, 0.02], 0
    for state in product([False, True], repeat=6):
        power, diesel, valve, one, two, three = state
        lost = (one or power * diesel) + (two or power * diesel) + (three or power)
        if valve or lost >= 2:
            top += math.prod(p if on else 1 - p for p, on in zip(rates, state, strict=True))
    assert chances(run("fault_tree")) == [pytest.approx(top, rel=1e-11)]


def test_sudoku():
    _, count, *rows = run("sudoku").split()
    clues = re.findall(r"Row\[\d\] = (\d+)", (EXAMPLES / "sudoku.vsop").read_text())
    columns = list(zip(*rows, strict=True))
    boxes = [
        "".join(row[c : c + 3] for row in rows[r : r + 3]) for r in (0, 3, 6) for c in (0, 3, 6)
    ]
    assert count == "1"
    assert [sorted(unit) for unit in [*rows, *columns, *boxes]] == [list("123456789")] * 27
    for clue, row in zip(clues, rows, strict=True):
        assert re.fullmatch(clue.zfill(9).replace("0", "."), row)
