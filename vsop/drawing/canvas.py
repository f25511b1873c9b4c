"""A grid of characters, on which lines join or cross."""

from collections import defaultdict
from itertools import pairwise

from rich.cells import cell_len

type Point = tuple[int, int]  # row and column

_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_SOLID = " │││─╯╮┤─╰╭├─┴┬┼"  # by the sum of the directions in which a line leaves the cell
_DASHED = _SOLID.translate(str.maketrans("│─", "╎╌"))


class Canvas:
    """Lines that lead to the same target join. Others cross, the vertical one on top."""

    def __init__(self) -> None:
        self._lines: dict[Point, dict[int, int]] = defaultdict(lambda: defaultdict(int))
        self._solid: set[tuple[Point, int]] = set()
        self._texts: dict[Point, str] = {}

    def text(self, row: int, middle: int, text: str) -> None:
        """Writes text around a column, over any lines."""
        width = cell_len(text)
        start = middle - width // 2
        for column in range(start, start + width):
            self._texts[row, column] = text if column == start else ""

    def line(self, corners: list[Point], target: int, *, solid: bool) -> None:
        """Draws a line through some corners, never upwards."""
        points = corners[:1]
        for row, column in corners[1:]:
            while points[-1] != (row, column):
                y, x = points[-1]
                points.append((y + (y < row), x + (x < column) - (x > column)))
        for here, there in pairwise(points):
            sideways = (_RIGHT, _LEFT) if there[1] > here[1] else (_LEFT, _RIGHT)
            out, back = (_DOWN, _UP) if there[0] > here[0] else sideways
            self._lines[here][target] |= out
            self._lines[there][target] |= back
        if solid:
            self._solid.update((point, target) for point in points)

    def _cell(self, point: Point) -> str:
        if point in self._texts or point not in self._lines:
            return self._texts.get(point, " ")
        target, directions = max(self._lines[point].items(), key=lambda line: line[1] & _UP)
        return (_SOLID if (point, target) in self._solid else _DASHED)[directions]

    def rows(self) -> list[str]:
        """All rows from row 0, starting at the leftmost column in use."""
        rows, columns = zip(*self._texts, *self._lines, strict=True)
        span = range(min(columns), max(columns) + 1)
        return ["".join(self._cell((y, x)) for x in span).rstrip() for y in range(max(rows) + 1)]
