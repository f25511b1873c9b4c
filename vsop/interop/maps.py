"""Karnaugh maps, laid out as VSOP does."""

from collections.abc import Iterator, Sequence

from vsop.algebra.names import integer_text, quote
from vsop.algebra.value import Value
from vsop.errors import VsopError

MOST_SYMBOLS = 6


def _gray_code(names: Sequence[str]) -> dict[str, list[str]]:
    """The labels of some rows or columns, each with the symbols that it stands for."""
    labels = [f"{place ^ place >> 1:0{len(names)}b}" for place in range(1 << len(names))]
    return {
        label: [name for name, bit in zip(names, label, strict=True) if bit == "1"]
        for label in labels
    }


def _row(label: str, cells: Sequence[str]) -> str:
    halves = ["".join(cells[start : start + 4]) for start in range(0, len(cells), 4)]
    return " |".join([f"{label:>4}", *halves]) + "\n"


def karnaugh_map(value: Value, names: Sequence[str]) -> Iterator[str]:
    """The weights over the first six of some symbols, which must include all that are in use."""
    names = names[:MOST_SYMBOLS]
    used = value.support()
    if hidden := [name for name in used if name not in names]:
        few = len(used) <= MOST_SYMBOLS
        raise VsopError(
            f"a map shows the top {MOST_SYMBOLS} symbols, and this value uses {quote(hidden[0])}",
            "/rmap shows only those in use" if few else "take some out with .Ignore or .Offset",
        )

    def cell(term: list[str]) -> str:
        return f" {integer_text(value[term]):>5}"

    spelt = [value.universe.spell(name) for name in names]
    if not names:
        yield cell([]) + "\n"
    elif len(names) == 1:
        yield f" {spelt[0]}\n" + _row("0", [cell([])]) + _row("1", [cell([*names])])
    else:
        half = len(names) // 2
        columns = _gray_code(names[half:])
        yield f" {' '.join(spelt[:half])} : {' '.join(spelt[half:])}\n"
        yield _row("", [f"{label:>6}" for label in columns])
        for place, (label, term) in enumerate(_gray_code(names[:half]).items()):
            if place == 4:
                yield f"{'':5}|{'':25}|\n"
            yield _row(label, [cell(term + others) for others in columns.values()])
