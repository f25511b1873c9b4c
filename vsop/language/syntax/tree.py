"""Tokens, and the syntax tree that refers to them by position."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from vsop.errors import Place, VsopError

# The kinds of token that end an operand which is more than a name or a number.
VALUE_ENDS = ("REGISTER", "CLOSE", "METHOD", "BRACE_CLOSE", "BRACKET_CLOSE")


class Line(NamedTuple):
    """One line of a script, without its line end; or several that backslashes join.

    Attributes:
        joints: The columns of the spaces that stand for those backslashes.
    """

    source: str
    number: int
    text: str
    joints: tuple[int, ...] = ()

    def place(self, column: int, width: int) -> Place:
        """A stretch of the text, as far as it is on one line of the script."""
        earlier = [joint for joint in self.joints if joint < column]
        start = earlier[-1] + 1 if earlier else 0
        text = self.text[start:]
        if len(earlier) < len(self.joints):
            text = self.text[start : self.joints[len(earlier)]] + "\\"
            width = min(width, start + len(text) - column)
        return Place(self.source, self.number + len(earlier), text, column - start, width)


class Token(NamedTuple):
    """A piece of a line. `kind` is a terminal of the grammar."""

    kind: str
    text: str
    line: Line
    column: int

    def place(self, last: Token | None = None) -> Place:
        """Where it stands; with `last`, up to the end of that token or of the line."""
        last = last or self
        end = last.column + len(last.text) if last.line is self.line else len(self.line.text)
        return self.line.place(self.column, end - self.column)


class Tree:
    """A rule of the grammar or a single token, covering the tokens `first` to `last`.

    A tree holds no text, so all statements with the same kinds of tokens share one.
    """

    __slots__ = ("children", "first", "last", "type")

    def __init__(self, type: str, children: list[Tree], position: int = -1) -> None:
        self.type = type
        self.children = children
        # A rule may match no token. Only the ends are read: a long list is rebuilt at each step.
        self.first = self.last = position
        for child in children:
            if child.first >= 0:
                self.first = child.first
                break
        for child in reversed(children):
            if child.last >= 0:
                self.last = child.last
                break


class Statement:
    """A tree, and the texts of the tokens that its positions refer to.

    Attributes:
        doubts: What is valid as a product of symbols, but reads like something else.
    """

    __slots__ = ("_tokens", "doubts", "texts", "tree")

    def __init__(
        self,
        tree: Tree,
        texts: Sequence[str],
        tokens: list[Token] | Callable[[], list[Token]],
        doubts: Sequence[VsopError] = (),
    ) -> None:
        self.tree = tree
        self.texts = texts
        self._tokens = tokens
        self.doubts = doubts

    @property
    def tokens(self) -> list[Token]:
        """The tokens with their places, which few statements ever need."""
        if callable(self._tokens):
            self._tokens = self._tokens()
        return self._tokens

    def text(self, node: Tree) -> str:
        """The source of a node, on one line."""
        pieces = []
        end = None
        for token in self.tokens[node.first : node.last + 1] if node.first >= 0 else []:
            pieces.append(token.text if end in (None, token.column) else " " + token.text)
            end = token.column + len(token.text)
        return "".join(pieces)

    def lines(self, node: Tree) -> str:
        """The source of a node, on the lines that it was written on."""
        tokens = self.tokens[node.first : node.last + 1]
        lines = [line.text for line in dict.fromkeys(token.line for token in tokens)]
        lines[-1] = lines[-1][: tokens[-1].column + len(tokens[-1].text)]
        return "\n".join(lines)[tokens[0].column :]

    def place(self, node: Tree) -> Place:
        """Where a node stands."""
        return self.tokens[node.first].place(self.tokens[node.last])
