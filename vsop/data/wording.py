"""Phrases for notes and errors."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    """Such as `1 row` and `1,200 rows`."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def quoted(text: str) -> str:
    """A cell or a column name in double quotes, cut short if it is long."""
    return f'"{text}"' if len(text) <= 60 else f'"{text[:57]}..."'


def listed(texts: Sequence[str], most: int = 5) -> str:
    """The first few texts in quotes, and how many more there are."""
    shown = ", ".join(map(quoted, texts[:most]))
    return shown if len(texts) <= most else f"{shown} and {len(texts) - most:,} more"
