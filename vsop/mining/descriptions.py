"""A mined table with what a load said of its items."""

from vsop.algebra.value import Universe
from vsop.data.captions import captions
from vsop.data.schema import schema_of
from vsop.results.table import Chart, Table


def described(table: Table, universe: Universe, chart: Chart) -> Table:
    """The table with its chart; and with a column `label`, if a load described some items."""
    schema = schema_of(universe)
    table.chart = chart._replace(names=captions(universe))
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
