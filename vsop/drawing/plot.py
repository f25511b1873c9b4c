"""`plot`: the diagram of a value, of its digits, or of its BDD."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from rich.cells import cell_len, set_cell_size

from vsop.algebra.names import quote
from vsop.algebra.value import Value
from vsop.drawing.box_drawing import terminal_lines
from vsop.drawing.graphviz import dot_source, render, svg_element
from vsop.drawing.scene import Scene, counted, name_text
from vsop.drawing.small_diagram import (
    SmallDiagram,
    as_bdd,
    require_convertible,
    require_leaves,
    tagged_digits,
)
from vsop.drawing.tikz import tikz_source
from vsop.errors import VsopError
from vsop.limits import MAX_DRAWN_NODES
from vsop.results.writing import atomic_write, check_writable

_MOST_PROFILE_ROWS = 100
_LONGEST_BAR = 40


class Drawing:
    """A diagram. `str` draws it for a terminal, and a notebook shows it as a picture.

    One that is too large to read gives its nodes per level as its text, and has no picture.

    Attributes:
        levels: How many nodes each symbol has, from the top.
        caption: The size in words.
    """

    def __init__(
        self, scene: Scene | None, levels: Mapping[str, int], caption: str, compares: bool
    ) -> None:
        self._scene = scene
        self._compares = compares
        self.levels = levels
        self.caption = caption

    def __str__(self) -> str:
        if self._scene and (lines := terminal_lines(self._scene)):
            return "\n".join([*lines, self.caption])
        if self._scene:
            refusal = 'Too large for the terminal; into "f.svg" draws it.'
        else:
            refusal = f"Too large to read: at most {MAX_DRAWN_NODES} nodes are drawn."
        return "\n".join([self.caption, f"{refusal} Nodes per level:", *_profile(self.levels)])

    __repr__ = __str__

    @property
    def drawable(self) -> bool:
        """Whether it is small enough to have a picture."""
        return self._scene is not None

    def dot(self) -> str:
        """The picture's source, in Graphviz's DOT language."""
        if self._scene is None:
            size = sum(self.levels.values())
            raise VsopError(
                f"the diagram has {size:,} nodes, and at most {MAX_DRAWN_NODES} are drawn",
                "draw a part of it, or look for a smaller order with reorder",
            )
        return dot_source(self._scene, self.caption if self._compares else "")

    def svg(self) -> str:
        """The picture, as one `<svg>` element without a background."""
        return svg_element(self.dot())

    def png(self) -> bytes:
        """The picture, on white."""
        return render(self.dot(), "png")

    def pdf(self) -> bytes:
        """The picture, as a page of its own size."""
        return render(self.dot(), "pdf")

    def tikz(self) -> str:
        """The picture in black and white, for LaTeX."""
        return tikz_source(self.dot())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a `.svg`, `.png`, `.pdf`, `.tex` or `.dot` file, all or nothing."""
        forms = {".svg": self.svg, ".png": self.png, ".pdf": self.pdf, ".tex": self.tikz}
        form = (forms | {".dot": self.dot}).get(Path(path).suffix.lower())
        if form is None:
            hint = "end the name in .svg, .png, .pdf, .tex or .dot"
            raise VsopError(f"cannot draw into {path}", hint)
        check_writable(Path(path))
        content = form()
        with atomic_write(Path(path)) as temporary:
            temporary.write_bytes(content if isinstance(content, bytes) else str(content).encode())

    def _repr_svg_(self) -> str | None:
        return self.svg() if self.drawable else None


def plot(
    value: Value | Iterable[Value] | Mapping[str, Value],
    digits: bool = False,
    bdd: bool = False,
    over: Iterable[str] | None = None,
) -> Drawing:
    """Draws a value's ZDD: one row a symbol, dashed 0-edges, solid 1-edges, weights in the leaves.

    Args:
        value: What to draw. Several, in a list or by name, share their nodes in one diagram.
        digits: Draws one root for each digit of the weights in base -2, with leaves 0 and 1.
        bdd: Draws the ordinary BDD instead, and compares the sizes.
        over: The symbols that the BDD decides on; by default, all that are declared.
    """
    if over is not None and not bdd:
        raise VsopError("over names the symbols of a BDD", "add /bdd")
    values = _named(value)
    universe = next(iter(values.values())).universe
    tagged = values
    if digits:
        tagged = {
            f"{name} {worth}".strip(): digit
            for name, each in values.items()
            for worth, digit in tagged_digits(each).items()
        }
    require_leaves(tagged.values())
    counts = {universe.names[s]: n for s, n in universe.flatten(tagged.values()).symbols().items()}
    symbols = universe.in_order(counts)
    size = sum(counts.values())
    terms = " + ".join(counted(each.count(), "term") for each in values.values())
    caption = f"{counted(size, 'node')}, {terms}"
    if len(values) > 1 and not digits:
        apart = " + ".join(f"{each.node_count():,}" for each in values.values())
        caption = f"{counted(size, 'node')} together, {apart} apart"
    if bdd:
        require_convertible(size)
        symbols = universe.in_order(universe.numbers if over is None else set(over))
        if missing := counts.keys() - symbols:
            raise VsopError(f"over leaves out {quote(min(missing))}, which the value uses")
    elif size > MAX_DRAWN_NODES:
        return Drawing(None, {name: counts[name] for name in symbols}, caption, bdd)
    nodes = SmallDiagram(symbols)
    roots = nodes.copy_in(universe, tagged.values())
    if bdd:
        nodes, roots = as_bdd(nodes, roots)
        counts = Counter(symbols[nodes[number].level] for number in nodes.inner(roots))
        bdd_size = counted(sum(counts.values()), "node")
        caption = f"BDD over {counted(len(symbols), 'symbol')}: {bdd_size}. ZDD: {size:,}."
    small = sum(counts.values()) <= MAX_DRAWN_NODES
    scene = Scene(nodes, [*zip(tagged, roots, strict=True)]) if small else None
    return Drawing(scene, {name: counts[name] for name in symbols if name in counts}, caption, bdd)


def _named(given: Value | Iterable[Value] | Mapping[str, Value]) -> dict[str, Value]:
    """The values by their tags. One alone needs none, and those of a list are numbered."""
    if isinstance(given, Value):
        return {"": given}
    numbered = given.items() if isinstance(given, Mapping) else enumerate(given, 1)
    if not (values := {str(name): value for name, value in numbered}):
        raise VsopError("there is no value to draw")
    return values


def _profile(levels: Mapping[str, int]) -> list[str]:
    """A bar for each level; or, if there are many, for each run of levels."""
    names = list(levels)
    run = -(-len(names) // _MOST_PROFILE_ROWS) or 1
    rows = []
    for start in range(0, len(names), run):
        part = names[start : start + run]
        label = " .. ".join(map(name_text, dict.fromkeys((part[0], part[-1]))))
        rows.append((label, sum(levels[name] for name in part)))
    width = max((cell_len(label) for label, _ in rows), default=0)
    most = max((count for _, count in rows), default=1)
    return [
        f" {set_cell_size(label, width)}  {count:>{len(f'{most:,}')},} "
        + "▇" * -(-count * min(most, _LONGEST_BAR) // most)
        for label, count in rows
    ]
