"""Association rules as a scatter plot of their measures, and as a network of their items.

Both number the first rules as the table orders them. Lengths are in inches: a network has to be
drawn at the scale for which its labels were laid out.
"""

import math
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from vsop.results.charts.captions import row_label
from vsop.results.charts.figure import LINE_HEIGHT, first_of
from vsop.results.charts.rule_network import RuleNetwork
from vsop.results.table import Chart, Table

MAX_POINTS = 50_000
MAX_LINKED = 20  # in a network on its own
MAX_NUMBERED = 10
_MOST_VECTOR_POINTS = 2_000  # more go into an SVG as one image
_WIDTH, _HEIGHT = 6.8, 3.8  # of the scatter plot
_SPREAD_FOR_LOG = 8  # of the supports
_BADGE = 0.24  # the room of a rule's number
_LIFT_COLOURS = LinearSegmentedColormap.from_list("lift", ["#f9dcae", "#ee9a4d", "#d9532c"])


def rule_chart(table: Table, chart: Chart) -> Figure:
    """The measures are support, confidence and lift."""
    most = MAX_LINKED if chart.kind == "network" else MAX_POINTS
    supports, confidences, lifts = (
        [row[index] for row in table.rows[:most]]
        for index in map(table.columns.index, chart.measures)
    )
    finite = [lift for lift in lifts if lift < 1e300] or [1]
    lifts = [min(lift, max(finite)) for lift in lifts]
    low, high = min(finite), max(finite)
    colours = ScalarMappable(
        Normalize(low, high) if low < high else Normalize(0, 2 * high), _LIFT_COLOURS
    )
    fills = colours.to_rgba(np.array(lifts))
    figure = Figure((1, 1))  # it is saved with all that sticks out of it
    top = 0.0
    if chart.kind != "network":
        panel = figure.add_axes((0, -_HEIGHT, _WIDTH, _HEIGHT))
        panel.set_title(_title(most, len(table)))
        _scatter(panel, supports, confidences, fills)
        _colour_bar(figure, colours, _WIDTH, 0, _HEIGHT)
        top = _key(figure, table, chart, -_HEIGHT - 0.7) - 0.6
    if chart.kind != "scatter":
        most = MAX_LINKED if chart.kind == "network" else MAX_NUMBERED
        network = RuleNetwork(table[:most], chart, split=False)
        if network.width > _WIDTH + 1.5:
            network = RuleNetwork(table[:most], chart, split=True)
        left = (_WIDTH - network.width) / 2
        panel = figure.add_axes((left, top - network.height, network.width, network.height))
        panel.set_title(f"{_title(most, len(table))}; a larger circle has more support", pad=12)
        network.draw(panel, fills[:most])
        if chart.kind == "network":
            _colour_bar(figure, colours, left + network.width, 0, min(max(network.height, 1.2), 3))
    return figure


def _title(most: int, count: int) -> str:
    return first_of(most, count, "rules").capitalize() or f"{count:,} rule{'s' * (count != 1)}"


def _colour_bar(
    figure: Figure, colours: ScalarMappable, left: float, top: float, height: float
) -> None:
    figure.colorbar(
        colours, figure.add_axes((left + 0.25, top - height, 0.16, height)), label="lift"
    )


def _scatter(panel: Axes, xs: list[float], ys: list[float], colours: Any) -> None:
    many = len(xs) > _MOST_VECTOR_POINTS
    # The first rules are drawn last, on top.
    panel.scatter(
        xs[::-1],
        ys[::-1],
        10 if many else 30,
        colours[::-1],
        edgecolors="0.35",
        linewidths=0 if many else 0.4,
        rasterized=many,
    )
    if 0 < _SPREAD_FOR_LOG * min(xs) < max(xs):
        panel.set_xscale("log")
        panel.xaxis.set_major_locator(
            LogLocator(subs=(1, 2, 5) if max(xs) < 1000 * min(xs) else (1,))
        )
        panel.minorticks_off()
    panel.margins(0.1)
    panel.set(xlabel="support", ylabel="confidence")
    for axis, (low, high) in ((panel.xaxis, panel.get_xlim()), (panel.yaxis, panel.get_ylim())):
        ticks = [t for t in axis.get_majorticklocs() if max(low, 0) <= t <= min(high, 1.0001)]
        axis.set_ticks(ticks, [f"{100 * tick:.4g}%" for tick in ticks])
    panel.grid()
    numbered = list(zip(xs[:MAX_NUMBERED], ys[:MAX_NUMBERED], strict=True))
    shares = (panel.transScale + panel.transLimits).transform(numbered)
    points = [(_WIDTH * x, _HEIGHT * y) for x, y in shares]
    # Each number takes the nearest cell of a grid that has neither a number nor a numbered point.
    across, up = (range(1, int(length / _BADGE)) for length in (_WIDTH, _HEIGHT))
    cells = [(_BADGE * column, _BADGE * line) for column, line in product(across, up)]
    free = [
        cell for cell in cells if all(math.dist(cell, point) > 0.85 * _BADGE for point in points)
    ]
    for index, point in enumerate(points):
        x, y = min(free, key=lambda cell: math.dist(cell, point))
        free.remove((x, y))
        panel.annotate(
            str(index + 1),
            (xs[index], ys[index]),
            (x / _WIDTH, y / _HEIGHT),
            textcoords="axes fraction",
            ha="center",
            va="center",
            fontsize=8,
            bbox={"boxstyle": "round,pad=0.15", "color": "white", "alpha": 0.85},
            arrowprops={
                "arrowstyle": "-",
                "color": "0.25",
                "linewidth": 0.6,
                "shrinkA": 0,
                "shrinkB": 1,
            },
        )


def _key(figure: Figure, table: Table, chart: Chart, top: float) -> float:
    """Spells out the numbered rules, and gives the height at which that ends."""
    for number, row in enumerate(table[:MAX_NUMBERED], 1):
        label = row_label(row, chart.labels, chart, 100)
        figure.text(-0.1, top, str(number), ha="right", va="top", fontsize=9, color="0.3")
        figure.text(0, top, label, va="top", fontsize=9)
        top -= LINE_HEIGHT * (label.count("\n") + 1) + 0.02
    return top
