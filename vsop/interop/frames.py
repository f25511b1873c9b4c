"""Values from and to pandas data frames."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

from vsop.algebra.plain_format import require_listable
from vsop.algebra.value import Universe, Value
from vsop.errors import VsopError, suggestion

if TYPE_CHECKING:
    import pandas


def _column(frame: pandas.DataFrame, label: Hashable) -> list[Any]:
    labels = list(frame.columns)
    if label not in labels:
        raise VsopError(f'there is no column "{label}"', suggestion(str(label), map(str, labels)))
    if labels.count(label) > 1:
        raise VsopError(f'several columns are named "{label}"')
    cells: list[Any] = frame.iloc[:, labels.index(label)].tolist()
    return cells


def _weights(frame: pandas.DataFrame, label: Hashable) -> list[int]:
    cells = _column(frame, label)
    for row, cell in zip(frame.index, cells, strict=True):
        if not (hasattr(cell, "__index__") or (isinstance(cell, float) and cell.is_integer())):
            raise VsopError(f'column "{label}" holds {cell!r} in row {row}, not a whole number')
    return [int(cell) for cell in cells]


def to_frame(value: Value) -> pandas.DataFrame:
    """One row for each term, in print order: `items`, a frozenset of names, and `weight`."""
    import pandas

    require_listable(value.count())
    terms = list(value.terms())
    weights = [weight for _, weight in terms]
    return pandas.DataFrame(
        {
            "items": pandas.Series([items for items, _ in terms], dtype=object),
            "weight": pandas.Series(weights, dtype=_weight_type(value)),
        }
    )


def _weight_type(value: Value) -> str:
    return "int64" if max(value.max_val(), -value.min_val()) < 1 << 63 else "object"


def from_frame(
    universe: Universe,
    frame: pandas.DataFrame,
    items: Hashable = "items",
    weight: Hashable | None = None,
) -> Value:
    """The sum of the rows, each a collection of items. An item that is no text is named by `str`.

    Args:
        universe: Where new items are declared.
        frame: The rows.
        items: The column of the collections.
        weight: A column of whole numbers; by default `weight` if there is one, or else each row
            counts once.
    """
    import pandas

    if weight is None and "weight" in frame.columns:
        weight = "weight"
    weights = [1] * len(frame) if weight is None else _weights(frame, weight)
    terms: Counter[tuple[str, ...]] = Counter()
    for row, cell, amount in zip(frame.index, _column(frame, items), weights, strict=True):
        if isinstance(cell, str | bytes) or not hasattr(cell, "__iter__"):
            raise VsopError(f'column "{items}" holds {cell!r} in row {row}, not a set or a list')
        members = list(cell)
        if any(item is None or item is pandas.NA or item != item for item in members):
            raise VsopError(
                f'column "{items}" holds a missing value among the items in row {row}',
                "drop those first, as with dropna before groupby",
            )
        names = map(str, members)
        terms[tuple(sorted(names) if isinstance(cell, set | frozenset) else names)] += amount
    return universe.from_sets(terms)


def to_one_hot(
    value: Value, weight: str | None = None, *, sparse: bool = False
) -> pandas.DataFrame:
    """A column of truth values for each symbol in use, as mlxtend's miners take them.

    Args:
        value: The rows.
        weight: The name of a further column for the weights. Without one, a term has as many
            rows as its weight.
        sparse: The columns take memory only for their true cells.
    """
    import numpy
    import pandas

    names = value.support()
    if weight in names:
        raise VsopError(f'there is an item "{weight}"', "choose another name for the weights")
    if weight is None and value.min_val() < 0:
        raise VsopError("a row cannot occur a negative number of times", 'pass weight="weight"')
    size = value.total_val() if weight is None else value.count()
    require_listable(size)
    rows: dict[str, list[int]] = {name: [] for name in names}
    weights = []
    start = 0
    for items, amount in value.ordered_terms():
        places = range(start, start + (amount if weight is None else 1))
        for name in items:
            rows[name] += places
        weights.append(amount)
        start = places.stop
    columns: dict[str, Any] = {}
    for name in names:
        cells = numpy.zeros(size, bool)
        cells[rows.pop(name)] = True
        columns[name] = pandas.arrays.SparseArray(cells, fill_value=False) if sparse else cells
    if weight is not None:
        columns[weight] = pandas.Series(weights, dtype=_weight_type(value))
    return pandas.DataFrame(columns, index=pandas.RangeIndex(size))


def from_one_hot(
    universe: Universe, frame: pandas.DataFrame, weight: Hashable | None = None
) -> Value:
    """The sum of the rows of a frame, dense or sparse, whose cells are true and false, or 1 and 0.

    Args:
        universe: Where new columns are declared, named by `str`.
        frame: The rows.
        weight: A column of whole numbers. Without one, each row counts once.
    """
    import numpy

    weights = None if weight is None else _weights(frame, weight)
    columns = [(str(label), cells) for label, cells in frame.items() if label != weight]
    names = [name for name, _ in columns]
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise VsopError(f'several columns are named "{repeated[0]}"')
    found = [_true_rows(name, cells) for name, cells in columns]
    rows = numpy.concatenate([numpy.zeros(0, numpy.int64), *found])
    codes = numpy.repeat(numpy.arange(len(names), dtype=numpy.int32), [*map(len, found)])
    offsets = numpy.zeros(len(frame) + 1, numpy.int64)
    numpy.cumsum(numpy.bincount(rows, minlength=len(frame)), out=offsets[1:])
    return universe.from_rows(names, offsets, codes[numpy.argsort(rows, kind="stable")], weights)


def _true_rows(name: str, column: pandas.Series[Any]) -> Any:
    import numpy

    cells: Any = column.array
    places = None
    if hasattr(cells, "sp_index") and cells.fill_value in (0,):
        places, cells = cells.sp_index.indices, cells.sp_values
    if cells.dtype != bool:
        valid = type(column)(cells).isin([0, 1]).to_numpy(bool)
        if not valid.all():
            first = int(valid.argmin())
            row = column.index[first if places is None else places[first]]
            raise VsopError(
                f'column "{name}" holds {cells[first]} in row {row}, not true, false, 1 or 0',
                "pandas.get_dummies makes one-hot columns; name a column of counts with weight=",
            )
    true = numpy.flatnonzero(numpy.asarray(cells, bool))
    return true if places is None else places[true]
