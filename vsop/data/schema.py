"""What the loads so far have settled about a universe's items, for later files and records.

It imports nothing heavy, since a script that types a record may never load a file.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from vsop.algebra.symbols import SymbolTable

if TYPE_CHECKING:
    from vsop.data.prices import PriceCounts

_NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?", re.ASCII)


class Ranges(NamedTuple):
    """How a column's numbers are grouped: a range starts at each cut, and `own` stand alone."""

    cuts: tuple[float, ...]
    own: tuple[float, ...]

    def names(self) -> list[str]:
        """Such as `<28`, `[28,40)`, `40`, `(40,48)` and `>=48`, which cover every number."""
        names: list[str] = []
        low, is_closed = "", False
        for bound in sorted(self.cuts + self.own):
            high = repr(bound + 0.0).removesuffix(".0")
            names.append(f"{'[' if is_closed else '('}{low},{high})" if low else f"<{high}")
            low, is_closed = high, bound not in self.own
            if not is_closed:
                names.append(high)
        return [*names, f">{'=' if is_closed else ''}{low}" if low else "any"]

    def name_of(self, number: float) -> str:
        """The range that holds a number."""
        place = bisect_right(sorted(self.cuts + self.own), number) + bisect_left(self.own, number)
        return self.names()[place]


class Schema(NamedTuple):
    """An attachment of a universe. A column with a group but no ranges keeps its values.

    Attributes:
        ranges: By column, for those whose numbers were put into ranges.
        words: The items that were read as words of a text.
        flags: The items that are one-hot columns of a table.
        orders: By column, the values that `order` named, lowest first.
        labels: By item, its description.
        readings: By column, how a file has shown that it is read: `id`, `flag`, `mark`, a decimal
            mark, or the order of its dates, such as `dmy`.
        prices: How often each item was bought at each price, in all the orders loaded.
        sources: Every file that was loaded, by its full path.
    """

    ranges: Mapping[str, Ranges] = {}
    words: frozenset[str] = frozenset()
    flags: frozenset[str] = frozenset()
    orders: Mapping[str, tuple[str, ...]] = {}
    labels: Mapping[str, str] = {}
    readings: Mapping[str, str] = {}
    prices: tuple[PriceCounts, ...] = ()
    sources: frozenset[str] = frozenset()

    def merged(self, other: Schema) -> Schema:
        """This schema, and whatever `other` says that it does not."""
        priced = {counts.source for counts in self.prices}
        return Schema(
            {**other.ranges, **self.ranges},
            self.words | other.words,
            self.flags | other.flags,
            {**other.orders, **self.orders},
            {**other.labels, **self.labels},
            {**other.readings, **self.readings},
            (*self.prices, *(counts for counts in other.prices if counts.source not in priced)),
            self.sources | other.sources,
        )


_EMPTY = Schema()


def schema_of(universe: SymbolTable) -> Schema:
    """The schema that a universe has now."""
    schema: Schema = universe.attachments.get(Schema, _EMPTY)
    return schema


def ordered_items(universe: SymbolTable, column: str) -> tuple[str, ...]:
    """The declared items of a column from lowest to highest, or none if it has no order.

    Numbers and their ranges are always ordered. A word among them, such as `unknown`, is not.
    """
    schema, members = schema_of(universe), universe.groups.get(column, ())
    if column in schema.orders:
        values = list(schema.orders[column])
    elif column in schema.ranges:
        values = schema.ranges[column].names()
    else:
        values = [item[len(column) + 1 :] for item in members]
        values = sorted(filter(_NUMBER.fullmatch, values), key=float)
        if 2 * len(values) <= len(members):
            return ()
    return tuple(item for value in values if (item := f"{column}={value}") in universe)


def value_key(value: str) -> str:
    """The same text for `Cook` and `cook`, and for `1.50` and `1.5`."""
    is_fraction = "." in value and value[-1] == "0" and value.replace(".", "", 1).isdecimal()
    return value.rstrip("0").removesuffix(".") if is_fraction else value.casefold()


def record_item(universe: SymbolTable, name: str) -> str:
    """The item that a loaded row would have for a typed `column=value`; any other name as it is.

    So `age=22` is the range that holds 22. A value that is new to its column joins its group.
    """
    if name in universe or "=" not in name:
        return name
    columns = {key.casefold(): key for key in universe.groups if isinstance(key, str)}
    for cut in (found.start() for found in re.finditer("=", name)):
        if (column := columns.get(name[:cut].strip().casefold())) is None:
            continue
        value, ranges = name[cut + 1 :].strip(), schema_of(universe).ranges.get(column)
        if ranges is not None and _NUMBER.fullmatch(value):
            value = ranges.name_of(float(value))
        known = {value_key(item[len(column) + 1 :]): item for item in universe.groups[column]}
        item = known.get(value_key(value), f"{column}={value}")
        if item not in universe:
            universe.declare_group(column, [item])
        return item
    return name
