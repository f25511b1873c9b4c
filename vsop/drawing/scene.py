"""What a drawing shows, whichever way it is drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from rich.cells import cell_len

from vsop.algebra.names import integer_text
from vsop.algebra.plain_format import GAP, plain_pieces
from vsop.algebra.value import Value
from vsop.drawing.small_diagram import SmallDiagram

_LONGEST_NAME = 48
_LONGEST_NUMBER = 24
_WIDEST_NAME_IN_A_NODE = 4
_MOST_TERMS = 8
_LONGEST_FAMILY = 120


def visible(text: str) -> str:
    r"""The text with all that a terminal would obey, or XML refuse, spelt as `\u001b`."""
    return "".join(c if c.isprintable() else f"\\u{ord(c):04x}" for c in text)


def name_text(name: str) -> str:
    """An item's name, without its middle if it is very long."""
    text, half = visible(name), _LONGEST_NAME // 2
    return text if len(text) <= _LONGEST_NAME else f"{text[:half]}…{text[1 - half :]}"


def weight_text(weight: int) -> str:
    """A weight, without its middle if it is very long."""
    text = integer_text(weight)
    if len(text) <= _LONGEST_NUMBER:
        return text
    return f"{text[:6]}…{text[-3:]} ({len(text.lstrip('-'))} digits)"


def family_text(value: Value) -> str:
    """A value on one line: its first few terms, and how many there are if that is not all."""
    pieces = plain_pieces(value, weight_text, _MOST_TERMS)
    text = visible("".join(pieces).replace(GAP, " ").strip())
    count = value.count()
    if len(text) > _LONGEST_FAMILY:
        text = text[:_LONGEST_FAMILY].rsplit(" ", 1)[0]
    elif count <= _MOST_TERMS:
        return text
    return f"{text} … ({counted(count, 'term')})"


def counted(count: int, noun: str) -> str:
    """Such as `1 node` or `1,200 nodes`."""
    number = f"{count:,}" if count < 10**_LONGEST_NUMBER else weight_text(count)
    return f"{number} {noun}" + "s" * (count != 1)


@dataclass
class Scene:
    """Some roots, and all nodes under them.

    Attributes:
        roots: Each root with the tag that points at it, which may be empty.
        names: What the nodes are called, if a text refers to them.
    """

    nodes: SmallDiagram
    roots: Sequence[tuple[str, int]]
    names: Mapping[int, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.shown = self.nodes.under(root for _, root in self.roots)
        self.inner = [number for number in self.shown if not self.nodes.is_leaf(number)]
        levels = dict.fromkeys(self.nodes[number].level for number in self.inner)
        self.rows = {level: name_text(self.nodes.symbols[level]) for level in levels}
        self.long_names = max(map(cell_len, self.rows.values()), default=0) > _WIDEST_NAME_IN_A_NODE

    def label(self, number: int) -> str:
        """A leaf's weight, or a node's symbol unless the names are so long as to need a margin."""
        node = self.nodes[number]
        if node.weight is not None:
            return weight_text(node.weight)
        return "" if self.long_names else self.rows[node.level]

    def tags(self) -> dict[int, str]:
        """The tags of each root that has any, as one text."""
        tags: dict[int, list[str]] = {}
        for tag, root in self.roots:
            if tag:
                tags.setdefault(root, []).append(name_text(tag))
        return {root: ", ".join(texts) for root, texts in tags.items()}
