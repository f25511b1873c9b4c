"""Chances before and after a change: an arrow for each row, or for many records their spread."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from vsop.errors import VsopError
from vsop.results.charts.figure import BLUE, GREY, ORANGE, labelled_rows, numbers, titled
from vsop.results.table import Chart, Row, Table

MAX_ARROWS = 30
_BINS = [step / 40 for step in range(41)]


def change_chart(table: Table, chart: Chart) -> Figure:
    """The measures are the two chances. A first label `id` or `record` tells records apart."""
    if len(table) > MAX_ARROWS and chart.labels[0] in ("id", "record"):
        best: dict[object, Row] = {}
        for row in table:
            best.setdefault(row[chart.labels[0]], row)
        if len(best) > MAX_ARROWS:
            return _spread(list(best.values()), chart, table.title)
    changed = [row for row in table if row[chart.measures[1]] is not None]
    if not changed:
        raise VsopError("no record has a change to draw")
    return _arrows(Table(table.columns, changed, title=table.title), chart)


def _arrows(table: Table, chart: Chart) -> Figure:
    figure, (panel,), rows, places = labelled_rows(table, chart, MAX_ARROWS, [5.2], 0.34)
    befores, afters = (numbers(rows, measure) for measure in chart.measures)
    reached = [row.as_dict().get("reached", True) for row in rows]
    panel.scatter(befores, places, 30, "white", edgecolors=GREY, zorder=3, label="before")
    for did, colour, name in ((True, BLUE, "after"), (False, ORANGE, "after, not safely there")):
        own = [at for at in range(len(rows)) if bool(reached[at]) == did]
        if own:
            x, y = [afters[at] for at in own], [places[at] for at in own]
            panel.scatter(x, y, 30, colour, zorder=3, label=name)
        for at in own:
            start, end = (befores[at], places[at]), (afters[at], places[at])
            arrow = {"arrowstyle": "-|>", "color": colour, "shrinkA": 3, "shrinkB": 3}
            if abs(end[0] - start[0]) > 0.035:  # a shorter one would be all head
                panel.annotate("", end, start, arrowprops=arrow)
            for (x_end, y_end), side in zip(sorted([start, end]), (-1, 1), strict=True):
                panel.annotate(
                    f"{x_end:.0%}",
                    (x_end, y_end),
                    (6 * side, 0),
                    textcoords="offset points",
                    ha="left" if side > 0 else "right",
                    va="center",
                    fontsize=8,
                    color="0.3",
                    bbox={"color": "white", "pad": 0.5},
                )
    _chance_axis(panel, chart, 0.09)
    return figure


def _spread(rows: list[Row], chart: Chart, title: str) -> Figure:
    before, after = chart.measures
    changed = sum(row[after] is not None for row in rows)
    remark = f"each record's first suggestion; {changed:,} of {len(rows):,} records have one"
    figure = titled(8, 4.2, title, remark)
    panel = figure.subplots()
    afters = [row[before] if row[after] is None else row[after] for row in rows]
    for chances, colour, name in ((numbers(rows, before), GREY, "before"), (afters, BLUE, "after")):
        panel.hist(chances, _BINS, histtype="stepfilled", fc=(colour, 0.45), ec=colour, label=name)
    panel.set_ylabel("records")
    panel.yaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
    panel.grid(axis="y")
    _chance_axis(panel, chart, 0)
    return figure


def _chance_axis(panel: Axes, chart: Chart, margin: float) -> None:
    if chart.target is not None:
        name = f"target, {100 * chart.target:.3g}%"
        panel.axvline(chart.target, color="0.3", linestyle="--", linewidth=1, label=name, zorder=1)
    panel.set(xlim=(-margin, 1 + margin), xlabel="chance of the wanted class", xticks=_BINS[::10])
    panel.xaxis.set_major_formatter(PercentFormatter(1))
    panel.legend(
        loc="lower right",
        bbox_to_anchor=(1, 1),
        ncols=4,
        borderaxespad=0,
        fontsize=9,
        columnspacing=1,
        handletextpad=0.4,
    )
