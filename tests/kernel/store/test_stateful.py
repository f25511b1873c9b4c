"""Mixes operations, collection, reordering, limits and interrupts, and audits after each step."""

import oracle
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule
from oracle import as_dict, families

from vsop import MemoryLimitError, Universe
from vsop.kernel.store.store import COMPILED

picks = st.integers(0, 99)
# Nothing, an interrupt after so many steps, or room for only so many more nodes.
mishaps = st.none() | st.tuples(st.sampled_from(["interrupt", "limit"]), st.integers(0, 30))


class Kernel(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.universe = Universe()
        self.store = self.universe.manager.store
        self.store.poll_interval = 1
        self.universe.symbols("a b c d e f")
        self.live = [(self.universe.value(1), {frozenset(): 1})]

    def pick(self, number):
        return self.live[number % len(self.live)]

    def attempt(self, mishap, action):
        """The result of the action, or None if the mishap struck."""
        kind, amount = mishap or (None, 0)
        steps = iter(range(amount))

        def interrupt():
            if next(steps, None) is None:
                raise KeyboardInterrupt

        self.store.on_poll = interrupt if kind == "interrupt" else None
        self.store.set_limits(None, self.store.used + amount if kind == "limit" else None)
        try:
            return action()
        except KeyboardInterrupt, MemoryLimitError:
            assert mishap
            return None
        finally:
            self.store.on_poll = None
            self.store.set_limits(None, None)

    def remember(self, value, expected):
        if value is not None and all(abs(weight) < 2**500 for weight in expected.values()):
            self.live.append((value, expected))

    @rule(f=families(), mishap=mishaps)
    def build(self, f, mishap):
        self.remember(self.attempt(mishap, lambda: self.universe.from_sets(f)), f)

    @rule(name=st.sampled_from(sorted(oracle.BINARY)), i=picks, j=picks, mishap=mishaps)
    def binary(self, name, i, j, mishap):
        (x, f), (y, g) = self.pick(i), self.pick(j)
        self.remember(self.attempt(mishap, lambda: getattr(x, name)(y)), oracle.BINARY[name](f, g))

    @rule(name=st.sampled_from(sorted(oracle.UNARY)), i=picks, mishap=mishaps)
    def unary(self, name, i, mishap):
        x, f = self.pick(i)
        self.remember(self.attempt(mishap, getattr(x, name)), oracle.UNARY[name](f))

    @precondition(lambda self: len(self.live) > 1)
    @rule(i=picks)
    def drop(self, i):
        del self.live[i % len(self.live)]

    @rule()
    def collect(self):
        needed = self.universe.flatten(value for value, _ in self.live).size
        assert self.universe.live_nodes() == needed

    @rule(polls=st.integers(0, 1))
    def interrupt_a_collection(self, polls):
        assert self.attempt(("interrupt", polls), self.universe.live_nodes) is None

    @rule(shuffle=st.randoms(use_true_random=False), mishap=mishaps)
    def reorder(self, shuffle, mishap):
        old, new = self.universe.order, self.universe.order
        shuffle.shuffle(new)
        hashes = [hash(value + 0) for value, _ in self.live]
        done = self.attempt(mishap, lambda: self.universe.set_order(new) or True)
        assert self.universe.order == (new if done else old)
        assert [hash(value + 0) for value, _ in self.live] == hashes

    @rule(top=st.booleans(), i=picks)
    def declare_and_fail(self, top, i):
        order = self.universe.order
        try:
            with self.universe.journal:
                self.universe.declare("new", top=top)
                x, f = self.pick(i)
                assert as_dict(x * self.universe.symbol("new")) == {
                    t | {"new"}: w for t, w in f.items()
                }
                raise KeyboardInterrupt
        except KeyboardInterrupt:
            assert self.universe.order == order

    @invariant()
    def tables_and_values_are_sound(self):
        self.universe.audit()
        for value, expected in self.live:
            assert as_dict(value) == expected


TestKernel = Kernel.TestCase
TestKernel.settings = settings(max_examples=60 if COMPILED else 8, stateful_step_count=30)
