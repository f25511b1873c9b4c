"""Draws a diagram with box characters.

A 0-edge leaves its node on the left and a 1-edge on the right. Each node hangs on one vertical
line from its topmost parent, which makes a tree without crossings; the other parents join that
line. A leaf is repeated under each node that leads to it.
"""

from collections.abc import Iterator
from itertools import pairwise, zip_longest

from rich.cells import cell_len, set_cell_size

from vsop.drawing.canvas import Canvas
from vsop.drawing.scene import Scene
from vsop.limits import MAX_TERMINAL_COLUMNS, MAX_TERMINAL_NODES

_SIDES = (-1, 1)  # of the 0-edge and the 1-edge
_GAP = 2
_USUAL_COLUMNS = 80


def terminal_lines(scene: Scene) -> list[str]:
    """The lines of the drawing; none if it is too large to read in a terminal."""
    if len(scene.inner) > MAX_TERMINAL_NODES:
        return []
    lines = _Layout(scene).draw()
    return lines if max(map(cell_len, lines)) <= MAX_TERMINAL_COLUMNS else []


class _Layout:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.nodes = scene.nodes
        self.tags = scene.tags()
        roots = list(dict.fromkeys(root for _, root in scene.roots))
        # The tags are on level -1, and a leaf that is a root is on level 0.
        self.level = dict.fromkeys(roots, min(scene.rows, default=0))
        self.level |= {number: self.nodes[number].level for number in scene.inner}
        self.top = {root: -1 if root in self.tags else self.level[root] for root in roots}
        self.hanging: set[tuple[int, int]] = set()  # the edges of the tree, by node and side
        for number in scene.inner:
            for side, child in self._edges(number):
                if child not in self.top and not self.nodes.is_leaf(child):
                    self.top[child] = self.level[number]
                    self.hanging.add((number, side))
        self.order = [number for root in roots for number in self._left_to_right(root)]
        levels = sorted({*self.top.values(), *self.level.values()})
        self.rows = {
            level: [n for n in self.order if self.top[n] <= level <= self.level[n]]
            for level in levels
        }
        self.column = self._columns()

    def _edges(self, number: int) -> list[tuple[int, int]]:
        node = self.nodes[number]
        return [] if node.weight is not None else [*zip(_SIDES, node[1:3], strict=True)]

    def _left_to_right(self, number: int) -> Iterator[int]:
        children = dict(self._edges(number))
        for side in (-1, 0, 1):
            if not side:
                yield number
            elif (number, side) in self.hanging:
                yield from self._left_to_right(children[side])

    def _text(self, number: int) -> str:
        label = self.scene.names.get(number) or self.scene.label(number)
        return f"[{label}]" if self.nodes.is_leaf(number) else f"({label or ' '})"

    def _stub(self, number: int, side: int, child: int) -> int:
        """How far from its node an edge turns down; 0 if it runs straight to its child's line."""
        reach = _reach(self._text(number), side) + 2
        if self.nodes.is_leaf(child):
            return max(reach, _reach(self._text(child), -side) + 1)
        row = self.rows[self.level[number]]
        place = row.index(number)
        if row.index(child) != place + side:
            return reach
        # Two nodes that ran straight to the line between them would seem to lead to each other.
        opposite = row[place + 2 * side] if 0 <= place + 2 * side < len(row) else number
        level_with = self.level[opposite] == self.level[number] and opposite != number
        return reach if level_with and (-side, child) in self._edges(opposite) else 0

    def _extent(self, number: int, level: int, side: int) -> int:
        """The columns that a node, or the line above it, takes to one side on a level."""
        if level != self.level[number]:
            return _reach(self.tags[number], side) if level < 0 else 0
        extent = _reach(self._text(number), side)
        for edge_side, child in self._edges(number):
            if edge_side == side and (stub := self._stub(number, side, child)):
                extent = stub + self.nodes.is_leaf(child) * _reach(self._text(child), side)
        return extent

    def _columns(self) -> dict[int, int]:
        """Halfway between packing everything to the left, and to the right."""
        spaces = [
            (left, right, self._extent(left, level, 1) + _GAP + self._extent(right, level, -1))
            for level, row in self.rows.items()
            for left, right in pairwise(row)
        ]
        spaces.sort(key=lambda space: self.order.index(space[0]))
        least = dict.fromkeys(self.order, 0)
        for left, right, space in spaces:
            least[right] = max(least[right], least[left] + space)
        most = dict.fromkeys(self.order, max(least.values()))
        for left, right, space in reversed(spaces):
            most[left] = min(most[left], most[right] - space)
        return {number: (least[number] + most[number]) // 2 for number in self.order}

    def _tracks(self, level: int) -> tuple[dict[tuple[int, int], int], int]:
        """How far below the level each edge with a stub ends or runs across, and the most."""
        stubs = [
            (number, side, child, self.column[number] + side * stub)
            for number in self.rows[level]
            if self.level[number] == level
            for side, child in self._edges(number)
            if (stub := self._stub(number, side, child))
        ]
        depths: dict[tuple[int, int], int] = {}
        taken: list[tuple[int, int, int, int]] = []  # depth, first and last column, target
        for number, side, child, x in sorted(stubs, key=lambda s: not self.nodes.is_leaf(s[2])):
            if self.nodes.is_leaf(child):
                first, last = (x + end * _reach(self._text(child), end) for end in _SIDES)
            else:
                first, last = sorted((x, self.column[child]))
            busy = {d for d, a, b, target in taken if a <= last and first <= b and target != child}
            depth = depths[number, side] = min(set(range(1, len(busy) + 2)) - busy)
            taken.append((depth, first, last, child))
        return depths, max(depths.values(), default=1)

    def draw(self) -> list[str]:
        depths: dict[tuple[int, int], int] = {}
        row_of: dict[int, int] = {}
        row = 0
        for level in self.rows:
            tracks, height = self._tracks(level)
            depths |= tracks
            row_of[level] = row
            row += height + 1
        canvas = Canvas()
        for number in self.order:
            y, x = row_of[self.level[number]], self.column[number]
            canvas.text(y, x, self._text(number))
            if number in self.tags:
                canvas.text(0, x, self.tags[number])
                canvas.line([(0, x), (y, x)], number, solid=True)
            for side, child in self._edges(number):
                turn = x + side * self._stub(number, side, child)
                across = y + depths.get((number, side), 0)
                corners = [(y, x), (y, turn), (across, turn)]
                if self.nodes.is_leaf(child):
                    canvas.text(across, turn, self._text(child))
                else:
                    end = self.column[child]
                    corners += (across, end), (row_of[self.level[child]], end)
                canvas.line(corners, child, solid=side > 0)
        names = self.scene.rows if self.scene.long_names or self.scene.names else {}
        margin = {row_of[level]: name for level, name in names.items()}
        width = max((cell_len(name) + 2 for name in names.values()), default=0)
        return [
            f" {set_cell_size(margin.get(y, ''), width)}{line}".rstrip()
            for y, line in enumerate(canvas.rows())
        ]


def _reach(text: str, side: int) -> int:
    """The columns that centred text takes on one side of its middle."""
    return (cell_len(text) - (side > 0)) // 2


def side_by_side(blocks: list[list[str]]) -> list[str]:
    """Blocks of lines next to one another; or below one another, if they would be too wide."""
    widths = [max(map(cell_len, block)) + 3 * _GAP for block in blocks]
    if sum(widths) > _USUAL_COLUMNS:
        return [line for block in blocks for line in ("", *block)][1:]
    rows = zip_longest(*blocks, fillvalue="")
    return ["".join(map(set_cell_size, row, widths, strict=True)).rstrip() for row in rows]
