"""The text of a chart: names as people wrote them, in lines that fit."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

from vsop.algebra.names import integer_text, printable, unquote
from vsop.results.table import Chart, Row, Table

LABEL_WIDTH = 52  # in characters
_MOST_LINES = 4
_QUOTED_NAMES = re.compile(r"(?<!\S)'(?:[^']|'')+'(?=[\s,:;]|$)")
_RANGE = re.compile(r"(?<= )([\[(])(-?[\d.]+),(-?[\d.]+)\)")
_CONTENTS = ("if", "then", "add", "del", "change", "item")  # the rest say whose they are
_STARTS = {"then": "→ ", "add": "add ", "del": "remove "}  # what a column's text starts with
_JOINTS = {"if": " ", "add": "; "}  # what follows it, if another column does


def unquoted(text: str, chart: Chart) -> str:
    """A sentence about items, without the quotes that a script needs."""
    listed = text.replace("' '", "', '")
    return printable(_QUOTED_NAMES.sub(lambda match: item_text(unquote(match[0]), chart), listed))


def item_text(name: str, chart: Chart) -> str:
    """One item."""
    return printable(chart.names.get(name, name))


def wrapped(pieces: Iterable[str], width: int = LABEL_WIDTH, most_lines: int = _MOST_LINES) -> str:
    """Pieces of text in lines. A piece is broken only if it is too long for a line of its own."""
    lines = [""]
    for piece in pieces:
        if len(lines) > most_lines:
            break
        if len((lines[-1] + piece).rstrip()) <= width:
            lines[-1] += piece
        else:
            parts = textwrap.wrap(piece[: width * (most_lines + 1)], width) or [""]
            lines += [*parts[:-1], parts[-1] + " " * piece.endswith(" ")]
    lines = [line.strip() for line in lines if line.strip()]
    return "\n".join(lines[:most_lines]) + " …" * (len(lines) > most_lines)


def row_label(row: Row, columns: Sequence[str], chart: Chart, width: int = LABEL_WIDTH) -> str:
    """Such as `tea, whole milk → jam`."""
    pieces: list[str] = []
    last = ""
    for column in columns:
        if own := _pieces(column, row[column], chart):
            if pieces:
                pieces[-1] += _JOINTS.get(last, ": ")
            pieces += [_STARTS.get(column, "") + own[0], *own[1:]]
            last = column
    return wrapped(pieces, width) or "-"


def row_labels(rows: Sequence[Row], chart: Chart) -> tuple[str, list[str]]:
    """A heading, and each row's label. A name that all rows share is in the heading alone."""
    shared = [
        name
        for name in chart.labels
        if name not in _CONTENTS
        and isinstance(rows[0][name], str | int | None)
        and len({row[name] for row in rows}) == 1
    ]
    if len(shared) == len(chart.labels):
        shared = shared[:-1]
    columns = [name for name in chart.labels if name not in shared]
    heading = ", ".join(printable(f"{n} {rows[0][n]}") for n in shared if rows[0][n] is not None)
    if "record" in columns:
        rows = _with_short_records(rows, chart)
    return heading and f"For {heading}", [row_label(row, columns, chart) for row in rows]


def _with_short_records(rows: Sequence[Row], chart: Chart) -> Sequence[Row]:
    """Records that would crowd out their changes get numbers instead."""
    if not any("\n" in row_label(row, ["record"], chart) for row in rows):
        return rows
    records = list(dict.fromkeys(row["record"] for row in rows))
    cells = [
        row.as_dict() | {"record": f"record {records.index(row['record']) + 1}"} for row in rows
    ]
    return Table(rows[0].columns, (tuple(row.values()) for row in cells))


def _pieces(column: str, cell: Any, chart: Chart) -> list[str]:
    if isinstance(cell, tuple):
        names = [item_text(name, chart) for name in cell]
        return [*(f"{name}, " for name in names[:-1]), *names[-1:]]
    if column == "change":
        return re.split("(?<=; )", _RANGE.sub(_span, unquoted(cell, chart)).replace(" >=", " ≥"))
    if isinstance(cell, int):
        return [f"{column} {integer_text(cell)}"]
    return [] if cell is None else [item_text(str(cell), chart)]


def _span(ends: re.Match[str]) -> str:
    return f"{'>' * (ends[1] == '(')}{ends[2]} to <{ends[3]}"


def number_text(number: float) -> str:
    """A number beside its bar."""
    if abs(number) == float("inf"):
        return "∞" if number > 0 else "-∞"
    return f"{number:,.0f}" if 100 <= abs(number) < 1e12 else f"{number:.3g}"
