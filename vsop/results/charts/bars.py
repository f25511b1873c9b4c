"""Bars for the rows of a table: one for each measure, or a pair for two classes."""

import math
from collections import Counter
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from vsop.algebra.names import printable
from vsop.results.charts.captions import number_text, wrapped
from vsop.results.charts.figure import BLUE, ORANGE, labelled_rows, numbers
from vsop.results.table import Chart, Table

MAX_BARS = 40
_MOST_COUNTED = 25


def bar_chart(table: Table, chart: Chart) -> Figure:
    """A panel for each measure. A column `X_ci` gives the error bars of `X`."""
    if len(table) > MAX_BARS and chart.labels[1:] and chart.labels[0] == "user":
        table, chart = _by_users(table, chart)
    widths = [4.8 if len(chart.measures) == 1 else 2.6] * len(chart.measures)
    figure, panels, rows, places = labelled_rows(table, chart, MAX_BARS, widths, 0.3)
    for panel, measure in zip(panels, chart.measures, strict=True):
        values = numbers(rows, measure)
        errors = numbers(rows, f"{measure}_ci") if f"{measure}_ci" in table.columns else None
        lengths = [value if math.isfinite(value) else 0 for value in values]
        bars = panel.barh(places, lengths, 0.2, color=BLUE, xerr=errors, capsize=2)
        texts = ["" if math.isnan(value) else number_text(value) for value in values]
        panel.bar_label(bars, texts, padding=3, fontsize=8, color="0.3")
        _make_room(panel, values, 0.12 if len(panels) == 1 else 0.25)
        panel.set_xlabel(measure)
    return figure


def paired_chart(table: Table, chart: Chart) -> Figure:
    """Two measures side by side; as shares of `chart.totals`, if it has them."""
    figure, (panel,), rows, places = labelled_rows(table, chart, MAX_BARS, [5.2], 0.42)
    names = chart.legend or chart.measures
    for side, colour in enumerate((BLUE, ORANGE)):
        counts = [0 if math.isnan(n) else n for n in numbers(rows, chart.measures[side])]
        lengths = [count / chart.totals[side] for count in counts] if chart.totals else counts
        texts = [number_text(count) for count in counts]
        if chart.totals:
            texts = [f"{share:.1%} ({text})" for share, text in zip(lengths, texts, strict=True)]
        shifted = [place + 0.15 * (side - 0.5) for place in places]
        name = wrapped([printable(names[side])], 36, 1)
        # A legend passes over a label that starts with an underscore.
        bars = panel.barh(shifted, lengths, 0.14, color=colour, label=f" {name}")
        panel.bar_label(bars, texts, padding=3, fontsize=8, color="0.3")
    panel.margins(x=0.22)
    panel.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=not chart.totals))
    if chart.totals:
        panel.xaxis.set_major_formatter(PercentFormatter(1))
        panel.set_xticks(
            [tick for tick in panel.get_xticks() if 0 <= tick <= min(1, panel.get_xlim()[1])]
        )
    panel.set_xlabel("share of the records of each class" if chart.totals else "records")
    panel.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0)
    return figure


def _by_users(table: Table, chart: Chart) -> tuple[Table, Chart]:
    """In place of a few of many users' rows: how many users get each item."""
    user, item = map(table.columns.index, (chart.labels[0], chart.labels[-1]))
    users = len({row[user] for row in table.rows})
    if users == 1:
        return table, chart
    counts = Counter(row[item] for row in table.rows).most_common(_MOST_COUNTED)
    title = f"The commonest suggestions to {users:,} users"
    summary = Table((chart.labels[-1], "users"), counts, title=title)
    return summary, chart._replace(labels=summary.columns[:1], measures=("users",))


def _make_room(panel: Axes, values: Sequence[float], margin: float) -> None:
    """For the numbers beside the bars, and for those on the axis."""
    panel.margins(x=margin)
    whole = all(value.is_integer() for value in values if math.isfinite(value))
    panel.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10], integer=whole))
