"""A place in a script, with the tokens and the open brackets before it. It knows no keywords."""

import re
from typing import Any

from vsop.errors import VsopError
from vsop.language.syntax.scanner import scanner
from vsop.language.syntax.tree import Line, Token
from vsop.limits import MAX_NESTING

CLOSERS = {"(": ")", "{": "}", "[": "]"}

_INDEX = r"\[[ \t]*[A-Z0-9(]"
_UNSIGNED = r"0[xX][0-9a-fA-F]+|0[bB][01]+|(?:[0-9]*\.)?[0-9]+(?:[eE][+-]?[0-9]+)?"
_COST = rf"[ \t]*((?:-[ \t]*)?(?:{_UNSIGNED}))(?=[ \t]*\))"


class Cursor:
    """Reads tokens from the current line.

    Attributes:
        tokens: Those of the unfinished statement, without comments.
    """

    def __init__(self, source: str) -> None:
        self.tokens: list[Token] = []
        self._line = Line(source, 0, "")
        self._position = 0
        self._start = 0  # in `tokens`, of the innermost statement
        self._brackets: list[Token] = []

    def _next(self, *kinds: str) -> Token:
        """Reads a token of one of these kinds; by default, of the usual ones."""
        match: Any = scanner(*kinds).match(self._line.text, self._position)
        column, self._position = match.span(match.lastgroup)
        return Token(match.lastgroup, match[match.lastgroup], self._line, column)

    def _add(self, token: Token, kind: str) -> None:
        self.tokens.append(Token(kind, *token[1:]))

    def _ahead(self, pattern: str, position: int | None = None) -> re.Match[str] | None:
        start = self._position if position is None else position
        return re.compile(pattern).match(self._line.text, start)

    def _take(self, kind: str) -> bool:
        """Reads a token of this kind if one comes next."""
        start = self._position
        token = self._next(kind)
        if token.kind == kind:
            self.tokens.append(token)
        else:
            self._position = start
        return token.kind == kind

    def _head(self) -> str:
        """The kind of the first token of the innermost statement."""
        return self.tokens[self._start].kind if len(self.tokens) > self._start else ""

    def _last(self) -> str:
        """The kind of the last token of the innermost statement."""
        return self.tokens[-1].kind if len(self.tokens) > self._start else ""

    def _open(self, token: Token, kind: str) -> None:
        if len(self._brackets) >= MAX_NESTING:
            raise VsopError(f"brackets nest deeper than {MAX_NESTING:,}", "", token.place())
        if self._head() == "SYMBOL" and all(
            bracket.kind == "GROUP_OPEN" for bracket in self._brackets
        ):
            attached = self._line.text[token.column - 1 : token.column].strip(" \t,")
            if kind == "OPEN":
                kind = "COST_OPEN"
            elif kind == "BRACKET_OPEN" and not (attached and self._ahead(_INDEX, token.column)):
                kind = "GROUP_OPEN"
        if kind in ("BRACKET_OPEN", "COST_OPEN"):
            self._detach_last_name()
        self._add(token, kind)
        self._brackets.append(self.tokens[-1])
        if kind == "COST_OPEN" and (cost := self._ahead(_COST)):
            self._position = cost.end()
            self.tokens.append(Token("NUMBER", "".join(cost[1].split()), token.line, cost.start(1)))

    def _unclosed(self) -> VsopError:
        bracket = self._brackets[-1]
        hint = f"add {CLOSERS[bracket.text]}"
        return VsopError(f"this {bracket.text} is never closed", hint, bracket.place())

    def _in_bracket_of_earlier_line(self) -> bool:
        return bool(self._brackets) and self._brackets[-1].line is not self._line

    def _add_names(self, run: Token, start: int, end: int) -> None:
        """Adds the names in a stretch of a run."""
        if text := run.text[start:end].lstrip():
            column = run.column + end - len(text)
            self.tokens.append(Token("NAMES", text.rstrip(), run.line, column))

    def _detach_last_name(self) -> None:
        """A method, an index, a power or a cost belongs to the last name of a run alone."""
        if self._last() == "NAMES":
            run = self.tokens.pop()
            start = len(run.text) - len(run.text.rsplit(None, 1)[-1])
            self._add_names(run, 0, start)
            self._add_names(run, start, len(run.text))
