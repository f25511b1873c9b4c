"""What the loads so far have settled about a universe's items, for later files and records."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from vsop.algebra.symbols import SymbolTable


class Ranges(NamedTuple):
    """How a column's numbers are grouped: a range starts at each cut, and `own` stand alone."""

    cuts: tuple[float, ...]
    own: tuple[float, ...]


class Schema(NamedTuple):
    """An attachment of a universe.

    Attributes:
        ranges: By column, for those whose numbers were put into ranges.
        words: The items that were read as words of a text.
        flags: The items that are one-hot columns of a table.
    """

    ranges: Mapping[str, Ranges] = {}
    words: frozenset[str] = frozenset()
    flags: frozenset[str] = frozenset()

    def merged(self, other: Schema) -> Schema:
        """This schema, and whatever `other` says that it does not."""
        ranges = {**other.ranges, **self.ranges}
        return Schema(ranges, self.words | other.words, self.flags | other.flags)


_EMPTY = Schema()


def schema_of(universe: SymbolTable) -> Schema:
    """The schema that a universe has now."""
    schema: Schema = universe.attachments.get(Schema, _EMPTY)
    return schema
