"""Spells a picture in TikZ, with the places that Graphviz gives its nodes and edges."""

import json
import re
from typing import Any

from vsop.drawing.graphviz import render, unescaped

_OPENING = r"""% Compiles alone; or \input it in a document that has \usepackage{tikz}.
\ifdefined\tikzpicture\def\endvsop{}\else
  \documentclass[tikz,border=2pt]{standalone}\def\endvsop{\end{document}}\begin{document}
\fi
\begin{tikzpicture}[x=0.8pt, y=0.8pt, semithick, font=\small,
  symbol/.style={draw, circle, inner sep=1pt, minimum size=12pt},
  leaf/.style={draw, inner sep=3pt},
  note/.style={inner sep=2pt},
  zero/.style={dashed}, one/.style={}, marked/.style={line width=2.4pt}]
"""
_CLOSING = "\\end{tikzpicture}%\n\\endvsop\n"
_POINTS_PER_INCH = 72
_SPECIAL = {sign: "\\" + sign for sign in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"{\ttfamily\char34}",
    "-": "{-}",  # two in a row would join
}


def tikz_source(dot: str) -> str:
    """A DOT source as a `tikzpicture`, whose looks are a few styles at its top."""
    graph = json.loads(render(dot, "json0"))
    lines = [_node(node) for node in graph.get("objects", []) if "pos" in node]
    lines += [_edge(edge) for edge in graph.get("edges", []) if edge.get("style") != "invis"]
    if caption := graph.get("label"):
        lines.append(rf"\node[note] at ({graph['lp']}) {{{_text(caption)}}};")
    return _OPENING + "".join(f"  {line}\n" for line in lines) + _CLOSING


def _text(label: str) -> str:
    text = unescaped(label)
    return (
        f"${text}$" if re.fullmatch(r"[-+]?\d+", text) else text.translate(str.maketrans(_SPECIAL))
    )


def _node(node: dict[str, Any]) -> str:
    style = {"circle": "symbol", "ellipse": "symbol", "box": "leaf"}.get(node["shape"], "note")
    size = 0.8 * _POINTS_PER_INCH * float(node["height"])
    look = f"{style}, minimum size={size:.0f}pt"
    return rf"\node[{look}] (n{node['_gvid']}) at ({node['pos']}) {{{_text(node['label'])}}};"


def _edge(edge: dict[str, Any]) -> str:
    """Graphviz gives a start, and then two control points and an end for each curve."""
    start, *points = (f"({point})" for point in edge["pos"].split())
    points[-1] = f"(n{edge['head']})"
    curves = zip(points[::3], points[1::3], points[2::3], strict=True)
    path = "".join(f" .. controls {one} and {two} .. {end}" for one, two, end in curves)
    style = {"dashed": "zero", "bold": "marked"}.get(edge.get("style", ""), "one")
    return rf"\draw[{style}] {start}{path};"
