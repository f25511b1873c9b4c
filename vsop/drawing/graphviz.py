"""Draws a diagram with the Graphviz inside pygraphviz.

In SVG, the node numbered 5 has the class `n5`, and its edges `e5-0` and `e5-1`; a repeated
leaf at the end of one is `end5-0` or `end5-1`. The colours are mid-tones on no background, so that
a picture reads on light and dark pages alike.
"""

import html
import re
import sys
from collections.abc import Iterator, Mapping
from importlib.util import find_spec
from itertools import pairwise

from vsop.drawing.scene import Scene
from vsop.drawing.small_diagram import ZERO
from vsop.errors import VsopError

type EdgeLabels = Mapping[tuple[int, int], str]  # by node, and side: 0, 1 or TAG_SIDE
TAG_SIDE = 2  # the edge from a root's tag

_GREY, _BLUE, _AMBER, _GREEN, _RED = "#768390", "#3b82d6", "#c9820e", "#2f9e63", "#d9594c"
_STYLE = f"""\
  graph [bgcolor=transparent, nodesep=0.3, ranksep=0.36, pad=0.12, nslimit=4,
    fontname=Helvetica, fontsize=11, fontcolor="{_GREY}"]
  node [shape=circle, width=0.42, height=0.42, margin=0.02, ordering=out,
    style=filled, penwidth=1.4,
    color="{_BLUE}", fillcolor="#e3effc", fontname=Helvetica, fontsize=14, fontcolor="#16202c"]
  edge [arrowhead=none, penwidth=1.6, fontname=Helvetica, fontsize=11, fontcolor="{_GREY}"]"""
_BOX = 'shape=box, style="filled,rounded", width=0.38, height=0.34, margin="0.08,0.02"'
_LEAF_COLOURS = {-1: (_RED, "#fde8e5"), 0: (_GREY, "#eef1f4"), 1: (_GREEN, "#e0f5e9")}
_TAG = f'{_BOX}, color="{_AMBER}", fillcolor="#fdf1d7", fontsize=13'
_MARGIN = f'shape=plaintext, style="", ordering="", fontcolor="{_GREY}", fontsize=13'
_EDGES = (
    f'style=dashed, color="{_GREY}", penwidth=1.3, tailport=sw',
    f'color="{_BLUE}", tailport=se',
    f'color="{_AMBER}", weight=4',
)
_MOST_NODES_OVER_SHARED_LEAVES = 8  # beyond it, the long edges to the leaves hide the others
_MOST_NODES_WITH_ZEROS = 20
_RENDERER = (
    "import sys, pygraphviz; graph = pygraphviz.AGraph(string=sys.stdin.buffer.read().decode()); "
    "sys.stdout.buffer.write(graph.draw(format=sys.argv[1], prog='dot', args=sys.argv[2]))"
)
_OPTIONS = {"png": "-Gbgcolor=white -Gdpi=144 -Gsize=40,40"}


def dot_source(scene: Scene, caption: str = "", edge_labels: EdgeLabels | None = None) -> str:
    """The diagram in the DOT language."""
    graph = _Graph(scene, edge_labels or {})
    if graph.without_zero:
        caption = f"{caption}  Edges to 0 are left out.".strip()
    statements = [*([f"label={quoted(caption)}"] if caption else []), *graph.statements()]
    return "\n".join(["digraph diagram {", _STYLE, *(f"  {line}" for line in statements), "}\n"])


def _escaped(text: str) -> str:
    """Graphviz reads backslash codes and HTML entities in every kind of label."""
    return html.escape(text, quote=False).replace("\\", "\\\\").replace('"', "&quot;")


def unescaped(label: str) -> str:
    """The text that a label was made from."""
    return html.unescape(label.replace("\\\\", "\\"))


def quoted(text: str) -> str:
    """A text as a label."""
    return f'"{_escaped(text)}"'


class _Graph:
    def __init__(self, scene: Scene, labels: EdgeLabels) -> None:
        self.scene = scene
        self.labels = labels
        self.repeats_leaves = len(scene.inner) > _MOST_NODES_OVER_SHARED_LEAVES
        self.without_zero = len(scene.inner) > _MOST_NODES_WITH_ZEROS and not labels

    def statements(self) -> Iterator[str]:
        scene = self.scene
        if tags := scene.tags():
            for root, tag in tags.items():
                yield f'tag{root} [label={quoted(tag)}, class="tag{root}", {_TAG}]'
            yield "{rank=source; " + " ".join(f"tag{n}" for n in tags) + "}"
        roots = {root for _, root in scene.roots}
        placed = [n for n in scene.shown if n in roots or not self._repeated(n)]
        yield from (f'n{number} [class="n{number}", {self._look(number)}]' for number in placed)
        yield from self._rows(placed)
        yield from (self._edge(f"tag{root}", f"n{root}", root, TAG_SIDE) for root in tags)
        for number in scene.inner:
            for side, child in enumerate(scene.nodes[number][1:3]):
                if not self._repeated(child):
                    yield self._edge(f"n{number}", f"n{child}", number, side)
                elif child != ZERO or not self.without_zero:
                    yield f'leaf{number}_{side} [class="end{number}-{side}", {self._look(child)}]'
                    yield self._edge(f"n{number}", f"leaf{number}_{side}", number, side)

    def _repeated(self, number: int) -> bool:
        return self.repeats_leaves and self.scene.nodes.is_leaf(number)

    def _look(self, number: int) -> str:
        text = self.scene.label(number)
        label, style = quoted(text), ""
        if (weight := self.scene.nodes[number].weight) is not None:
            line, fill = _LEAF_COLOURS[(weight > 0) - (weight < 0)]
            style = f', {_BOX}, color="{line}", fillcolor="{fill}"'
        elif name := self.scene.names.get(number):
            label = f'<{text and _escaped(text) + "<br/>"}<font point-size="9">{name}</font>>'
            style = ", width=0.5, fixedsize=true, fontsize=12"
        elif not text:
            style = ", width=0.28, height=0.28, fixedsize=true"
        elif len(text) > 1:
            style = ", fontsize=11"
        return f"label={label}{style}"

    def _rows(self, placed: list[int]) -> Iterator[str]:
        """One rank for each symbol and for the leaves. Unseen edges keep them in order."""
        scene, nodes = self.scene, self.scene.nodes
        rows: dict[int, list[int]] = {}
        for number in placed:
            rows.setdefault(nodes[number].level, []).append(number)
        for level, row in rows.items():
            members = " ".join(f"n{number}" for number in row)
            if scene.long_names:
                yield f"row{level} [label={quoted(scene.rows.get(level, ''))}, {_MARGIN}]"
                members = f"row{level} -> {{{members}}} [style=invis]"
            yield f"{{rank=same; {members}}}"
        for above, below in pairwise(rows):
            children = {child for number in rows[above] for child in nodes[number][1:3]}
            if scene.long_names:
                yield f"row{above} -> row{below} [style=invis, weight=100]"
            elif children.isdisjoint(n for n in rows[below] if not self._repeated(n)):
                yield f"n{rows[above][0]} -> n{rows[below][0]} [style=invis, weight=0]"

    def _edge(self, start: str, end: str, number: int, side: int) -> str:
        label = self.labels.get((number, side))
        style = _EDGES[side] + (f", label={quoted(label)}" if label else "")
        return f'{start} -> {end} [class="e{number}-{side}", {style}]'


def render(source: str, form: str) -> bytes:
    """A DOT source as `svg`, `png`, `pdf`, or `json0`, which is its layout.

    Graphviz runs in a process of its own: it does not answer Ctrl-C, and its Fontconfig writes
    complaints about the system's settings to standard error.
    """
    if sys.platform == "emscripten" and form in ("svg", "json0"):
        from js import graphviz  # the playground's own Graphviz

        return str(graphviz(source, form)).encode()
    import subprocess

    if find_spec("pygraphviz") is None:
        raise ModuleNotFoundError("No module named 'pygraphviz'", name="pygraphviz")
    command = [sys.executable, "-P", "-c", _RENDERER, form, _OPTIONS.get(form, "")]
    done = subprocess.run(command, input=source.encode(), capture_output=True, check=False)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise VsopError("Graphviz could not draw the diagram", cause)
    return done.stdout


def svg_element(source: str) -> str:
    """A DOT source as one `<svg>` element, which can stand alone or in a page."""
    svg = render(source, "svg").decode()
    # Titles would show Graphviz's own names as tooltips; ids would clash in a page of drawings.
    svg = re.sub(r"<title>.*?</title>\n|<!--.*?-->\n", "", svg[svg.index("<svg") :])
    return re.sub(r'<g id="\w+"', "<g", svg)
