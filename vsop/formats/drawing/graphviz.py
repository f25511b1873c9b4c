"""Draws a diagram with the Graphviz inside pygraphviz.

In SVG, the node numbered 5 has the class `n5`, and its edges `e5-0` and `e5-1`. The colours are
mid-tones on no background, so that a picture reads on light and dark pages alike.
"""

from __future__ import annotations

import html
import os
import re
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from vsop.analysis.nodes import ZERO
from vsop.formats.drawing.scene import Scene

EdgeLabels = Mapping[tuple[int, int], str]  # by node, and side: 0, 1 or TAG_SIDE
TAG_SIDE = 2  # the edge from a root's tag

_GREY, _BLUE, _AMBER, _GREEN, _RED = "#768390", "#3b82d6", "#c9820e", "#2f9e63", "#d9594c"
_STYLE = f"""\
  graph [bgcolor=transparent, nodesep=0.28, ranksep=0.36, pad=0.12, nslimit=20, mclimit=0.5,
    fontname=Helvetica, fontsize=11, fontcolor="{_GREY}"]
  node [shape=circle, width=0.42, height=0.42, margin=0.02, style=filled, penwidth=1.4,
    color="{_BLUE}", fillcolor="#e3effc", fontname=Helvetica, fontsize=14, fontcolor="#16202c"]
  edge [arrowhead=none, penwidth=1.6, fontname=Helvetica, fontsize=11, fontcolor="{_GREY}"]"""
_LEAF = 'shape=box, style="filled,rounded", width=0.38, height=0.34, margin="0.08,0.02"'
_LEAF_COLOURS = {-1: (_RED, "#fde8e5"), 0: (_GREY, "#eef1f4"), 1: (_GREEN, "#e0f5e9")}
_TAG = f'{_LEAF}, color="{_AMBER}", fillcolor="#fdf1d7", fontsize=13'
_MARGIN = f'shape=plaintext, style="", fontcolor="{_GREY}", fontsize=13'
_EDGES = (
    f'style=dashed, color="{_GREY}", penwidth=1.3',
    f'color="{_BLUE}"',
    f'color="{_AMBER}", weight=4',
)
_MOST_NODES_WITH_ZERO = 20  # beyond it, the many edges to the leaf 0 hide the others
_ONE_AT_A_TIME = threading.Lock()


def _quoted(text: str) -> str:
    """Graphviz reads backslash codes and HTML entities even in a quoted label."""
    return '"' + html.escape(text, quote=False).replace("\\", "\\\\").replace('"', '\\"') + '"'


def dot_source(scene: Scene, caption: str = "", edge_labels: EdgeLabels | None = None) -> str:
    """The diagram in the DOT language."""
    shown = scene.shown
    if len(scene.inner) > _MOST_NODES_WITH_ZERO and edge_labels is None:
        shown = [number for number in shown if number != ZERO or number in scene.tags()]
        caption = f"{caption}  Edges to 0 are left out.".strip()
    statements = [
        *([f"label={_quoted(caption)}"] if caption else []),
        *_nodes(scene, shown),
        *_rows(scene, shown),
        *_edges(scene, shown, edge_labels or {}),
    ]
    return "\n".join(["digraph diagram {", _STYLE, *(f"  {line}" for line in statements), "}\n"])


def _nodes(scene: Scene, shown: list[int]) -> Iterator[str]:
    for root, tag in scene.tags().items():
        yield f'tag{root} [label={_quoted(tag)}, class="tag{root}", {_TAG}]'
    for number in shown:
        text = scene.label(number)
        label, style = _quoted(text), ""
        if (weight := scene.nodes[number].weight) is not None:
            line, fill = _LEAF_COLOURS[(weight > 0) - (weight < 0)]
            style = f', {_LEAF}, color="{line}", fillcolor="{fill}"'
        elif number in scene.names:
            symbol = text and html.escape(text).replace("\\", "\\\\") + "<br/>"
            label = f'<{symbol}<font point-size="9">{scene.names[number]}</font>>'
            style = ", width=0.5, fixedsize=true, fontsize=12"
        elif not text:
            style = ", width=0.28, height=0.28, fixedsize=true"
        elif len(text) > 1:
            style = ", fontsize=11"
        yield f'n{number} [label={label}, class="n{number}"{style}]'


def _rows(scene: Scene, shown: list[int]) -> Iterator[str]:
    """One rank for the tags, for each symbol and for the leaves."""
    if tags := scene.tags():
        yield "{rank=source; edge [style=invis] " + " -> ".join(f"tag{n}" for n in tags) + "}"
    levels: dict[int, list[str]] = {}
    for number in shown:
        levels.setdefault(scene.nodes[number].level, []).append(f"n{number}")
    above = ""
    for level, members in levels.items():
        if scene.long_names:
            members.insert(0, f"row{level}")
            yield f"row{level} [label={_quoted(scene.rows.get(level, ''))}, {_MARGIN}]"
            yield f"row{level} -> {{{' '.join(members[1:])}}} [style=invis]"
        yield "{rank=same; " + " ".join(members) + "}"
        if above:
            yield f"{above} -> {members[0]} [style=invis, weight={100 * scene.long_names}]"
        above = members[0]


def _edges(scene: Scene, shown: list[int], labels: EdgeLabels) -> Iterator[str]:
    edges = [(f"tag{root}", root, (root, TAG_SIDE)) for root in scene.tags()]
    for number in scene.inner:
        children = enumerate(scene.nodes[number][1:3])
        edges += [(f"n{number}", child, (number, side)) for side, child in children]
    for start, end, (number, side) in edges:
        if end in shown:
            label = labels.get((number, side))
            style = _EDGES[side] + (f", label={_quoted(label)}" if label else "")
            yield f'{start} -> n{end} [class="e{number}-{side}", {style}]'


def render(source: str, form: str) -> bytes:
    """A DOT source as `svg` or `png`."""
    from pygraphviz import AGraph

    graph = AGraph(string=source)
    if form == "png":
        graph.graph_attr.update(bgcolor="white", dpi="144", size="40,40")
    with _quiet():
        picture: bytes = graph.draw(format=form, prog="dot")
    return picture


@contextmanager
def _quiet() -> Iterator[None]:
    """The bundled Fontconfig complains on standard error about any newer system's settings."""
    with _ONE_AT_A_TIME, open(os.devnull, "wb") as nowhere:
        usual = os.dup(2)
        try:
            os.dup2(nowhere.fileno(), 2)
            yield
        finally:
            os.dup2(usual, 2)
            os.close(usual)


def svg_element(source: str) -> str:
    """A DOT source as one `<svg>` element, which can stand alone or in a page."""
    svg = render(source, "svg").decode()
    # Titles would show Graphviz's own names as tooltips; ids would clash in a page of drawings.
    svg = re.sub(r"<title>.*?</title>\n|<!--.*?-->\n", "", svg[svg.index("<svg") :])
    return re.sub(r'<g id="\w+"', "<g", svg)
