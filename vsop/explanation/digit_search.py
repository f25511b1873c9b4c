"""Algorithm 1 of Shirai et al. (2012), with every edge recorded: one walk a digit, then a merge.

As printed, the algorithm counts a deletion only at a node. Here an item of the record that an edge
skips is a deletion too, since no term beyond that edge has it.
"""

from bisect import bisect_left, bisect_right
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from vsop.algebra.value import Value
from vsop.drawing.small_diagram import (
    ONE,
    ZERO,
    SmallDiagram,
    require_few_steps,
    tagged_digits,
)
from vsop.recommendation.changes import Names, given_cost
from vsop.recommendation.neighbours import Rules


class Cut(StrEnum):
    """Why a path is not followed."""

    ADDITIONS = "additions"
    DELETIONS = "deletions"
    KEPT = "kept"
    BARRED = "barred"


class Verdict(StrEnum):
    """What the merge makes of a term."""

    ANSWER = "answer"
    RECORD = "record"
    LIGHT = "light"
    COSTLY = "costly"


class TriedEdge(NamedTuple):
    """An edge that a walk tries, and the edits up to its end.

    Attributes:
        worth: That of the digit being walked.
        path: The nodes from the root, each with the side by which it was left. Empty for the
            edge into the root.
        skipped: The items of the record that this edge passes over.
    """

    worth: int
    path: tuple[tuple[int, int], ...]
    target: int
    added: Names = ()
    deleted: Names = ()
    skipped: Names = ()
    cut: Cut | None = None


class Candidate(NamedTuple):
    """A term that some walks reached, with the last edge of each."""

    term: Names
    edges: list[TriedEdge]

    @property
    def weight(self) -> int:
        """The sum over the digits that have the term."""
        return sum(edge.worth for edge in self.edges)


class DigitSearch:
    """The search from one record.

    Attributes:
        roots: The root of each digit, by its tag: `+1`, `-2`, ...
        edges: Those that were tried, in order.
        candidates: The terms that were reached.
    """

    def __init__(self, record: Names, source: Value, rules: Rules) -> None:
        self.universe = universe = source.universe
        self.record, self.source, self.rules = record, source, rules
        digits = tagged_digits(source)
        self.nodes = SmallDiagram(universe.in_order({*record, *source.support()}))
        self.roots = dict(zip(digits, self.nodes.copy_in(universe, digits.values()), strict=True))
        held = set(record)
        self._levels = [level for level, name in enumerate(self.nodes.symbols) if name in held]
        self.edges: list[TriedEdge] = []
        self._reached: dict[Names, list[TriedEdge]] = {}
        for tag, root in self.roots.items():
            self._follow(TriedEdge(int(tag), (), root), -1)
        self.candidates = [Candidate(*found) for found in self._reached.items()]

    def term(self, edge: TriedEdge) -> Names:
        """The symbols whose 1-edge a path took."""
        return tuple(self.nodes.symbols[self.nodes[node].level] for node, side in edge.path if side)

    def _follow(self, edge: TriedEdge, start: int) -> None:
        """Takes an edge that leaves the level `start`, and all that it leads to."""
        node = self.nodes[edge.target]
        first, end = bisect_right(self._levels, start), bisect_left(self._levels, node.level)
        skipped = () if edge.target == ZERO else self.record[first:end]
        edge = edge._replace(deleted=edge.deleted + skipped, skipped=skipped)
        edge = edge._replace(cut=self._cut(edge))
        self.edges.append(edge)
        require_few_steps(len(self.edges))
        if edge.cut or edge.target == ZERO:
            return
        if edge.target == ONE:
            self._reached.setdefault(self.term(edge), []).append(edge)
            return
        item = (self.nodes.symbols[node.level],)
        low = edge._replace(path=(*edge.path, (edge.target, 0)), target=node.low)
        high = edge._replace(path=(*edge.path, (edge.target, 1)), target=node.high)
        if self.record[end : end + 1] == item:
            low = low._replace(deleted=edge.deleted + item)
        else:
            high = high._replace(added=edge.added + item)
        self._follow(low, node.level)
        self._follow(high, node.level)

    def _cut(self, edge: TriedEdge) -> Cut | None:
        if any(name in self.rules.kept for name in edge.deleted):
            return Cut.KEPT
        if not all(map(self.rules.may_add, edge.added)):
            return Cut.BARRED
        if len(edge.added) > self.rules.add:
            return Cut.ADDITIONS
        return Cut.DELETIONS if len(edge.deleted) > self.rules.delete else None

    def verdict(self, candidate: Candidate) -> Verdict:
        """Whether a term is an answer, or why not."""
        if candidate.term == self.record:
            return Verdict.RECORD
        if candidate.weight < self.rules.min_weight:
            return Verdict.LIGHT
        if self.rules.budget is None:
            return Verdict.ANSWER
        added, deleted = (
            sum(Fraction(given_cost(self.universe, name)) for name in names)
            for names in (candidate.edges[0].added, candidate.edges[0].deleted)
        )
        return Verdict.COSTLY if added - deleted > Fraction(self.rules.budget) else Verdict.ANSWER
