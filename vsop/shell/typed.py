"""Reads text that is still being typed, with the language's own lexer. Nothing here raises."""

import re
from collections.abc import Container
from typing import NamedTuple

from vsop.errors import VsopError
from vsop.language.syntax.lexer import Lexer
from vsop.language.syntax.tree import Token

LONGEST_ANALYSED = 20_000  # characters; longer input is lexed once, and not at every key

_COPIED_PROMPT = re.compile(r"[ \t]*(?:vsop|\.\.\.)>(?: |$)")
_CLOSED = re.compile(r"""(?:[^'"#]++|'(?:[^']|'')*+'|"[^"]*+")*+""")


class Reading(NamedTuple):
    """The tokens of some text up to any error, and the lexer where it stopped."""

    tokens: list[Token]
    lexer: Lexer
    failed: bool


def read(text: str, declared: Container[str] = ()) -> Reading:
    """Lexes whole lines."""
    lexer = Lexer("", declared)
    tokens: list[Token] = []
    try:
        for line in text.split("\n"):
            for statement in lexer.feed(line):
                tokens += statement
    except VsopError:
        return Reading(tokens + lexer.tokens, lexer, True)
    return Reading(tokens + lexer.tokens, lexer, False)


def read_open(text: str, declared: Container[str] = ()) -> Reading:
    """Like `read`, but leaves the last statement open, so that the lexer says what is due."""
    return read(text + " \\", declared)


def open_tail(line: str) -> str:
    """The comment, or the quotation that is not closed, at the end of a line."""
    closed = _CLOSED.match(line)
    assert closed is not None  # the pattern matches no text too
    return line[closed.end() :]


def is_complete(text: str, declared: Container[str] = ()) -> bool:
    """Whether Enter runs the text. An error does, and so do two empty lines."""
    reading = read(text, declared)
    return reading.failed or not reading.lexer.unfinished or text.endswith("\n\n")


def without_prompts(text: str) -> str:
    """Only the input of a copied transcript; any other text as it is."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    copied = [line[match.end() :] for line in lines if (match := _COPIED_PROMPT.match(line))]
    return "\n".join(copied or lines)
