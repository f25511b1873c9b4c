"""The terms of a diagram as text, and the breaking of long lines."""

from __future__ import annotations

from collections.abc import Callable

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.codecs.text_buffer import TextBuffer
    from cython.cimports.vsop.kernel.store.diagram import Diagram
    from cython.cimports.vsop.kernel.store.paths import Paths
    from cython.cimports.vsop.kernel.store.store import ZERO
else:
    from vsop.kernel.codecs.text_buffer import TextBuffer
    from vsop.kernel.store.diagram import Diagram
    from vsop.kernel.store.paths import Paths
    from vsop.kernel.store.store import ZERO

GAP = "\0"  # a space at which a line may break; no spelt name holds this character
WRAP_COLUMN = 70
INDENT = "  "
PIECE_BYTES = 1 << 16


@cython.final
@cython.cclass
class TermText:
    """In pieces, the first `limit` terms: each a `GAP`, its sign, its weight and its symbols.

    Args:
        diagram: The terms.
        spell: Gives the text of a symbol.
        magnitude: Gives the text of a weight without its sign.
        limit: None for all.
    """

    diagram: Diagram
    paths: Paths
    spell: Callable[[int], str]
    magnitude: Callable[[int], str]
    left: cython.longlong
    labels: dict[int, bytes]
    heads: dict[int, bytes]  # by leaf
    chosen: list[bytes]  # the labels of the current term
    text: TextBuffer

    def __init__(
        self,
        diagram: Diagram,
        spell: Callable[[int], str],
        magnitude: Callable[[int], str],
        limit: int | None,
    ) -> None:
        self.diagram = diagram
        self.paths = Paths(diagram.buffer, diagram.root)
        self.spell = spell
        self.magnitude = magnitude
        self.left = -1 if limit is None else limit
        self.labels, self.heads, self.chosen = {}, {}, []
        self.text = TextBuffer()

    def __iter__(self) -> TermText:
        return self

    def __next__(self) -> str:
        enough: cython.Py_ssize_t = PIECE_BYTES
        index: cython.Py_ssize_t
        while self.left and self.text.size < enough:
            leaf: cython.int = self.paths.advance()
            if leaf == ZERO:
                break
            self.left -= 1
            self.text.add(self.head(leaf))
            for index in range(self.paths.symbols.size):
                if index == len(self.chosen):
                    self.chosen.append(b"")
                if index >= self.paths.shared:
                    self.chosen[index] = self.label(self.paths.symbols.data[index])
                self.text.add(self.chosen[index])
        if not self.text.size:
            raise StopIteration
        return self.text.take()

    @cython.cfunc
    def label(self, symbol: cython.int) -> bytes:
        """A symbol, after its gap."""
        label = self.labels.get(symbol)
        if label is None:
            label = self.labels[symbol] = (GAP + self.spell(symbol)).encode()
        return label

    @cython.cfunc
    def head(self, leaf: cython.int) -> bytes:
        """The sign of the current term, and its weight unless that is a factor of 1."""
        usual: cython.bint = self.paths.symbols.size > 0 and self.diagram.levels is None
        head = self.heads.get(leaf) if usual else None
        if head is None:
            weight = self.diagram.term_weight(self.paths.symbols, leaf)
            text = GAP + ("+" if weight > 0 else "-")
            if abs(weight) != 1 or not self.paths.symbols.size:
                text += GAP + self.magnitude(abs(weight))
            head = self.heads[leaf] = text.encode()
        return head


def wrapped(piece: str, column: cython.Py_ssize_t) -> tuple[str, int]:
    """A piece of a line with its gaps made spaces or line ends, and the column where it ends."""
    width: cython.Py_ssize_t = WRAP_COLUMN
    lines: list[str] = []
    start: cython.Py_ssize_t = 0
    gap: cython.Py_ssize_t = piece.find(GAP, max(0, width - column))
    while gap >= 0:
        lines.append(piece[start:gap])
        start, column = gap + 1, len(INDENT)
        gap = piece.find(GAP, start + width - column)
    lines.append(piece[start:])
    return f"\n{INDENT}".join(lines).replace(GAP, " "), column + len(piece) - start
