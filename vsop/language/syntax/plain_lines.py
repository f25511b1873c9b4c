"""A short cut for long scripts, which are mostly lines that need no context.

Such a line is cut into tokens by one regular expression, and a sum that is written out, as in
`A = A + 3 p q - r`, is one token. Any other line is left to the lexer.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Container
from functools import cache, lru_cache, partial
from itertools import pairwise
from typing import Any

from vsop.language.registry import FUNCTIONS, METHODS
from vsop.language.syntax.parser import tree_of
from vsop.language.syntax.scanner import scanner, sum_words
from vsop.language.syntax.tables import tables
from vsop.language.syntax.tree import Line, Statement, Token, Tree
from vsop.language.syntax.words import keywords
from vsop.limits import MAX_NESTING

_Test = Callable[[str], bool]

MOST_HELD = 4000  # lines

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


@lru_cache(maxsize=1024)
def _shape(kinds: tuple[Any, ...]) -> tuple[Tree | None, tuple[int, ...]]:
    """The tree, and the places of the registers that would be calls if they named functions."""
    pairs = [*pairwise(kinds)]
    if None in kinds or ("NAMES", "METHOD") in pairs or ("NAMES", "METHOD_CALL") in pairs:
        return None, ()  # a method belongs to the last name of a run alone
    calls = (place for place, pair in enumerate(pairs) if pair == ("REGISTER", "OPEN"))
    return tree_of(kinds), tuple(calls)


def _tokens(line: Line, kinds: tuple[str, ...], texts: list[str], column: int) -> list[Token]:
    tokens = []
    for kind, text in zip(kinds, texts, strict=True):
        column = max(column, line.text.find(text, column))
        tokens.append(Token(kind, text[: len(line.text) - column], line, column))
        column += len(tokens[-1].text)
    return tokens


def _statement(line: Line, text: str, column: int, is_function: _Test) -> Statement | None:
    first: tuple[str, ...] = ()
    texts: list[str] = []
    if found := _FIRST_WORD(text):
        texts = [word for word in found.groups() if word]
        first = ("SYMBOL",) if found[3] else ("PRINT", "SWITCH")[: len(texts)]
        text = text[found.end() :]
        if found[3] and "(" in text:
            return None
    pieces = _split()(text)
    if "".join(pieces[::2]).strip(" \t"):
        return None
    kinds: tuple[Any, ...] = (*first, *map(_kind_of, pieces[1::2]))
    texts += pieces[1::2]
    tree, calls = _shape(kinds) if len(kinds) < 256 else _shape.__wrapped__(kinds)
    if tree is None or (calls and any(is_function(texts[place]) for place in calls)):
        return None
    return Statement(tree, texts, partial(_tokens, line, kinds, texts, column))


def plain_statements(line: Line, is_function: _Test) -> list[Statement] | None:
    """The statements of a plain line; None for any other line."""
    text = line.text
    if len(text) > MAX_NESTING and text.count("(") > MAX_NESTING:
        return None
    if "'" in text or '"' in text or not (";" in text or "#" in text):
        statement = _statement(line, text, 0, is_function)
        return None if statement is None else [statement]
    statements, column = [], 0
    for piece in text.partition("#")[0].split(";"):
        if piece.strip(" \t"):
            if (statement := _statement(line, piece, column, is_function)) is None:
                return None
            statements.append(statement)
        column += len(piece) + 1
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
            kinds, texts = ("REGISTER", "ASSIGN", "REGISTER", "SIGN", "SUM"), [name, "=", name]
            texts += ["+", terms]
            tree: Any = tree_of(kinds)
            return Statement(tree, texts, _tokens(Line(source, number, first), kinds, texts, 0))
        return None
