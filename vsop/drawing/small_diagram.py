"""Small diagrams in plain Python, whose nodes keep their numbers: for drawing and explaining."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from vsop.algebra.value import Universe, Value
from vsop.errors import VsopError
from vsop.kernel.ops.termwise import negabinary
from vsop.limits import MAX_BDD_NODES, MAX_DRAWN_DIGITS, MAX_EXPLAINED_NODES, MAX_EXPLAINED_STEPS

ZERO, ONE = 0, 1


class SmallNode(NamedTuple):
    """A node on the row `level`; or a leaf, which has a weight and lies below all rows."""

    level: int
    low: int = ZERO
    high: int = ZERO
    weight: int | None = None


class SmallDiagram(list[SmallNode]):
    """Nodes over some symbols, given from the top: children first, and each only once."""

    def __init__(self, symbols: Sequence[str]) -> None:
        self.symbols = symbols
        self.numbers: dict[SmallNode, int] = {}
        self.leaf(0)
        self.leaf(1)

    def share(self, node: SmallNode) -> int:
        """The number of a node, which is added unless there is an equal one."""
        if node not in self.numbers:
            self.numbers[node] = len(self)
            self.append(node)
        return self.numbers[node]

    def leaf(self, weight: int) -> int:
        """The number of a leaf."""
        return self.share(SmallNode(len(self.symbols), weight=weight))

    def is_leaf(self, number: int) -> bool:
        """Whether a number stands for a leaf."""
        return self[number].weight is not None

    def copy_in(self, universe: Universe, values: Iterable[Value]) -> list[int]:
        """Adds the nodes of some values, and gives their roots."""
        diagram = universe.flatten(values)
        levels = {universe.numbers[name]: level for level, name in enumerate(self.symbols)}
        made: list[int] = []
        for symbol, low, high in zip(*diagram.columns(), strict=True):
            if symbol:
                made.append(self.share(SmallNode(levels[symbol], made[low], made[high])))
            else:
                made.append(self.leaf(diagram.weight(len(made))))
        return [made[root] for root in diagram.roots]

    def values(self, universe: Universe, roots: Sequence[int]) -> list[Value]:
        """The values that some nodes stand for, read as a ZDD."""
        numbers = [*(universe.numbers[name] for name in self.symbols), 0]
        symbols = [numbers[node.level] for node in self]
        columns = symbols, [node.low for node in self], [node.high for node in self]
        weights = {n: node.weight for n, node in enumerate(self) if node.weight is not None}
        return universe.from_nodes(columns, weights, roots)

    def under(self, roots: Iterable[int]) -> list[int]:
        """The nodes and leaves that the roots lead to, row by row and from the 0-side."""
        found: dict[int, None] = {}
        waiting = [*roots][::-1]
        while waiting:
            number = waiting.pop()
            if number not in found and not self.is_leaf(number):
                waiting += self[number].high, self[number].low
            found[number] = None
        return sorted(found, key=lambda number: self[number].level)

    def inner(self, roots: Iterable[int]) -> list[int]:
        """Like `under`, without the leaves."""
        return [number for number in self.under(roots) if not self.is_leaf(number)]


def tagged_digits(value: Value) -> dict[str, Value]:
    """The digits of a value in base -2, by what each is worth: `+1`, `-2`, `+4`, ..."""
    ends = value.min_val(), value.max_val()
    if max(negabinary(weight).bit_length() for weight in ends) > MAX_DRAWN_DIGITS:
        raise VsopError(
            f"these weights have more than the {MAX_DRAWN_DIGITS} digits that are shown"
        )
    return {f"{(-2) ** place:+}": digit for place, digit in enumerate(value.digits())}


def require_leaves(values: Iterable[Value]) -> None:
    """Refuses at once a value with far too many distinct weights to show as leaves."""
    if any(value.is_in_digits() for value in values):
        raise VsopError("this has too many distinct weights to show", "plot /digits draws digits")


def require_few_nodes(universe: Universe, values: Iterable[Value]) -> None:
    """Refuses to explain steps on more nodes than anyone could follow."""
    values = list(values)
    require_leaves(values)
    size = sum(universe.flatten(values).symbols().values())
    if size > MAX_EXPLAINED_NODES:
        raise VsopError(
            f"there are {size:,} nodes, and explain starts from at most {MAX_EXPLAINED_NODES}",
            "explain a smaller case, such as a sample of the terms",
        )


def require_few_steps(count: int) -> None:
    """Refuses to explain more steps than anyone could follow."""
    if count > MAX_EXPLAINED_STEPS:
        raise VsopError(
            f"this takes more than the {MAX_EXPLAINED_STEPS:,} steps that explain shows",
            "explain a smaller case, such as a sample of the terms",
        )


def require_convertible(size: int) -> None:
    """Refuses to go on with a BDD past the limit."""
    if size > MAX_BDD_NODES:
        raise VsopError(f"a BDD is worked out for at most {MAX_BDD_NODES:,} nodes")


def as_bdd(zdd: SmallDiagram, roots: Sequence[int]) -> tuple[SmallDiagram, list[int]]:
    """The same values under the BDD's rule, which drops a node whose two edges agree.

    A symbol that a ZDD's edge skips is absent, so the BDD needs a node with its 1-edge to 0.
    """
    bdd = SmallDiagram(zdd.symbols)
    chains: list[list[int]] = []  # for each ZDD node, its BDD as entered 0, 1, ... rows above it

    def entered(number: int, level: int) -> int:
        chain, bottom = chains[number], zdd[number].level
        while number != ZERO and len(chain) <= bottom - level:
            chain.append(reduced(bottom - len(chain), chain[-1], ZERO))
        return ZERO if number == ZERO else chain[bottom - level]

    def reduced(level: int, low: int, high: int) -> int:
        require_convertible(len(bdd))
        return low if low == high else bdd.share(SmallNode(level, low, high))

    for level, low, high, weight in zdd:
        if weight is None:
            chains.append([reduced(level, entered(low, level + 1), entered(high, level + 1))])
        else:
            chains.append([bdd.leaf(weight)])
    return bdd, [entered(root, 0) for root in roots]
