"""Finds the terminals of the grammar in a line."""

from __future__ import annotations

import re
from collections.abc import Container
from functools import cache
from typing import Any

from vsop.language.syntax.parser import grammar
from vsop.limits import MAX_NESTING

_COMMON = ("NAMES", "REGISTER", "SIGN", "ASSIGN", "INTEGER", "MULTIPLY", "QUOTED")
_PLAIN = (*_COMMON, "OPEN", "CLOSE")
_CONTEXTUAL = ("NUMBER", "WORD", "SWITCH", "COMPARISON")


@cache
def _patterns() -> dict[str, str]:
    return {terminal.name: terminal.pattern.to_regexp() for terminal in grammar().terminals}


@cache
def scanner(*kinds: str) -> re.Pattern[str]:
    """Matches the next token, as a group named by its kind; by default, any usual kind.

    It always matches: `JOIN` is a final backslash, `EOL` the line's end and `BAD` all else.
    """
    usual = [kind for kind in dict.fromkeys([*_COMMON, *_patterns()]) if kind not in _CONTEXTUAL]
    choices = "|".join(f"(?P<{kind}>{_patterns()[kind]})" for kind in kinds or usual)
    return re.compile(rf"[ \t]*+(?:{choices}|(?P<JOIN>\\$)|(?P<EOL>$)|(?P<BAD>.))", re.DOTALL)


class PlainLines(dict[str, str | None]):
    """Reads whole lines that need no context, such as `A = A + 3 p q`, without a loop in Python.

    Long scripts are mostly such lines. As a dictionary, it gives the kind of a token's text.
    """

    def __init__(self, keywords: frozenset[str], functions: Container[str]) -> None:
        self._keywords = keywords
        self._functions = functions
        self._split = re.compile(f"({'|'.join(_patterns()[kind] for kind in _PLAIN)})").split

    def __missing__(self, text: str) -> str | None:
        if text[0].islower():
            return "NAMES" if self._keywords.isdisjoint(text.split()) else None
        match = scanner().match(text)
        kind = match.lastgroup if match and text not in self._functions else None
        if len(self) < 10_000:
            self[text] = kind
        return kind

    def cut(self, text: str) -> tuple[tuple[Any, ...], list[str]] | None:
        """The kinds and the texts of the tokens of a plain line; None for any other line."""
        if text.count("(") > MAX_NESTING:
            return None
        pieces = self._split(text if "'" in text else text.partition("#")[0].rstrip("; \t"))
        texts = pieces[1::2]
        if not texts or "".join(pieces[::2]).strip(" \t"):
            return None
        kinds = tuple(map(self.__getitem__, texts))
        return None if None in kinds else (kinds, texts)
