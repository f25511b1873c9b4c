"""Items as a report would name them."""

from __future__ import annotations

import re

from vsop.algebra.value import Universe
from vsop.data.schema import schema_of
from vsop.results.table import Chart, Table

_OPEN_ENDS = {">=": "≥", ">": ">", "<": "<"}


def described(table: Table, universe: Universe, chart: Chart) -> Table:
    """The table with its chart; and with a column `label`, if a load described some items."""
    schema = schema_of(universe)
    ranges = {
        f"{column}={name}": _range_text(column, name)
        for column, cuts in schema.ranges.items()
        for name in cuts.names()
    }
    table.chart = chart._replace(names={**ranges, **schema.labels})
    sides = len(chart.labels)
    if schema.labels and any(
        n in schema.labels for row in table.rows for s in row[:sides] for n in s
    ):
        table.columns += ("label",)
        table.rows = [
            (*row, " → ".join(", ".join(schema.labels.get(n, n) for n in s) for s in row[:sides]))
            for row in table.rows
        ]
    return table


def _range_text(column: str, name: str) -> str:
    if ends := re.fullmatch(r"([\[(])(.+),(.+)\)", name):
        return f"{ends[2]} {'≤' if ends[1] == '[' else '<'} {column} < {ends[3]}"
    if end := re.fullmatch("(>=|>|<)(.+)", name):
        return f"{column} {_OPEN_ENDS[end[1]]} {end[2]}"
    return f"{column}={name}"
