"""The errors that users see, and the search for what they probably meant."""

from collections.abc import Iterable
from typing import NamedTuple

SLIP = 0.83  # so alike that a word which is valid as it stands is taken for a typing error


class Place(NamedTuple):
    """A stretch of one line of source text. `number` counts from 1 and `column` from 0."""

    source: str
    number: int
    line: str
    column: int
    width: int


class VsopError(Exception):
    """Bad input or an exceeded limit: the cause, a likely fix, and the place in the source."""

    def __init__(self, message: str, hint: str = "", place: Place | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.place = place

    def __str__(self) -> str:
        return f"{self.message} ({self.hint})" if self.hint else self.message


class MemoryLimitError(VsopError):
    """A result needs more memory or nodes than the universe may use."""


def nearest(name: str, known: Iterable[str], cutoff: float = 0.65) -> str | None:
    """The known name closest to `name` in any letter case, if one is really near."""
    from difflib import get_close_matches

    spellings = {candidate.casefold(): candidate for candidate in known}
    matches = get_close_matches(name.casefold(), spellings, n=1, cutoff=cutoff)
    return spellings[matches[0]] if matches else None


def suggestion(name: str, known: Iterable[str]) -> str:
    """A hint that names the nearest known name, or no text."""
    match = nearest(name, known)
    return "" if match is None else f"did you mean {match}?"
