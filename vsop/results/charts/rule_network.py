"""Rules as a network: arrows lead from the `if` items to a rule's circle, and on to its `then`."""

import math
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import Circle, FancyArrowPatch, FancyBboxPatch
from matplotlib.path import Path

from vsop.results.charts.captions import item_text, wrapped
from vsop.results.charts.figure import BLUE, GREY, text_width
from vsop.results.table import Chart, Row

_FONT_SIZE = 9
_NAME_WIDTH = 32  # in characters


class RuleNetwork:
    """Graphviz places the nodes so that none overlap. It gets their sizes, but none of their text.

    With `split`, an item has a box of its own on each side, so that there are just three columns.

    Attributes:
        width: In inches.
        height: The same.
    """

    def __init__(self, rules: Sequence[Row], chart: Chart, *, split: bool) -> None:
        import pygraphviz

        self.graph = pygraphviz.AGraph(directed=True, rankdir="LR", nodesep=0.12)
        self.graph.graph_attr.update(ranksep=1.1 if split else 0.8)
        self.graph.node_attr.update(label="", fixedsize="true")
        self.graph.edge_attr.update(arrowsize=0.6)
        self.texts: dict[str, str] = {}
        self.circles = [f"rule{number}" for number in range(len(rules))]
        boxes: dict[tuple[str, bool], str] = {}

        def box(name: str, is_then: bool) -> str:
            node = boxes.setdefault((name, split and is_then), f"item{len(boxes)}")
            text = self.texts[node] = wrapped([item_text(name, chart)], _NAME_WIDTH, 3)
            width, height = text_width(text, _FONT_SIZE) + 0.16, 0.26 + 0.15 * text.count("\n")
            self.graph.add_node(node, shape="box", width=width, height=height)
            return node

        supports = [rule[chart.measures[0]] for rule in rules]
        for number, (node, rule) in enumerate(zip(self.circles, rules, strict=True)):
            self.texts[node] = str(number + 1)
            diameter = max(0.4 * math.sqrt(supports[number] / (max(supports) or 1)), 0.22)
            self.graph.add_node(node, shape="circle", width=diameter, height=diameter)
            left, right = (rule[side] for side in chart.labels)
            self.graph.add_edges_from([(box(name, False), node) for name in left])
            self.graph.add_edges_from([(node, box(name, True)) for name in right])
        self.graph.layout(prog="dot")
        self.width, self.height = _point(self.graph.graph_attr["bb"])

    def draw(self, panel: Axes, colours: Any) -> None:
        """Draws it on a panel of just its size, with a colour for each rule."""
        panel.set(xlim=(0, self.width), ylim=(0, self.height))
        panel.set_axis_off()
        fills = dict(zip(self.circles, colours, strict=True))
        for node in self.graph.nodes():
            x, y = _point(node.attr["pos"])
            width, height = float(node.attr["width"]), float(node.attr["height"])
            if node in fills:
                shape: Any = Circle((x, y), width / 2, fc=fills[node], ec="0.35", lw=0.6)
            else:
                corner = x - width / 2, y - height / 2
                style = "round,pad=0,rounding_size=0.06"
                shape = FancyBboxPatch(corner, width, height, style, fc="#e8f0f8", ec=BLUE, lw=0.6)
            panel.add_patch(shape).set_clip_on(False)
            panel.text(x, y, self.texts[node], ha="center", va="center", fontsize=_FONT_SIZE)
        for edge in self.graph.edges():
            # The tip of the arrow, and then the points of a chain of cubic curves.
            tip, *points = map(_point, edge.attr["pos"].split())
            codes = [Path.MOVETO, *[Path.CURVE4] * (len(points) - 1)]
            colour = "0.15" if edge[0] in fills else GREY
            style_of_line: dict[str, Any] = {
                "color": colour,
                "linewidth": 0.7,
                "clip_on": False,
                "zorder": 0,
            }
            panel.add_patch(
                FancyArrowPatch(path=Path(points, codes), arrowstyle="-", **style_of_line)
            )
            head = FancyArrowPatch(
                points[-1],
                tip,
                arrowstyle="-|>",
                mutation_scale=11,
                shrinkA=0,
                shrinkB=0,
                **style_of_line,
            )
            panel.add_patch(head)


def _point(text: str) -> tuple[float, float]:
    """The last two numbers of a list that Graphviz gives in points, in inches."""
    x, y = text.split(",")[-2:]
    return float(x) / 72, float(y) / 72
