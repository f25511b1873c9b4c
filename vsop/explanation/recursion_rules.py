"""The rules of each operation that can be explained, as a textbook gives them.

The formulas here are both shown and carried out. `f0` is the part of `f` without the top symbol of
the operands, and `f1` is the part with it, the symbol taken out; likewise `g0` and `g1`.
"""

import operator
from collections.abc import Callable, Mapping
from typing import NamedTuple


class Operation(NamedTuple):
    """An operator or a method.

    Attributes:
        name: Its sign, or its name in the language.
        bases: The base cases, between commas. `f 0 f` says that it gives `f` for `f` and 0.
        splits: Under the first key that names a part which is 0, or else under "": the formulas
            for the children of the result's top node; or one formula for the whole result.
        weigh: The result for two leaves that no base case covers.
        commutes: The order of the operands does not matter.
        as_sets: The operands whose weights are set to 1 first.
    """

    name: str
    bases: str
    splits: Mapping[str, tuple[str, ...]]
    weigh: Callable[[int, int], int] = lambda f, g: f
    commutes: bool = False
    as_sets: str = ""

    @property
    def unary(self) -> bool:
        """Whether it has only the operand `f`."""
        return len(self.bases.split(",")[0].split()) == 2

    def spelt(self, f: str, g: str = "") -> str:
        """A use of it, as it is typed."""
        if not self.name.isalpha():
            return f"{f} {self.name} {g}"
        return f"{f}.{self.name}" + ("" if self.unary else f"({g})")


def _each_side(form: str) -> dict[str, tuple[str, ...]]:
    """The split of an operation that works term by term."""
    return {"": (form.format("f0", "g0"), form.format("f1", "g1"))}


def _carried(form: str, *shared: str) -> dict[str, tuple[str, ...]]:
    """The splits of an operation in which `g` goes down both edges until its symbol comes."""
    return {"g1": (form.format("f0", "g"), form.format("f1", "g")), "": shared}


def _quotient(f: int, g: int) -> int:
    return abs(f) // abs(g) * (1 if (f < 0) == (g < 0) else -1)


_ALL = [
    Operation("+", "f 0 f, 0 g g", _each_side("{} + {}"), operator.add, commutes=True),
    Operation("-", "f 0 f, f f 0", _each_side("{} - {}"), operator.sub),
    Operation("|", "f 0 f, 0 g g, f f f", _each_side("{} | {}"), commutes=True, as_sets="fg"),
    Operation("&", "f 0 0, 0 g 0, f f f", _each_side("{} & {}"), commutes=True, as_sets="fg"),
    Operation("^", "f 0 f, 0 g g, f f 0", _each_side("{} ^ {}"), commutes=True, as_sets="fg"),
    Operation(
        "*",
        "f 0 0, 0 g 0, f 1 f, 1 g g",
        {"f1": ("f * g0", "f * g1")} | _carried("{} * {}", "f0 * g0", "f1 * (g0 + g1) + f0 * g1"),
        operator.mul,
        commutes=True,
    ),
    Operation(
        "@",
        "f 0 0, 0 g 0",
        {
            "f1": ("f @ g0 + f @ g1",),
            "g1": ("f0 @ g + f1 @ g",),
            "": ("f0 @ (g0 + g1) + f1 @ g0", "f1 @ g1"),
        },
        operator.mul,
        commutes=True,
    ),
    Operation(
        "/",
        "0 g 0, f 1 f",
        {"f1": ("0",), "g0": ("f1 / g1",)} | _carried("{} / {}", "(f1 / g1).Least(f0 / g0)"),
        _quotient,
    ),
    Operation(
        "Least",
        "f 0 0, 0 g 0, f f f",
        _each_side("{}.Least({})"),
        lambda f, g: min(g, f, key=abs),
    ),
    Operation(
        "Join",
        "f 0 0, 0 g 0, f 1 f, 1 g g",
        {"f1": ("f.Join(g0)", "f.Join(g1)")}
        | _carried("{}.Join({})", "f0.Join(g0)", "f1.Join(g0 | g1) | f0.Join(g1)"),
        commutes=True,
        as_sets="fg",
    ),
    Operation(
        "Delta",
        "f 0 0, 0 g 0, f 1 f, 1 g g",
        {"f1": ("f.Delta(g0)", "f.Delta(g1)")}
        | _carried("{}.Delta({})", "f0.Delta(g0) | f1.Delta(g1)", "f1.Delta(g0) | f0.Delta(g1)"),
        commutes=True,
        as_sets="fg",
    ),
    Operation("Without", "0 g 0, f 0 f, f f 0", _each_side("{}.Without({})"), lambda f, g: 0),
    Operation(
        "Restrict",
        "0 g 0, f 0 0, f 1 f, f f f",
        {"f1": ("f.Restrict(g0)",), "": ("f0.Restrict(g0)", "f1.Restrict(g0 | g1)")},
        as_sets="g",
    ),
    Operation(
        "Permit",
        "0 g 0, f 0 0, 1 g 1, f f f",
        {"": ("f0.Permit(g0 | g1)", "f1.Permit(g1)")},
        as_sets="g",
    ),
    Operation(
        "NonSup",
        "0 g 0, f 0 f, f 1 0, f f 0",
        {"f1": ("f.NonSup(g0)",)}
        | _carried("{}.NonSup({})", "f0.NonSup(g0)", "f1.NonSup(g0).NonSup(g1)"),
        lambda f, g: 0,
    ),
    Operation(
        "NonSub",
        "0 g 0, f 0 f, 1 g 0, f f 0",
        {"g1": ("f0.NonSub(g)", "f1"), "": ("f0.NonSub(g0).NonSub(g1)", "f1.NonSub(g1)")},
        lambda f, g: 0,
    ),
    Operation("Onset", "0 g 0, f 1 f", _carried("{}.Onset({})", "0", "f1.Onset(g1)")),
    Operation("Offset", "0 g 0, f 1 f", _carried("{}.Offset({})", "f0.Offset(g1)")),
    Operation(
        "Change", "0 g 0, f 1 f", _carried("{}.Change({})", "f1.Change(g1)", "f0.Change(g1)")
    ),
    Operation("Minimal", "0 0, 1 1", {"": ("f0.Minimal", "f1.Minimal.NonSup(f0.Minimal)")}),
    Operation("Maximal", "0 0, 1 1", {"": ("f0.Maximal.NonSub(f1.Maximal)", "f1.Maximal")}),
    Operation(
        "Hitting",
        "0 1, 1 0",
        {"": ("(f0 | f1).Hitting", "f0.Hitting.Without((f0 | f1).Hitting)")},
        as_sets="f",
    ),
]
OPERATIONS = {operation.name: operation for operation in _ALL}
