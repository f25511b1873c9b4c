"""Finds the terminals of the grammar in a line."""

import re
from functools import cache

from vsop.language.syntax.tables import tables

_COMMON = ("NAMES", "REGISTER", "SIGN", "ASSIGN", "INTEGER", "MULTIPLY", "QUOTED")
_CONTEXTUAL = ("NUMBER", "WORD", "SWITCH", "COMPARISON")


@cache
def scanner(*kinds: str) -> re.Pattern[str]:
    """Matches the next token, as a group named by its kind; by default, any usual kind.

    It always matches: `JOIN` is a final backslash, `EOL` the line's end and `BAD` all else.
    """
    patterns = tables().patterns
    usual = [kind for kind in dict.fromkeys([*_COMMON, *patterns]) if kind not in _CONTEXTUAL]
    choices = "|".join(f"(?P<{kind}>{patterns[kind]})" for kind in kinds or usual)
    return re.compile(rf"[ \t]*+(?:{choices}|(?P<JOIN>\\$)|(?P<EOL>$)|(?P<BAD>.))", re.DOTALL)


def sum_words(text: str) -> list[str]:
    """The signs, numbers and names of a `SUM` token."""
    return text.replace("+", " + ").replace("-", " - ").split()
