"""Finds an edge order with a narrow frontier, and makes it the order of the edges' symbols."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import lru_cache

from vsop.algebra.value import Universe
from vsop.errors import MemoryLimitError
from vsop.kernel.frontier.beam import Beam, expected_states

type Pair = tuple[int, int]

FEW_STATES = 4_000  # an order with no more than these, and a few for each edge, is left alone
FEW_STATES_PER_EDGE = 30
LEAST_GAIN = 1.5  # an order gives way only to one that is better by this factor
STATES_PER_MOVE = 4_000  # the beam may make one move for so many states that the search would have
MATCHING_POWER = 0.75  # matchings have so few states that their time goes as this power of them
MOST_MOVES = 400_000
MOST_STARTS = 32
TRUST_IN_NAMES = 16
HOPELESS = 1e17  # states
MOST_GROWTH = 4  # of the live nodes, for the sake of a new graph
SPARE_NODES = 1 << 20


def narrow_order(pairs: Sequence[Pair], thorough: bool) -> list[int]:
    """The places of some edges in a good order: their own, unless another is clearly better.

    The effort suits a search for matchings, or if `thorough`, for the other families.
    """
    own = list(range(len(pairs)))
    states = _states(pairs)
    if _few(states, len(pairs)):
        return own
    # Sorted, the same graph meets the same search, in whatever order it comes.
    plain = [(min(pair), max(pair)) for pair in pairs]
    rank = {
        pair: place for place, pair in enumerate(_searched(tuple(sorted(set(plain))), thorough))
    }
    found = sorted(own, key=lambda place: rank[plain[place]])
    return found if LEAST_GAIN * _states([pairs[place] for place in found]) < states else own


def _states(pairs: Sequence[Pair]) -> float:
    return expected_states(pairs, 1 + max(map(max, pairs), default=0))


def _few(states: float, edges: int) -> bool:
    return states <= FEW_STATES + FEW_STATES_PER_EDGE * edges


def components(pairs: Sequence[Pair]) -> list[list[int]]:
    """The vertices of each connected part, breadth first."""
    neighbours = _neighbours(pairs)
    parts: list[list[int]] = []
    seen: set[int] = set()
    for vertex in neighbours:
        if vertex not in seen:
            parts.append(_breadth_first(neighbours, vertex))
            seen.update(parts[-1])
    return parts


def _neighbours(pairs: Iterable[Pair]) -> dict[int, list[int]]:
    neighbours: dict[int, list[int]] = {}
    for u, v in pairs:
        neighbours.setdefault(u, []).append(v)
        neighbours.setdefault(v, []).append(u)
    return neighbours


def _breadth_first(neighbours: dict[int, list[int]], start: int) -> list[int]:
    order, seen = [start], {start}
    for vertex in order:
        order += [other for other in dict.fromkeys(neighbours[vertex]) if other not in seen]
        seen.update(neighbours[vertex])
    return order


@lru_cache(maxsize=4)  # every family of one graph asks again
def _searched(pairs: tuple[Pair, ...], thorough: bool) -> list[Pair]:
    """Different edges, one connected part after another, each in the best order found."""
    parts = [sorted(part) for part in components(pairs)]
    home = {vertex: (n, place) for n, part in enumerate(parts) for place, vertex in enumerate(part)}
    inside: list[list[Pair]] = [[] for _ in parts]
    for u, v in pairs:
        inside[home[u][0]].append((home[u][1], home[v][1]))
    return [
        (part[u], part[v])
        for part, own in zip(parts, inside, strict=True)
        for u, v in _part_order(own, len(part), thorough)
    ]


def _along(pairs: Sequence[Pair], vertices: Iterable[int]) -> tuple[float, list[Pair]]:
    """Edges by their earlier end in an order of the vertices, or their later; and their states."""
    place = {vertex: place for place, vertex in enumerate(vertices)}
    spans = {pair: sorted((place[pair[0]], place[pair[1]])) for pair in pairs}
    orders = sorted(pairs, key=spans.__getitem__), sorted(pairs, key=lambda p: spans[p][::-1])
    return min((_states(order), order) for order in orders)


def _part_order(pairs: list[Pair], size: int, thorough: bool) -> list[Pair]:
    """Beam search from several starts: ever wider, from the better ones, while it seems to pay."""
    by_name = best = _along(pairs, range(size))
    if size == 1 or _few(best[0], len(pairs)):
        return best[1]
    neighbours = _neighbours(pair for pair in pairs if pair[0] != pair[1])
    beam = Beam([neighbours[vertex] for vertex in range(size)])
    far = _breadth_first(neighbours, 0)[-1]
    by_distance = _breadth_first(neighbours, far)
    starts = [far, by_distance[-1], *sorted(by_distance, key=lambda v: len(neighbours[v]))]
    starts = list(dict.fromkeys(starts))[:MOST_STARTS]
    moves, width = 0, 1
    while starts:
        results = {}
        for start in starts:
            found = math.inf, pairs
            if order := beam.order(start, width):
                found = min(_along(pairs, order), _along(pairs, _pockets_first(neighbours, order)))
            results[start], best = found[0], min(best, found)
            moves += size * width + len(pairs)
            if (
                len(results) >= 2
                and width == 1
                and 4 * moves > _allowance(best[0], thorough, best is by_name)
            ):
                break
        width *= 4
        affordable = (_allowance(best[0], thorough, best is by_name) - moves) / (
            size * width + len(pairs)
        )
        count = min(int(affordable), max(int(affordable / 3), 1), len(results) // 2 + 1)
        starts = sorted(results, key=results.__getitem__)[: max(count, 0)]
    return best[1] if LEAST_GAIN * best[0] < by_name[0] else by_name[1]


def _allowance(states: float, thorough: bool, by_name: bool) -> float:
    """How many moves of the beam take a small share of the time that the search would."""
    expected: float = states if thorough else states**MATCHING_POWER
    if by_name:  # as for a grid; names that are hard to beat were probably given with care
        expected /= TRUST_IN_NAMES
    return min(expected / STATES_PER_MOVE, MOST_MOVES if expected < HOPELESS else MOST_MOVES / 8)


def _pockets_first(neighbours: dict[int, list[int]], order: list[int]) -> list[int]:
    """The same order, except that where the rest falls into parts, the smaller go first.

    A beam cannot see that closing a pocket pays, when that widens the frontier for a while.
    """
    leader: dict[int, int] = {}  # union-find, from the end: a part's leader is its first vertex
    parts: dict[int, list[int]] = {}  # by vertex: the leaders of what its part falls into
    sizes: dict[int, int] = {}
    for vertex in reversed(order):
        leader[vertex], parts[vertex], sizes[vertex] = vertex, [], 1
        for other in neighbours[vertex]:
            while leader.get(other, other) != other:
                leader[other] = leader[leader[other]]
                other = leader[other]
            if other != vertex and other in leader:
                leader[other] = vertex
                parts[vertex].append(other)
                sizes[vertex] += sizes[other]
    found, waiting = [], order[:1]
    while waiting:
        found.append(waiting.pop())
        waiting += sorted(parts[found[-1]], key=sizes.__getitem__, reverse=True)
    return found


def arrange(universe: Universe, names: Sequence[str], new: Iterable[str] = ()) -> bool:
    """Puts some symbols in this order among themselves, moving few; or says that it could not.

    Other values may be so much larger in that order that they forbid it. Symbols that are `new`,
    and so in no value, move in any case.
    """
    with universe.manager.lock:
        if universe.in_order(names) == tuple(names):
            return True
        if any(universe.group(name) is not None for name in names):
            return False
        order = universe.order
        place = {name: place for place, name in enumerate(order)}
        old = set(names).difference(new)
        steady = _longest_rise([name for name in names if name in old], place)
        store = universe.manager.store
        limits = store.max_memory, store.max_nodes
        if len(steady) < len(old):
            room = MOST_GROWTH * universe.live_nodes() + SPARE_NODES
            store.set_limits(store.max_memory, min(room, store.max_nodes or room))
        try:
            universe.set_order(
                _threaded(order, names, steady or {min(names, key=place.__getitem__)})
            )
        except MemoryLimitError:
            store.set_limits(*limits)
            universe.set_order(_threaded(order, names, old))
            return False
        finally:
            store.set_limits(*limits)
    return True


def _longest_rise(names: list[str], place: dict[str, int]) -> set[str]:
    """The most of these names that are in order already."""
    tails: list[str] = []  # by length: the earliest name that ends such a rise
    before: dict[str, str | None] = {}
    for name in names:
        length = bisect_left(tails, place[name], key=place.__getitem__)
        before[name] = tails[length - 1] if length else None
        tails[length : length + 1] = [name]
    rise = set()
    last = tails[-1] if tails else None
    while last is not None:
        rise.add(last)
        last = before[last]
    return rise


def _threaded(order: list[str], names: Sequence[str], steady: set[str]) -> list[str]:
    """An order in which the `steady` names keep their places, and the others follow along."""
    runs: dict[str, list[str]] = {}
    run: list[str] = []
    for name in names:
        if name in steady:
            run = runs[name] = [] if runs else run
        run.append(name)
    moved = set(names)
    return [n for name in order for n in runs.get(name, () if name in moved else [name])]
