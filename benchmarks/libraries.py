"""Three families built through the Python API, against Graphillion's setset and OxiDD.

    python benchmarks/libraries.py

Each library runs the same steps in its own process, in the same symbol order, with its most direct
call for each step. The time is that of building and counting, without importing.
"""

import random
import sys
import time
from functools import reduce
from importlib.util import find_spec
from typing import Any

from harness import heading, measure, require_equal, row


class Vsop:
    """The steps that the families are made with."""

    def __init__(self, symbols: int) -> None:
        from vsop import Universe

        self.universe = Universe()
        self.symbols = self.universe.symbols([f"x{i}" for i in range(symbols)])
        self.empty, self.unit = self.universe.value(0), self.universe.value(1)

    def avoid(self, family: Any, symbols: list[int]) -> Any:
        """The sets with none of the symbols."""
        return family.non_sup(self.universe.sum(self.symbols[i] for i in symbols))

    def extend(self, family: Any, symbol: int) -> Any:
        """The sets, none of which has the symbol yet, with it added."""
        return family * self.symbols[symbol]

    def count(self, family: Any) -> int:
        """The number of sets."""
        return family.count()


class Graphillion:
    """The same steps."""

    def __init__(self, symbols: int) -> None:
        from graphillion import setset

        setset.set_universe(range(1, symbols + 1))
        self.setset = setset
        self.empty, self.unit = setset(), setset([set()])

    def avoid(self, family: Any, symbols: list[int]) -> Any:
        """The sets with none of the symbols."""
        return family.non_supersets(self.setset([{i + 1} for i in symbols])) if symbols else family

    def extend(self, family: Any, symbol: int) -> Any:
        """The sets with the symbol added."""
        return family.join(self.setset([{symbol + 1}]))

    def count(self, family: Any) -> int:
        """The number of sets."""
        return family.len()


class Oxidd:
    """The same steps, on one thread."""

    def __init__(self, symbols: int) -> None:
        from oxidd.zbdd import ZBDDManager

        self.manager = ZBDDManager(1 << 26, 1 << 20, 1)
        self.manager.add_vars(symbols)
        self.symbols = symbols
        self.empty, self.unit = self.manager.empty(), self.manager.base()

    def avoid(self, family: Any, symbols: list[int]) -> Any:
        """The sets with none of the symbols."""
        return reduce(lambda rest, symbol: rest.subset0(symbol), symbols, family)

    def extend(self, family: Any, symbol: int) -> Any:
        """The sets with the symbol added."""
        return family.change(symbol)

    def count(self, family: Any) -> int:
        """The number of sets."""
        return family.sat_count(self.symbols)


def queens(library: type, n: int = 12) -> int:
    """Every placement of n queens."""
    steps = library(n * n)
    boards = steps.unit
    for rank in range(n):
        extended = steps.empty
        for file in range(n):
            attackers = [
                r * n + f for r in range(rank) for f in range(n) if abs(f - file) in (0, rank - r)
            ]
            extended = extended | steps.extend(steps.avoid(boards, attackers), rank * n + file)
        boards = extended
    return steps.count(boards)


def independent_sets(library: type, n: int = 80) -> int:
    """The independent sets of a random graph."""
    rng = random.Random(1)
    steps = library(n)
    sets = steps.unit
    for vertex in range(n):
        neighbours = [other for other in range(vertex) if rng.random() < 0.17]
        sets = sets | steps.extend(steps.avoid(sets, neighbours), vertex)
    return steps.count(sets)


def subset_sums(library: type, n: int = 45) -> int:
    """The subsets of n numbers that make half their total: very many small operations."""
    rng = random.Random(2)
    numbers = [rng.randint(1, 60) for _ in range(n)]
    steps = library(n)
    by_sum = [steps.unit] + [steps.empty] * (sum(numbers) // 2)
    for symbol, number in enumerate(numbers):
        for total in range(len(by_sum) - 1, number - 1, -1):
            by_sum[total] = by_sum[total] | steps.extend(by_sum[total - number], symbol)
    return steps.count(by_sum[-1])


LIBRARIES = {"vsop": Vsop, "graphillion": Graphillion, "oxidd": Oxidd}
FAMILIES = {family.__name__: family for family in (queens, independent_sets, subset_sums)}


def main() -> None:
    """Prints the table; or, given a library and a family, the count and seconds of one run."""
    if len(sys.argv) == 3:
        library, family = LIBRARIES[sys.argv[1]], FAMILIES[sys.argv[2]]
        __import__("vsop.algebra.value" if library is Vsop else sys.argv[1])
        start = time.perf_counter()
        print(family(library), time.perf_counter() - start)
        return
    peers = ("Graphillion, s", "Times faster (target 5)", "OxiDD, s", "Times faster (target 2)")
    heading("Family", "vsop, s", *peers)
    for family in FAMILIES:
        count, ours = measure([sys.executable, __file__, "vsop", family], repeats=3).words
        cells: list[float | None] = []
        for peer in ("graphillion", "oxidd"):
            if find_spec(peer):
                repeats = 3 if float(ours) < 0.2 or peer == "oxidd" else 1
                answer, theirs = measure([sys.executable, __file__, peer, family], repeats).words
                require_equal(family, count, answer)
                cells += [float(theirs), float(theirs) / float(ours)]
            else:
                cells += [None, None]
        row(family.replace("_", " "), float(ours), *cells)


if __name__ == "__main__":
    main()
