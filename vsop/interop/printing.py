"""The print formats of VSOP. Each gives its text in pieces, line ends included."""

from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from functools import partial

from vsop.algebra.names import integer_text
from vsop.algebra.plain_format import GAP, count_text, plain_pieces, require_listable, wrap
from vsop.algebra.value import Value
from vsop.errors import VsopError, suggestion
from vsop.families.polynomial import PRECISE, substitute
from vsop.families.structure import Pairs, Part, coimplications, decompose, implications
from vsop.interop.exports import export_pieces
from vsop.interop.maps import karnaugh_map
from vsop.kernel.ops import classes


def general(number: Decimal) -> str:
    """C's `%g`, also for numbers that no float can hold."""
    if abs(number.adjusted()) < 300 or not number:
        return f"{float(number):g}"
    mantissa, exponent = f"{number:.5e}".split("e")
    return f"{mantissa.rstrip('0').rstrip('.')}e{exponent}"


def _line(*parts: Iterable[str]) -> Iterator[str]:
    yield from wrap(piece for part in parts for piece in part)
    yield "\n"


def _plain(value: Value, magnitude: Callable[[int], str] = integer_text) -> Iterator[str]:
    require_listable(value.count())
    return _line(plain_pieces(value, magnitude))


def _bits(value: Value) -> Iterator[str]:
    require_listable(value.count())
    digits = value.digits()
    for place, digit in reversed(list(enumerate(digits))):
        yield from _line([f"{place:3d}:"] if len(digits) > 2 else [], plain_pieces(digit))


def _cases(value: Value) -> Iterator[str]:
    require_listable(value.count())
    weights = sorted(filter(None, value.diagram().weights().values()))
    negative = [weight for weight in weights if weight < 0]
    positive = weights[len(negative) :][::-1]
    waiting = [(value.where_weight("<", 0), negative)] if negative else []
    waiting.append((value.where_weight(">", 0) if negative else value, positive))
    while waiting:  # halving, since a pass for every few weights would walk the whole diagram
        part, wanted = waiting.pop()
        if part and len(wanted) <= classes.AT_ONCE:
            roots = value.universe.manager.apply_many(classes.of_weights, part.root, wanted)
            for weight, root in zip(wanted, roots, strict=True):
                if terms := Value(value.universe, root):
                    yield from _line([f"{integer_text(weight)}: "], plain_pieces(terms))
        elif part:
            half = len(wanted) // 2
            first = part.where_weight(">" if wanted[0] > 0 else "<", wanted[half])
            waiting += [(part.without(first), wanted[half:]), (first, wanted[:half])]


def _density(value: Value) -> list[str]:
    share = PRECISE.divide(value.count(), PRECISE.power(2, len(value.universe)))
    return [f"   {general(share)}\n"]


def _best(value: Value, *, lowest: bool, cover: bool) -> Iterable[str]:
    from vsop.families.best import ranked

    if not value:
        return ["  0\n" if cover else "<No cover.>\n"]
    term = next(ranked(value, "cost", lowest=lowest, last_first=True))
    if not cover:
        return [f"{general(Decimal(term.score))}\n"]
    if not term.items:
        return ["  1\n"]
    return _line(["<Items>: "], (value.universe.spell(name) + GAP for name in term.items))


def _symmetry(value: Value) -> Iterator[str]:
    classes = [[*map(value.universe.spell, members)] for members in value.symmetric_classes()]
    return _line(f"{top}=={other};{GAP}" for top, *others in classes for other in others)


def _arrows(value: Value, find: Callable[[Value], Pairs]) -> Iterator[str]:
    spelt = {name: value.universe.spell(name) for name in value.support()}
    return _line(
        f"{spelt[p]}->" + f";{GAP}{spelt[p]}->".join(map(spelt.__getitem__, others)) + f";{GAP}"
        for p, others in find(value)
        if others
    )


def _only_coimplications(value: Value) -> Pairs:
    for (name, able), (_, implied) in zip(coimplications(value), implications(value), strict=True):
        omitted = set(implied)
        yield name, [other for other in able if other not in omitted]


def _tree(value: Value) -> Part:
    tree = decompose(value)
    return Part("OR", [Part("0", []), tree]) if tree.kind == "1" else tree


def _decomposition(value: Value) -> Iterator[str]:
    words = []
    waiting: list[Part | str] = [_tree(value)]
    while waiting:
        part = waiting.pop()
        if isinstance(part, str):
            words.append(part)
        elif part.children:
            words.append("[" if part.kind == "OTHER" else f"{part.kind}(")
            waiting += ["]" if part.kind == "OTHER" else ")", *reversed(part.children)]
        else:
            words.append(value.universe.spell(part.name) if part.name else part.kind)
    return _line([GAP.join(words)])


def _dot_label(spelling: str) -> str:
    if spelling.isidentifier() and spelling.lower() not in _DOT_KEYWORDS:
        return spelling
    escaped = spelling.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return f'"{escaped}"'


def _decomposition_graph(value: Value) -> Iterator[str]:
    yield "digraph G {\n"
    waiting = [(_tree(value), -1)]
    number = 0
    while waiting:
        part, parent = waiting.pop()
        label = _dot_label(value.universe.spell(part.name)) if part.name else part.kind
        edge = f"n{parent} -> n{number};\n" if parent >= 0 else ""
        node = f"n{number} [label={label}];" + ("\n" if value else "")
        yield node + edge if part.kind == "1" else edge + node
        waiting += [(child, number) for child in reversed(part.children)]
        number += 1
    yield "}\n"


_DOT_KEYWORDS = frozenset({"node", "edge", "graph", "digraph", "subgraph", "strict"})

FORMATS: dict[str, Callable[[Value], Iterable[str]]] = {
    "": _plain,
    "hex": partial(_plain, magnitude="{:X}".format),
    "bit": _bits,
    "case": _cases,
    "map": lambda value: karnaugh_map(value, value.universe.order),
    "rmap": lambda value: karnaugh_map(value, value.support()),
    "count": count_text,
    "density": _density,
    "value": lambda value: [f"   {general(substitute(value))}\n"],
    "size": lambda value: [f"   {value.node_count()} ({value.universe.live_nodes()})\n"],
    "maxcost": partial(_best, lowest=False, cover=False),
    "mincost": partial(_best, lowest=True, cover=False),
    "maxcover": partial(_best, lowest=False, cover=True),
    "mincover": partial(_best, lowest=True, cover=True),
    "symmetry": _symmetry,
    **dict.fromkeys(("imply", "imply0"), partial(_arrows, find=implications)),
    **dict.fromkeys(("coimply", "coimply0"), partial(_arrows, find=coimplications)),
    "coimply2": partial(_arrows, find=_only_coimplications),
    "decomp": _decomposition,
    "decompd": _decomposition_graph,
    "export": export_pieces,
    "exports": partial(export_pieces, names=True),
}


def printed(value: Value, switch: str = "") -> str:
    """What `print /switch` writes for a value; without a switch, all terms in the plain format."""
    name = switch.removeprefix("/")
    if name not in FORMATS:
        raise VsopError(f"print has no switch /{name}", suggestion(name, FORMATS))
    return "".join(FORMATS[name](value))
