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
    return [*subset_sums(loads), f"print /count W.TermsLE({sum(loads) // 2})"]


def subset_sums(numbers: list[int]) -> list[str]:
    """Every subset of some numbers, weighted by its sum."""
    steps = [f"W = W (1 + x{i}) + {w} x{i} S; S = S (1 + x{i})" for i, w in enumerate(numbers)]
    return [declare(len(numbers)), "S = 1; W = 0", *steps]


def random_sum(rng: random.Random, symbols: int, size: int, terms: int) -> str:
    """Terms of one size, with weights."""
    return " + ".join(
        f"{rng.randint(1, 99)} {random_term(rng, symbols, size)}" for _ in range(terms)
    )


def product(terms: int) -> list[str]:
    """The product of two sparse weighted sums."""
    rng = random.Random(3)
    a, b = (random_sum(rng, 40, 4, terms) for _ in range(2))
    return [declare(40), f"A = {a}", f"B = {b}", "C = A B", "print /count C", "print C.TotalVal"]


def long_script(lines: int) -> list[str]:
    """One record a line: this times the parser as much as the kernel."""
    rng = random.Random(2)
    records = [f"A = A + {random_term(rng, 170, 5)}" for _ in range(lines)]
    return [declare(170), "A = 0", *records, "print /count A"]


def mine(mode: str, name: str, support: int) -> list[str]:
    """Mines a file of the FIMI repository."""
    return [f'F = Lcm("{mode}" "{FIMI / name}" {support})', "print /count F"]


# By name: the script, its answer, and how many times faster than its peer it should run.
WORKLOADS: dict[str, tuple[Callable[[], list[str]], str, int]] = {
    "queens-remainder": (lambda: queens(12, by_restrict=False), "14200", 6),
    "queens-restrict": (lambda: queens(12, by_restrict=True), "14200", 6),
    "expansion": (lambda: expansion(20), "562000363888803840000", 25),
    "knapsack": (lambda: knapsack(32), "2147995525", 25),
    "product": (lambda: product(600), "355079 839159472", 50),
    "long-script": (lambda: long_script(100_000), "100000", 1),
    "mine-mushroom-all": (lambda: mine("F", "mushroom.dat", 1), "5574930438", 3),
    "mine-mushroom-closed": (lambda: mine("C", "mushroom.dat", 10), "145482", 1),
    "mine-chess-supports": (lambda: mine("FQ", "chess.dat", 1500), "2076330", 15),
    "mine-retail-supports": (lambda: mine("FQ", "retail.dat", 10), "189401", 1),
}


def other_workloads() -> dict[str, list[str]]:
    """Scripts of other kinds. They have no targets, and VSOP 1.43 gives their answers."""
    rng = random.Random(11)

    def on_sums(symbols: int, a: tuple[int, int], b: tuple[int, int], *results: str) -> list[str]:
        sums = [f"A = {random_sum(rng, symbols, *a)}", f"B = {random_sum(rng, symbols, *b)}"]
        return [declare(symbols), *sums, *(f"print /count {result}" for result in results)]

    sums = {f"sums-of-{n}": random.Random(n).sample(range(1 << 30), n) for n in (22, 26)}
    sums["sums-of-60-powers"] = [2**n for n in range(60)]
    return {
        **{
            name: [*subset_sums(numbers), "print /count W", "print W.MaxVal"]
            for name, numbers in sums.items()
        },
        "meet": on_sums(36, (14, 250), (14, 250), "A @ B"),
        "division": on_sums(80, (4, 2000), (2, 40), "A B / B", "A B % (x1 + x2)"),
        "containment": on_sums(60, (4, 10_000), (24, 400), "A.Permit(B)", "B.Restrict(A)"),
        "one-long-sum": on_sums(200, (5, 30_000), (1, 1), "A"),
        "many-prints": [
            declare(50),
            *(f"print {random_sum(rng, 50, 3, 3)}" for _ in range(20_000)),
        ],
        "mine-chess-closed": mine("C", "chess.dat", 1500),
        "mine-chess-maximal": mine("M", "chess.dat", 1200),
        "print-a-million": [declare(20), "print " + "".join(f"(1 + x{i})" for i in range(20))],
    }
