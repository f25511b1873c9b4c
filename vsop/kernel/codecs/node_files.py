"""Plain families as the numbered nodes of other programs' files.

A reference is `NO_TERMS`, `EMPTY_TERM` or a node's id. With complement edges ids are even, and
an odd reference is the node before it with the empty term added.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import cython

from vsop.errors import VsopError

if cython.compiled:
    from cython.cimports.vsop.kernel.ops.terms import graft
    from cython.cimports.vsop.kernel.ops.termwise import Rule, combine
    from cython.cimports.vsop.kernel.store.buffers import Ints, Longs, Node
    from cython.cimports.vsop.kernel.store.diagram import Diagram, flatten
    from cython.cimports.vsop.kernel.store.store import ONE, ZERO, Store
else:
    from vsop.kernel.ops.terms import graft
    from vsop.kernel.ops.termwise import Rule, combine
    from vsop.kernel.store.buffers import Ints, Longs, Node
    from vsop.kernel.store.diagram import Diagram, flatten
    from vsop.kernel.store.store import ONE, ZERO, Store

NO_TERMS, EMPTY_TERM = -2, -1
MOST_DIGITS = cython.declare(cython.int, 18)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _mark(store: Store, diagram: Diagram, f: cython.int, marked: Store, known: Ints) -> cython.int:
    if f > ONE and not known.data[f]:
        store.step()
        x: Node = diagram.nodes[f]
        low: cython.int = _mark(store, diagram, x.low, marked, known)
        high: cython.int = _mark(store, diagram, x.high, marked, known)
        known.data[f] = 2 * (marked.intern(x.symbol, low & ~1, high) - 1) + (low & 1)
    return known.data[f] if f > ONE else f


def with_complement_edges(store: Store, roots: list[int]) -> tuple[memoryview, list[int]]:
    """The nodes with the ids 2, 4, ..., and the references to the roots.

    A node is four integers: symbol, low, high, and one to skip. Here 0 and 1 refer to the leaves.
    """
    diagram: Diagram = flatten(store, roots)
    marked: Store = Store(store.max_memory)
    known: Ints = Ints(diagram.size)
    references = [_mark(store, diagram, root, marked, known) for root in diagram.roots]
    return marked.node_buffer.view()[8 : 4 * marked.used], references


def node_lines(
    nodes: memoryview, first: int, step: int, levels: Mapping[int, int], no_terms: str
) -> str:
    """`id level low high` for each node but the leaves. Ids count from `first` by `step`."""
    fields: Ints = Ints.over(nodes)
    name: cython.longlong = first
    stride: cython.longlong = step
    lines = []
    at: cython.Py_ssize_t
    for at in range(0, fields.size, 4):
        if fields.data[at]:
            level: cython.int = levels[fields.data[at]]
            low: str = _reference(fields.data[at + 1], no_terms)
            high: str = _reference(fields.data[at + 2], no_terms)
            lines.append(f"{name} {level} {low} {high}\n")
        name += stride
    return "".join(lines)


@cython.cfunc
def _reference(f: cython.int, no_terms: str) -> str:
    return no_terms if f == ZERO else "T" if f == ONE else f"{f}"


def scan(store: Store, text: bytes, no_terms: cython.int) -> tuple[memoryview, int]:
    """The words of a text as numbers and references, and where the first bad one starts, or -1.

    `no_terms` is the code of the letter for `NO_TERMS`; `T` is `EMPTY_TERM`.
    """
    words: Longs = Longs()
    number: cython.longlong = 0
    length: cython.int = 0
    index: cython.Py_ssize_t
    for index in range(len(text) + 1):
        code: cython.int = text[index] if index < len(text) else 32
        if code == 32 or 9 <= code <= 13:
            if length:
                store.step()
                words.push(number)
            number = length = 0
            continue
        if 48 <= code <= 57 and number >= 0 and length < MOST_DIGITS:
            number = 10 * number + code - 48
        elif not length and (code == no_terms or code == 84):
            number = NO_TERMS if code == no_terms else EMPTY_TERM
        else:
            return words.view(), index - length
        length += 1
    return words.view(), -1


@cython.final
@cython.cclass
class _Linker:
    """The nodes read so far."""

    store: Store
    complement: cython.bint
    places: dict[int, int]
    nodes: Ints
    depths: Ints

    def __init__(self, store: Store, complement: bool) -> None:
        self.store = store
        self.complement = complement
        self.places = {NO_TERMS: ZERO, EMPTY_TERM: ONE}
        self.nodes = Ints(2)
        self.nodes.data[ONE] = ONE
        self.depths = Ints(2)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def node(self, reference: cython.longlong, depth: cython.int) -> cython.int:
        """What a reference from a node of this depth stands for."""
        odd: cython.bint = self.complement and reference > 0 and reference & 1 == 1
        place: cython.int = self.places.get(reference - odd, -1)
        if place < 0:
            raise VsopError(f"node {reference - odd} is used before it is defined")
        if place > ONE and self.depths.data[place] <= depth:
            raise VsopError(f"node {reference - odd} is not below a node that refers to it")
        f: cython.int = self.nodes.data[place]
        return combine(self.store, Rule.UNION, f, ONE) if odd else f


def link(
    store: Store, lines: Any, symbols: Sequence[int], roots: Sequence[int], complement: bool
) -> list[int]:
    """The families of some references. The input may be damaged: it is refused, or is valid.

    Args:
        store: Where to make them.
        lines: 64-bit integers, four for each node: id, level, low, high. Children come first.
        symbols: Those of the levels 1, 2, ...
        roots: The references.
        complement: Whether there are complement edges and level 1 is the bottom, or else the top.
    """
    words: Longs = Longs.over(lines)
    linker: _Linker = _Linker(store, complement)
    count: cython.int = len(symbols)
    index: cython.Py_ssize_t
    for index in range(0, words.size - 3, 4):
        store.step()
        name: cython.longlong = words.data[index]
        level: cython.longlong = words.data[index + 1]
        if name < 0 or (complement and name & 1):
            raise VsopError(f"node line {index // 4 + 1} does not start with a valid id")
        if name in linker.places:
            raise VsopError(f"node {name} is defined twice")
        if not 0 < level <= count:
            raise VsopError(f"the level of node {name} is not between 1 and {count}")
        depth: cython.int = count + 1 - level if complement else level
        low: cython.int = linker.node(words.data[index + 2], depth)
        high: cython.int = linker.node(words.data[index + 3], depth)
        linker.places[name] = linker.nodes.size
        linker.nodes.push(graft(store, symbols[level - 1], low, high))
        linker.depths.push(depth)
    return [linker.node(root, 0) for root in roots]
