"""A weighted family of sets and its algebra, and the universe that makes such values."""

from __future__ import annotations

import operator
import os
from array import array
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal
from weakref import WeakValueDictionary

from vsop.algebra.filterable import Filterable, relation_code
from vsop.algebra.filterable import Relation as Relation
from vsop.algebra.plain_format import preview
from vsop.algebra.symbols import Attachment, SymbolRecord, SymbolTable
from vsop.errors import VsopError
from vsop.kernel.ops import filters, measures, products, terms, termwise
from vsop.kernel.ops.termwise import Rule
from vsop.kernel.store.diagram import Diagram, flatten
from vsop.kernel.store.manager import Root, is_operand
from vsop.limits import MAX_EXPONENT, MAX_WEIGHT_BITS

if TYPE_CHECKING:
    from decimal import Decimal


type Operand = Value | int
type Symbols = Value | str  # a name, or a product of symbols
type PatternKind = Literal["all", "closed", "maximal"]

# Looking one of these up in `Rule` takes a third as long as a small operation.
_ADD, _SUBTRACT, _UNION, _KEEP = map(int, (Rule.ADD, Rule.SUBTRACT, Rule.UNION, Rule.KEEP))


class Value(Filterable):
    """Gives every term, a set of symbols, an integer weight; a term of weight 0 is absent.

    Values are immutable, and every count and weight is exact. An integer stands for the empty
    term with that weight.

    - `+` and `-` work term by term. `f * g` adds `f[s] * g[t]` to the union of each pair of terms,
      and `f @ g` to its intersection. `/` (or `//`) and `%` are quotient and remainder,
      and `f ** k` is a product of `k` factors.
    - `|`, `&` and `^` work on the sets of terms, and give weight 1.
    - `==` compares whole values. `f <= g` says that `g` has all terms of `f`, at the same weights.
    - `f[{"a", "b"}]` and `f[a * b]` are a term's weight. Iteration is lazy, in print order.
    """

    __slots__ = ("_hash",)
    __reversed__ = None
    _hash: int
    universe: Universe

    def _divisor(self, other: Operand) -> Root:
        root = self._root(other)
        if root.is_zero():
            raise VsopError("division by zero")
        return root

    def _symbols(self, symbols: Symbols) -> Value:
        if isinstance(symbols, str):
            self.universe.number(symbols)
            return self.universe.term([symbols])
        if not isinstance(symbols, Value):
            raise TypeError(f"expected a name or a product of symbols, not {symbols!r}")
        if symbols.is_constant() or symbols.count() != 1 or symbols.total_val() != 1:
            raise VsopError(f"expected a symbol or a product of symbols, not {symbols}")
        return self.universe.value(symbols)

    # Arithmetic

    def __add__(self, other: Operand) -> Value:
        return self._operate(termwise.combine, _ADD, other)

    def __sub__(self, other: Operand) -> Value:
        return self._operate(termwise.combine, _SUBTRACT, other)

    def __rsub__(self, other: int) -> Value:
        return self.universe.value(other) - self if is_operand(other) else NotImplemented

    def __neg__(self) -> Value:
        return self._apply(termwise.with_weight, Rule.MULTIPLY, self.root, -1)

    def __pos__(self) -> Value:
        return self

    def __mul__(self, other: Operand) -> Value:
        return self._operate(products.product, None, other)

    def __matmul__(self, other: Operand) -> Value:
        return self._operate(products.meet, None, other)

    def __pow__(self, exponent: int) -> Value:
        if not is_operand(exponent):
            return NotImplemented
        if (left := int(exponent)) < 0:
            raise VsopError("a power cannot be negative")
        if left > MAX_EXPONENT:
            raise VsopError(f"an exponent may be at most {MAX_EXPONENT:,}")
        result, square = self.universe.value(1), self
        while left:
            result = result * square if left & 1 else result
            left >>= 1
            square = square * square if left else square
        return result

    def __rpow__(self, base: int) -> Value:
        return self.universe.value(base) ** int(self) if is_operand(base) else NotImplemented

    def __truediv__(self, other: Operand) -> Value:
        if not is_operand(other):
            return NotImplemented
        return self._apply(products.quotient, self.root, self._divisor(other))

    def __rtruediv__(self, other: int) -> Value:
        return self.universe.value(other) / self if is_operand(other) else NotImplemented

    def __mod__(self, other: Operand) -> Value:
        return self.remainder(other) if is_operand(other) else NotImplemented

    def __rmod__(self, other: int) -> Value:
        return self.universe.value(other) % self if is_operand(other) else NotImplemented

    def remainder(self, *divisors: Operand) -> Value:
        """`f % g % h ...`, where `f % g` is `f - (f / g) * g`."""
        return self._apply(products.remainder, self.root, [self._divisor(g) for g in divisors])

    def __or__(self, other: Operand) -> Value:
        return self._operate(termwise.as_sets, _UNION, other)

    def __and__(self, other: Operand) -> Value:
        return self._operate(termwise.as_sets, _KEEP, other)

    def __xor__(self, other: Operand) -> Value:
        return self._operate(termwise.as_sets, Rule.EXCLUSIVE, other)

    __radd__, __rmul__, __rmatmul__ = __add__, __mul__, __matmul__
    __ror__, __rand__, __rxor__ = __or__, __and__, __xor__
    __floordiv__, __rfloordiv__ = __truediv__, __rtruediv__

    def compare(self, relation: Relation, other: Operand) -> Value:
        """Weight 1 on each term of either value for which its two weights stand in `relation`."""
        return self._combine(Rule.COMPARE + relation_code(relation), other)

    def select(self, present: Operand, absent: Operand) -> Value:
        """`self ? present : absent`: each term's weight from one or the other."""
        return self._apply(termwise.select, self.root, self._root(present), self._root(absent))

    # Whole values

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Value) and other.universe is self.universe:
            return self.root.same(other.root)
        # A constant equals its number, and so the same constant of another universe.
        return self[()] == other if self.is_constant() else NotImplemented

    def __hash__(self) -> int:
        if self.is_constant():
            return hash(self[()])
        if not hasattr(self, "_hash"):
            fingerprint = self.universe.manager.query(measures.fingerprint, self.root)
            self._hash = hash((id(self.universe), fingerprint))
        return self._hash

    def __le__(self, other: Value) -> bool:
        return other.keep(self) == self if isinstance(other, Value) else NotImplemented

    def __lt__(self, other: Value) -> bool:
        return self <= other and self != other if isinstance(other, Value) else NotImplemented

    def issubset(self, other: Operand) -> bool:
        """Whether `other` has every term of this value, at any weight."""
        return not self.without(other)

    def issuperset(self, other: Operand) -> bool:
        """Whether this value has every term of `other`, at any weight."""
        return self.universe.value(other).issubset(self)

    def isdisjoint(self, other: Operand) -> bool:
        """Whether the two values share no term."""
        return not self.keep(other)

    def __int__(self) -> int:
        if not self.is_constant():
            raise VsopError("expected a number, but this value has symbols in it")
        return self[()]

    def __str__(self) -> str:
        return preview(self).lstrip()

    __repr__ = __str__

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        """To NumPy a value is one object, and not a sequence of terms."""
        import numpy as np

        holder = np.empty((), object)
        holder[()] = self
        return holder

    def __reduce__(self) -> tuple[object, ...]:
        if self.is_in_digits():
            return self.universe.from_digits, (self.digits(),)
        diagram = self.diagram()
        names = {number: self.universe.names[number] for number in diagram.symbols()}
        columns = [array("i", column) for column in diagram.columns()]
        return _unpickle, (self.universe, names, columns, diagram.weights(), diagram.root)

    # Terms

    def __getitem__(self, term: Iterable[str] | Value) -> int:
        if isinstance(term, Value):
            if self.universe.value(term).count() != 1:
                raise VsopError(f"expected one term, not {term}", "see issubset and keep")
            term = term.support()
        names = [term] if isinstance(term, str) else list(term)
        numbers = [self.universe.numbers.get(name, 0) for name in names]
        if all(numbers):
            return self.universe.manager.query(terms.weight_of, self.root, numbers)
        if others := [name for name in names if not isinstance(name, str)]:
            raise TypeError(f"a symbol's name is a str, not {type(others[0]).__name__}")
        return 0

    def __contains__(self, term: Iterable[str] | Value) -> bool:
        return self[term] != 0

    def nth(self, place: int) -> Value:
        """The term at a place in print order, counted from 1, at weight 1."""
        from vsop.algebra.places import nth

        return self.universe.from_sets([nth(self, place)])

    def rank(self, term: Iterable[str] | Value) -> int:
        """The place of a term in print order, counted from 1."""
        from vsop.algebra.places import rank

        return rank(self, self.universe.value(term) if isinstance(term, Value) else term)

    # Symbols

    def items(self) -> Value:
        """Each symbol as a term of its own, weighted by the sum over the terms that hold it."""
        sums = self.universe.manager.query(measures.symbol_sums, self.root, True)
        return self._apply(terms.singletons, sums)

    def always(self) -> Value:
        """Each symbol that is in every term, as a term of its own with weight 1."""
        return self.unweighted().items().where_weight("==", self.count()).unweighted()

    def symmetric_classes(self) -> list[tuple[str, ...]]:
        """The classes of two or more symbols in use whose exchange keeps the set of terms."""
        from vsop.kernel.structure.symmetry import symmetric_classes

        classes = self.universe.manager.query(symmetric_classes, self.unweighted().root)
        return [tuple(self.universe.names[number] for number in members) for members in classes]

    def sym_grp(self) -> Value:
        """Each of the `symmetric_classes` as a term of weight 1."""
        return self.universe.from_sets(self.symmetric_classes())

    # Weights

    def digit(self, place: int) -> Value:
        """The terms whose weight has a 1 at this place in base -2, at weight 1."""
        if operator.index(place) < 0:
            raise VsopError("digits count from 0")
        return self._apply(
            termwise.with_weight, Rule.DIGIT, self.root, min(place, 2 * MAX_WEIGHT_BITS)
        )

    def digits(self) -> list[Value]:
        """All digits in base -2, from digit 0 up to the highest that has a term."""
        from vsop.kernel.ops.classes import digits_of

        roots = self.root.digits or self.universe.manager.apply_many(digits_of, self.root)
        return [Value(self.universe, root) for root in roots] or [self]

    # Filters that need a universe

    def where_sum(self, weights: Value, relation: Relation, bound: Decimal | float | str) -> Value:
        """Like `where_cost`, with the symbols' weights in a value such as `3 * a + 5 * b`."""
        from vsop.algebra.costs import where_sum

        relation_code(relation)
        return where_sum(self, self.universe.value(weights), relation, bound)

    def onset(self, symbols: Symbols) -> Value:
        """The terms that hold the symbols, which stay in them."""
        return self.restrict(self._symbols(symbols))

    def offset(self, symbols: Symbols) -> Value:
        """The terms that hold none of the symbols."""
        return self.non_sup(self._symbols(symbols).items())

    # New terms

    def change(self, symbols: Symbols) -> Value:
        """Toggles the symbols in every term."""
        return self._toggle(self._symbols(symbols)._symbol_numbers())

    def _toggle(self, numbers: list[int]) -> Value:
        for number in numbers:
            self = self._apply(terms.change, self.root, number)
        return self

    def set(self, symbols: Symbols) -> Value:
        """Puts the symbols into every term, each in place of any other of its exclusive group."""
        universe = self.universe
        names = self._symbols(symbols).support()
        rivals = [
            universe.numbers[rival] for name in names for rival in universe.group_members(name)
        ]
        cleared = self._apply(terms.ignore, self.root, rivals)
        return cleared._toggle([universe.numbers[name] for name in names])

    def ignore(self, other: Operand | str) -> Value:
        """Takes the symbols of `other` out of every term, adding the weights that merge."""
        ignored = self._symbols(other) if isinstance(other, str) else self.universe.value(other)
        return self._apply(terms.ignore, self.root, ignored._symbol_numbers())

    def join(self, other: Operand) -> Value:
        """The union of each pair of terms, at weight 1. Exclusive groups are not looked at."""
        return self._apply(products.join, self.root, self._root(other))

    def delta(self, other: Operand) -> Value:
        """The symmetric difference of each pair of terms, at weight 1."""
        return self._apply(products.delta, self.root, self._root(other))

    def hitting(self) -> Value:
        """The minimal sets that share a symbol with every term, at weight 1."""
        return self._apply(filters.hitting, self.root)

    def complement(self) -> Value:
        """All sets of declared symbols that are not terms, at weight 1; also `~f`."""
        return self.universe.power_set().without(self)

    __invert__ = complement

    def flip_all(self) -> Value:
        """For each term, the declared symbols that it lacks, at weight 1."""
        return self.delta(self.universe.from_sets([self.universe.order]))

    def neighbours(self, add: int = 0, delete: int = 0) -> Value:
        """The sets that differ from some term by just so many additions and deletions.

        Any declared symbol may be added, and exclusive groups are not looked at. Weights are 1.
        """
        if min(operator.index(add), operator.index(delete)) < 0:
            raise VsopError("a number of edits cannot be negative")
        return self._apply(terms.neighbours, self.unweighted().root, add, delete)

    def subsets(self) -> Value:
        """All subsets of the symbols in use, at weight 1."""
        return self._apply(terms.power_set, self._symbol_numbers())

    def choose(self, size: int) -> Value:
        """All sets of `size` of the symbols in use, at weight 1."""
        return self.subsets().where_size("==", size)

    def frequent(
        self,
        least: int,
        kind: PatternKind = "all",
        *,
        counted: bool = True,
        max_size: int | None = None,
    ) -> Value:
        """The sets whose support, the total weight of the terms that hold them, is `least` or more.

        Args:
            least: Below 1, it counts as 1.
            kind: `all`; `closed`, for those inside no other of equal support; or `maximal`, for
                those inside no other.
            counted: Whether each is weighted by its support, or by 1.
            max_size: Leaves out those of more symbols.
        """
        from vsop.kernel.mining.patterns import KINDS, mine

        if kind not in KINDS:
            raise VsopError(f"{kind!r} is no kind of pattern", f"use one of {', '.join(KINDS)}")
        if max_size is not None and operator.index(max_size) < 0:
            raise VsopError("a size cannot be negative")
        return self._apply(mine, self.root, operator.index(least), kind, counted, max_size)


_universes: WeakValueDictionary[bytes, Universe] = WeakValueDictionary()


class Universe(SymbolTable):
    """An ordered list of symbols, and the store that holds all values over them.

    Values may be used from several threads: operations take turns.

    Args:
        max_memory: Bytes that the diagrams may take; by default 3/4 of the machine's memory.
        max_nodes: A further limit on the number of nodes.
    """

    def __init__(self, max_memory: int | None = None, max_nodes: int | None = None) -> None:
        super().__init__(max_memory, max_nodes)
        self._identity = os.urandom(16)
        _universes[self._identity] = self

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
            root = self.manager.apply(terms.term, numbers, operator.index(weight), True)
        return Value(self, root)

    def power_set(self) -> Value:
        """All sets of declared symbols, at weight 1. Exclusive groups are not looked at."""
        with self.manager.lock:
            return Value(self, self.manager.apply(terms.power_set, list(self.numbers.values())))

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
        from vsop.kernel.codecs.renumber import encode

        names, offsets, codes = encode(sets)
        weights = sets.values() if isinstance(sets, Mapping) else None
        return self.from_rows(names, offsets, codes, weights)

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
        from vsop.kernel.ops.from_rows import build

        with self.manager.lock, self.journal:
            numbers = self.declare_all(names)
            exact = None if weights is None else [operator.index(weight) for weight in weights]
            return Value(self, self.manager.apply(build, numbers, offsets, codes, exact))

    def from_digits(self, digits: Iterable[Value]) -> Value:
        """The sum of the values, each times a power of -2: the reverse of `Value.digits`."""
        from vsop.kernel.digits.choice import from_columns

        roots = [self.value(digit).root for digit in digits]
        return Value(self, self.manager.apply(from_columns, roots))

    def from_nodes(
        self,
        columns: tuple[Sequence[int], Sequence[int], Sequence[int]],
        weights: dict[int, int],
        roots: Sequence[int],
    ) -> list[Value]:
        """The values of a flat diagram (see `flatten`), checked, in whatever order it was made."""
        from vsop.kernel.ops.from_nodes import assemble

        made = self.manager.apply_many(assemble, columns, weights, roots)
        return [Value(self, root) for root in made]

    def flatten(self, values: Iterable[Value]) -> Diagram:
        """A copy of the nodes of some values, children first."""
        return self.manager.query(flatten, [self.value(value).root for value in values])

    def __reduce__(self) -> tuple[object, ...]:
        with self.manager.lock:
            return _unpickle_universe, (
                self._identity,
                self.records(),
                [*self.attachments.values()],
            )


def _unpickle_universe(
    identity: bytes, records: list[SymbolRecord], attachments: list[Attachment]
) -> Universe:
    """One universe per identity, so that values can go to other processes and come back."""
    universe = _universes.get(identity)
    if universe is None:
        universe = _universes[identity] = Universe()
        universe._identity = identity
    with universe.manager.lock, universe.journal:
        universe.declare_records([(n, None if n in universe else c, g) for n, c, g in records])
        for attachment in attachments:
            known = universe.attachments.get(type(attachment))
            universe.attach(attachment if known is None else known.merged(attachment))
    return universe


def _unpickle(
    universe: Universe,
    names: dict[int, str],
    columns: list[Any],
    weights: dict[int, int],
    root: int,
) -> Value:
    numbers = {0: 0} | {number: universe.number(name) for number, name in names.items()}
    symbols, lows, highs = columns
    return universe.from_nodes(([numbers[s] for s in symbols], lows, highs), weights, [root])[0]
