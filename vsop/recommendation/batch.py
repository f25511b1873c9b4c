"""The records that one call of `recommend` or `advise` is about."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import mul
from typing import Any, NamedTuple

from vsop.algebra.value import Universe, Value
from vsop.data.schema import record_item
from vsop.errors import VsopError
from vsop.kernel.near.walk import only_term
from vsop.limits import MAX_ANSWERS
from vsop.recommendation.changes import Names, record_text

type RecordsGiven = Value | Mapping[str, Iterable[str]] | Iterable[tuple[str, Iterable[str]]]
"""The terms of a value; or ids, each with the names of its items."""


class Batch(NamedTuple):
    """Records in the present order of the symbols. Equal ones are answered once.

    Attributes:
        distinct: The records, each once.
        copies: How often each was given.
        ids: If the records came with ids, each with its place in `distinct`.
    """

    distinct: list[Names]
    copies: list[int]
    ids: list[tuple[str, int]] | None = None

    @property
    def size(self) -> int:
        """The number of records, equal ones included."""
        return len(self.distinct if self.ids is None else self.ids)

    @property
    def is_many(self) -> bool:
        """Whether a row must say which record it is for, and each record gets one."""
        return self.ids is not None or len(self.distinct) > 1

    def columns(self, columns: Sequence[str]) -> tuple[str, ...]:
        """Some columns, after `id` if there is one."""
        return ("id",) * (self.ids is not None) + tuple(columns)

    def total(self, amounts: Sequence[int]) -> int:
        """The sum over all records of an amount that is given for each distinct one."""
        return sum(map(mul, amounts, self.copies, strict=True))

    def spread(self, rows: Sequence[list[tuple[Any, ...]]]) -> list[tuple[Any, ...]]:
        """The rows of all records, from those of each distinct one."""
        if self.ids is None:
            return [row for own in rows for row in own]
        return [(name, *row) for name, place in self.ids for row in rows[place]]

    def title(self, universe: Universe, label: str) -> str:
        """The line above the rows, where `label` says what the answers were drawn from."""
        whom = self.text(universe)
        return f"From {label}, for {whom}:" if label else f"For {whom}:"

    def text(self, universe: Universe) -> str:
        """The only record as it is typed, or how many there are."""
        if not self.is_many:
            return record_text(universe, self.distinct[0])
        return f"{self.size:,} record{'s' * (self.size != 1)}"


def batch_of(universe: Universe, given: RecordsGiven) -> Batch:
    """Reads records. The caller holds the manager's lock for as long as their order matters."""
    if isinstance(given, Value):
        terms = _terms(universe.value(given))
        return Batch(terms, [1] * len(terms))
    slip = VsopError(
        "a record must be a value",
        'make one with Universe.term or Data.row, or give ids with items: {"c-1": ["age=40"]}',
    )
    if not isinstance(given, Iterable):
        raise slip
    places: dict[Names, int] = {}
    ids = []
    for pair in given.items() if isinstance(given, Mapping) else given:
        if not isinstance(pair, tuple) or len(pair) != 2 or not _are_names(pair[1]):
            raise slip
        ids.append((str(pair[0]), places.setdefault(tuple(pair[1]), len(places))))
    _check_count(len(ids))
    if not ids:
        raise VsopError("there is no record")
    distinct: Iterable[Iterable[str]] = places
    if new := sorted(name for name in set().union(*places) if name not in universe):
        items = {name: record_item(universe, name) for name in new}
        universe.symbols(items.values())
        distinct = [[items.get(name, name) for name in names] for names in places]
    _check_rivals(universe, distinct, ids)
    in_order = sorter(universe, set().union(*distinct))
    copies = list(Counter(place for _, place in ids).values())
    return Batch([in_order(set(names)) for names in distinct], copies, ids)


def sorter(universe: Universe, names: Iterable[str]) -> Callable[[Iterable[str]], Names]:
    """`universe.in_order`, made quick for many sets of these names."""
    place = {name: place for place, name in enumerate(universe.in_order(names))}.__getitem__
    return lambda some: tuple(sorted(some, key=place))


def _are_names(items: object) -> bool:
    return isinstance(items, Iterable) and not isinstance(items, str | Value | Mapping)


def _check_rivals(
    universe: Universe, records: Iterable[Iterable[str]], ids: list[tuple[str, int]]
) -> None:
    """Refuses a record with two values of one column, which as a product would be 0."""
    for place, names in enumerate(records):
        held: dict[object, str] = {}
        for name in names:
            if (key := universe.group(name)) is not None and held.setdefault(key, name) != name:
                whose = next(own for own, at in ids if at == place)
                both = " and ".join(map(universe.spell, (held[key], name)))
                raise VsopError(f"record {whose} has {both}, which exclude each other")


def _terms(value: Value) -> list[Names]:
    universe = value.universe
    if (names := universe.manager.query(only_term, value.root, universe.names)) is not None:
        return [names]
    if not value:
        raise VsopError(
            "there is no record: the value is 0",
            "two values of one column multiply to 0; the record of no items is 1",
        )
    _check_count(value.count())
    return [names for names, _ in value.ordered_terms()]


def _check_count(count: int) -> None:
    if count > MAX_ANSWERS:
        raise VsopError(f"there are more than the limit of {MAX_ANSWERS:,} records")
