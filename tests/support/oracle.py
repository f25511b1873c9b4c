"""The algebra by brute force, on plain dicts from frozensets to weights."""

import operator
from collections import Counter
from fractions import Fraction
from itertools import chain, combinations

from hypothesis import strategies as st

RELATIONS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
EDGE_WEIGHTS = [
    sign * 2**bits + d for sign in (1, -1) for bits in (31, 61, 62, 70) for d in (-1, 0)
]


def families(names="abcdef", weights=None, max_size=10):
    """A Hypothesis strategy for dicts."""
    if weights is None:
        weights = st.integers(-4, 4) | st.sampled_from(EDGE_WEIGHTS)
    return st.dictionaries(st.frozensets(st.sampled_from(names)), weights, max_size=max_size).map(
        clean
    )


def as_dict(value):
    return dict(value.terms())


def clean(f):
    return {term: weight for term, weight in f.items() if weight}


def total(pairs):
    sums = Counter()
    for term, weight in pairs:
        sums[term] += weight
    return clean(sums)


def ones(terms):
    return dict.fromkeys(terms, 1)


def power_set(names):
    names = sorted(names, key=sorted)
    return [frozenset(c) for size in range(len(names) + 1) for c in combinations(names, size)]


def support(f):
    return frozenset().union(*f)


def keep(f, test):
    return {term: weight for term, weight in f.items() if test(term)}


def add(f, g):
    return total(chain(f.items(), g.items()))


def subtract(f, g):
    return add(f, {term: -weight for term, weight in g.items()})


def product(f, g, groups=()):
    pairs = ((s | t, f[s] * g[t]) for s in f for t in g)
    return keep(total(pairs), lambda term: all(len(term & set(group)) < 2 for group in groups))


def print_order(terms, order):
    return sorted(terms, key=lambda term: [name not in term for name in order])


def quotient(f, g, order):
    last_first = print_order(g, order)[::-1]
    return clean(
        {
            x: min((int(Fraction(f.get(x | t, 0), g[t])) for t in last_first), key=abs)
            for x in power_set(support(f) - support(g))
        }
    )


def remainder(f, g, order, groups=()):
    return subtract(f, product(quotient(f, g, order), g, groups))


def compare(f, relation, g):
    return ones(t for t in f.keys() | g.keys() if RELATIONS[relation](f.get(t, 0), g.get(t, 0)))


def can_replace(f, p, q):
    return all(t - {p} | {q} in f for t in f if p in t and q not in t)


def symmetric_classes(f):
    used = support(f)
    classes = {
        frozenset(q for q in used if can_replace(f, p, q) and can_replace(f, q, p)) for p in used
    }
    return ones(members for members in classes if len(members) > 1)


def minimal(f):
    return keep(f, lambda t: not any(s < t for s in f))


# By the name of the method of Value.
BINARY = {
    "__add__": add,
    "__sub__": subtract,
    "__mul__": product,
    "__matmul__": lambda f, g: total((s & t, f[s] * g[t]) for s in f for t in g),
    "__or__": lambda f, g: ones(f.keys() | g.keys()),
    "__and__": lambda f, g: ones(f.keys() & g.keys()),
    "__xor__": lambda f, g: ones(f.keys() ^ g.keys()),
    "keep": lambda f, g: keep(f, lambda t: t in g),
    "without": lambda f, g: keep(f, lambda t: t not in g),
    "restrict": lambda f, g: keep(f, lambda t: any(s <= t for s in g)),
    "non_sup": lambda f, g: keep(f, lambda t: not any(s <= t for s in g)),
    "permit": lambda f, g: keep(f, lambda t: any(t <= s for s in g)),
    "non_sub": lambda f, g: keep(f, lambda t: not any(t <= s for s in g)),
    "join": lambda f, g: ones(s | t for s in f for t in g),
    "delta": lambda f, g: ones(s ^ t for s in f for t in g),
    "ignore": lambda f, g: total((t - support(g), weight) for t, weight in f.items()),
}
UNARY = {
    "__neg__": lambda f: subtract({}, f),
    "unweighted": ones,
    "minimal": minimal,
    "maximal": lambda f: keep(f, lambda t: not any(t < s for s in f)),
    "hitting": lambda f: minimal(ones(h for h in power_set(support(f)) if all(h & t for t in f))),
    "subsets": lambda f: ones(power_set(support(f))),
    "items": lambda f: total((frozenset([x]), weight) for t, weight in f.items() for x in t),
    "sym_grp": symmetric_classes,
    "always": lambda f: ones(frozenset([x]) for x in support(f) if all(x in t for t in f)),
}
