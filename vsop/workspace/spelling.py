"""Prints the names that are also keywords so that they read back."""

from collections.abc import Container

from vsop.algebra.names import quote
from vsop.algebra.symbols import SymbolTable


class Spelling:
    """A universe's `spell`. It quotes the `keywords`, but for those that were typed `bare`."""

    def __init__(self) -> None:
        self.keywords: Container[str] = ()
        self.bare: dict[str, bool] = {}

    def __call__(self, name: str) -> str:
        """The name as it is printed."""
        return quote(name, always=name in self.keywords and name not in self.bare)


def spelling_of(universe: SymbolTable) -> Spelling:
    """The spelling of a universe, which gets one if it has none."""
    spelling = universe.spell
    if not isinstance(spelling, Spelling):
        spelling = universe.spell = Spelling()
    return spelling
