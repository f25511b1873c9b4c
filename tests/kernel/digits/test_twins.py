"""Each operation gives the same answer for a value in leaves and in digits."""

import pickle
from decimal import Decimal

import oracle
import pytest
from oracle import RELATIONS, as_dict
from shapes import polynomial, scaled, shuffled_universe

import vsop
from vsop import MemoryLimitError, Universe
from vsop.kernel.digits import arithmetic, choice
from vsop.kernel.store import manager

FORMS = [(True, True), (True, False), (False, True)]


@pytest.fixture
def in_digits(monkeypatch):
    """Makes a value that stays in digits, as do all results that come from it."""
    monkeypatch.setattr(choice, "FEW_DIGITS", 0)
    monkeypatch.setattr(choice, "FEW_NODES", 0)
    monkeypatch.setattr(choice, "LONG_HAND_NODES", 0)

    def convert(value, wanted=True):
        value = value.universe.from_digits(value.digits()) if wanted else value
        assert value.is_in_digits() == bool(wanted and value)
        return value

    return convert


def few_terms(rng, count):
    return dict(list(polynomial(rng, 50).items())[:count])


@pytest.mark.parametrize("forms", FORMS)
def test_operations_on_two_values(rng, in_digits, forms):
    f, g = polynomial(rng, scaled(60)), few_terms(rng, 3)
    g |= dict(list(f.items())[:1]) | dict.fromkeys(list(f)[1:2], 7)
    u = shuffled_universe(rng, f, g)
    x, y = in_digits(u.from_sets(f), forms[0]), in_digits(u.from_sets(g), forms[1])
    for name, expected in oracle.BINARY.items():
        assert as_dict(getattr(x, name)(y)) == expected(f, g), name
    for relation in RELATIONS:
        assert as_dict(x.compare(relation, y)) == oracle.compare(f, relation, g)
    assert as_dict(y.select(x, -x)) == {t: w if t in g else -w for t, w in f.items()}
    assert as_dict(u.sum([x, y, x, 3])) == oracle.total(
        [*f.items(), *g.items(), *f.items(), (frozenset(), 3)]
    )
    assert as_dict(u.product([x, 5, y])) == oracle.product(f, {t: 5 * w for t, w in g.items()})
    assert (x == y, x == u.from_sets(f), x - x) == (False, True, 0)
    u.audit()


@pytest.mark.large
@pytest.mark.parametrize("forms", FORMS)
@pytest.mark.parametrize("terms", [1, 2, 3])
@pytest.mark.parametrize("short", [0, 1000])
def test_division(rng, in_digits, forms, terms, short, monkeypatch):
    monkeypatch.setattr(arithmetic, "LARGEST_SHORT_DIVISOR", short)

    def family(names, count, most):
        return oracle.clean(
            {
                frozenset(rng.sample(names, rng.randrange(3))): rng.randint(-most, most)
                for _ in range(count)
            }
        )

    g = family("abc", terms, rng.choice([2, 100])) or {frozenset(): 3}
    f = oracle.add(oracle.product(g, family("def", 5, 2**66)), family("abcdef", 12, 1000))
    u = shuffled_universe(rng, f, g)
    x, y = in_digits(u.from_sets(f), forms[0]), in_digits(u.from_sets(g), forms[1])
    assert x / y == u.from_sets(f) / u.from_sets(g)
    assert as_dict(x % y) == oracle.remainder(f, g, u.order)


def test_operations_on_one_value(rng, in_digits):
    f = polynomial(rng, scaled(100))
    u = shuffled_universe(rng, f)
    usual = u.from_sets(f)
    value, weight, name = in_digits(usual), rng.choice(list(f.values())), usual.support()[0]
    for method, expected in oracle.UNARY.items():
        assert as_dict(getattr(value, method)()) == expected(f), method
    questions = [
        *(str, list, hash, bool, vsop.to_export, vsop.density, vsop.substitute),
        lambda x: (x.count(), x.total_val(), x.min_val(), x.max_val(), x.support()),
        lambda x: (list(x.ordered_terms()), [x[term] for term in f], x[u.order], x.is_constant()),
        lambda x: (x.digits(), x.digit(3), x.digit(999), x.change(name), x.set(name), x**2),
        lambda x: [(x.where_weight(r, weight), x.where_size(r, 3)) for r in RELATIONS],
        lambda x: (x.where_cost("<", Decimal("1.7")), x.neighbours(1, 1), ~x, x.choose(2)),
        lambda x: x.where_weight(">", 0).frequent(abs(weight), "closed"),
        lambda x: [vsop.best(x, 9, by, lowest=by == "size").rows for by in ("weight", "size")],
        lambda x: (vsop.best(x, 9, lowest=True).value, vsop.sample(x, 5, seed=1).rows),
        lambda x: [vsop.printed(x, switch) for switch in ("hex", "bit", "case", "maxcover")],
        lambda x: pickle.loads(pickle.dumps(x)),
    ]
    for number, question in enumerate(questions):
        assert question(value) == question(usual), number
    vsop.reorder(u, u.order[::-1])
    u.live_nodes()
    assert as_dict(value) == f
    u.audit()


@pytest.mark.parametrize("kind", ["all", "closed", "maximal"])
@pytest.mark.parametrize("max_size", [None, 2])
def test_patterns_are_mined_on_the_digits(rng, in_digits, kind, max_size, monkeypatch):
    monkeypatch.setattr(choice, "MINED_NODES", 0)
    f = {frozenset(rng.sample("abcdefgh", rng.randrange(6))): rng.randint(1, 999) for _ in "x" * 20}
    usual = shuffled_universe(rng, f).from_sets(f)
    for least, counted in [(0, True), (1500, True), (2500, False), (10**6, True)]:
        options = {"counted": counted, "max_size": max_size}
        found = in_digits(usual).frequent(least, kind, **options)
        assert found == usual.frequent(least, kind, **options)
    with pytest.raises(vsop.VsopError, match="negative"):
        in_digits(-usual).frequent(1)


def test_long_multiplication_and_division_are_done_in_few_leaves(rng, in_digits, monkeypatch):
    f, g = polynomial(rng, scaled(40)), {frozenset(): 12345}
    u = shuffled_universe(rng, f)
    x, y = in_digits(u.from_sets(f)), u.from_sets(g)
    expected = [x * y, x @ y, x / y, x % y, u.product([x, y, y])]
    monkeypatch.setattr(choice, "LONG_HAND_NODES", 1 << 19)
    found = [x * y, x @ y, x / y, x % y, u.product([x, y, y])]
    assert found == expected
    assert not any(value.is_in_digits() for value in found)


def test_terms_are_drawn_by_weight_on_the_digits(rng, in_digits):
    f = {term: abs(weight) for term, weight in polynomial(rng, scaled(40)).items()}
    usual = shuffled_universe(rng, f).from_sets(f)
    drawn = [vsop.sample(x, 20, seed=3, by="weight").rows for x in (usual, in_digits(usual))]
    assert drawn[0] == drawn[1]


def by_steps(u, symbols, numbers):
    sums, subsets = u.value(0), u.value(1)
    for x, number in zip(symbols, numbers, strict=True):
        sums, subsets = sums + x * (sums + number * subsets), subsets * (1 + x)
    return sums


def by_one_sum(u, symbols, numbers):
    subsets = u.product(1 + x for x in symbols)
    return u.sum(number * subsets.restrict(x) for x, number in zip(symbols, numbers, strict=True))


def by_one_product(u, symbols, numbers):
    weighted = u.sum(number * x for x, number in zip(symbols, numbers, strict=True))
    return weighted * u.product(1 + x for x in symbols) / 2


@pytest.mark.large
@pytest.mark.parametrize("build", [by_steps, by_one_sum, by_one_product])
def test_the_sums_of_sixty_powers_of_two_turn_to_digits_by_themselves(build, rng, tmp_path):
    u = Universe(max_memory=1 << 28)
    sums = build(u, u.symbols([f"x{n}" for n in range(60)]), [2**n for n in range(60)])
    assert sums.is_in_digits()
    assert (sums.count(), sums.max_val()) == (2**60 - 1, 2**60 - 1)
    number = rng.getrandbits(60)
    found = sums.where_weight("==", number)
    assert not found.is_in_digits()
    assert as_dict(found) == {frozenset(f"x{n}" for n in range(60) if number >> n & 1): number}
    assert [row.score for row in vsop.best(sums, 3)] == [2**60 - n for n in (1, 2, 3)]
    assert str(sums).startswith(f"{2**60 - 1} x0 x1")
    assert pickle.loads(pickle.dumps(sums)) == vsop.from_export(u, vsop.to_export(sums)) == sums
    [(items, weight)] = vsop.sample(sums, 1).rows
    assert weight == sum(2 ** int(name[1:]) for name in items)
    vsop.save(tmp_path / "sums.vsopz", {"A": found, "S": sums, "Z": u.value(0)})
    other = Universe()
    other.symbols(u.order[::-1])
    for universe in (u, other):
        restored = vsop.restore(tmp_path / "sums.vsopz", universe).registers
        assert (restored["S"].total_val(), restored["Z"]) == (2**59 * (2**60 - 1), 0)
        assert restored["S"].where_weight("==", number) == restored["A"]


@pytest.mark.parametrize("build", [by_steps, by_one_sum, by_one_product])
@pytest.mark.parametrize("many", [1, 30])
def test_a_trial_at_any_point_leaves_the_answer_as_it_is(build, many, rng, monkeypatch, tuned):
    monkeypatch.setattr(manager, "MANY_LEAVES", many)
    u, numbers = Universe(), {f"x{n}": rng.randint(-999, 999) for n in range(4 + scaled(6))}
    sums = build(u, u.symbols(numbers), numbers.values())
    expected = {t: sum(numbers[name] for name in t) for t in oracle.power_set(numbers)}
    assert as_dict(sums) == oracle.clean(expected)
    u.audit()


@pytest.mark.large
def test_division_mining_and_sampling_need_no_leaves(monkeypatch):
    monkeypatch.setattr(choice, "MINED_NODES", 1000)
    u = Universe(max_memory=1 << 28)
    xs = u.symbols([f"x{n}" for n in range(26)])
    sums = by_steps(u, xs, [2**n for n in range(26)])
    subsets = u.product(1 + y for y in u.symbols([f"y{n}" for n in range(40)]))
    assert (sums * subsets / subsets, sums / sums, sums % sums) == (sums, 1, 0)
    assert sums.frequent(10**8, "maximal", counted=False) == u.product(xs).neighbours(
        0, 1
    ).where_size("==", 25)
    for items, weight in vsop.sample(sums, 3, by="weight").rows:
        assert weight == sum(2 ** int(name[1:]) for name in items)


@pytest.mark.large
def test_weights_that_follow_no_rule_stay_in_leaves(rng):
    u = Universe()
    terms = oracle.power_set([f"x{n}" for n in range(15)])
    f, g = (u.from_sets({term: rng.getrandbits(30) for term in terms}) for _ in "fg")
    assert not (f + g).is_in_digits()
    assert not u.product(u.symbol(f"y{n}") + rng.getrandbits(8) for n in range(18)).is_in_digits()


@pytest.mark.large
def test_what_needs_every_leaf_is_refused(monkeypatch):
    monkeypatch.setattr(choice, "MAX_UNPACKED_NODES", 100_000)
    u = Universe()
    sums = by_steps(u, u.symbols([f"x{n}" for n in range(40)]), [2**n for n in range(40)])
    with pytest.raises(MemoryLimitError, match="each distinct weight"):
        sums.diagram()
