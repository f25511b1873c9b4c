from collections import Counter

import pytest

from vsop import Universe, Value
from vsop.kernel.codecs import plain_sums


@pytest.mark.parametrize("many", [1, 10**6])
@pytest.mark.parametrize("group", [[], ["x1", "x2", "x3"]])
def test_a_written_sum_has_the_weights_of_its_terms(rng, monkeypatch, many, group):
    monkeypatch.setattr(plain_sums, "MANY_TERMS", many)
    universe = Universe()
    universe.declare_group(None, group)
    names = [f"x{i}" for i in range(40)]
    universe.symbols(rng.sample(names, len(names)))
    words, expected = ["0"], Counter()
    for _ in range(600):
        term = rng.choices(names, k=rng.randrange(7))
        sign, weight = rng.choice("+-"), rng.choice([0, 1, 1, 7, 10**25])
        words += [sign, *([str(weight)] if weight != 1 or not term else []), *term]
        if len(set(term) & set(group)) < 2:
            expected[frozenset(term)] += weight if sign == "+" else -weight
    root = universe.manager.apply(plain_sums.written_sum, words, universe.numbers)
    assert dict(Value(universe, root).terms()) == {t: w for t, w in expected.items() if w}
    universe.audit()


def test_an_unknown_name_is_a_key_error():
    with pytest.raises(KeyError):
        Universe().manager.apply(plain_sums.written_sum, ["2", "a"], {})
