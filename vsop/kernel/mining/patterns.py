"""Frequent patterns of a value whose weights count its terms' occurrences.

A database that can be listed is searched row by row, rarest item first, on all cores:

    database     lists the rows and ranks the items
    crew         shares the top branches among threads
    list_search  grows patterns while many items are left, in ever smaller projections
    projector    makes those, and `columns` judges the patterns of the greatest size
    mask_search  goes on with a word for each row
    draft        holds one thread's patterns, and `memo` those of the projections that it has met
    transfer     brings the drafts into the store, in its order

Any other goes to `diagram_miner`. That also gets a small share of a long search's time, since a few
regular rows can have more patterns than any search could visit.
"""

from __future__ import annotations

import time

import cython

from vsop.errors import VsopError
from vsop.kernel.mining import list_search
from vsop.kernel.mining.crew import Crew, Worker, thread_count
from vsop.kernel.mining.database import Database
from vsop.kernel.mining.diagram_miner import DiagramMiner
from vsop.kernel.mining.draft import Draft, Kind
from vsop.kernel.mining.list_search import ListSearch
from vsop.kernel.mining.transfer import transfer
from vsop.kernel.ops.containment import outermost
from vsop.kernel.store.store import SMALL_BITS

if cython.compiled:
    from cython.cimports.vsop.kernel.ops.measures import node_sums
    from cython.cimports.vsop.kernel.store.diagram import Diagram, flatten
    from cython.cimports.vsop.kernel.store.store import ZERO, Store
else:
    from vsop.kernel.ops.measures import node_sums
    from vsop.kernel.store.diagram import Diagram, flatten
    from vsop.kernel.store.store import ZERO, Store

KINDS = {"all": Kind.ALL, "closed": Kind.CLOSED, "maximal": Kind.MAXIMAL}
CELLS_PER_NODE = 128  # a database is listed if that takes no more
LEAST_SIFTED_DENSITY = 0.06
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
    symbols = sorted(diagram.symbols(), key=store.symbol_levels().__getitem__)
    if max_size is not None and max_size >= len(symbols):
        max_size = None
    on_diagram = DiagramMiner(store, f, least, KINDS[kind], counted, max_size)
    terms = node_sums(store, diagram, False, False).get(diagram.root)
    most_cells = CELLS_PER_NODE * diagram.size
    if total.bit_length() > SMALL_BITS or terms > min(most_cells, 1 << 30):
        return on_diagram.run()
    crew = Crew(store)
    database = Database(store, Worker(crew, True))
    if not database.read(diagram, terms, most_cells):
        return on_diagram.run()
    ranked = database.rank(symbols, least)
    database.index(ranked, KINDS[kind], len(symbols) if max_size is None else max_size)
    threads = thread_count() if database.longest <= LONGEST_SHARED_ROW else 1
    memo_pairs = min(MEMO_PAIRS, crew.free_bytes // (256 * threads))
    # On dense rows it is quicker to let some patterns through that are not maximal.
    sifts = kind == "maximal" and max_size is None and database.density() >= LEAST_SIFTED_DENSITY
    sifts = sifts and len(ranked) > list_search.MOST_MASKED_ITEMS

    def search(worker: Worker) -> Draft:
        draft = Draft(worker, KINDS[kind], least, counted)
        return ListSearch(draft, database.whole, memo_pairs, kind == "maximal" and not sifts).run()

    try:
        drafts = crew.run(search, threads, _Race(on_diagram))
    except _OvertakenError as error:
        return int(error.args[0])
    patterns = transfer(store, Worker(Crew(store), True), drafts, ranked)
    return outermost(store, patterns) if sifts else patterns


class _OvertakenError(Exception):
    """Ends the search, and holds the patterns."""


class _Race:
    """Gives the diagram's miner a try each time that the search has run twice as long."""

    def __init__(self, rival: DiagramMiner) -> None:
        self.rival = rival
        self.start = time.perf_counter()
        self.next_try = HEAD_START

    def __call__(self) -> None:
        elapsed = time.perf_counter() - self.start
        if elapsed >= self.next_try:
            self.next_try = 2 * elapsed
            patterns = self.rival.attempt(elapsed * DIAGRAM_SHARE)
            if patterns is not None:
                raise _OvertakenError(patterns)
