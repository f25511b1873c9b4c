"""The symbols that values are made of: their names, order, costs and exclusive groups."""

from __future__ import annotations

import itertools
import operator
import os
from array import array
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from vsop.algebra.journal import Journal
from vsop.algebra.names import quote
from vsop.algebra.value import Operand, Value
from vsop.errors import VsopError, suggestion
from vsop.kernel import diagram, edits, products, termwise
from vsop.kernel.manager import Manager
from vsop.limits import MAX_SYMBOLS

if TYPE_CHECKING:
    from decimal import Decimal

# A name, its cost if it was given one, and its group: a column's name, a number, or None.
SymbolRecord = tuple[str, "Decimal | None", str | int | None]

_universes: WeakValueDictionary[bytes, Universe] = WeakValueDictionary()


class Universe:
    """An ordered list of symbols, and the store that holds all values over them.

    Values may be used from several threads: operations take turns.

    Args:
        max_memory: Bytes that the diagrams may take; by default 3/4 of the machine's memory.
        max_nodes: A further limit on the number of nodes.
    """

    def __init__(self, max_memory: int | None = None, max_nodes: int | None = None) -> None:
        self.manager = Manager(max_memory, max_nodes)
        self.journal = Journal()
        self.names = [""]  # by the kernel's number for a symbol, which counts from 1
        self.numbers: dict[str, int] = {}
        self.costs: dict[str, Decimal] = {}  # only those that were given
        self.groups: dict[str | int, tuple[str, ...]] = {}
        # For a column of numbers: where its ranges start, and the numbers that stand alone.
        self.ranges: dict[str, tuple[tuple[float, ...], tuple[float, ...]]] = {}
        self.words: frozenset[str] = frozenset()  # the items that were read as words of a text
        self.flags: frozenset[str] = frozenset()  # the items that are one-hot columns of a table
        self.keywords: Container[str] = ()  # printed quoted, unless in `bare_keywords`
        self.bare_keywords: dict[str, bool] = {}
        self._group_of: dict[str, str | int] = {}
        self._identity = os.urandom(16)
        _universes[self._identity] = self

    def __contains__(self, name: object) -> bool:
        return name in self.numbers

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def order(self) -> list[str]:
        """All names, from the top."""
        with self.manager.lock:  # an operation may be trying another order
            return [self.names[number] for number in self.manager.store.order()]

    def in_order(self, names: Iterable[str]) -> tuple[str, ...]:
        """Some declared names, from the top."""
        names = list(names)
        with self.manager.lock:
            levels = self.manager.store.symbol_levels()
            return tuple(sorted(names, key=lambda name: levels[self.number(name)]))

    def number(self, name: str) -> int:
        """The kernel's number for a declared symbol."""
        if name not in self.numbers:
            raise VsopError(f"there is no symbol {quote(name)}", suggestion(name, self.numbers))
        return self.numbers[name]

    def spell(self, name: str) -> str:
        """A name as it is printed, so that it reads back."""
        return quote(name, always=name in self.keywords and name not in self.bare_keywords)

    def declare(self, name: str, *, top: bool = False) -> int:
        """Adds a symbol at the bottom or the top unless it exists, and gives its number."""
        with self.manager.lock:
            if name in self.numbers:
                return self.numbers[name]
            if not isinstance(name, str) or not name:
                raise VsopError(f"a symbol's name must be some text, not {name!r}")
            count = len(self.numbers)
            if count >= MAX_SYMBOLS:
                raise VsopError(f"there would be more than the limit of {MAX_SYMBOLS:,} symbols")
            self.journal.record(self._keep_symbols, count)
            self.names.append(name)
            self.numbers[name] = self.manager.add_symbol(top)
            return count + 1

    def _keep_symbols(self, count: int) -> None:
        for name in self.names[count + 1 :]:
            self.numbers.pop(name, None)
        del self.names[count + 1 :]
        self.manager.keep_symbols(count)

    def symbols(self, names: str | Iterable[str]) -> list[Value]:
        """Each symbol as a value, declared if it is new. A string is split at white space."""
        return [self.symbol(name) for name in (names.split() if isinstance(names, str) else names)]

    def symbol(self, name: str, cost: Decimal | float | str | None = None) -> Value:
        """One symbol as a value, declared if it is new."""
        with self.manager.lock, self.journal:
            self.declare(name)
            if cost is not None:
                self.set_cost(name, cost)
            return self.term([name])

    def cost(self, name: str) -> Decimal:
        """A symbol's exact cost: 0.5 unless it was given one."""
        from decimal import Decimal

        self.number(name)
        return self.costs.get(name, Decimal("0.5"))

    def set_cost(self, name: str, cost: Decimal | float | str) -> None:
        """Gives a symbol a cost. A float counts as the decimal that it prints as."""
        from vsop.algebra.decimals import exact_decimal

        with self.manager.lock:
            self.number(name)
            self.journal.put(self.costs, name, exact_decimal(cost))

    def group(self, name: str) -> str | int | None:
        """The key in `groups` of a symbol's exclusive group: a column's name, or a number."""
        return self._group_of.get(name)

    def group_members(self, name: str) -> tuple[str, ...]:
        """The symbols of a symbol's exclusive group; itself alone if it is in none."""
        key = self.group(name)
        return (name,) if key is None else self.groups[key]

    def declare_group(self, column: str | None, names: Iterable[str], *, top: bool = False) -> None:
        """Makes symbols exclude one another in products, and keeps them adjacent in the order.

        A column that has a group already gains the new symbols just below its others.
        """
        if isinstance(names, str):
            names = names.split()
        with self.manager.lock, self.journal:
            key = len(self.groups) if column is None else column
            old = self.groups.get(key, ())
            new = [name for name in dict.fromkeys(names) if self._group_of.get(name) != key]
            if taken := [name for name in new if name in self._group_of]:
                raise VsopError(f"{quote(taken[0])} is in another exclusive group already")
            if not new:
                return
            existing = len(self)
            numbers = [self.declare(name, top=top) for name in new]
            if old or min(numbers) <= existing:
                self._gather({*numbers, *(self.numbers[name] for name in old)}, existing)
            self.journal.put(self.groups, key, (*old, *new))
            for name in new:
                self.journal.put(self._group_of, name, key)
            store = self.manager.store
            self.journal.record(store.set_group, numbers, 0)
            store.set_group(numbers, self.numbers[self.groups[key][0]])

    def _gather(self, members: set[int], existing: int) -> None:
        """Moves symbols to the topmost of them. Only the first `existing` can be in values."""
        levels = self.manager.store.symbol_levels()
        places = [levels[number] for number in members]
        if max(places) - min(places) < len(places) and max(members) <= existing:
            return
        old = self.manager.store.order()
        block = sorted((n for n in old if n in members), key=lambda number: number > existing)
        place = sum(n not in members for n in old[: old.index(block[0])])
        new = [number for number in old if number not in members]
        new[place:place] = block
        if [n for n in new if n <= existing] == [n for n in old if n <= existing]:
            self.manager.store.set_order(new)
        else:
            self.set_order([self.names[number] for number in new])

    def set_order(self, names: Sequence[str]) -> None:
        """Puts all symbols in this order, which keeps groups together. No value changes."""
        with self.manager.lock:
            old = self.order
            if sorted(names) != sorted(old):
                raise VsopError("an order must name every symbol once")
            place = {name: place for place, name in enumerate(names)}
            for members in self.groups.values():
                places = [place[name] for name in members]
                if max(places) - min(places) >= len(places):
                    raise VsopError(f"the order splits the exclusive group of {quote(members[0])}")
            if list(names) != old:
                from vsop.kernel.orders import rebuild

                self.manager.rewrite(rebuild, [self.numbers[name] for name in names])
                self.journal.record(self.set_order, old)

    def records(self) -> list[SymbolRecord]:
        """All that is known of each symbol, from the top."""
        return [(name, self.costs.get(name), self.group(name)) for name in self.order]

    def declare_records(self, records: Sequence[SymbolRecord]) -> None:
        """Declares the symbols of another universe's `records`. Known ones keep their place."""
        members: dict[str | int | None, list[str]] = {}
        for name, _, group in records:
            members.setdefault(group, []).append(name)
        for name, cost, group in records:
            if group is None:
                self.declare(name)
            elif names := members.pop(group, None):
                if isinstance(group, str):
                    self.declare_group(group, names)
                elif {self.group(member) for member in names} != {self.group(name)} - {None}:
                    self.declare_group(None, names)
            if cost is not None:
                self.set_cost(name, cost)

    def value(self, operand: Operand) -> Value:
        """A value of this universe as it is, or an integer as a constant."""
        if not isinstance(operand, Value):
            return self.term((), operator.index(operand))
        if operand.universe is not self:
            raise VsopError("these values belong to different universes")
        return operand

    def term(self, names: Iterable[str], weight: int = 1) -> Value:
        """The product of some symbols, declared if new, and a weight."""
        if isinstance(names, str):
            names = [names]
        known = self.numbers
        with self.manager.lock:  # another thread's failing statement may take a symbol back
            numbers = [known.get(name) or self.declare(name) for name in names]
            root = self.manager.apply(edits.term, numbers, operator.index(weight), True)
        return Value(self, root)

    def power_set(self) -> Value:
        """All sets of declared symbols, at weight 1. Exclusive groups are not looked at."""
        with self.manager.lock:
            return Value(self, self.manager.apply(edits.power_set, list(self.numbers.values())))

    def sum(self, addends: Iterable[Operand]) -> Value:
        """The sum of many values: far quicker than adding one at a time."""
        roots = [self.value(addend).root for addend in addends]
        return Value(self, self.manager.apply(termwise.total, roots))

    def product(self, factors: Iterable[Operand]) -> Value:
        """The product of many values."""
        roots = [self.value(factor).root for factor in factors]
        return Value(self, self.manager.apply(products.product_of, roots))

    def from_sets(self, sets: Iterable[Iterable[str]] | Mapping[Any, int]) -> Value:
        """Sets of names, weighted by how often each occurs, or a mapping from sets to weights.

        New names are declared as they are met; those of one unordered set, in sorted order.
        """
        codes, offsets = array("i"), array("q", [0])
        seen: defaultdict[str, int] = defaultdict(itertools.count().__next__)
        for items in sets:
            if isinstance(items, str):
                raise VsopError(f"expected a set of names, not the text {items!r}")
            row = sorted(items, key=str) if isinstance(items, set | frozenset) else items
            codes.extend(map(seen.__getitem__, row))
            offsets.append(len(codes))
        weights = sets.values() if isinstance(sets, Mapping) else None
        return self.from_rows(list(seen), offsets, codes, weights)

    def from_rows(
        self, names: Sequence[str], offsets: Any, codes: Any, weights: Iterable[int] | None = None
    ) -> Value:
        """The sum of many rows, in one pass.

        Args:
            names: What the codes stand for. New ones are declared in this order.
            offsets: 64-bit integers. Row `i` is `codes[offsets[i]:offsets[i + 1]]`.
            codes: 32-bit integers, in any order within a row; repeats count once.
            weights: One for each row, if not 1.
        """
        from vsop.kernel.builder import build

        with self.manager.lock, self.journal:
            numbers = [self.declare(name) for name in names]
            exact = None if weights is None else [operator.index(weight) for weight in weights]
            return Value(self, self.manager.apply(build, numbers, offsets, codes, exact))

    def from_nodes(
        self,
        columns: tuple[Sequence[int], Sequence[int], Sequence[int]],
        weights: dict[int, int],
        roots: Sequence[int],
    ) -> list[Value]:
        """The values of a flat diagram (see `flatten`), checked, in whatever order it was made."""
        made = self.manager.apply_many(diagram.assemble, columns, weights, roots)
        return [Value(self, root) for root in made]

    def flatten(self, values: Iterable[Value]) -> diagram.Diagram:
        """A copy of the nodes of some values, children first."""
        return self.manager.query(diagram.flatten, [self.value(value).root for value in values])

    def live_nodes(self) -> int:
        """Collects garbage, and counts the nodes that are left, leaves included."""
        return self.manager.collect()

    def audit(self) -> None:
        """Raises `AssertionError` if the kernel's tables are inconsistent."""
        from vsop.kernel.audit import audit

        self.manager.rewrite(audit)

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickle, (self._identity, self.records())


def _unpickle(identity: bytes, records: list[SymbolRecord]) -> Universe:
    """One universe per identity, so that values can go to other processes and come back."""
    universe = _universes.get(identity)
    if universe is None:
        universe = _universes[identity] = Universe()
        universe._identity = identity
    with universe.manager.lock, universe.journal:
        universe.declare_records([(n, None if n in universe else c, g) for n, c, g in records])
    return universe
