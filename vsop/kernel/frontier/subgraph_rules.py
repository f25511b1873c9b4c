"""What each family of subgraphs must remember about the edges that have been decided.

A state has one byte, a *cell*, for each vertex of the frontier, in that vertex's *slot*. A slot
that holds no vertex is 0. The states are those of Knuth's Simpath, and of Sekine, Imai and Tani.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping

import cython

# What `decide` answers.
REJECT = cython.declare(cython.int, 0)  # no member starts so
ACCEPT = cython.declare(cython.int, 1)  # a member, if no further edge is taken
ANY = cython.declare(cython.int, 2)  # a member, whatever else is taken
OPEN = cython.declare(cython.int, 3)  # that depends on the edges to come

# The cells of matchings and routes.
FULL = cython.declare(cython.int, 0)  # takes no further edge
FREE = cython.declare(cython.int, 1)  # has no edge yet
TIED = cython.declare(cython.int, 2)  # ends a piece that comes from an end of the whole path
MATE = cython.declare(cython.int, 3)  # plus a slot: ends a piece whose other end is there


class SubgraphRule:
    """One family. Before each edge, the search sets the attributes from `slots` on.

    Attributes:
        required: The vertices that every member must reach.
        accepts_at_end: Whether a set that is still open after the last edge is a member.
        slots: How many cells a state has.
        a, b: The slots of the edge's two ends.
        a_left, b_left: How many ends of later edges each of them has.
        all_met: Whether every required vertex has been on the frontier by now.
    """

    def __init__(self, required: Collection[int], accepts_at_end: bool) -> None:
        self.required = frozenset(required)
        self.accepts_at_end = accepts_at_end
        self.slots = self.a = self.b = self.a_left = self.b_left = 0
        self.all_met = False

    def first_cell(self, vertex: int, slot: int) -> int:
        """The cell of a vertex that joins the frontier."""
        return FREE

    def decide(self, cells: cython.p_uchar, take: cython.bint) -> int:
        """Takes the edge or leaves it, changes the state to suit, and judges it."""
        return OPEN

    def describe(self, cells: bytes, names: Mapping[int, str]) -> list[str]:
        """A state in words, given the frontier's names by slot."""
        return [f"{name} full" for slot, name in names.items() if cells[slot] == FULL]


class Matching(SubgraphRule):
    """No two edges share a vertex; in a perfect one, each vertex has an edge."""

    def __init__(self, perfect: bool) -> None:
        SubgraphRule.__init__(self, (), True)
        self.perfect = perfect

    def decide(self, cells: cython.p_uchar, take: cython.bint) -> int:
        """Takes the edge or leaves it, changes the state to suit, and judges it."""
        if take:
            if self.a == self.b or cells[self.a] == FULL or cells[self.b] == FULL:
                return REJECT
            cells[self.a] = cells[self.b] = FULL
        if _retire(cells, self.a, self.a_left < 1) | _retire(cells, self.b, self.b_left < 1):
            return REJECT if self.perfect else OPEN
        return OPEN


class Route(SubgraphRule):
    """One path between two `ends`; or, given none, one cycle. It grows in pieces."""

    def __init__(self, ends: Collection[int], through: Collection[int]) -> None:
        """`through` is all vertices, for a Hamiltonian route, or none."""
        SubgraphRule.__init__(self, through, False)
        self.ends = ends
        self.closed = not ends
        self.hamiltonian = bool(through)

    def first_cell(self, vertex: int, slot: int) -> int:
        """The cell of a vertex that joins the frontier."""
        return TIED if vertex in self.ends else FREE

    def decide(self, cells: cython.p_uchar, take: cython.bint) -> int:
        """Takes the edge or leaves it, changes the state to suit, and judges it."""
        a: cython.int = self.a
        b: cython.int = self.b
        if take:
            if cells[a] == FULL or cells[b] == FULL:
                return REJECT
            # The far ends of the two pieces that the edge joins. A free vertex is its own.
            far_a: cython.int = MATE + a if cells[a] == FREE else cells[a]
            far_b: cython.int = MATE + b if cells[b] == FREE else cells[b]
            cells[a] = cells[b] = FULL
            if far_a == MATE + b:
                return _finish(self, cells) if self.closed else REJECT
            if a == b:
                return REJECT
            if far_a == TIED and far_b == TIED:
                return _finish(self, cells)
            if far_a != TIED:
                cells[far_a - MATE] = far_b
            if far_b != TIED:
                cells[far_b - MATE] = far_a
        if (cells[a] >= TIED and not self.a_left) or (cells[b] >= TIED and not self.b_left):
            return REJECT  # a loose end that no edge can reach
        # To pass through a vertex takes two edges.
        if _retire(cells, a, self.a_left < 2) | _retire(cells, b, self.b_left < 2):
            return REJECT if self.hamiltonian else OPEN
        return OPEN

    def describe(self, cells: bytes, names: Mapping[int, str]) -> list[str]:
        """A state in words, given the frontier's names by slot."""
        pieces = [
            f"{name}~{'end' if cells[slot] == TIED else names[cells[slot] - MATE]}"
            for slot, name in names.items()
            if cells[slot] == TIED or cells[slot] > MATE + slot
        ]
        return pieces + SubgraphRule.describe(self, cells, names)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _retire(cells: cython.p_uchar, slot: cython.int, too_late: cython.bint) -> cython.bint:
    """Counts a free vertex as full if it is too late to use it, and says whether it did."""
    if too_late and cells[slot] == FREE:
        cells[slot] = FULL
        return True
    return False


@cython.cfunc
@cython.exceptval(check=False)
def _finish(route: Route, cells: cython.p_uchar) -> cython.int:
    """Judges a finished route: no other piece may lie about, and no vertex that it had to visit."""
    slot: cython.int
    for slot in range(route.slots):
        if cells[slot] >= TIED or (route.hamiltonian and cells[slot] == FREE):
            return REJECT
    return ACCEPT if route.all_met else REJECT


class Joining(SubgraphRule):
    """Edge sets that join some vertices, and that may have to be free of cycles.

    A cell names the vertex's connected part: twice the part's first slot, counted from 1, and 1
    more if the part holds a required vertex.
    """

    def __init__(self, required: Collection[int], acyclic: bool) -> None:
        """With `acyclic`, either all vertices are required, for trees, or none, for forests."""
        SubgraphRule.__init__(self, required, not required)
        self.acyclic = acyclic

    def first_cell(self, vertex: int, slot: int) -> int:
        """The cell of a vertex that joins the frontier."""
        return 2 * (slot + 1) + (vertex in self.required)

    def decide(self, cells: cython.p_uchar, take: cython.bint) -> int:
        """Takes the edge or leaves it, changes the state to suit, and judges it."""
        slots: cython.int = self.slots
        slot: cython.int
        if take:
            x: cython.uchar = cells[self.a]
            y: cython.uchar = cells[self.b]
            if x == y and self.acyclic:
                return REJECT
            merged: cython.uchar = min(x, y) | ((x | y) & 1)
            _rename(cells, slots, x, y, merged)
        if self.all_met and not self.accepts_at_end:
            required_parts: cython.int = 0
            for slot in range(slots):
                required_parts += cells[slot] == 2 * (slot + 1) + 1
            if required_parts == 1:
                return ACCEPT if self.acyclic else ANY
        if not self.a_left and _strands(cells, slots, self.a):
            return REJECT
        if not self.b_left and _strands(cells, slots, self.b):
            return REJECT
        return OPEN

    def describe(self, cells: bytes, names: Mapping[int, str]) -> list[str]:
        """A state in words, given the frontier's names by slot."""
        parts: dict[int, list[str]] = {}
        for slot, name in names.items():
            parts.setdefault(cells[slot], []).append(name)
        stars = 0 if self.acyclic else 1
        return [f"({' '.join(part)}){'*' * (cell & stars)}" for cell, part in parts.items()]


@cython.cfunc
@cython.exceptval(check=False)
def _strands(cells: cython.p_uchar, slots: cython.int, leaving: cython.int) -> cython.bint:
    """Takes a vertex off the frontier, and says whether that cuts off a required one."""
    part: cython.uchar = cells[leaving]
    cells[leaving] = 0
    if part // 2 != leaving + 1:
        return False
    slot: cython.int
    for slot in range(leaving + 1, slots):
        if cells[slot] == part:
            _rename(cells, slots, part, part, 2 * (slot + 1) + (part & 1))
            return False
    return part & 1 == 1


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _rename(
    cells: cython.p_uchar, slots: cython.int, x: cython.uchar, y: cython.uchar, new: cython.uchar
) -> cython.void:
    """Gives two parts a new name. The compiler does the 8 cells of a word at once."""
    word: cython.Py_ssize_t
    byte: cython.Py_ssize_t
    for word in range((slots + 7) // 8):
        for byte in range(8):
            cell: cython.uchar = cells[8 * word + byte]
            cells[8 * word + byte] = new if (cell == x) | (cell == y) else cell
