"""Plain families as the numbered nodes of other programs' files.

A reference is `NO_TERMS`, `EMPTY_TERM` or a node's id. With complement edges ids are even, and
an odd reference is the node before it with the empty term added.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import cython

from vsop.errors import VsopError

if cython.compiled:
    from cython.cimports.vsop.kernel.codecs.text_buffer import TextBuffer
    from cython.cimports.vsop.kernel.ops.terms import graft
    from cython.cimports.vsop.kernel.ops.termwise import Rule, combine
    from cython.cimports.vsop.kernel.store.buffers import Ints, Longs, Node, Nodes
    from cython.cimports.vsop.kernel.store.store import ONE, ZERO, Store
else:
    from vsop.kernel.codecs.text_buffer import TextBuffer
    from vsop.kernel.ops.terms import graft
    from vsop.kernel.ops.termwise import Rule, combine
    from vsop.kernel.store.buffers import Ints, Longs, Node, Nodes
    from vsop.kernel.store.store import ONE, ZERO, Store

NO_TERMS, EMPTY_TERM = -2, -1
MOST_LINES = cython.declare(cython.int, (1 << 30) - 1)
TAB = cython.declare(cython.int, 9)
NEWLINE = cython.declare(cython.int, 10)
RETURN = cython.declare(cython.int, 13)
SPACE = cython.declare(cython.int, 32)
DIGIT_0 = cython.declare(cython.int, 48)
LETTER_T = cython.declare(cython.int, 84)
MOST_DIGITS = cython.declare(cython.int, 18)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _refer(store: Store, f: cython.int, written: Nodes, known: Ints) -> cython.int:
    """The reference to `f`. What is written is `f` without its empty term: its `next`."""
    if f <= ONE or known.data[f]:
        return known.data[f] if f > ONE else f
    store.step()
    x: Node = store.nodes[f]
    low: cython.int = _refer(store, x.low, written, known)
    high: cython.int = _refer(store, x.high, written, known)
    bare: cython.int = f
    if low & 1:
        bare = store.node(x.symbol, written.data[low >> 1].next, x.high)
        known.resize(max(known.size, bare + 1))
    if not known.data[bare]:
        line: cython.int = written.size
        if line > MOST_LINES:
            raise store.limit_error()
        written.resize(line + 1)
        written.data[line].symbol, written.data[line].next = x.symbol, bare
        written.data[line].low, written.data[line].high = low & ~1, high
        known.data[bare] = 2 * line
    known.data[f] = known.data[bare] + (low & 1)
    return cython.cast(cython.int, known.data[f])


def with_complement_edges(store: Store, roots: list[int]) -> tuple[memoryview, list[int]]:
    """The nodes with the ids 2, 4, ..., and the references to the roots.

    A node is four integers: symbol, low, high, and one to skip. Here 0 and 1 refer to the leaves.
    """
    written: Nodes = Nodes(1)
    known: Ints = Ints(store.used)
    references = [_refer(store, root, written, known) for root in roots]
    return written.view()[4:], references


def node_lines(nodes: memoryview, first: int, step: int, levels: Any, no_terms: str) -> str:
    """`id level low high` for each node but the leaves. Ids count from `first` by `step`.

    `levels` is an array of 32-bit integers, by symbol.
    """
    fields: Ints = Ints.over(nodes)
    level_of: Ints = Ints.over(levels)
    name: cython.longlong = first
    stride: cython.longlong = step
    leaves = [(f"{letter} ".encode(), f"{letter}\n".encode()) for letter in (no_terms, "T")]
    text: TextBuffer = TextBuffer()
    at: cython.Py_ssize_t
    side: cython.int
    for at in range(0, fields.size, 4):
        if fields.data[at]:
            if not 0 < fields.data[at] < level_of.size:
                raise IndexError("a symbol has no level")
            text.add_number(name, SPACE)
            text.add_number(level_of.data[fields.data[at]], SPACE)
            for side in range(2):
                child: cython.int = fields.data[at + 1 + side]
                if child > ONE:
                    text.add_number(child, NEWLINE if side else SPACE)
                else:
                    text.add(leaves[child][side])
        name += stride
    return text.take()


def scan(store: Store, text: bytes, no_terms: cython.int) -> tuple[memoryview, int]:
    """The words of a text as numbers and references, and where the first bad one starts, or -1.

    `no_terms` is the code of the letter for `NO_TERMS`; `T` is `EMPTY_TERM`.
    """
    words: Longs = Longs()
    number: cython.longlong = 0
    length: cython.int = 0
    index: cython.Py_ssize_t
    for index in range(len(text) + 1):
        code: cython.int = text[index] if index < len(text) else SPACE
        if code == SPACE or TAB <= code <= RETURN:
            if length:
                store.step()
                words.push(number)
            number = length = 0
            continue
        if DIGIT_0 <= code < DIGIT_0 + 10 and number >= 0 and length < MOST_DIGITS:
            number = 10 * number + code - DIGIT_0
        elif not length and (code == no_terms or code == LETTER_T):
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
        odd: cython.bint = self.complement and reference > 0 and (reference & 1) == 1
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
