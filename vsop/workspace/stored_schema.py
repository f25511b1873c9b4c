"""The schema in a workspace file. Format 1 has only its ranges, words and flags."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from vsop.algebra.decimals import exact_decimal
from vsop.data.prices import PriceCounts, count_prices
from vsop.data.schema import Ranges, Schema
from vsop.errors import VsopError
from vsop.workspace.archive import Archive, DamageError, Member

_PRICE_ARRAYS = ("item.i32", "price.i32", "count.i64")


def describe_schema(schema: Schema) -> tuple[dict[str, Any], dict[str, Member]]:
    """Header entries and members."""
    header = {
        name: sorted(part) if isinstance(part, frozenset) else part
        for name, part in schema._asdict().items()
    }
    header["prices"] = [[own.source, own.items, [*map(str, own.prices)]] for own in schema.prices]
    members: dict[str, Member] = {
        f"prices/{number}/{name}": array
        for number, own in enumerate(schema.prices)
        for name, array in zip(_PRICE_ARRAYS, (own.item, own.price, own.count), strict=True)
    }
    return header, members


def read_schema(archive: Archive, symbols: Callable[[Any], list[str]]) -> Schema:
    """What `describe_schema` was given. `symbols` checks a list of names."""

    def part(name: str, kind: type) -> Any:
        found = archive.header.get(name, kind())
        archive.require(type(found) is kind, f"its {name} are not valid")
        return found

    def texts(found: Any) -> tuple[str, ...]:
        are_texts = type(found) is list and all(type(text) is str for text in found)
        archive.require(are_texts, "its schema is not valid")
        return tuple(found)

    labels, readings = part("labels", dict), part("readings", dict)
    texts([*labels.values(), *readings.values()])
    prices = enumerate(part("prices", list))
    return Schema(
        {column: _ranges(archive, bounds) for column, bounds in part("ranges", dict).items()},
        frozenset(symbols(part("words", list))),
        frozenset(symbols(part("flags", list))),
        {column: texts(values) for column, values in part("orders", dict).items()},
        labels,
        readings,
        tuple(_prices(archive, number, entry, symbols) for number, entry in prices),
        frozenset(texts(part("sources", list))),
    )


def _ranges(archive: Archive, bounds: Any) -> Ranges:
    match bounds:
        case [list(cuts), list(own)] if (
            all(type(bound) is float and math.isfinite(bound) for bound in cuts + own)
            and (cuts, own) == (sorted(cuts), sorted(own))
            and len({*cuts, *own}) == len(cuts + own)
        ):
            return Ranges(tuple(cuts), tuple(own))
    raise DamageError(archive.path, "a column's ranges are not valid")


def _prices(
    archive: Archive, number: int, entry: Any, symbols: Callable[[Any], list[str]]
) -> PriceCounts:
    item, price, count = (archive.array(f"prices/{number}/{name}") for name in _PRICE_ARRAYS)
    match entry:
        case [str(source), list(items), list(prices)] if (
            all(type(text) is str for text in prices)
            and len(item) == len(price) == len(count)
            and ((item >= 0) & (item < len(items)) & (price >= 0) & (price < len(prices))).all()
            and ((count > 0) & (count < 1 << 40)).all()
        ):
            with suppress(VsopError):
                amounts = [exact_decimal(text) for text in prices]
                return count_prices(source, symbols(items), amounts, item, price, count)
    raise DamageError(archive.path, "its prices are not valid")
