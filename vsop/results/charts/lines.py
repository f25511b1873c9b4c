"""Lines along one column of a table."""

from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from vsop.results.charts.captions import row_labels
from vsop.results.charts.figure import numbers, text_width, titled
from vsop.results.table import Chart, Row, Table


def line_chart(table: Table, chart: Chart) -> Figure:
    """A panel for each measure, with a line for each label. A column `X_ci` gives a band."""
    along = str(chart.along)
    heading, labels = row_labels(list(table), chart)
    series: dict[str, list[Row]] = {}
    for label, row in zip(labels, table, strict=True):
        series.setdefault(label, []).append(row)
    legend_width = max(map(text_width, series)) + 0.8 if chart.labels else 0
    width = 1.5 + 3.5 * len(chart.measures) + legend_width
    figure = titled(width, max(3.6, 0.23 * len(series) + 0.8), table.title or heading)
    panels = figure.subplots(1, len(chart.measures), squeeze=False)[0]
    for panel, measure in zip(panels, chart.measures, strict=True):
        for index, (label, rows) in enumerate(series.items()):
            style: dict[str, Any] = {"color": f"C{index}", "label": label}
            if rows[0][along] is None:  # it does not depend on what is swept
                panel.axhline(rows[0][measure], linestyle="--", linewidth=1, **style)
                continue
            rows.sort(key=lambda row: row[along])
            x, y, errors = (numbers(rows, name) for name in (along, measure, f"{measure}_ci"))
            panel.plot(x, y, marker="os^v"[index // 10 % 4], markersize=4, **style)
            low, high = ([a + sign * b for a, b in zip(y, errors, strict=True)] for sign in (-1, 1))
            panel.fill_between(x, low, high, color=style["color"], alpha=0.12, linewidth=0)
        panel.set(xlabel=along, ylabel=measure)
        panel.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
        panel.grid()
    if chart.labels:
        panels[-1].legend(loc="upper left", bbox_to_anchor=(1.02, 1))
    return figure
