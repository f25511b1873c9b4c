"""Changes the symbol order of a universe. No value changes, but the size of its diagram may."""

from collections.abc import Iterable

from vsop.algebra.value import Universe
from vsop.kernel.reorder import sifting

# Nodes that sifting may look at: this many, and some more for each live node.
_EFFORT = 200_000_000
_EFFORT_PER_NODE = 50


def reorder(universe: Universe, names: str | Iterable[str]) -> None:
    """Puts some symbols at the top, in this order. A string is split at white space.

    The rest of a symbol's exclusive group goes with it; all other symbols keep their order.
    """
    named = dict.fromkeys(names.split() if isinstance(names, str) else names)
    for name in named:
        universe.number(name)
    with universe.manager.lock:
        last = {universe.group(name): name for name in named}
        order = []
        for name in named:
            order.append(name)
            if last[universe.group(name)] == name:
                order += [
                    n for n in universe.in_order(universe.group_members(name)) if n not in named
                ]
        universe.set_order(list(dict.fromkeys(order + universe.order)))


def sift(universe: Universe, effort: float = 1) -> None:
    """Looks for an order in which all live values together have fewer nodes; never more.

    Exclusive groups stay together. The work is bounded, in proportion to `effort`, and the same
    values always give the same order.
    """
    with universe.manager.lock:
        old = universe.order
        work = effort * (_EFFORT + _EFFORT_PER_NODE * universe.live_nodes())
        universe.manager.rewrite(sifting.sift, int(min(work, 1 << 60)))
        universe.journal.record(universe.set_order, old)
