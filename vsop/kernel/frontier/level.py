"""The different states of one level of a frontier search, and the step to the next level."""

from __future__ import annotations

import cython

if cython.compiled:
    from cython.cimports.vsop.kernel.frontier.subgraph_rules import SubgraphRule
    from cython.cimports.vsop.kernel.store.buffers import Ints, Longs
    from cython.cimports.vsop.kernel.store.store import Store
else:
    from vsop.kernel.frontier.subgraph_rules import SubgraphRule
    from vsop.kernel.store.buffers import Ints, Longs
    from vsop.kernel.store.store import Store

OPEN = cython.declare(cython.int, 3)  # a rule's answer for a child that is a state
GOLDEN = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)
# Children are copied, judged and looked up in separate loops over so many, an even number. Each
# loop then has few branches, and the processor overlaps its rounds.
BATCH = 256


@cython.final
@cython.cclass
class Level:
    """States of some 8-byte `words` each, end to end. It starts with the one that is all zero.

    Attributes:
        count: The states of this level.
        total: Those of all levels so far.
    """

    words = cython.declare(cython.Py_ssize_t, visibility="readonly")
    count = cython.declare(cython.int, visibility="readonly")
    total = cython.declare(cython.int, visibility="readonly")
    states: Longs
    following: Longs  # the next level's states
    made: cython.int  # how many those are so far
    table: Ints  # open addressing, of states by their number in the whole search, from 1
    bits: cython.int  # of a place in the table
    batch: Longs
    still_open: Ints  # the children of the batch that are states
    places: Longs  # and where their hashes lead

    def __init__(self, slots: int) -> None:
        self.words = (slots + 7) // 8
        self.count = self.total = 1
        self.states, self.following, self.table = Longs(self.words), Longs(), Ints()
        self.batch = Longs(BATCH * self.words)
        self.still_open, self.places = Ints(BATCH), Longs(BATCH)

    def listed(self) -> list[bytes]:
        """The cells of each state."""
        size = 8 * self.words
        return [bytes(self.states.memory[at * size : (at + 1) * size]) for at in range(self.count)]

    def fill(self, slot: cython.int, cell: cython.uchar) -> None:
        """Sets one cell in every state."""
        index: cython.Py_ssize_t
        for index in range(self.count):
            _cells(self.states, index * self.words)[slot] = cell

    def branch(self, store: Store, rule: SubgraphRule) -> Ints:
        """Becomes the next level, and gives the low and the high child of each old state.

        A child is one of the rule's final answers, or `OPEN` plus the number of a new state.
        """
        children: Ints = Ints(2 * int(self.count))
        self.bits = int(3 * children.size).bit_length()  # few entries, so few collisions
        if self.following.size < children.size * self.words:
            self.following = Longs(2 * children.size * self.words)  # untouched room costs nothing
        if self.table.size < 1 << int(self.bits):
            self.table = Ints(1 << int(self.bits))
        self.made = 0
        start: cython.Py_ssize_t = 0
        while start < children.size:
            size: cython.Py_ssize_t = min(self.places.size, children.size - start)
            store.countdown -= size // 4
            store.step()
            self.enter(children, start, self.judge(rule, children, start, size))
            start += size
        self.states, self.following = self.following, self.states
        self.count = self.made
        self.total += self.made
        return children

    @cython.cfunc
    @cython.exceptval(check=False)
    def judge(
        self, rule: SubgraphRule, children: Ints, start: cython.Py_ssize_t, size: cython.Py_ssize_t
    ) -> cython.Py_ssize_t:
        """Makes some children in the batch, asks the rule about them, and counts the open ones."""
        words: cython.Py_ssize_t = self.words
        states: cython.p_longlong = self.states.data
        batch: cython.p_longlong = self.batch.data
        answers: cython.p_int = children.data
        child: cython.Py_ssize_t
        word: cython.Py_ssize_t
        for word in range(words):
            for child in range(0, size, 2):
                cells: cython.longlong = states[((start + child) >> 1) * words + word]
                batch[child * words + word] = batch[(child + 1) * words + word] = cells
        for child in range(0, size, 2):
            answers[start + child] = rule.decide(_cells(self.batch, child * words), False)
        for child in range(1, size, 2):
            answers[start + child] = rule.decide(_cells(self.batch, child * words), True)
        still_open: cython.p_int = self.still_open.data
        kept: cython.Py_ssize_t = 0
        for child in range(size):
            still_open[kept] = child
            kept += answers[start + child] == OPEN
        return kept

    @cython.cfunc
    @cython.exceptval(check=False)
    def enter(
        self, children: Ints, start: cython.Py_ssize_t, kept: cython.Py_ssize_t
    ) -> cython.void:
        """Numbers the open children of the batch, and adds the new ones to the following level."""
        words: cython.Py_ssize_t = self.words
        batch: cython.p_longlong = self.batch.data
        following: cython.p_longlong = self.following.data
        still_open: cython.p_int = self.still_open.data
        places: cython.p_longlong = self.places.data
        table: cython.p_int = self.table.data
        bits: cython.int = self.bits
        mask: cython.Py_ssize_t = (cython.cast(cython.Py_ssize_t, 1) << bits) - 1
        first: cython.int = self.total + 1  # lower entries are of other levels, and count as empty
        made: cython.int = self.made
        index: cython.Py_ssize_t
        for index in range(kept):
            places[index] = (_mixed(batch, still_open[index], words) >> (64 - bits)) & mask
        for index in range(kept):
            child: cython.Py_ssize_t = still_open[index]
            place: cython.Py_ssize_t = places[index]
            # Copied to the end, a new state finds itself behind an empty entry, just as an old one
            # finds its twin. So whether it is new, which no processor can guess, takes no branch.
            _copy(batch, child, following, made, words)
            while True:
                number: cython.int = (table[place] - first) & 0x7FFFFFFF  # huge if it is empty
                number = min(number, made)
                if _equal(batch, child, following, number, words):
                    break
                place = (place + 1) & mask
            table[place] = first + number
            made += number == made
            children.data[start + child] = OPEN + number
        self.made = made


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _cells(states: Longs, start: cython.Py_ssize_t) -> cython.p_uchar:
    if cython.compiled:
        cells: cython.p_uchar = cython.cast(cython.p_uchar, states.data + start)
    else:
        cells = states.memory[8 * start :]
    return cells


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _copy(
    these: cython.p_longlong,
    source: cython.Py_ssize_t,
    those: cython.p_longlong,
    target: cython.Py_ssize_t,
    words: cython.Py_ssize_t,
) -> cython.void:
    word: cython.Py_ssize_t
    for word in range(words):
        those[target * words + word] = these[source * words + word]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _equal(
    these: cython.p_longlong,
    one: cython.Py_ssize_t,
    those: cython.p_longlong,
    other: cython.Py_ssize_t,
    words: cython.Py_ssize_t,
) -> cython.bint:
    differences: cython.longlong = 0
    word: cython.Py_ssize_t
    for word in range(words):
        differences |= these[one * words + word] ^ those[other * words + word]
    return differences == 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _mixed(
    states: cython.p_longlong, state: cython.Py_ssize_t, words: cython.Py_ssize_t
) -> cython.ulonglong:
    """A hash of a state, which is best in its top bits."""
    mixed: cython.ulonglong = 0
    word: cython.Py_ssize_t
    for word in range(words):
        cells: cython.ulonglong = cython.cast(cython.ulonglong, states[state * words + word])
        mixed = (mixed ^ (mixed >> 32) ^ cells) * GOLDEN
    return mixed
