"""A table as a chart, in a .png or .svg file."""

import warnings
from decimal import Decimal
from numbers import Real
from pathlib import Path
from typing import Any

from matplotlib import font_manager, rc_context

from vsop.errors import VsopError
from vsop.results.charts.bars import MAX_BARS, bar_chart, paired_chart
from vsop.results.charts.before_after import change_chart
from vsop.results.charts.captions import unquoted
from vsop.results.charts.lines import line_chart
from vsop.results.charts.rule_pictures import rule_chart
from vsop.results.table import Chart, Table
from vsop.results.writing import atomic_write

_MAX_PANELS = 4
_KINDS = {
    "bars": bar_chart,
    "paired": paired_chart,
    "change": change_chart,
    **dict.fromkeys(("rules", "scatter", "network"), rule_chart),
}
# Those that are installed supply the letters that the first lacks.
_FONTS = (
    *("DejaVu Sans", "Noto Sans CJK JP", "IPAexGothic", "Hiragino Sans", "Yu Gothic"),
    *("Microsoft YaHei", "Malgun Gothic", "Arial Unicode MS"),
)
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a name with dollar signs is text
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "vsop",
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "0.6",
    "axes.axisbelow": True,
    "grid.color": "0.9",
    "legend.frameon": False,
}


def write_chart(table: Table, path: str | Path) -> None:
    """Draws what `table.chart` says, or that of the table's `display` if it has one.

    Without a chart, text and item sets label bars, and each column of numbers gets a panel.
    """
    title, notes = table.title.removesuffix(":"), table.notes
    if table.display is not None and table.display.chart:
        table = table.display
    chart = table.chart or _guess(table)
    if {"item", "label"} <= set(table.columns):
        chart = chart._replace(names={row["item"]: row.label for row in table if row.label})
    # The empty set is a row of many tables, but no finding.
    named = [table.columns.index(column) for column in chart.labels]
    rows = [row for row in table.rows if not named or any(row[at] != () for at in named)]
    if not rows:
        raise VsopError(f"there are no rows to draw in {path}", "; ".join(notes))
    draw = line_chart if chart.along else _KINDS[chart.kind]
    installed = set(font_manager.get_font_names())
    style: Any = _STYLE | {"font.family": [font for font in _FONTS if font in installed]}
    kind = Path(path).suffix.lower()[1:]
    with rc_context(style), warnings.catch_warnings(), atomic_write(path) as temporary:
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = draw(Table(table.columns, rows, title=unquoted(title, chart)), chart)
        metadata = {"Date": None} if kind == "svg" else None
        figure.savefig(temporary, format=kind, dpi=150, metadata=metadata, bbox_inches="tight")


def _is_number(cell: object) -> bool:
    return isinstance(cell, Real | Decimal) and not isinstance(cell, bool)


def _guess(table: Table) -> Chart:
    labels, measures = [], []
    for index, column in enumerate(table.columns):
        cells = [row[index] for row in table.rows[:MAX_BARS] if row[index] is not None]
        if any(isinstance(cell, str | tuple) for cell in cells):
            labels.append(column)
        elif cells and all(map(_is_number, cells)) and column not in ("rank", "record"):
            measures.append(column)
    if table.rows and not measures:
        raise VsopError("the table has no numbers to draw", "write it to a .csv file")
    if not labels and len(measures) > 1 and isinstance(table[0][measures[0]], int):
        labels.append(measures.pop(0))  # such as a size, beside its count
    return Chart(tuple(labels), tuple(measures[:_MAX_PANELS]))
