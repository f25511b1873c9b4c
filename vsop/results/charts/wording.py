"""The text of a chart: names as people wrote them, in lines that fit."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

from vsop.algebra.names import printable, unquote
from vsop.results.table import Chart, Row

LABEL_WIDTH = 52  # in characters
_MOST_LINES = 4
_QUOTED_NAMES = re.compile(r"(?<!\S)'(?:[^']|'')+'(?=[\s,:]|$)")
_STARTS = {"then": "→ ", "add": "add ", "del": "remove "}  # what a column's text starts with
_JOINTS = {"if": " ", "add": "; "}  # what follows it, if another column does


def plain_title(title: str) -> str:
    """A table's title without the quotes that a script needs."""
    title = title.removesuffix(":").replace("' '", "', '")
    return printable(_QUOTED_NAMES.sub(lambda match: unquote(match[0]), title))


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
        if own := _pieces(row[column], chart):
            if pieces:
                pieces[-1] += _JOINTS.get(last, ": ")
            pieces += [_STARTS.get(column, "") + own[0], *own[1:]]
            last = column
    return wrapped(pieces, width) or "-"


def row_labels(rows: Sequence[Row], chart: Chart) -> tuple[str, list[str]]:
    """A heading, and each row's label. A name that all rows share is in the heading alone."""
    shared = [
        column
        for column in chart.labels[:-1]
        if not isinstance(rows[0][column], tuple) and len({row[column] for row in rows}) == 1
    ]
    columns = [column for column in chart.labels if column not in shared]
    heading = ", ".join(f"{column} {row_label(rows[0], [column], chart)}" for column in shared)
    return heading, [row_label(row, columns, chart) for row in rows]


def _pieces(cell: Any, chart: Chart) -> list[str]:
    if isinstance(cell, tuple):
        names = [item_text(name, chart) for name in cell]
        return [*(f"{name}, " for name in names[:-1]), *names[-1:]]
    return [] if cell is None else re.split("(?<=; )", item_text(str(cell), chart))


def number_text(number: float) -> str:
    """A number beside its bar."""
    if abs(number) == float("inf"):
        return "∞" if number > 0 else "-∞"
    return f"{number:,.0f}" if 100 <= abs(number) < 1e12 else f"{number:.3g}"
