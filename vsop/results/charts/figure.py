"""What charts share: colours, titles, and a figure with a labelled line for each row."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from vsop.errors import VsopError
from vsop.results.charts.captions import row_labels, wrapped
from vsop.results.table import Chart, Row, Table

BLUE, ORANGE, GREY = "#2a6fb0", "#e08a2e", "#8a929b"
LINE_HEIGHT = 0.175  # inches
_TITLE_LETTER = 0.105  # inches


class RowFigure(NamedTuple):
    """A figure whose panels have a place on their y axis, in inches, for each of the rows."""

    figure: Figure
    panels: list[Axes]
    rows: list[Row]
    places: list[float]


def numbers(rows: Sequence[Row], column: str) -> list[float]:
    """A column's cells; NaN where there is none."""
    cells = [row[column] if column in row.columns else None for row in rows]
    if any(cell is not None and 1e300 < abs(cell) < math.inf for cell in cells):
        raise VsopError(f"the numbers in {column} are too large to draw", "write a .csv file")
    return [math.nan if cell is None else float(cell) for cell in cells]


def text_width(text: str, size: float = 10) -> float:
    """In inches."""
    font = FontProperties(size=size)
    lines = text.split("\n")
    return max(text_to_path.get_text_width_height_descent(t, font, False)[0] for t in lines) / 72


def titled(width: float, height: float, *titles: str) -> Figure:
    """A figure that lays itself out, with room for its title on top of `height`."""
    letters = int(width / _TITLE_LETTER)
    title = "\n".join(wrapped([text], letters, 3) for text in titles if text)
    figure = Figure((width, height + 0.23 * len(title.splitlines())), layout="constrained")
    if title:
        figure.suptitle(title)
    return figure


def first_of(shown: int, count: int, what: str) -> str:
    """Says what is left out, if anything is."""
    return f"the first {shown:,} of {count:,} {what}" if count > shown else ""


def labelled_rows(
    table: Table, chart: Chart, most: int, panel_widths: Sequence[float], least_height: float
) -> RowFigure:
    """A figure for the first rows of a table, each as high as its label needs."""
    rows = table[:most]
    heading, labels = row_labels(rows, chart)
    heights = [max(least_height, 0.12 + LINE_HEIGHT * (label.count("\n") + 1)) for label in labels]
    places = [end - height / 2 for end, height in zip(accumulate(heights), heights, strict=True)]
    width = max(map(text_width, labels)) + sum(panel_widths) + 0.3
    titles = table.title or heading, first_of(most, len(table), "rows")
    figure = titled(width, sum(heights) + 0.75 + 0.3 * (chart.kind != "bars"), *titles)
    panels = list(figure.subplots(1, len(panel_widths), sharey=True, squeeze=False)[0])
    panels[0].set_yticks(places, labels)
    panels[0].set_ylim(sum(heights) + 0.05, -0.05)
    for panel in panels:
        panel.tick_params(axis="y", length=0, pad=6)
        panel.grid(axis="x")
    return RowFigure(figure, panels, rows, places)
