"""The items that a caller means by a value, or by names of items and columns."""

from collections.abc import Iterable

from vsop.algebra.value import Universe, Value
from vsop.data.schema import schema_of
from vsop.errors import VsopError, suggestion

type Items = Value | str | Iterable[str]  # a value's symbols, or names of items and columns


def item_names(universe: Universe, items: Items) -> list[str]:
    """The names that `items` stands for. An unknown one is an error."""
    if isinstance(items, Value):
        return list(universe.value(items).support())
    names: list[str] = []
    for name in [items] if isinstance(items, str) else items:
        if name in universe:
            names.append(name)
        elif (members := column_items(universe, name)) is not None:
            names += members
        else:
            known = [*universe.numbers, *(key for key in universe.groups if isinstance(key, str))]
            raise VsopError(f"there is no item or column {name!r}", suggestion(name, known))
    return names


def column_items(universe: Universe, column: str) -> tuple[str, ...] | None:
    """The items of a column, named in any letter case. A one-hot column is its own item."""
    wanted = column.strip().casefold()
    keys = (key for key in (*universe.groups, *schema_of(universe).flags) if isinstance(key, str))
    matches = sorted(key for key in keys if key.casefold() == wanted)
    if not matches:
        return None
    key = column if column in matches else matches[0]
    return (*[key] * (key in schema_of(universe).flags), *universe.groups.get(key, ()))
