"""How names and integers are spelt, so that they read back and are safe in a terminal."""

import re
from functools import lru_cache

RESERVED = frozenset({"symbol", "print", "source", "autoexport", "exit", "quit", "help"})

_BARE = re.compile(r"[a-z][A-Za-z0-9_]*")
# Control characters, line separators, marks that reverse the direction of text, lone surrogates.
_UNSAFE = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
_MOST_PLAIN_DIGITS = 600  # Python can be set to refuse `str` and `int` from 640 digits on


def printable(text: str) -> str:
    r"""The text with each character that a terminal would obey spelt as `\u001b`."""
    if text.isprintable():
        return text
    return re.sub(_UNSAFE, lambda match: f"\\u{ord(match[0]):04x}", text)


@lru_cache(maxsize=1 << 14)
def quote(name: str, *, always: bool = False) -> str:
    r"""A symbol's name as it is typed: `milk`, `'whole milk'`, `'it''s'` or `'a'\u0009'b'`."""
    if not always and _BARE.fullmatch(name) and name not in RESERVED:
        return name
    inside = name.replace("'", "''")
    if not inside.isprintable():
        inside = re.sub(f"{_UNSAFE}+", lambda match: f"'{printable(match[0])}'", inside)
    return f"'{inside}'"


def unquote(spelling: str) -> str:
    """The name that `quote` would spell so."""
    pieces = re.findall(r"'((?:[^']|'')*)'|\\u(....)", spelling)
    return "".join(chr(int(code, 16)) if code else text.replace("''", "'") for text, code in pieces)


def integer_text(number: int) -> str:
    """All the decimal digits of an integer of any size."""
    if number.bit_length() < 3 * _MOST_PLAIN_DIGITS:
        return str(number)
    half = number.bit_length() * 3 // 20
    upper, lower = divmod(abs(number), 10**half)
    return "-" * (number < 0) + integer_text(upper) + integer_text(lower).zfill(half)


def read_integer(digits: str) -> int:
    """The integer of a decimal, `0x` or `0b` literal of any size."""
    if digits[1:2] in ("x", "X", "b", "B"):
        return int(digits, 0)
    if len(digits) <= _MOST_PLAIN_DIGITS:
        return int(digits)
    half = len(digits) // 2
    scale: int = 10**half
    return read_integer(digits[:-half]) * scale + read_integer(digits[-half:])
