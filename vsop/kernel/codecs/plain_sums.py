"""Builds the value of a sum that is written out, such as `3 a b - c + 2`, from its words."""

from __future__ import annotations

from collections.abc import Mapping

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.store.buffers import Ints, Longs
    from cython.cimports.vsop.kernel.store.store import Store
else:
    from vsop.kernel.store.buffers import Ints, Longs
    from vsop.kernel.store.store import Store

from vsop.kernel.ops.from_rows import build
from vsop.kernel.ops.terms import term
from vsop.kernel.ops.termwise import total

MANY_TERMS = 64  # from which sorting the terms is quicker than adding them


def written_sum(store: Store, words: list[str], numbers: Mapping[str, int]) -> int:
    """Each word is a sign, a decimal number, or a name in `numbers`; else this raises KeyError."""
    rows: list[list[int]] = []
    weights: list[int] = []
    symbols: list[int] = []
    weight: int = 1
    word: str
    for word in words:
        store.step()
        first: cython.int = ord(word[0])
        if first >= ord("a"):
            symbols.append(numbers[word])
        elif first >= ord("0"):
            weight *= int(word)
        else:
            rows.append(symbols)
            weights.append(weight)
            symbols, weight = [], -1 if first == ord("-") else 1
    rows.append(symbols)
    weights.append(weight)
    if len(rows) >= MANY_TERMS and not store.grouped:  # `build` does not look at groups
        return _sorted_sum(store, rows, weights)
    return total(store, [term(store, rows[i], weights[i], True) for i in range(len(rows))])


@cython.cfunc
def _sorted_sum(store: Store, rows: list[list[int]], weights: list[int]) -> int:
    offsets: Longs = Longs(1)
    codes: Ints = Ints()
    code_of: dict[int, int] = {}
    for symbols in rows:
        store.step()
        for symbol in symbols:
            codes.push(code_of.setdefault(symbol, len(code_of)))
        offsets.push(codes.size)
    return build(store, list(code_of), offsets.view(), codes.view(), weights)
