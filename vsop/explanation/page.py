"""Explained steps, as text and as a page to step through."""

import html
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from importlib.resources import files
from pathlib import Path
from string import Template

from rich.cells import cell_len

from vsop.algebra.value import Value
from vsop.drawing.graphviz import EdgeLabels, dot_source, svg_element
from vsop.drawing.plot import Drawing
from vsop.drawing.scene import Scene, visible
from vsop.errors import VsopError
from vsop.limits import MAX_DRAWN_NODES
from vsop.results.writing import atomic_write

_WIDEST_TEXT = 56


def node_parts(number: int) -> list[str]:
    """The classes of a node in a picture, of its edges, and of leaves repeated at their ends."""
    return [f"n{number}", *(f"{kind}{number}-{side}" for kind in ("e", "end") for side in (0, 1))]


@dataclass
class Step:
    """One line of the text, and one state of the page.

    A part of a picture is named by its panel and class, as in `0 n5`.

    Attributes:
        kind: The name of what happens, such as `cache hit`.
        text: The call or the edge, and what came of it.
        reason: The rule, in a few words.
        detail: The same in sentences, for the page.
        lead: The lines that place it in the tree of steps.
        focus: The parts that this step lights up.
        marks: How parts look from now on: `shown`, `plain` (no label), `cut`, `faint` or `hidden`.
        labels: What edges say from now on.
    """

    kind: str
    text: str
    reason: str
    detail: str
    lead: str = ""
    focus: list[str] = field(default_factory=list)
    marks: dict[str, str] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)


@dataclass
class Panel:
    """One picture of the page. `edge_labels` keeps room for the labels that steps will set."""

    title: str
    picture: Scene | Drawing
    edge_labels: EdgeLabels | None = None

    @property
    def drawable(self) -> bool:
        """Whether it is small enough to draw."""
        picture = self.picture
        return (
            picture.drawable
            if isinstance(picture, Drawing)
            else len(picture.inner) <= MAX_DRAWN_NODES
        )

    def html(self) -> str:
        """The picture under its title."""
        if not self.drawable:
            raise VsopError(
                f"the page would draw more than the {MAX_DRAWN_NODES} nodes that can be read",
                "read the steps as text, or explain a smaller case",
            )
        if isinstance(self.picture, Drawing):
            svg = self.picture.svg()
        else:
            svg = svg_element(dot_source(self.picture, edge_labels=self.edge_labels))
        title = html.escape(self.title)
        return f"<figure><figcaption>{title}</figcaption>{svg}</figure>"


@dataclass(repr=False)
class Explanation:
    """The steps of an operation or a search. `str` gives them as text.

    Attributes:
        title: What is explained.
        value: The result that the steps arrive at.
        before: The lines of text above the steps, and `after`, those below them.
        start: The page's first state, before any step.
    """

    title: str
    value: Value
    before: Sequence[str]
    steps: Sequence[Step]
    after: Sequence[str]
    panels: Sequence[Panel]
    start: Step

    def __str__(self) -> str:
        return "\n".join([*self.before, "", *self._step_lines(), "", *self.after])

    __repr__ = __str__

    def _step_lines(self) -> Iterator[str]:
        texts = [step.lead + step.text for step in self.steps]
        width = max((size for size in map(cell_len, texts) if size <= _WIDEST_TEXT), default=0)
        for text, step in zip(texts, self.steps, strict=True):
            yield f" {text}{' ' * (width - cell_len(text))}   {step.reason}".rstrip()

    def html(self) -> str:
        """One self-contained page, stepped through with the arrow keys."""
        steps: list[Mapping[str, object]] = [asdict(step) for step in (self.start, *self.steps)]
        template = Template(files(__package__).joinpath("page.html").read_text(encoding="utf-8"))
        return template.substitute(
            title=html.escape(visible(self.title)),
            panels="\n".join(panel.html() for panel in self.panels),
            steps=json.dumps(steps).replace("<", "\\u003c"),  # so that no text can end the script
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the page to an `.html` file, or the text to a `.txt` file, all or nothing."""
        suffix = Path(path).suffix.lower()
        if suffix not in (".html", ".htm", ".txt"):
            raise VsopError(f"cannot write the steps into {path}", "end the name in .html or .txt")
        content = f"{self}\n" if suffix == ".txt" else self.html()
        with atomic_write(Path(path).expanduser()) as temporary:
            temporary.write_text(content, encoding="utf-8")

    @property
    def drawable(self) -> bool:
        """Whether it is small enough to have a page."""
        return all(panel.drawable for panel in self.panels)

    def _repr_html_(self) -> str | None:
        if not self.drawable:
            return None
        page = html.escape(self.html())
        return (
            f'<iframe srcdoc="{page}" sandbox="allow-scripts" width="100%" height="680"></iframe>'
        )
