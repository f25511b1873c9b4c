"""Runs operations one at a time, and keeps the nodes of live values through garbage collection."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any, Self, TypeVar

import cython

from vsop.errors import MemoryLimitError, VsopError

if cython.compiled:
    from cython.cimports.vsop.kernel.store.buffers import Ints, Node
    from cython.cimports.vsop.kernel.store.store import BIG, LEAF, ONE, ZERO, Store
else:
    from vsop.kernel.store.buffers import Ints, Node
    from vsop.kernel.store.store import BIG, LEAF, ONE, ZERO, Store

from vsop.kernel.store.store import BIG_OVERHEAD_BYTES

T = TypeVar("T")

LEAST_GARBAGE = 1 << 16
LEAST_GARBAGE_BYTES = 1 << 24
# Every platform's threads have this much stack to spare; deeper work moves to a thread of its own.
SHALLOW_STACK = cython.declare(cython.size_t, 1 << 18)
MANY_LEAVES = 1 << 11  # an operation that makes so many new ones is tried in digits
LIVE = cython.declare(cython.int, -1)


class Digits(tuple[int, ...]):
    """What an operation gets or gives, in place of one node id, for a value held as digits."""


class _SolvedError(Exception):
    """Ends an operation whose result has been found in digits."""


def identical(store: Store, f: int, g: int) -> bool:
    """Whether two values are equal."""
    return f == g


@cython.final
@cython.no_gc
@cython.cclass
class Root:
    """A live value's hold on its node, which follows that node when collection moves it.

    A value that is held as digits has a root for each in `digits`. It is never zero.
    """

    manager: Manager
    slot: cython.int
    digits: list[Root] | None = cython.declare(list, visibility="readonly")

    def __del__(self) -> None:
        self.manager.release(self.slot)

    def same(self, other: Root) -> bool:
        """Whether the values are equal. In leaves, they then have one node."""
        if self.digits is not None or other.digits is not None:
            return self.manager.query(identical, self, other)
        return bool(self.manager.roots.data[self.slot] == other.manager.roots.data[other.slot])

    def is_zero(self) -> bool:
        """Whether the value has no terms."""
        return bool(self.manager.roots.data[self.slot] == ZERO)


@cython.cclass
class Handle:
    """The part of `Value` that every operation passes through. Small ones need it compiled."""

    universe: Any = cython.declare(object, visibility="readonly")
    root: Root = cython.declare(Root, visibility="readonly")
    __weakref__: object

    def __init__(self, universe: Any, root: Root) -> None:
        self.universe = universe
        self.root = root

    def _apply(self, operation: Callable[..., int], *operands: Any) -> Self:
        return _made(self, operation, operands)  # type: ignore[return-value]

    def _operate(self, operation: Callable[..., int], rule: int | None, other: Any) -> Self:
        """An operator of Python's, with or without a rule before its two operands."""
        if not is_operand(other):
            return NotImplemented  # type: ignore[no-any-return]
        right: Root = _root_of(self, other)
        operands = (self.root, right) if rule is None else (rule, self.root, right)
        return _made(self, operation, operands)  # type: ignore[return-value]

    def _root(self, other: Any) -> Root:
        return _root_of(self, other)


@cython.ccall
def is_operand(other: Any) -> cython.bint:
    """Whether something is a value or an integer. An array has `__index__`, but is neither."""
    return isinstance(other, Handle) or (
        hasattr(other, "__index__") and not hasattr(other, "__len__")
    )


@cython.cfunc
def _root_of(beside: Handle, other: Any) -> Root:
    handle: Handle = other if isinstance(other, Handle) else beside.universe.value(other)
    return handle.root


@cython.cfunc
def _made(like: Handle, operation: Any, operands: tuple[Any, ...]) -> Handle:
    made: Handle = Handle.__new__(type(like))
    made.universe = like.universe
    made.root = like.root.manager.held(operation, operands)
    return made


@cython.final
@cython.cclass
class Manager:
    """The only way into a store. An operation is a function of the store and node ids.

    An operation must have no effect but on the store: it is run again after a collection if it
    meets the memory limit, and on a larger stack if it goes too deep.

    Args:
        max_memory: As for the store.
        max_nodes: The same.
        digit_form: Gives the module `digits.choice`, which few programs ever need to load.
    """

    store = cython.declare(Store, visibility="readonly")
    lock: Any = cython.declare(object, visibility="readonly")
    rewrites = cython.declare(cython.longlong, visibility="readonly")  # may change the order
    acquire: Any
    unlock: Any
    roots: Ints  # by slot: a node id, or for a free slot -1 less the next free one
    free_slot: cython.int
    busy: cython.bint
    dropped: cython.bint  # symbols have gone since roots were last checked for them
    digit_form: Any
    many_leaves: cython.longlong  # grows each time that digits turn out no better
    # The running operation, and what is known of it.
    operation: Any
    arguments: Any
    first_node: cython.int
    in_digits: cython.bint
    was_tried: cython.bint
    collect_at: cython.longlong
    collect_at_bytes: cython.longlong

    def __init__(self, max_memory: int | None, max_nodes: int | None, digit_form: Any) -> None:
        self.digit_form = digit_form
        self.many_leaves = MANY_LEAVES
        self.in_digits = self.was_tried = False
        self.store = Store(max_memory, max_nodes)
        if max_memory or max_nodes:
            self.many_leaves = min(MANY_LEAVES, self.store.node_limit() // 32 + 1)
        self.lock = threading.RLock()
        self.acquire, self.unlock = self.lock.acquire, self.lock.release
        self.rewrites = 0
        self.roots = Ints(1)
        self.free_slot = 0
        self.busy = self.dropped = False
        self.collect_at = LEAST_GARBAGE
        self.collect_at_bytes = LEAST_GARBAGE_BYTES

    def apply(self, operation: Callable[..., int], *operands: Any) -> Root:
        """Holds the node that `operation` returns. Roots among the operands arrive as node ids."""
        return self.held(operation, operands)

    @cython.cfunc
    def held(self, operation: Any, operands: tuple[Any, ...]) -> Root:
        """`apply`, for compiled callers."""
        # A `with` would look up two methods and read the clock, which small operations notice.
        if not self.acquire(False):
            self.acquire()
        try:
            result = self.run(operation, operands)
            if type(result) is int:
                return self.hold(result)
            root: Root = self.hold(ONE)
            root.digits = [self.hold(digit) for digit in result]
            return root
        finally:
            self.unlock()

    def apply_many(self, operation: Callable[..., list[int]], *operands: Any) -> list[Root]:
        """Like `apply`, for an operation that returns several nodes."""
        with self.lock:
            return [self.hold(node) for node in self.run(operation, operands)]

    def query(self, operation: Callable[..., T], *operands: Any) -> T:
        """Like `apply`, for an operation whose result holds no node id."""
        with self.lock:
            result: T = self.run(operation, operands)
            return result

    def rewrite(self, operation: Callable[..., list[int]], *operands: Any) -> None:
        """Replaces the nodes of all live values with `operation(store, nodes, *operands)`.

        The operation may set another symbol order, which is taken back if it fails.
        """
        with self.lock:
            self.clear_strays()
            held = {
                slot: self.hold(node)
                for slot, node in enumerate(self.roots.view().tolist())
                if node > ONE
            }
            order = self.store.order()
            self.rewrites += 1
            try:
                nodes = self.run(operation, (list(held.values()), *operands))
            except BaseException:
                self.store.set_order(order)
                raise
            for slot, node in zip(held, nodes, strict=True):
                if self.roots.data[slot] > ONE:
                    self.roots.data[slot] = node

    def add_symbol(self, on_top: bool) -> int:
        """A new symbol at one end of the order."""
        if self.busy:  # as from a signal handler: the table of levels may move
            raise VsopError("a symbol was declared from inside an operation")
        self.clear_strays()
        return self.store.add_symbol(on_top)

    def keep_symbols(self, count: int) -> None:
        """Drops all but the first `count` symbols. Values that use the others must not be read."""
        self.dropped = True
        self.store.keep_symbols(count)

    @cython.cfunc
    def clear_strays(self) -> cython.int:
        """Zeroes the values that use a dropped symbol, which a traceback can keep alive."""
        if not self.dropped:
            return 0
        store: Store = self.store
        stray: Ints = Ints(store.used)
        index: cython.int
        for index in range(2, store.used):
            x: Node = store.nodes[index]
            if x.symbol != LEAF and (
                x.symbol >= store.levels.size or stray.data[x.low] or stray.data[x.high]
            ):
                stray.data[index] = 1
        for index in range(self.roots.size):
            if self.roots.data[index] > ONE and stray.data[self.roots.data[index]]:
                self.roots.data[index] = ZERO
        self.dropped = False
        return 0

    @cython.cfunc
    def hold(self, node: cython.int) -> Root:
        """A root for `node`."""
        slot: cython.int = self.free_slot
        if slot:
            self.free_slot = -1 - self.roots.data[slot]
            self.roots.data[slot] = node
        else:
            self.roots.push(node)
            slot = self.roots.size - 1
        root: Root = Root.__new__(Root)
        root.manager = self
        root.slot = slot
        root.digits = None
        return root

    @cython.cfunc
    def release(self, slot: cython.int) -> cython.int:
        """Frees a root's slot."""
        self.roots.data[slot] = -1 - self.free_slot
        self.free_slot = slot
        return 0

    @cython.cfunc
    def run(self, operation: Any, operands: tuple[Any, ...]) -> Any:
        """Runs an operation, collecting garbage first if there may be much."""
        if self.busy:
            raise VsopError("an operation was started from inside another one")
        self.busy = True
        try:
            if self.store.used > self.collect_at or self.store.big_bytes > self.collect_at_bytes:
                self.sweep()
            before: cython.int = self.store.used
            self.was_tried = False
            try:
                return self.attempt(operation, operands, False)
            except MemoryLimitError:
                made: cython.int = self.store.used - before
                self.sweep()
                freed: cython.longlong = before - self.store.used
                if 16 * freed <= made and not self.was_tried:
                    raise  # too little to make a difference, and digits would not help either
            return self.attempt(operation, operands, self.was_tried and 16 * freed <= made)
        finally:
            self.operation = self.arguments = self.store.watcher = None
            self.busy = False

    @cython.cfunc
    def attempt(self, operation: Any, operands: tuple[Any, ...], in_digits: cython.bint) -> Any:
        """Runs an operation once, on a stack that is deep enough."""
        arguments: list[Any] = [self.store] * (len(operands) + 1)
        self.in_digits = in_digits
        index: cython.Py_ssize_t
        for index in range(len(operands)):
            arguments[index + 1] = self.unwrap(operands[index])
        if self.in_digits:
            arguments.insert(0, operation)
            operation = self.digit_form().in_digits
        self.operation, self.arguments, self.first_node = operation, arguments, self.store.used
        self.store.watcher = None if self.in_digits else self
        self.store.leaves_left = self.many_leaves
        self.store.begin(SHALLOW_STACK)
        try:
            try:
                return operation(*arguments)
            except RecursionError:
                pass
            from vsop.kernel.store.deep_call import DeepCall

            return DeepCall(self.store, operation, arguments).result()
        except _SolvedError as solved:
            return solved.args[0]

    def on_many_leaves(self) -> None:
        """Tries the running operation in digits. Unless they are better, it goes on as it was."""
        choice = self.digit_form()
        if not choice.may_gain(self.operation):
            return
        self.was_tried = True
        result = choice.trial(self.operation, self.store.used - self.first_node, *self.arguments)
        if result is not None:
            raise _SolvedError(result)
        self.store.leaves_left = 3 * self.many_leaves
        self.many_leaves *= 4

    @cython.cfunc
    def unwrap(self, operand: Any) -> Any:
        """The node id of a root, the ids of a list of roots, and anything else as it is."""
        if isinstance(operand, Root):
            root: Root = operand
            if root.manager is not self:
                raise VsopError("these values belong to different universes")
            if root.digits is None:
                return self.roots.data[root.slot]
            self.in_digits = True
            return Digits(self.unwrap(root.digits))
        if type(operand) is list and operand and isinstance(operand[0], Root):
            return [self.unwrap(element) for element in operand]
        return operand

    def collect(self) -> int:
        """Frees every node that no live value uses, and says how many are left."""
        with self.lock:
            if not self.busy:
                self.busy = True
                try:
                    self.sweep()
                finally:
                    self.busy = False
            return self.store.used

    @cython.cfunc
    def sweep(self) -> cython.int:
        """Slides the live nodes to the front. `next` serves first as mark, then as new id."""
        store: Store = self.store
        index: cython.int
        node: Node
        for index in range(self.roots.size):
            if self.roots.data[index] > ONE:
                store.nodes[self.roots.data[index]].next = LIVE
        big_leaves = []
        for index in range(store.used - 1, ONE, -1):
            node = store.nodes[index]
            if node.next == LIVE and node.symbol != LEAF:
                store.nodes[node.low].next = LIVE
                store.nodes[node.high].next = LIVE
        store.nodes[ZERO].next = ZERO
        store.nodes[ONE].next = ONE
        store.weighted = False
        kept: cython.int = 2
        for index in range(2, store.used):
            node = store.nodes[index]
            if node.next != LIVE:
                continue
            if node.symbol != LEAF:
                store.nodes[kept].low = store.nodes[node.low].next
                store.nodes[kept].high = store.nodes[node.high].next
            else:
                store.weighted = True
                store.nodes[kept].low = node.low
                store.nodes[kept].high = node.high
                if node.low == BIG:
                    big_leaves.append(kept)
            store.nodes[kept].symbol = node.symbol
            store.nodes[index].next = kept
            kept += 1
        for index in range(self.roots.size):
            if self.roots.data[index] > ONE:
                self.roots.data[index] = store.nodes[self.roots.data[index]].next
        before: cython.int = store.used
        store.used = kept
        _keep_bigs(store, big_leaves)
        self.collect_at = 0  # if this is interrupted, the next operation starts with a collection
        store.rechain(before)
        self.collect_at = kept + cython.cast(
            cython.longlong, max(kept, LEAST_GARBAGE, store.capacity // 4)
        )
        self.collect_at_bytes = 2 * store.big_bytes + LEAST_GARBAGE_BYTES
        return 0


@cython.cfunc
def _keep_bigs(store: Store, leaves: list[int]) -> cython.int:
    # A new list, because flattened diagrams still read the old one.
    store.bigs = [store.weight(leaf) for leaf in leaves]
    store.big_leaves = dict(zip(store.bigs, leaves, strict=True))
    store.big_bytes = sum([BIG_OVERHEAD_BYTES + weight.bit_length() // 7 for weight in store.bigs])
    for position, leaf in enumerate(leaves):
        store.nodes[leaf].high = position
    return 0
