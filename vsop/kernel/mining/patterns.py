"""Frequent patterns of a value whose weights count its terms' occurrences.

A database that can be listed is searched row by row, rarest item first, on all cores:

    database     lists the rows and ranks the items
    crew         shares the top branches among threads
    list_search  grows patterns while many items are left, in ever smaller projections
    projector    makes those, unless `columns` shows that there is no need
    mask_search  goes on with a word for each row
    draft        holds one thread's patterns, and `memo` those of the projections that it has met
    transfer     brings the drafts into the store, in its order

Any other goes to `diagram_miner`. That also gets a small share of a long search's time, since a few
regular rows can have more patterns than any search could visit.
"""

from __future__ import annotations

import math
import time

import cython

from vsop.errors import VsopError
from vsop.kernel.mining import list_search, transfer
from vsop.kernel.mining.crew import Crew, Worker, thread_count
from vsop.kernel.mining.diagram_miner import DiagramMiner
from vsop.kernel.mining.draft import Draft, Wanted
from vsop.kernel.mining.listed_terms import Database
from vsop.kernel.ops.containment import outermost
from vsop.kernel.ops.measures import weight_range
from vsop.kernel.ops.termwise import Rule, with_weight
from vsop.kernel.store.store import SMALL_BITS

if cython.compiled:
    from cython.cimports.vsop.kernel.ops.measures import node_sums
    from cython.cimports.vsop.kernel.store.diagram import Diagram, flatten
    from cython.cimports.vsop.kernel.store.store import ZERO, Store
else:
    from vsop.kernel.ops.measures import node_sums
    from vsop.kernel.store.diagram import Diagram, flatten
    from vsop.kernel.store.store import ZERO, Store

KINDS = {"all": Wanted.ALL, "closed": Wanted.CLOSED, "maximal": Wanted.MAXIMAL}
CELLS_PER_NODE = 128  # a database is listed if that takes no more
DENSE = 0.06  # the share of the items that a row holds
SORTED_NOT_REPEATED = 8  # patterns for each node, and
SORTED_NOT_COPIED = 64  # the same
MEMO_PAIRS = 1 << 20
LONGEST_SHARED_ROW = 2_000  # bounds the depth of a search, and other threads' stacks are small
HEAD_START = 0.1  # seconds that the search has before the diagram's first try
DIAGRAM_SHARE = 0.02


def mine(store: Store, f: int, least: int, kind: str, counted: bool, max_size: int | None) -> int:
    """The patterns of a kind with a support of `least` or more, weighted by it if `counted`."""
    diagram: Diagram = flatten(store, [f])
    if min(diagram.weights().values()) < 0:
        raise VsopError(
            "patterns are counted in positive weights, and this value has negative ones",
            "keep the other terms with: where weight > 0",
        )
    least = max(least, 1)
    total = node_sums(store, diagram, True, False).get(diagram.root)
    if total < least:
        return ZERO
    if total.bit_length() > SMALL_BITS:
        # Rows take no such weights, but they may be multiples of small ones. Leaf 1 may be unused.
        unit = math.gcd(*[weight for weight in diagram.weights().values() if weight > 1])
        if unit > 1 and weight_range(store, f)[0] > 1:
            f = with_weight(store, Rule.DIVIDE, f, unit)
            found = mine(store, f, (least + unit - 1) // unit, kind, counted, max_size)
            return with_weight(store, Rule.MULTIPLY, found, unit) if counted else found
    job = _Job(store, f, diagram, least, KINDS[kind], counted, max_size)
    try:
        patterns = None if total.bit_length() > SMALL_BITS else job.on_rows(True)
    except _OvertakenError as error:
        patterns = error.args[0]
    return job.on_diagram.run() if patterns is None else patterns


class _Job:
    """One question about one database."""

    def __init__(
        self,
        store: Store,
        f: int,
        diagram: Diagram,
        least: int,
        kind: Wanted,
        counted: bool,
        max_size: int | None,
    ) -> None:
        self.store, self.diagram = store, diagram
        self.least, self.kind, self.counted = least, kind, counted
        self.symbols = sorted(diagram.symbols(), key=store.symbol_levels().__getitem__)
        self.max_size = None if max_size is None or max_size >= len(self.symbols) else max_size
        self.on_diagram = DiagramMiner(store, f, least, kind, counted, self.max_size)

    def on_rows(self, rarest_first: bool) -> int | None:
        """The patterns, or None if the database cannot be listed."""
        store = self.store
        crew = Crew(store)
        database = Database(store, Worker(crew, True))
        if not database.read(self.diagram, CELLS_PER_NODE * self.diagram.size):
            return None
        ordered = database.frequent(self.symbols, self.least)
        ranked = database.rarest_first(ordered) if rarest_first else ordered
        room = len(self.symbols) if self.max_size is None else self.max_size
        database.index(ranked, self.kind, room)
        wide_table = len(ranked) > list_search.MOST_MASKED_ITEMS and database.density() >= DENSE
        # There it is quicker to let through some patterns that are not maximal.
        sifts = wide_table and self.kind == Wanted.MAXIMAL and self.max_size is None
        drafts = self.search(crew, database, self.kind == Wanted.MAXIMAL and not sifts)
        del database
        patterns = None
        if ranked != ordered:
            # Where patterns share much, finding them again in the store's order beats sorting them.
            may_repeat = self.kind == Wanted.ALL and not wide_table
            per_node = SORTED_NOT_REPEATED if may_repeat else SORTED_NOT_COPIED
            worker = Worker(Crew(store), True)
            patterns = transfer.by_sorting(store, worker, drafts, ranked, per_node)
            if patterns is None and may_repeat:
                del drafts
                return self.on_rows(False)
        if patterns is None:
            patterns = transfer.by_copying(store, drafts, ranked)
        return outermost(store, patterns) if sifts else patterns

    def search(self, crew: Crew, database: Database, watches: bool) -> list[Draft]:
        """Each worker's patterns."""
        threads = thread_count() if database.longest <= LONGEST_SHARED_ROW else 1
        memo_pairs = min(MEMO_PAIRS, crew.free_bytes // (256 * threads))

        def work(worker: Worker) -> Draft:
            draft = Draft(worker, self.kind, self.least, self.counted)
            return list_search.ListSearch(draft, database.whole, memo_pairs, watches).run()

        return crew.run(work, threads, _Race(self.on_diagram, self.diagram.size))


class _OvertakenError(Exception):
    """Ends the search, and holds the patterns."""


class _Race:
    """Gives the diagram's miner a try each time that the search has run twice as long."""

    def __init__(self, rival: DiagramMiner, nodes: int) -> None:
        self.rival = rival
        self.start = time.perf_counter()
        self.next_try = HEAD_START * (1 + nodes // 20_000)  # a try needs a pass over them

    def __call__(self) -> None:
        elapsed = time.perf_counter() - self.start
        if elapsed >= self.next_try:
            self.next_try = 2 * elapsed
            patterns = self.rival.attempt(elapsed * DIAGRAM_SHARE)
            if patterns is not None:
                raise _OvertakenError(patterns)
