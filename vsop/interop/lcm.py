"""VSOP's `Lcm`: the frequent patterns of a file of numbered items."""

from __future__ import annotations

import os
import re
from array import array
from typing import TYPE_CHECKING

from vsop.algebra.names import printable
from vsop.algebra.value import PatternKind, Value
from vsop.data.files import read_bytes
from vsop.errors import VsopError
from vsop.kernel.codecs.csv_cells import Splitter
from vsop.kernel.codecs.renumber import recode
from vsop.results.writing import protect

if TYPE_CHECKING:
    from vsop.algebra.value import Universe

_KINDS: dict[str, PatternKind] = {"F": "all", "C": "closed", "M": "maximal"}
_SEPARATORS = bytes.maketrans(b",\t\r", b"  \n")
_MOST_DIGITS = 100
_STEP_BYTES = 1 << 24  # split at a time, so that Ctrl-C is heard


def lcm(
    universe: Universe,
    mode: str,
    data: str | os.PathLike[str],
    min_count: int,
    order: str | os.PathLike[str] | None = None,
) -> Value:
    """The patterns that at least `min_count` lines of a file hold. Item `n` is the symbol `xn`.

    Args:
        universe: Gets the symbols that it lacks, at the top, so that the first rank is lowest.
        mode: `F` for all patterns, `C` for closed ones, `M` for maximal ones. With `Q` after it,
            each is weighted by its support.
        data: One transaction a line: whole numbers between spaces, tabs or commas.
        min_count: The least support.
        order: A file that ranks the items; those it leaves out are ignored. Without it, frequent
            items are ranked by falling frequency. If it has m items, and none of the m bottom
            symbols is named like `x1`, those symbols stand for the items, from the bottom up.
    """
    kind = _KINDS.get(mode.removesuffix("Q"))
    if kind is None:
        raise VsopError(f'Lcm has no mode "{printable(mode)}"', "it has F, C, M, FQ, CQ and MQ")
    rows = _Rows(os.fspath(data))
    if order is None:
        frequent = [item for item, count in rows.frequencies.items() if count >= min_count]
        ranked = sorted(sorted(frequent), key=rows.frequencies.__getitem__, reverse=True)
    else:
        ranked = _ranks(os.fspath(order))
    rows.keep(ranked)
    with universe.manager.lock, universe.journal:
        names = [f"x{item}" for item in ranked]
        if order is not None:
            bottom = universe.order[::-1][: len(ranked)]
            if len(bottom) == len(ranked) and not any(re.fullmatch(r"x[0-9]+", n) for n in bottom):
                names = bottom
        for name in names:
            universe.declare(name, top=True)
        database = universe.from_rows(names, rows.offsets, rows.codes) + rows.blank
        return database.frequent(min_count, kind, counted=mode.endswith("Q"))


def _ranks(path: str) -> list[int]:
    """The items of an order file, as they are first listed."""
    return list(_Rows(path).frequencies)


class _Rows:
    """The lines of a file, whose codes index the items of `frequencies`."""

    def __init__(self, path: str) -> None:
        content = read_bytes(path).removeprefix(b"\xef\xbb\xbf")
        if b"\r" in content:
            content = content.replace(b"\r\n", b"\n")
        content = content.translate(_SEPARATORS)
        if stray := content.translate(None, b"0123456789 \n"):
            raise _bad_item(path, content, content.index(stray[:1]))
        protect(path)
        if content and not content.endswith(b"\n"):
            content += b"\n"
        lines = content.count(b"\n")
        self.codes = array("i", [0]) * (len(content) // 2 + 1)
        self.offsets = array("q", [0]) * (lines + 2)
        cells = Splitter(content or b"\n", ord(" "), -1, self.codes, self.offsets, self.offsets[:])
        while cells.position < len(content):
            cells.advance(_STEP_BYTES)
        self.offsets = self.offsets[: cells.rows + 1]
        self.codes = self.codes[: self.offsets[-1]]
        self.blank = lines - cells.rows
        spellings = [cells[code] for code in range(1, len(cells))]
        if len(longest := max(spellings, key=len, default="")) > _MOST_DIGITS:
            raise _bad_item(path, content, content.index(longest.encode()))
        items: dict[int, int] = {}
        new_codes = array("i", [-1, *(items.setdefault(int(s), len(items)) for s in spellings)])
        counts = recode(self.offsets, self.codes, new_codes)
        self.frequencies = dict(zip(items, counts, strict=True))

    def keep(self, ranked: list[int]) -> None:
        """Leaves only these items, with their indexes as codes."""
        ranks = {item: rank for rank, item in enumerate(ranked)}
        recode(self.offsets, self.codes, array("i", [ranks.get(i, -1) for i in self.frequencies]))


def _bad_item(path: str, content: bytes, at: int) -> VsopError:
    start = max(content.rfind(b" ", 0, at), content.rfind(b"\n", 0, at)) + 1
    word = re.split(rb"[ \n]", content[start : start + 40])[0].decode(errors="replace")
    line = content.count(b"\n", 0, at) + 1
    return VsopError(
        f"line {line} of {path} holds {printable(word)}, which is no item's number",
        "Lcm reads whole numbers from 0 up; for named items, use load baskets and patterns",
    )
