"""The node store: unique table, weights, operation cache, symbol levels and limits.

A value is one zero-suppressed decision diagram (ZDD; Minato, 1993) whose leaves are integer
weights. A node whose high edge would lead to zero is never made, and equal nodes are made once.

Nodes are appended, so children always come before their parents. Symbols count from 1; a smaller
level is nearer the top.

The unique table has two parts. A node is the *heir* of its newer child if that had none yet, and is
found through it, in memory that was just used. Only the other nodes are hashed.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from typing import Any

import cython

from vsop.errors import MemoryLimitError, VsopError
from vsop.limits import MAX_WEIGHT_BITS, default_memory

if cython.compiled:
    from cython.cimports.cpython.exc import PyErr_CheckSignals
    from cython.cimports.libc.string import memset
else:
    from vsop.kernel._declared import BIG, LEAF, ONE, ZERO
    from vsop.kernel.store.buffers import CacheEntries, Ints, Node, Nodes

COMPILED = cython.compiled
LEAF_LEVEL = 1 << 30
SMALL_BITS = 62
FIRST_CAPACITY = 1 << 12
MOST_NODES = (1 << 31) - 1
# A node's 16 bytes, its share of the tables, and room for a copy while the store grows.
NODE_BYTES = 40
BIG_OVERHEAD_BYTES = 120
POLL_INTERVAL = 1 << 13  # steps
SHORT_CHAIN = 12  # low edges that are quicker to follow than to look up
LEAST_SHRUNK = 1 << 22  # smaller tables are kept, however empty
FIRST_FRESH_TAG = 1 << 12
LOW_SPAN = cython.declare(cython.longlong, 1 << 31)  # a leaf has a weight's last 31 bits in `low`
HEIR = cython.declare(cython.int, -2)  # in `next`, where a hashed node has its chain's link

_tags_taken = [0]


def new_tag(count: cython.int = 1) -> int:
    """The first of `count` numbers that no other operation uses as its tag in the cache."""
    _tags_taken[0] += count
    return _tags_taken[0] - count + 1


def small_weight(leaf: Node) -> int:
    """The weight of a leaf that is not `BIG`."""
    high: cython.longlong = leaf.high
    low: cython.longlong = leaf.low
    return high * LOW_SPAN + low


def leaf_weight(leaf: Node, bigs: Sequence[int]) -> Any:
    """The weight of any leaf, as a Python integer."""
    if leaf.low == BIG:
        return bigs[leaf.high]
    return small_weight(leaf)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _slot(kind: cython.uint, first: cython.uint, second: cython.uint) -> cython.uint:
    """A hash that is linear in the newer operand, since nodes made together are used together."""
    older: cython.ulonglong = min(first, second)
    salt: cython.ulonglong = 2 * kind + (first < second)
    mixed: cython.ulonglong = (older * 0x4F1BBCDD + salt * 0x2545F491) * 0x5851F42D
    return cython.cast(cython.uint, (max(first, second) + (mixed >> 24)) & 0x7FFFFFFF)


class Store:
    """All nodes of one universe. Node ids hold only until the next collection."""

    def __init__(self, max_memory: int | None = None, max_nodes: int | None = None) -> None:
        self.max_memory = max_memory
        self.max_nodes = max_nodes
        self.levels = Ints()
        self.groups = Ints()
        self.levels.push(LEAF_LEVEL)
        self.groups.push(0)
        self.level = self.levels.data
        self.group = self.groups.data
        self.top_level = self.bottom_level = 0
        self.grouped = False
        self.weighted = False  # whether any leaf but 0 and 1 may exist
        self.bigs: list[int] = []
        self.big_leaves: dict[int, int] = {}
        self.big_bytes = 0
        self.marks = Ints()  # scratch, by node id: all zero between uses
        self.stack_floor = 0
        self.steps = self.all_steps = 0
        self.countdown = self.poll_interval = POLL_INTERVAL
        self.short_chain = SHORT_CHAIN
        self.cancelled = False
        self.on_poll: Callable[[], object] | None = None
        self.watcher: Any = None  # is told once `leaves_left` more leaves have been made
        self.leaves_left = 0
        self.last_tag = FIRST_FRESH_TAG
        self.cache_used = False
        self.cache_buffer = CacheEntries()
        self.resize_cache(FIRST_CAPACITY)
        self.node_buffer = Nodes(2)
        self.nodes = self.node_buffer.data
        self.nodes[ONE].low = 1
        self.heir_buffer = Ints(2)
        self.heirs = self.heir_buffer.data
        self.used = 2
        self.move_to(max(2, min(FIRST_CAPACITY, self.node_limit())), False)

    def node(self, symbol: cython.int, low: cython.int, high: cython.int) -> int:
        """The terms of `low`, and those of `high` with `symbol`, which must be above both."""
        if high == ZERO:
            return low  # zero suppression
        heir: cython.int = self.heirs[max(low, high)]
        if not heir:
            heir = _append(self, symbol, low, high)
            self.heirs[max(low, high)] = heir
            self.nodes[heir].next = HEIR
            return heir
        seen: Node = self.nodes[heir]
        if seen.high == high and seen.low == low and seen.symbol == symbol:
            return heir
        return self.intern(symbol, low, high)

    def intern(self, symbol: cython.int, low: cython.int, high: cython.int) -> int:
        """The one hashed node with these fields, which may be any numbers."""
        found: cython.int = self.buckets[_slot(symbol, low, high) & self.bucket_mask]
        while found:
            seen: Node = self.nodes[found]
            if seen.high == high and seen.low == low and seen.symbol == symbol:
                return found
            found = seen.next
        found = _append(self, symbol, low, high)
        _chain(self.node_buffer, self.bucket_buffer, self.bucket_mask, found)
        return found

    def small_leaf(self, weight: cython.longlong) -> int:
        """The leaf of a weight whose magnitude is below 2**62."""
        if 0 <= weight <= 1:
            return weight
        self.weighted = True
        unused: cython.int = self.used
        leaf: cython.int = self.intern(LEAF, weight & (LOW_SPAN - 1), weight >> 31)
        return self.count_leaf(leaf) if leaf == unused else leaf

    def leaf(self, weight: Any) -> int:
        """The leaf of any weight."""
        bits = weight.bit_length()
        if bits <= SMALL_BITS:
            return self.small_leaf(weight)
        found = self.big_leaves.get(weight)
        if found is not None:
            return found
        if bits > MAX_WEIGHT_BITS:
            raise VsopError(f"a weight of {bits:,} bits is past the limit of {MAX_WEIGHT_BITS:,}")
        self.big_bytes += BIG_OVERHEAD_BYTES + bits // 7
        self.countdown = max(self.countdown - bits // 64, 0)  # its arithmetic takes many steps
        if self.big_bytes > (1 << 16) and self.used > self.node_limit():
            raise self.limit_error()
        self.weighted = True
        self.bigs.append(weight)
        self.big_leaves[weight] = self.intern(LEAF, BIG, len(self.bigs) - 1)
        return self.count_leaf(self.big_leaves[weight])

    def count_leaf(self, leaf: cython.int) -> int:
        """Counts a new leaf, and returns it. The watcher may make nodes, or end the operation."""
        self.leaves_left -= 1
        if self.leaves_left == 0 and self.watcher is not None:
            self.watcher.on_many_leaves()
        return leaf

    def weight(self, f: cython.int) -> Any:
        """The weight of the leaf `f`."""
        return leaf_weight(self.nodes[f], self.bigs)

    def cached(self, tag: cython.int, first: cython.int, second: cython.int) -> int:
        """A remembered result, or -1. A miss counts as a `step`."""
        slot: cython.uint = _slot(tag, first, second) & self.cache_mask
        entry = self.cache[slot]
        if entry.first == first and entry.second == second and entry.tag == tag:
            return cython.cast(cython.int, entry.result)
        self.step()
        return -1

    def remember(
        self, tag: cython.int, first: cython.int, second: cython.int, result: cython.int
    ) -> int:
        """Caches `result`, and returns it."""
        slot: cython.uint = _slot(tag, first, second) & self.cache_mask
        self.cache_used = True
        self.cache[slot].tag = tag
        self.cache[slot].first = first
        self.cache[slot].second = second
        self.cache[slot].result = result
        return result

    def fresh_tag(self) -> int:
        """A tag for one call of an operation that has more than two parameters."""
        if self.last_tag == MOST_NODES:
            self.forget()
            self.last_tag = FIRST_FRESH_TAG
        self.last_tag += 1
        return self.last_tag

    def forget(self) -> int:
        """Empties the cache."""
        if not self.cache_used:
            return 0
        self.cache_used = False
        if cython.compiled:
            memset(self.cache, 0, 16 * self.cache_buffer.size)
        else:
            self.cache_buffer = CacheEntries(self.cache_buffer.size)
            self.cache = self.cache_buffer.data
        return 0

    def resize_cache(self, size: cython.int) -> int:
        """Gives the cache `size` entries, a power of two. Only growing keeps the old ones."""
        self.all_steps = 0
        old: CacheEntries = self.cache_buffer
        self.cache_buffer = CacheEntries(size)
        self.cache = self.cache_buffer.data
        self.cache_mask = size - 1
        index: cython.int
        for index in range(old.size if old.size < size else 0):
            entry = old.data[index]
            if entry.tag:
                self.remember(entry.tag, entry.first, entry.second, entry.result)
        return 0

    def begin(self, stack_bytes: cython.size_t) -> int:
        """Starts an operation that may use this much of the current thread's stack."""
        self.steps = 0
        self.cancelled = False
        if cython.compiled:
            self.stack_floor = cython.cast(cython.size_t, cython.address(stack_bytes)) - stack_bytes
        return 0

    def step(self) -> int:
        """Every long loop and recursion calls this: it guards the stack, and hears Ctrl-C."""
        if cython.compiled:
            here: cython.char = 0
            if cython.cast(cython.size_t, cython.address(here)) < self.stack_floor:
                raise RecursionError
        self.countdown -= 1
        if self.countdown <= 0:
            self.poll()
        return 0

    def listen(self) -> int:
        """Lets signals and other threads in."""
        if cython.compiled:
            with cython.nogil:
                pass
            PyErr_CheckSignals()
        else:
            time.sleep(0)
        if self.cancelled:
            raise KeyboardInterrupt
        if self.on_poll is not None:
            self.on_poll()
        return 0

    def poll(self) -> int:
        """Listens, and grows a cache that is too small for the job."""
        self.countdown = self.poll_interval
        self.steps += self.poll_interval
        self.listen()
        size: cython.longlong = self.cache_buffer.size
        # Many more steps than nodes mean that results are being lost and computed again.
        starved = self.steps > 8 * max(size, self.used) and size < (1 << 24)
        # Short operations share results too, but a cache for them must stay close to the processor.
        self.all_steps += self.poll_interval
        steps: cython.longlong = self.all_steps if size < 1 << 16 else self.steps
        small = steps > size and size < min(max(self.capacity // 4, 1 << 15), 1 << 20)
        if (small or starved) and 8 * size < max(self.node_limit(), 1 << 20):
            self.resize_cache(2 * size)
        return 0

    def set_limits(self, max_memory: int | None, max_nodes: int | None) -> None:
        """Changes the limits. Nodes that exist are kept, even if they are past them."""
        self.max_memory = max_memory
        self.max_nodes = max_nodes
        self.capacity = max(self.used, min(self.node_buffer.size, self.node_limit()))

    def node_limit(self) -> int:
        """How many nodes fit in the memory that big weights have left."""
        memory = self.max_memory or default_memory()
        return min(
            (memory - self.big_bytes) // NODE_BYTES, self.max_nodes or MOST_NODES, MOST_NODES
        )

    def limit_error(self) -> MemoryLimitError:
        """Says which limit was met."""
        if self.max_nodes and self.used >= self.max_nodes:
            limit, option = f"{self.max_nodes:,} nodes", "-MAXNODES"
        else:
            megabytes = (self.max_memory or default_memory()) / 2**20
            limit, option = f"{megabytes:,.0f} MB of memory", "--max-memory"
        hint = f"another symbol order may need far fewer: see reorder; or raise {option}"
        return MemoryLimitError(f"the diagrams need more than the limit of {limit}", hint)

    def grow(self) -> None:
        """Makes room for more nodes, within the limits."""
        capacity = min(2 * int(self.capacity), self.node_limit())
        if capacity <= self.used:
            raise self.limit_error()
        self.move_to(capacity, True)

    def move_to(self, capacity: cython.int, interruptible: cython.bint) -> int:
        """Copies the nodes to tables of another size. An interrupt leaves the old ones whole."""
        nodes: Nodes = Nodes(capacity)
        heirs: Ints = Ints(capacity)
        buckets: Ints = Ints(1 << (int(capacity - 1).bit_length() - 1))
        mask: cython.uint = buckets.size - 1
        index: cython.int
        for index in range(self.used):
            if interruptible and (index & 0xFFFFF) == 0xFFFFF:
                self.poll()
            nodes.data[index] = self.nodes[index]
            heirs.data[index] = self.heirs[index]
            if nodes.data[index].next != HEIR:
                _chain(nodes, buckets, mask, index)
        self.heir_buffer = heirs
        self.heirs = heirs.data
        self.node_buffer = nodes
        self.nodes = nodes.data
        self.bucket_buffer = buckets
        self.buckets = buckets.data
        self.bucket_mask = mask
        self.capacity = capacity
        return 0

    def rechain(self, before: cython.int) -> int:
        """Rebuilds the unique table after nodes have moved, of which there were more `before`.

        An interrupt leaves the nodes whole, but the table unusable until this has run again.
        """
        self.cancelled = False
        index: cython.int
        for index in range(before):
            self.heirs[index] = 0
        for index in range(self.used):
            if (index & 0xFFFFF) == 0:
                self.listen()
            x: Node = self.nodes[index]
            if x.symbol != LEAF and not self.heirs[max(x.low, x.high)]:
                self.heirs[max(x.low, x.high)] = index
                self.nodes[index].next = HEIR
            else:
                self.nodes[index].next = 0
        if self.capacity > max(LEAST_SHRUNK, 16 * cython.cast(cython.longlong, self.used)):
            self.resize_cache(FIRST_CAPACITY)
            return self.move_to(1 << int(4 * self.used + FIRST_CAPACITY).bit_length(), False)
        if cython.compiled:
            memset(self.buckets, 0, 4 * self.bucket_buffer.size)
        else:
            self.bucket_buffer = Ints(self.bucket_buffer.size)
            self.buckets = self.bucket_buffer.data
        for index in range(self.used):
            if (index & 0xFFFFF) == 0:
                self.listen()
            if self.nodes[index].next != HEIR:
                _chain(self.node_buffer, self.bucket_buffer, self.bucket_mask, index)
        return self.forget()

    def memory(self) -> int:
        """The bytes that nodes, tables and big weights take now."""
        tables = 4 * self.bucket_buffer.size + 16 * self.cache_buffer.size
        return 20 * cython.cast(cython.longlong, self.used) + tables + self.big_bytes

    def add_symbol(self, on_top: bool) -> int:
        """A new symbol at one end of the order."""
        if on_top:
            self.top_level -= 1
        else:
            self.bottom_level += 1
        self.levels.push(self.top_level if on_top else self.bottom_level)
        self.groups.push(0)
        self.level = self.levels.data
        self.group = self.groups.data
        return self.levels.size - 1

    def keep_symbols(self, count: int) -> None:
        """Drops all but the first `count` symbols. No live value may use the others."""
        self.levels.resize(count + 1)
        self.groups.resize(count + 1)
        self.forget()  # their numbers will be used again, at other levels

    def symbol_levels(self) -> memoryview:
        """The level of each symbol, that of leaves first. Levels need not be consecutive."""
        return self.levels.view()

    def order(self) -> list[int]:
        """All symbols, top first."""
        return sorted(range(1, self.levels.size), key=self.symbol_levels().__getitem__)

    def set_order(self, symbols: Sequence[int]) -> None:
        """Gives levels to all symbols, top first. Live nodes must be in order under these."""
        for level, symbol in enumerate(symbols):
            self.level[symbol] = level
        self.top_level = 0
        self.bottom_level = len(symbols)
        self.forget()

    def set_group(self, symbols: Sequence[int], group: int) -> None:
        """Puts adjacent symbols in an exclusive group, or with 0 in none."""
        for symbol in symbols:
            self.group[symbol] = group
        self.grouped = group != 0 or any(self.groups.view())
        self.forget()


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _append(store: Store, symbol: cython.int, low: cython.int, high: cython.int) -> cython.int:
    if store.used == store.capacity:
        store.grow()
    index: cython.int = store.used
    store.used += 1
    store.nodes[index].symbol = symbol
    store.nodes[index].low = low
    store.nodes[index].high = high
    return index


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _chain(nodes: Nodes, buckets: Ints, mask: cython.uint, index: cython.int) -> cython.void:
    slot: cython.uint = _slot(
        nodes.data[index].symbol, nodes.data[index].low, nodes.data[index].high
    )
    nodes.data[index].next = buckets.data[slot & mask]
    buckets.data[slot & mask] = index
