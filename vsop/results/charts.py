"""A table as a chart: bars for its rows, or lines along one of its columns."""

from __future__ import annotations

import math
import warnings
from decimal import Decimal
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vsop.algebra.names import printable, quote
from vsop.errors import VsopError
from vsop.results.table import Chart, Row, Table
from vsop.results.writing import atomic_write

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_BARS = 40
_MAX_PANELS = 4
_LONGEST_LABEL = 80
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a name with dollar signs is text
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "vsop",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "0.9",
}


def write_chart(table: Table, path: str | Path) -> None:
    """Draws the table into a .png or .svg file, with a panel for each measure.

    `table.chart` says what to draw. Without it, text and item sets label the bars, and columns of
    numbers are the measures. A column `X_ci` gives the error bars of `X`. If the table's `display`
    has a chart, that is drawn instead.
    """
    from matplotlib import rc_context

    if not table.rows:
        raise VsopError(f"there are no rows to draw in {path}", "; ".join(table.notes))
    title = printable(table.title.removesuffix(":"))
    if table.display is not None and table.display.chart:
        table = table.display
    chart = table.chart or _guess(table)
    kind = Path(path).suffix.lower()[1:]
    with rc_context(_STYLE), warnings.catch_warnings(), atomic_write(path) as temporary:
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = (_lines if chart.along else _bars)(table, chart, title)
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
    if not measures:
        raise VsopError("the table has no numbers to draw", "write it to a .csv file")
    return Chart(tuple(labels), tuple(measures[:_MAX_PANELS]))


def _labels(rows: list[Row], columns: tuple[str, ...]) -> tuple[str, list[str]]:
    """A heading, and each row's label. Columns that never change would only be in the way."""
    shown = [name for name in columns if len({row[name] for row in rows}) > 1] or columns[-1:]
    return " | ".join(shown), [" | ".join(_text(row[name]) for name in shown) for row in rows]


def _text(cell: Any) -> str:
    if cell is None or cell == ():
        return "-"
    return _short(printable(" ".join(map(quote, cell)) if isinstance(cell, tuple) else str(cell)))


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"


def _numbers(rows: list[Row], column: str) -> list[float]:
    cells = [row[column] if column in row.columns else None for row in rows]
    if any(cell is not None and abs(cell) > 1e300 for cell in cells):
        raise VsopError(f"the numbers in {column} are too large to draw", "write a .csv file")
    return [math.nan if cell is None else float(cell) for cell in cells]


def _panels(chart: Chart, height: float, title: str, *, sharey: bool) -> tuple[Figure, list[Axes]]:
    from matplotlib.figure import Figure

    figure = Figure((1.5 + 3.5 * len(chart.measures), height))
    panels = list(figure.subplots(1, len(chart.measures), sharey=sharey, squeeze=False)[0])
    figure.subplots_adjust(top=1 - 0.45 / height, wspace=0.12 if sharey else 0.3)
    if title:
        figure.suptitle(title, y=1 - 0.1 / height)
    return figure, panels


def _bars(table: Table, chart: Chart, title: str) -> Figure:
    rows = table[:MAX_BARS]
    cut = f" (the first {MAX_BARS} of {len(table):,} rows)" if len(table) > MAX_BARS else ""
    figure, panels = _panels(chart, 1.2 + 0.3 * len(rows), _short(title) + cut, sharey=True)
    for panel, measure in zip(panels, chart.measures, strict=True):
        errors = _numbers(rows, f"{measure}_ci") if f"{measure}_ci" in table.columns else None
        panel.barh(range(len(rows)), _numbers(rows, measure), xerr=errors, capsize=2)
        panel.set_xlabel(measure)
        panel.grid(axis="x")
    heading, labels = _labels(rows, chart.labels)
    panels[0].set_yticks(range(len(rows)), labels)
    panels[0].set(ylabel=heading, ylim=(len(rows) - 0.4, -0.6))
    return figure


def _lines(table: Table, chart: Chart, title: str) -> Figure:
    from matplotlib.ticker import MaxNLocator

    along = str(chart.along)
    heading, labels = _labels(list(table), chart.labels)
    series: dict[str, list[Row]] = {}
    for label, row in zip(labels, table, strict=True):
        series.setdefault(label, []).append(row)
    figure, panels = _panels(chart, 3.8, _short(title), sharey=False)
    for panel, measure in zip(panels, chart.measures, strict=True):
        for index, (label, rows) in enumerate(series.items()):
            style: dict[str, Any] = {"color": f"C{index}", "label": label}
            if rows[0][along] is None:  # it does not depend on what is swept
                panel.axhline(rows[0][measure], linestyle="--", linewidth=1, **style)
                continue
            rows.sort(key=lambda row: row[along])
            x, y, errors = (_numbers(rows, name) for name in (along, measure, f"{measure}_ci"))
            panel.plot(x, y, marker="os^v"[index // 10 % 4], markersize=4, **style)
            low, high = ([a + sign * b for a, b in zip(y, errors, strict=True)] for sign in (-1, 1))
            panel.fill_between(x, low, high, color=style["color"], alpha=0.12, linewidth=0)
        panel.set(xlabel=along, ylabel=measure)
        panel.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
        panel.grid()
    if chart.labels:
        panels[-1].legend(title=heading, loc="upper left", bbox_to_anchor=(1.02, 1), frameon=False)
    return figure
