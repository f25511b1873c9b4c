"""What can be read from a value without making another one."""

from collections.abc import Iterator

from vsop.algebra.symbols import SymbolTable
from vsop.kernel.ops import measures, terms
from vsop.kernel.store.diagram import Diagram, Terms, flatten, stored
from vsop.kernel.store.manager import Handle


class Measured(Handle):
    """The part of a `Value` that lists its terms and measures it."""

    __slots__ = ()
    universe: SymbolTable

    def __bool__(self) -> bool:
        return not self.root.is_zero()

    def is_constant(self) -> bool:
        """Whether there is no term but the empty one."""
        return self.universe.manager.query(terms.is_constant, self.root)

    def __iter__(self) -> Iterator[frozenset[str]]:
        return (frozenset(names) for names, _ in self.ordered_terms())

    def __len__(self) -> int:
        """The number of terms, which Python limits to 63 bits: `count` has no limit."""
        return self.count()

    def terms(self) -> Iterator[tuple[frozenset[str], int]]:
        """Each term and its weight, lazily, in print order."""
        return ((frozenset(names), weight) for names, weight in self.ordered_terms())

    def ordered_terms(self) -> Iterator[tuple[tuple[str, ...], int]]:
        """Like `terms`, with each term's names from the top."""
        return Terms(self.listing(), self.universe.names)

    def diagram(self) -> Diagram:
        """A copy of the nodes, children first, with the weights in the leaves."""
        return self.universe.manager.query(flatten, [self.root])

    def listing(self) -> Diagram:
        """A copy of the nodes that `Terms` can list, however many distinct weights there are."""
        return self.universe.manager.query(stored, self.root)

    def is_in_digits(self) -> bool:
        """Whether it has so many distinct weights that it is held as its digits in base -2."""
        return self.root.digits is not None

    def _as_held(self) -> Diagram:
        """A copy of the nodes, with one root, or one for each digit."""
        return self.universe.manager.query(flatten, self.root.digits or [self.root])

    def count(self) -> int:
        """The number of terms."""
        return self.universe.manager.query(measures.summed, self.root, False)

    def total_val(self) -> int:
        """The sum of the weights."""
        return self.universe.manager.query(measures.summed, self.root, True)

    def min_val(self) -> int:
        """The least weight of a term; 0 if there is no term."""
        return self.universe.manager.query(measures.weight_range, self.root)[0]

    def max_val(self) -> int:
        """The greatest weight of a term; 0 if there is no term."""
        return self.universe.manager.query(measures.weight_range, self.root)[1]

    def node_count(self) -> int:
        """The nodes of the diagram, or of the digits that it is held as, without the leaves."""
        return sum(self._as_held().symbols().values())

    def support(self) -> tuple[str, ...]:
        """The symbols in use, from the top."""
        return self.universe.in_order(self.universe.names[n] for n in self._symbol_numbers())

    def _symbol_numbers(self) -> list[int]:
        return list(self._as_held().symbols())
