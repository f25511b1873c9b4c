"""A short cut for long scripts, which are mostly lines that need no context.

Such a line is cut into tokens by one regular expression, and a sum that is written out, as in
`A = A + 3 p q - r`, is one token. Any other line is left to the lexer.
"""

import re
from collections.abc import Callable, Container, Sequence
from functools import cache, lru_cache, partial
from itertools import accumulate, pairwise
from operator import itemgetter
from typing import Any, NamedTuple

from vsop.language.registry import FUNCTIONS, METHODS
from vsop.language.syntax.parser import tree_of
from vsop.language.syntax.scanner import scanner, sum_words
from vsop.language.syntax.tables import tables
from vsop.language.syntax.tree import Line, Statement, Token, Tree
from vsop.language.syntax.words import keywords
from vsop.limits import MAX_NESTING

MOST_HELD = 4000  # lines
_MOST_LAYOUTS = 5000

_KINDS = (
    *("NAMES", "REGISTER", "SIGN", "ASSIGN", "INTEGER", "MULTIPLY", "QUOTED", "OPEN", "CLOSE"),
    *("METHOD", "STRING", "MEET", "EQUALITY", "ORDERING"),
)
_NAME = r"[a-z]\w*+"
# A whole term: a sign, a closing bracket or the end follows.
_TERM = rf"(?:\d{{1,30}}+|{_NAME})(?: ++{_NAME})*+(?= *+(?:[-+)]|$))"
_MORE_TERMS = rf"(?: *+[-+] *+{_TERM})++"
# Several terms can be added up first where a sum starts, or after a `+` between two operands.
_SUM_MAY_START = r"(?:(?<=[(=])|(?<=[(=] )|(?<=[\w)] \+ )|(?<=[\w)]\+)|^)"
_FIRST_WORD = re.compile(r" *(?:(print|\?)(?!\w) *(/ *[a-z]\w*)?|(symbol) ) *", re.ASCII).match
_ADDITION = re.compile(rf" *([A-Z]\w*) *= *\1((?: *+[-+] *+{_TERM})++)[ ;]*$", re.ASCII).match


@cache
def _split() -> Any:
    usual = "|".join(tables().patterns[kind] for kind in _KINDS)
    return re.compile(f"({_SUM_MAY_START}{_TERM}{_MORE_TERMS}|{usual})", re.ASCII).split


class _Kinds(dict[str, str | None]):
    """The kind of a token's text; None if only the lexer can tell."""

    def __missing__(self, text: str) -> str | None:
        if text[0].isalnum() and not text[0].isupper():
            words = sum_words(text)
            if not keywords().isdisjoint(words):
                return None
            if "+" in text or "-" in text:
                return "SUM"
            if len(words) > 1:
                return "NAMES"
        match: Any = scanner().match(text)
        kind = None if text in FUNCTIONS else match.lastgroup
        if kind == "METHOD":
            method = METHODS.get(text[1:])
            kind = method and ("METHOD_CALL" if method.parameter else kind)
        if len(self) < 20_000 and len(text) < 50:
            self[text] = kind
        return kind


_kind_of = _Kinds().__getitem__


class _Layout(NamedTuple):
    """Where the tokens of a plain statement stand in its line.

    Attributes:
        calls: The places of the registers that would be calls if they named functions.
    """

    tree: Tree
    kinds: tuple[str, ...]
    spans: list[slice]
    texts: Callable[[str], Sequence[str]]
    calls: list[int]

    def tokens(self, *line: Any) -> list[Token]:
        whole = Line(*line)
        spans = zip(self.kinds, self.spans, strict=True)
        return [Token(kind, whole.text[span], whole, span.start) for kind, span in spans]


def _layout(text: str, column: int) -> _Layout | None:
    """Of one statement, which starts at this column."""
    kinds: tuple[Any, ...] = ()
    spans = []
    if found := _FIRST_WORD(text):
        if found[3] and "(" in text:
            return None
        spans = [slice(column + a, column + b) for a, b in map(found.span, (1, 2, 3)) if b > 0]
        kinds = ("SYMBOL",) if found[3] else ("PRINT", "SWITCH")[: len(spans)]
        text, column = text[found.end() :], column + found.end()
    pieces = _split()(text)
    if "".join(pieces[::2]).strip(" \t"):
        return None
    kinds += tuple(map(_kind_of, pieces[1::2]))
    tree, calls = _shape(kinds) if len(kinds) < 256 else _shape.__wrapped__(kinds)
    if tree is None:
        return None
    ends = [*accumulate(map(len, pieces), initial=column)]
    spans += map(slice, ends[1:-1:2], ends[2::2], strict=True)
    texts = itemgetter(*spans) if len(spans) > 1 else lambda line: (line[spans[0]],)
    return _Layout(tree, kinds, spans, texts, calls)


@lru_cache(maxsize=1024)
def _shape(kinds: tuple[Any, ...]) -> tuple[Tree | None, list[int]]:
    pairs = [*pairwise(kinds)]
    if None in kinds or ("NAMES", "METHOD") in pairs or ("NAMES", "METHOD_CALL") in pairs:
        return None, []  # a method belongs to the last name of a run alone
    return tree_of(kinds), [at for at, pair in enumerate(pairs) if pair == ("REGISTER", "OPEN")]


def _layouts(text: str) -> list[_Layout] | None:
    """Of each statement of a plain line; None for any other line."""
    if text.count("(") > MAX_NESTING:
        return None
    pieces = [text] if "'" in text or '"' in text else text.partition("#")[0].split(";")
    layouts, column = [], 0
    for piece in pieces:
        if piece.strip(" \t"):
            if (layout := _layout(piece, column)) is None:
                return None
            layouts.append(layout)
        column += len(piece) + 1
    return layouts


# Generated lines mostly differ in their digits alone, and then their tokens stand alike.
_known_layouts: dict[str, list[_Layout] | None] = {}
_ALIKE = str.maketrans("023456789", "1" * 9)
_OTHER_BASE = re.compile("0[xXbB]").search  # there the digits decide where a number ends


def plain_statements(
    source: str, number: int, text: str, joints: tuple[int, ...], is_function: Callable[[str], bool]
) -> list[Statement] | None:
    """The statements of a plain line, which is given as the fields of a `Line`; else None."""
    if len(text) > 200 or _OTHER_BASE(text):
        layouts = _layouts(text)
    elif (key := text.translate(_ALIKE)) in _known_layouts:
        layouts = _known_layouts[key]
    else:
        layouts = _layouts(text)
        if len(_known_layouts) < _MOST_LAYOUTS:
            _known_layouts[key] = layouts
    if layouts is None:
        return None
    statements = []
    for layout in layouts:
        texts = layout.texts(text)
        if layout.calls and any(is_function(texts[place]) for place in layout.calls):
            return None
        tokens = partial(layout.tokens, source, number, text, joints)
        statements.append(Statement(layout.tree, texts, tokens))
    return statements


class Additions:
    """Holds back a run of lines `A = A + ...`, since many terms are quicker to add at once.

    Attributes:
        lines: Those that are held back.
    """

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._register = ""
        self._terms: list[str] = []

    def take(self, text: str) -> bool:
        """Holds a line back, if it goes on with the run."""
        found = _ADDITION(text)
        if not found or (self.lines and found[1] != self._register) or len(self.lines) >= MOST_HELD:
            return False
        self._register = found[1]
        self.lines.append(text)
        self._terms.append(found[2])
        return True

    def release(self, source: str, number: int, symbols: Container[str]) -> Statement | None:
        """Ends the run. It is one statement, unless a line has a keyword or a new name."""
        first, terms, name = self.lines[0], "0" + "".join(self._terms), self._register
        single, self.lines, self._terms = len(self.lines) == 1, [], []
        if single or name in FUNCTIONS:
            return None
        names = {word for word in set(sum_words(terms)) if word[0].islower()}
        if keywords().isdisjoint(names) and all(word in symbols for word in names):
            # An error is about the register or about all terms, so it marks the first line.
            kinds = ("REGISTER", "ASSIGN", "REGISTER", "SIGN", "SUM")
            line, tree = Line(source, number, first), tree_of(kinds)
            assert tree is not None
            tokens = [Token(kind, first, line, 0) for kind in kinds]
            return Statement(tree, (name, "=", name, "+", terms), tokens)
        return None
