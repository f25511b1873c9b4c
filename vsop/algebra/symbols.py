"""The symbols that values are made of: their names, order, costs and exclusive groups."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from types import ModuleType
from typing import TYPE_CHECKING, Any, Protocol, Self

from vsop.algebra.forking import hold_across_forks
from vsop.algebra.journal import Journal
from vsop.algebra.names import quote
from vsop.errors import VsopError, suggestion
from vsop.kernel.store.manager import Manager
from vsop.limits import MAX_SYMBOLS

if TYPE_CHECKING:
    from decimal import Decimal

# A name, its cost if it was given one, and its group: a column's name, a number, or None.
type SymbolRecord = tuple[str, Decimal | None, str | int | None]


def _digit_form() -> ModuleType:
    from vsop.kernel.digits import choice

    return choice


class Attachment(Protocol):
    """Facts about symbols that a higher layer keeps with them. It is never changed in place."""

    def merged(self, other: Self) -> Self:
        """These facts, and those of `other` that they lack."""


class SymbolTable:
    """The part of a `Universe` that makes no values.

    Attributes:
        spell: Gives a name as it is printed, so that it reads back.
        attachments: By their class. They go with the symbols into a pickle.
    """

    def __init__(self, max_memory: int | None = None, max_nodes: int | None = None) -> None:
        self.manager = Manager(max_memory, max_nodes, _digit_form)
        hold_across_forks(self.manager.lock)
        self.journal = Journal()
        self.names = [""]  # by the kernel's number for a symbol, which counts from 1
        self.numbers: dict[str, int] = {}
        self.costs: dict[str, Decimal] = {}  # only those that were given
        self.groups: dict[str | int, tuple[str, ...]] = {}
        self.spell: Callable[[str], str] = quote
        self.attachments: dict[type, Any] = {}
        self._group_of: dict[str, str | int] = {}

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

    def attach(self, attachment: Attachment) -> None:
        """Keeps some facts with the symbols, in place of any of their class."""
        self.journal.put(self.attachments, type(attachment), attachment)

    def declare(self, name: str, *, top: bool = False) -> int:
        """Adds a symbol at the bottom or the top unless it exists, and gives its number."""
        with self.manager.lock:
            return self.numbers.get(name) or self.declare_all([name], top=top)[0]

    def declare_all(self, names: Sequence[str], *, top: bool = False) -> list[int]:
        """`declare` for each name in turn."""
        with self.manager.lock:
            numbers, count = self.numbers, len(self.numbers)
            new = [name for name in dict.fromkeys(names) if name not in numbers]
            if bad := [name for name in new if not isinstance(name, str) or not name]:
                raise VsopError(f"a symbol's name must be some text, not {bad[0]!r}")
            if count + len(new) > MAX_SYMBOLS:
                raise VsopError(f"there would be more than the limit of {MAX_SYMBOLS:,} symbols")
            if new:
                self.journal.record(self._keep_symbols, count)
            for name in new:
                self.names.append(name)
                numbers[name] = self.manager.add_symbol(top)
            return list(map(numbers.__getitem__, names))

    def _keep_symbols(self, count: int) -> None:
        for name in self.names[count + 1 :]:
            self.numbers.pop(name, None)
        del self.names[count + 1 :]
        self.manager.keep_symbols(count)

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
                from vsop.kernel.reorder.sifting import rebuild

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

    def live_nodes(self) -> int:
        """Collects garbage, and counts the nodes that are left, leaves included."""
        return self.manager.collect()

    def audit(self) -> None:
        """Raises `AssertionError` if the kernel's tables are inconsistent."""
        from vsop.kernel.store.audit import audit

        self.manager.rewrite(audit)
