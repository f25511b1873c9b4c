"""Symbols and values in a workspace file. docs/workspace-files.md gives the layout."""

import io
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vsop.algebra.decimals import exact_decimal
from vsop.algebra.symbols import SymbolRecord
from vsop.algebra.value import Universe, Value
from vsop.data.schema import schema_of
from vsop.errors import VsopError
from vsop.limits import MAX_SYMBOLS
from vsop.workspace.archive import Archive, DamageError, Member
from vsop.workspace.spelling import spelling_of
from vsop.workspace.stored_schema import describe_schema, read_schema

_COLUMNS = ("nodes/symbol.i32", "nodes/low.i32", "nodes/high.i32")
_WEIGHTS = "nodes/weights.txt"

type Columns = list[NDArray[np.int32]]


def describe(
    universe: Universe, values: Sequence[Value]
) -> tuple[dict[str, Any], dict[str, Member]]:
    """Header entries and members for all symbols of a universe, and for some of its values."""
    with universe.manager.lock:
        records = universe.records()
        held = [value.digits() if value.is_in_digits() else [value] for value in values]
        parts = [part for some in held for part in some]
        columns, weights, roots = _flat(universe, parts, [name for name, _, _ in records])
    header, members = describe_schema(schema_of(universe))
    header |= {
        "symbols": [[name, None if c is None else str(c), group] for name, c, group in records],
        "bare_keywords": sorted(spelling_of(universe).bare),
        "roots": _nested(
            roots,
            [len(some) * value.is_in_digits() for some, value in zip(held, values, strict=True)],
        ),
    }
    members |= dict(zip(_COLUMNS, columns, strict=True))
    members[_WEIGHTS] = "".join(f"{weight:x}\n" for weight in weights.values()).encode()
    return header, members


def _nested[T](parts: Sequence[T], places: Sequence[int]) -> list[T | list[T]]:
    """For each value its one part; or, if it has some places, a list of so many digits."""
    rest = iter(parts)
    return [list(islice(rest, count)) if count else next(rest) for count in places]


def _flat(
    universe: Universe, values: Sequence[Value], names: Sequence[str]
) -> tuple[Columns, dict[int, int], list[int]]:
    """The nodes of some values, whose symbols are given as places in `names`, from 1."""
    diagram = universe.flatten(values)
    symbols, lows, highs = map(np.asarray, diagram.columns())
    places = np.zeros(len(universe) + 1, np.int32)
    places[[universe.numbers[name] for name in names]] = np.arange(1, len(names) + 1)
    inner = symbols != 0
    return [places[symbols], lows * inner, highs * inner], diagram.weights(), diagram.roots


class StoredValues:
    """What `describe` gave, read back and checked. It is in no universe yet."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        match archive.header:
            case {"symbols": list(symbols), "roots": list(roots)}:
                self.roots: list[int | list[int]] = roots
                archive.require(len(symbols) <= MAX_SYMBOLS, "it has too many symbols")
            case _:
                raise DamageError(archive.path, "its header lacks the symbols or the values")
        self._places = [len(root) if isinstance(root, list) else 0 for root in roots]
        self._parts = [
            n
            for root, count in zip(roots, self._places, strict=True)
            for n in (root if count else [root])
        ]
        self._records = list(map(self._record, symbols))
        self._names = [name for name, _, _ in self._records]
        self._known = set(self._names)
        archive.require(len(self._known) == len(symbols), "a symbol comes twice")
        self.schema = read_schema(archive, self.names)
        self._bare_keywords = self.names(archive.header.get("bare_keywords"))
        self._columns: Columns = [archive.array(name) for name in _COLUMNS]
        self._check_nodes()
        self._weights = self._read_weights()

    def names(self, names: Any) -> list[str]:
        """A list from the header, which must hold only names of the file's symbols."""
        known = isinstance(names, list) and all(type(n) is str and n in self._known for n in names)
        self._archive.require(known, "it names a symbol that it does not declare")
        return list(names)

    def _record(self, entry: Any) -> SymbolRecord:
        match entry:
            case [str(name), None | str() as cost, None | str() | int() as group] if name:
                try:
                    return name, None if cost is None else exact_decimal(cost), group
                except VsopError:
                    pass
        raise DamageError(self._archive.path, "a symbol's entry is not valid")

    def _check_nodes(self) -> None:
        require, (symbols, *edges) = self._archive.require, self._columns
        count = len(symbols)
        require(count and len(edges[0]) == len(edges[1]) == count, "some nodes are missing")
        require(all(type(n) is int and 0 <= n < count for n in self._parts), "a value has no node")
        require(0 <= symbols.min() <= symbols.max() <= len(self._names), "a node has no symbol")
        leaves = symbols == 0
        for children in edges:
            require(0 <= children.min() <= children.max() < count, "a node has no child")
            earlier = children < np.arange(count, dtype=np.int32)
            below = leaves[children] | (symbols[children] > symbols)
            require((leaves | earlier & below).all(), "a node is out of order")

    def _read_weights(self) -> dict[int, int]:
        leaves = np.flatnonzero(self._columns[0] == 0).tolist()
        lines = io.BytesIO(self._archive.read(_WEIGHTS))
        try:
            return {leaf: int(line, 16) for leaf, line in zip(leaves, lines, strict=True)}
        except ValueError:
            raise DamageError(self._archive.path, "the weights do not match the leaves") from None

    def merge_into(self, universe: Universe) -> list[Value]:
        """Declares the symbols, of which known ones keep their place, and makes the values."""
        journal = universe.journal
        with universe.manager.lock, journal:
            universe.declare_records(self._records)
            universe.attach(schema_of(universe).merged(self.schema))
            for name in self._bare_keywords:
                journal.put(spelling_of(universe).bare, name, True)
            nodes = self._columns, self._weights, self._parts
            order = universe.in_order(self._names)
            if list(order) != self._names:
                # Making nodes one by one in another order can take quadratic time.
                store = universe.manager.store
                scratch = Universe(store.max_memory, store.max_nodes)
                values = _made(scratch, self._names, *nodes)
                scratch.set_order(order)
                nodes = _flat(scratch, values, self._names)
            held = _nested(_made(universe, self._names, *nodes), self._places)
            return [universe.from_digits(v) if isinstance(v, list) else v for v in held]


def _made(
    universe: Universe, names: list[str], nodes: Columns, weights: dict[int, int], roots: list[int]
) -> list[Value]:
    numbers = np.array([0, *map(universe.declare, names)], np.int32)
    symbols, lows, highs = nodes
    return universe.from_nodes((numbers[symbols].data, lows.data, highs.data), weights, roots)
