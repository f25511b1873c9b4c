"""Every operator, method and command, at a small size, a usual one and ten times that.

    python benchmarks/operations.py [--records 20000] [TEXT]

F and G are generated baskets: 2 to 8 of 2,000 items, drawn by Zipf's law. S has 20 terms of one or
two items, and D is one basket. Each statement starts with an empty cache. "Growth" is the time at
the large size over that at the usual one; the job itself grows tenfold. "Python" is the same call
through the API. VSOP 1.43 runs the large size, less its own time to import the operands.
"""

import argparse
import contextlib
import os
import random
import tempfile
import time
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path

from harness import ORIGINAL, heading, measure, require_equal, row

import vsop
from vsop import Calculator, Value
from vsop.workspace.output import QuietOutput

ITEMS = [f"x{i}" for i in range(2000)]
PATIENCE = 20
Call = Callable[[Value, Value, Value], object]

# Expressions that VSOP 1.43 has too.
SHARED: dict[str, Call] = {
    "F + G": lambda f, g, s: f + g,
    "F - G": lambda f, g, s: f - g,
    "F S": lambda f, g, s: f * s,
    "F / x3": lambda f, g, s: f / f.universe.symbol("x3"),
    "F / (x3 + x5)": lambda f, g, s: f / sum(f.universe.symbols("x3 x5")),
    "F % (x3 + x5)": lambda f, g, s: f % sum(f.universe.symbols("x3 x5")),
    "1000 F / 7": lambda f, g, s: 1000 * f / 7,
    "F @ S": lambda f, g, s: f @ s,
    "F > G": lambda f, g, s: f.compare(">", g),
    "F == G": lambda f, g, s: f.compare("==", g),
    "S ? F : G": lambda f, g, s: s.select(f, g),
    "F.Restrict(G)": lambda f, g, s: f.restrict(g),
    "F.Permit(G)": lambda f, g, s: f.permit(g),
    "F.PermitSym(4)": lambda f, g, s: f.permit_sym(4),
    "F.TermsGE(2)": lambda f, g, s: f.where_weight(">=", 2),
    "F.TotalVal": lambda f, g, s: f.total_val(),
    "F.MaxVal": lambda f, g, s: f.max_val(),
    "F.Items": lambda f, g, s: f.items(),
    "F.Always": lambda f, g, s: f.always(),
    "F.SymGrp": lambda f, g, s: f.sym_grp(),
    "F.FreqPatA(20)": lambda f, g, s: f.frequent(20, counted=False),
    "F.FreqPatC(20)": lambda f, g, s: f.frequent(20, "closed", counted=False),
    "F.FreqPatM(20)": lambda f, g, s: f.frequent(20, "maximal", counted=False),
}
SHARED_PRINTS = [
    *("", "/count", "/hex", "/case", "/bit", "/value", "/density", "/maxcover", "/mincost"),
    *("/imply", "/coimply", "/symmetry", "/decomp", "/export"),
]
OTHERS: dict[str, Call | None] = {
    "R = F | G": lambda f, g, s: f | g,
    "R = F & G": lambda f, g, s: f & g,
    "R = F ^ G": lambda f, g, s: f ^ g,
    "R = F.Without(G)": lambda f, g, s: f.without(g),
    "R = F.NonSup(G)": lambda f, g, s: f.non_sup(g),
    "R = F.NonSub(G)": lambda f, g, s: f.non_sub(g),
    "R = F.Minimal": lambda f, g, s: f.minimal(),
    "R = F.Maximal": lambda f, g, s: f.maximal(),
    "R = F.Onset(x9)": lambda f, g, s: f.onset("x9"),
    "R = F.Offset(x9)": lambda f, g, s: f.offset("x9"),
    "R = F.Change(x900)": lambda f, g, s: f.change("x900"),
    "R = F.Set(x900)": lambda f, g, s: f.set("x900"),
    "R = F.Join(S)": lambda f, g, s: f.join(s),
    "R = F.Delta(S)": lambda f, g, s: f.delta(s),
    "R = F.Ignore(S)": lambda f, g, s: f.ignore(s),
    "R = F.Permit(S.Subsets).Hitting": lambda f, g, s: f.permit(s.subsets()).hitting(),
    "R = F.Choose(5)": lambda f, g, s: f.choose(5),
    "R = F.Subsets": lambda f, g, s: f.subsets(),
    "R = F.Terms": lambda f, g, s: f.unweighted(),
    "R = F.Digit(1)": lambda f, g, s: f.digit(1),
    "R = F where cost <= 200": lambda f, g, s: f.where_cost("<=", 200),
    "best 100 from F by cost": lambda f, g, s: vsop.best(f, 100, by="cost"),
    "sample 1000 from F seed 1": lambda f, g, s: vsop.sample(f, 1000, seed=1),
    "patterns F min 20": lambda f, g, s: vsop.patterns(f, 20),
    "rules F min 20 confidence 30%": None,
    "recommend D from F add 2 del 2": None,
    "R = recommend G from F add 1 del 1 top 1": None,
    "R = advise (C_beta where size == 8)": None,
    'save "w.vsopz"': None,
    'restore "w.vsopz"': None,
    "reorder": None,
}


def workspace(records: int) -> Calculator:
    """A calculator with the operands."""
    rng = random.Random(records)
    calculator = Calculator(output=QuietOutput())
    universe = calculator.universe
    for name in ITEMS:
        universe.symbol(name, cost=rng.randint(1, 99))
    zipf = list(accumulate(1 / (rank + 5) for rank in range(len(ITEMS))))

    def baskets(count: int, least: int, most: int) -> Value:
        sizes = [rng.randint(least, most) for _ in range(count)]
        return universe.from_sets(rng.choices(ITEMS, cum_weights=zipf, k=size) for size in sizes)

    calculator["F"], calculator["G"] = baskets(records, 2, 8), baskets(records, 2, 8)
    calculator["S"], calculator["D"] = baskets(20, 1, 2).unweighted(), baskets(1, 4, 4)
    calculator.run("C_alpha = F.Restrict(x0 + x7 + x20); C_beta = G.Without(C_alpha)")
    return calculator


def seconds(calculator: Calculator, action: Callable[[], object]) -> float:
    """The time of one action, after a collection has emptied the cache."""
    calculator["R"] = 0
    calculator.universe.live_nodes()
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


class Original:
    """Runs statements in VSOP 1.43 on the same operands."""

    def __init__(self, calculator: Calculator) -> None:
        self.start = calculator.run("symbol /v").replace("\n", " ")
        for name in "FGS":
            calculator.run(f'print /export "{name}.zdd" {name}')
        self.start = f"symbol {self.start}\n" + "".join(f'{n} = Import("{n}.zdd")\n' for n in "FGS")
        self.idle = 0.0
        self.idle = min(self.run("")[0] for _ in range(3))

    def run(self, statements: str) -> tuple[float, list[str] | None]:
        """Their time, up to `PATIENCE` seconds, and their output."""
        Path("script.vsop").write_text(f"{self.start}{statements}\n")
        command = ["timeout", str(PATIENCE), *ORIGINAL, "script.vsop"]
        run = measure(command)
        if run.seconds < 2 * self.idle:
            run = measure(command, repeats=3)  # as many tries as the import alone had
        return run.seconds - self.idle, run.words


def against(
    original: Original, calculator: Calculator, statement: str, ours: float
) -> list[object]:
    """The original's seconds and our ratio, once the answers agree."""
    check = "\nprint /count R" * statement.startswith("R =")
    theirs, words = original.run(statement + check)
    if words is None:
        return ["fails" if theirs + original.idle < PATIENCE else f"over {theirs:.0f}", None]
    # Node numbers and the grouping inside [ ] are free, and the original's floats overflow.
    if statement.split()[1] not in ("/export", "/decomp", "/value", "/density"):
        require_equal(statement, calculator.run(statement + check).split(), words)
    # Less than a fifth of its import is lost in the noise.
    return [theirs, theirs / ours] if theirs > original.idle / 5 else ["too quick to tell", None]


def main() -> None:
    """Prints the table."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--records", type=int, default=20_000, help="the usual size")
    parser.add_argument("text", nargs="?", default="", help="only statements that contain this")
    options = parser.parse_args()
    sizes = (100, options.records, 10 * options.records)
    calculators = [workspace(size) for size in sizes]
    large = calculators[-1]
    for size in sizes:
        os.mkdir(f"{size}")
    shared = {f"R = {text}": call for text, call in SHARED.items()}
    shared |= dict.fromkeys(f"print {switch} F".replace("  ", " ") for switch in SHARED_PRINTS)
    original = Original(large) if ORIGINAL else None
    columns = [f"{size:,} records, ms" for size in sizes]
    heading("Statement", *columns, "Growth", "Python, ms", "VSOP 1.43, s", "Times faster")
    for statement, call in (shared | OTHERS).items():
        if options.text not in statement:
            continue
        times = []
        for size, calculator in zip(sizes, calculators, strict=True):
            with contextlib.chdir(f"{size}"):
                if size == sizes[0]:
                    calculator.run(statement)  # imports what it needs
                times.append(seconds(calculator, lambda c=calculator, s=statement: c.run(s)))
        operands = [large[name] for name in "FGS"]
        python = call and 1000 * seconds(large, lambda c=call, o=operands: c(*o))
        peer = (
            against(original, large, statement, times[2])
            if original and statement in shared
            else []
        )
        cells = [1000 * value for value in times]
        row(f"`{statement}`", *cells, times[2] / times[1], python, *(peer or [None, None]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        main()
