"""How the symbols of a value depend on one another. Weights are ignored."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from vsop.algebra.value import Value
from vsop.kernel.structure import decomposition, symmetry

# A symbol, and those that it is paired with, from the top.
type Pairs = Iterator[tuple[str, list[str]]]


def implications(value: Value) -> Pairs:
    """For each symbol in use, from the top, the others that every term with it has too."""
    universe = value.universe
    implied = universe.manager.query(decomposition.Implied, value.unweighted().root)
    decomposition.require_few_pairs(implied.pairs())
    for name in value.support():
        yield name, [universe.names[number] for number in implied.by(universe.numbers[name])]


def coimplications(value: Value) -> Pairs:
    """For each symbol `p` in use, from the top, the others that can replace it.

    `q` can if every term with `p` and without `q` is still a term once `q` replaces `p`.
    """
    universe = value.universe
    classes, better = universe.manager.query(symmetry.replacements, value.unweighted().root)
    names = value.support()
    places = {universe.numbers[name]: place for place, name in enumerate(names)}
    leaders = {member: leader for leader, members in classes.items() for member in members}
    for number, place in places.items():
        able = [leaders[number], *better[leaders[number]]]
        found = sorted([places[member] for leader in able for member in classes[leader]])
        yield names[place], [names[other] for other in found if other != place]


class Part(NamedTuple):
    """A set of terms, made of parts over disjoint symbols.

    Attributes:
        kind: `AND` is the product of the children, `OR` their union, and `OTHER` a part that is
            neither, whose children are its symbols. `0` is no term and `1` the empty one.
        children: In the order in which their top symbols were declared; `1` comes last.
        name: That of a `symbol`.
    """

    kind: Literal["AND", "OR", "OTHER", "symbol", "0", "1"]
    children: list[Part]
    name: str = ""


def decompose(value: Value) -> Part:
    """The set of terms as a tree of products and unions over disjoint symbols."""
    if value.is_constant():
        return Part("1" if value else "0", [])
    universe = value.universe
    trees: list[Part] = []
    waiting = [(value.unweighted(), trees)]  # no recursion: trees get as deep as there are symbols
    while waiting:
        family, siblings = waiting.pop()
        if family.is_constant():
            siblings.append(Part("1", []))
            continue
        symbol, alone = universe.manager.query(decomposition.top, family.root)
        if alone:
            siblings.append(Part("symbol", [], universe.names[symbol]))
        elif len(parts := _split(family, "AND")) > 1:
            siblings.append(Part("AND", []))
        elif len(parts := _alternatives(family)) > 1:
            siblings.append(Part("OR", []))
        else:
            names = sorted(family.support(), key=universe.number)
            siblings.append(Part("OTHER", [Part("symbol", [], name) for name in names]))
        if not alone and len(parts) > 1:
            waiting += [(part, siblings[-1].children) for part in reversed(parts)]
    return trees[0]


def _split(family: Value, kind: Literal["AND", "OR"]) -> list[Value]:
    manager = family.universe.manager
    operation = decomposition.factors if kind == "AND" else decomposition.summands
    roots = manager.apply_many(operation, family.root)
    roots.sort(key=lambda root: manager.query(decomposition.top, root))
    return [Value(family.universe, root) for root in roots]


def _alternatives(family: Value) -> list[Value]:
    """The summands. The empty term joins each that it makes a product, or else stands alone."""
    parts = _split(family, "OR")
    if () not in family:
        return parts
    whole = [part + 1 if len(_split(part + 1, "AND")) > 1 else part for part in parts]
    return whole if whole != parts else [*parts, family.universe.value(1)]
