"""Generated scripts, in the language of VSOP 1.43, that both programs run."""

import random
from collections.abc import Callable

from harness import DATA

FIMI = DATA / "fimi"


def declare(count: int) -> str:
    """Declares x0, x1, ..."""
    return "symbol " + " ".join(f"x{i}" for i in range(count))


def random_term(rng: random.Random, symbols: int, size: int) -> str:
    """A product of distinct symbols."""
    return " ".join(f"x{i}" for i in rng.sample(range(symbols), size))


def queens(n: int, *, by_restrict: bool) -> list[str]:
    """Every placement of n queens, one row at a time."""
    lines = [declare(n * n), "F = 1"]
    for row in range(n):
        lines.append("G = 0")
        for col in range(n):
            attackers = [
                f"x{r * n + c}"
                for r in range(row)
                for c in range(n)
                if c == col or abs(c - col) == row - r
            ]
            if by_restrict:
                safe = f"F - F.Restrict({' + '.join(attackers) or 0})"
            else:
                safe = " % ".join(["F", *attackers])
            lines.append(f"G = G + ({safe}) x{row * n + col}")
        lines.append("F = G")
    return [*lines, "print /count F"]


def expansion(n: int) -> list[str]:
    """A product of n binomials, whose weights outgrow 64 bits."""
    factors = "".join(f"(1 + {i + 2} x{i})" for i in range(n))
    return [declare(n), f"F = {factors}", "print F.TotalVal"]


def knapsack(n: int) -> list[str]:
    """Every subset of n items, valued by its load, then filtered."""
    rng = random.Random(1)
    loads = [rng.randint(1, 1000) for _ in range(n)]
    steps = [f"W = W (1 + x{i}) + {w} x{i} S; S = S (1 + x{i})" for i, w in enumerate(loads)]
    return [declare(n), "S = 1; W = 0", *steps, f"print /count W.TermsLE({sum(loads) // 2})"]


def product(terms: int) -> list[str]:
    """The product of two sparse weighted sums."""
    rng = random.Random(3)
    a, b = (
        " + ".join(f"{rng.randint(1, 99)} {random_term(rng, 40, 4)}" for _ in range(terms))
        for _ in range(2)
    )
    return [declare(40), f"A = {a}", f"B = {b}", "C = A B", "print /count C", "print C.TotalVal"]


def long_script(lines: int) -> list[str]:
    """One record a line: this times the parser as much as the kernel."""
    rng = random.Random(2)
    records = [f"A = A + {random_term(rng, 170, 5)}" for _ in range(lines)]
    return [declare(170), "A = 0", *records, "print /count A"]


def mine(mode: str, name: str, support: int) -> list[str]:
    """Mines a file of the FIMI repository."""
    return [f'F = Lcm("{mode}" "{FIMI / name}" {support})', "print /count F"]


# By name: the script, its answer, and how many times faster than VSOP 1.43 it should run.
WORKLOADS: dict[str, tuple[Callable[[], list[str]], str, int | None]] = {
    "queens-remainder": (lambda: queens(12, by_restrict=False), "14200", 6),
    "queens-restrict": (lambda: queens(12, by_restrict=True), "14200", 6),
    "expansion": (lambda: expansion(20), "562000363888803840000", 25),
    "knapsack": (lambda: knapsack(32), "2147995525", 25),
    "product": (lambda: product(600), "355079 839159472", 50),
    "long-script": (lambda: long_script(100_000), "100000", 1),
    "mine-mushroom-all": (lambda: mine("F", "mushroom.dat", 1), "5574930438", 3),
    "mine-mushroom-closed": (lambda: mine("C", "mushroom.dat", 10), "145482", 1),
    "mine-chess-supports": (lambda: mine("FQ", "chess.dat", 1500), "2076330", 15),
    "mine-retail-supports": (lambda: mine("FQ", "retail.dat", 10), "189401", None),
}
