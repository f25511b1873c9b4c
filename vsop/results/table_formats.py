"""Tables as aligned text, CSV or JSON, and as files. Cells are spelt a column at a time."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from functools import cache
from itertools import repeat
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vsop.algebra.names import integer_text, printable, quote
from vsop.errors import VsopError
from vsop.results.writing import atomic_write, check_writable

if TYPE_CHECKING:
    from vsop.results.table import Table

FORMATS = ("table", "csv", "json")
CHART_SUFFIXES = (".png", ".svg")
SUFFIXES = (".csv", ".json", ".parquet", ".xlsx", *CHART_SUFFIXES)

_WIDEST_PADDING = 200  # one very long cell must not widen every row
_FORMULA = re.compile(r"\s*(?:[=@]|[-+](?!\d+(?:\.\d+)?$|$))")
_NEEDS_QUOTES = re.compile(r'[",;]')

type Spell = Callable[[str], str]
type Spellers = dict[type, Callable[[Any], str]]


def table_text(table: Table, format: str = "table", spell: Spell = quote) -> str:
    """The whole table in one of `FORMATS`, with a line end after each line.

    Only the form for people has the title, rounds numbers, and is empty when there are no rows.
    `spell` writes an item's name so that it reads back.
    """
    if format == "table":
        return _aligned(table, spell)
    if format == "csv":
        return _csv(table, spell)
    if format == "json":
        return "[\n" + ",\n".join(_json_rows(table)) + "\n]\n" if table.rows else "[]\n"
    raise VsopError(f"there is no format {format}", f"use one of {', '.join(FORMATS)}")


def check_table_file(path: str | Path) -> None:
    """Refuse a name that `write_table` could not write to."""
    check_writable(path)
    if Path(path).suffix.lower() not in SUFFIXES:
        raise VsopError(
            f"cannot tell what kind of file {path} should be",
            f"end its name in {', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]}",
        )


def write_table(table: Table, path: str | Path) -> None:
    """Write the whole table, atomically, in the format that the file's suffix names."""
    check_table_file(path)
    suffix = Path(path).suffix.lower()
    if suffix in CHART_SUFFIXES:
        from vsop.results.charts import write_chart

        write_chart(table, path)
        return
    with atomic_write(path) as temporary:
        if suffix == ".parquet":
            _write_parquet(table, temporary)
        elif suffix == ".xlsx":
            _write_workbook(table, temporary)
        else:
            temporary.write_text(table_text(table, suffix[1:]), encoding="utf-8", newline="")


def _columns(table: Table) -> Iterable[list[Any]]:
    return (list(map(itemgetter(index), table.rows)) for index in range(len(table.columns)))


def _kinds(cells: Sequence[Any]) -> set[type]:
    return {_kind(own) for own in set(map(type, cells))} - {type(None)}


@cache
def _kind(own: type) -> type:
    """The kind of cell that a type stands for. NumPy's numbers are taken for Python's."""
    for kind in (type(None), bool, int, float, Decimal, str, tuple):
        if issubclass(own, kind) or own.__name__.startswith(kind.__name__):
            return kind
    raise TypeError(f"a table cannot hold {own.__name__}")


def _spelt[Spelt](
    cells: Sequence[Any], spellers: dict[type, Callable[[Any], Spelt]]
) -> list[Spelt]:
    by_type = {own: spellers[_kind(own)] for own in set(map(type, cells))}
    if len(by_type) == 1:
        return list(map(by_type.popitem()[1], cells))
    return [by_type[type(cell)](cell) for cell in cells]


def _plain_spellers(spell: Spell = quote) -> Spellers:
    name = cache(spell)
    return {
        type(None): lambda cell: "",
        bool: lambda cell: "true" if cell else "false",
        int: cache(lambda cell: integer_text(int(cell))),
        float: lambda cell: "" if math.isnan(cell) else repr(float(cell)),
        Decimal: "{:f}".format,
        str: printable,
        tuple: lambda cell: " ".join(map(name, cell)),
    }


def _rounded(number: float) -> str:
    if math.isnan(number):
        return ""
    return f"{number:.4f}" if number == 0 or 5e-4 <= abs(number) < 1e15 else f"{number:.2e}"


def _aligned(table: Table, spell: Spell) -> str:
    shown = table if table.display is None else table.display
    if not shown.rows:
        return ""
    spellers = _plain_spellers(spell)
    items = spellers[tuple]
    spellers |= {
        bool: lambda cell: "yes" if cell else "no",
        float: _rounded,
        tuple: lambda cell: items(cell) or "-",
    }
    columns = []
    for name, cells in zip(shown.columns, _columns(shown), strict=True):
        is_numeric = set() < _kinds(cells) <= {int, float, Decimal}
        columns.append(_padded([printable(name), *_spelt(cells, spellers)], is_numeric))
    lines = map(str.rstrip, map("  ".join, zip(*columns, strict=True)))
    title = shown.title or table.title
    return (
        "".join(f"{printable(line)}\n" for line in title.splitlines())
        + " "
        + "\n ".join(lines)
        + "\n"
    )


def _padded(texts: list[str], to_the_right: bool) -> list[str]:
    pad = str.rjust if to_the_right else str.ljust
    if all(map(str.isascii, texts)):
        return list(map(pad, texts, repeat(_column_width(map(len, texts)))))
    from rich.cells import cell_len

    widths = list(map(cell_len, texts))
    width = _column_width(widths)
    return [pad(text, width + len(text) - own) for text, own in zip(texts, widths, strict=True)]


def _column_width(widths: Iterable[int]) -> int:
    return max(width for width in {0, *widths} if width <= _WIDEST_PADDING)


def _csv_cell(text: str) -> str:
    if _FORMULA.match(text):  # after an apostrophe, a spreadsheet takes it for text
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _csv(table: Table, spell: Spell) -> str:
    spellers = _plain_spellers(spell)
    items = spellers[tuple]
    spellers |= {
        str: cache(lambda cell: _csv_cell(printable(cell))),
        tuple: cache(lambda cell: _csv_cell(items(cell))),
    }
    columns = [
        [spellers[str](name), *_spelt(cells, spellers)]
        for name, cells in zip(table.columns, _columns(table), strict=True)
    ]
    return "".join([(",".join(row) or '""') + "\n" for row in zip(*columns, strict=True)])


def _json_rows(table: Table) -> Iterable[str]:
    import json

    # JSON's own escapes are those of `printable`, which also covers what `dumps` lets through.
    text = cache(lambda cell: printable(json.dumps(cell, ensure_ascii=False)))
    spellers = _plain_spellers()
    spellers |= {
        type(None): lambda cell: "null",
        float: lambda cell: repr(float(cell)) if math.isfinite(cell) else "null",
        str: text,
        tuple: lambda cell: "[" + ", ".join(map(text, cell)) + "]",
    }
    template = ", ".join(f"{text(name).replace('%', '%%')}: %s" for name in table.columns)
    columns = [_spelt(cells, spellers) for cells in _columns(table)]
    return map(f"  {{{template}}}".__mod__, zip(*columns, strict=True))


def _write_workbook(table: Table, path: Path) -> None:
    from vsop.results.workbook import Cell, write_workbook

    texts = _plain_spellers()

    def exact(number: int | Decimal) -> Cell:
        """A spreadsheet keeps 15 digits, so a number with more goes in as text."""
        text = texts[Decimal if isinstance(number, Decimal) else int](number)
        return float(text) if len(text.lstrip("-").replace(".", "")) <= 15 else text

    spellers: dict[type, Callable[[Any], Cell]] = {
        type(None): lambda cell: None,
        bool: bool,
        int: exact,
        Decimal: exact,
        float: lambda cell: float(cell) if math.isfinite(cell) else texts[float](cell) or None,
        str: lambda cell: printable(str(cell)) or None,
        tuple: cache(lambda cell: texts[tuple](cell) or None),
    }
    write_workbook(path, table.columns, [_spelt(cells, spellers) for cells in _columns(table)])


def _parquet_type(cells: list[Any]) -> str:
    """The narrowest type that holds every cell exactly. Integers past 38 digits become text."""
    kinds = _kinds(cells)
    if kinds and kinds <= {int, Decimal}:
        numbers = [cell for cell in cells if cell is not None]
        largest = max(map(abs, numbers))
        if kinds == {int} and largest < 2**63:
            return "BIGINT"
        places = max(-min(0, int(Decimal(number).as_tuple().exponent)) for number in numbers)
        return (
            f"DECIMAL(38, {places})" if places < 38 and largest < 10 ** (38 - places) else "VARCHAR"
        )
    if float in kinds and kinds <= {int, float, Decimal}:
        return "DOUBLE"
    return "BOOLEAN" if kinds == {bool} else "VARCHAR[]" if kinds == {tuple} else "VARCHAR"


def _write_parquet(table: Table, path: Path) -> None:
    import tempfile

    import duckdb

    from vsop.results.database import connect
    from vsop.results.table import Table

    types = dict(zip(table.columns, map(_parquet_type, _columns(table)), strict=True))
    # DuckDB would read a long JSON number as a float, so exact ones travel as text.
    spellers = _plain_spellers()
    columns = [
        [text or None for text in _spelt(cells, spellers)]
        if kind.startswith("DECIMAL") or (kind == "VARCHAR" and _kinds(cells) - {str})
        else cells
        for kind, cells in zip(types.values(), _columns(table), strict=True)
    ]
    lines = "\n".join(_json_rows(Table(table.columns, zip(*columns, strict=True))))
    with tempfile.TemporaryDirectory() as folder, connect() as database:
        source = Path(folder, "rows.json")
        source.write_text(lines, encoding="utf-8")
        try:
            rows = database.read_json(str(source), format="newline_delimited", columns=types)
            rows.write_parquet(str(path), use_tmp_file=False)
        except duckdb.Error as error:
            raise OSError(str(error).splitlines()[0]) from None
