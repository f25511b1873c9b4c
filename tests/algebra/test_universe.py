import pickle
import subprocess
import sys
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import as_dict

from vsop import Universe, VsopError
from vsop.algebra.names import integer_text, quote, read_integer, unquote


def test_values_hash_and_compare():
    u = Universe()
    a, b, c = u.symbols("a b c")
    f = (a + 2 * b) * (1 + c) - u.from_sets([{"a", "c"}])
    assert (f.count(), f[{"b", "c"}], f[{"unknown"}]) == (3, 2, 0)
    assert {f: 1}[a + 2 * b * c + 2 * b] == 1
    assert {3: "three"}[u.value(3)] == "three"
    assert a <= f and a < f and not b <= f and b.issubset(f)
    assert str(f) == "a + 2 b c + 2 b"
    with pytest.raises(TypeError):
        f >= 2  # noqa: B015


def test_iteration_is_lazy_and_outlasts_a_reordering():
    u = Universe()
    names = [f"x{i}" for i in range(100)]
    terms = iter(u.term(names).subsets())
    assert next(terms) == set(names)
    u.set_order(names[::-1])
    u.live_nodes()
    assert next(terms) == set(names[:-1])


@pytest.mark.parametrize("mix", ["__add__", "__mul__", "restrict", "ignore", "change"])
def test_mixing_universes_is_an_error(mix):
    with pytest.raises(VsopError, match="different universes"):
        getattr(Universe().symbol("a"), mix)(Universe().symbol("a"))


def test_pickles_go_to_another_process_and_come_back():
    u = Universe()
    u.declare_group("colour", ["red", "blue"])
    f = 2**70 * u.symbol("red") - u.symbol("big", cost=1.1)
    assert pickle.loads(pickle.dumps(f)) == f
    script = (
        "import pickle, sys; f = pickle.load(sys.stdin.buffer); u = f.universe;"
        "pickle.dump((f * u.symbol('blue') * u.symbol('new'), u.cost('big')), sys.stdout.buffer)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], input=pickle.dumps(f), capture_output=True
    )
    assert pickle.loads(done.stdout) == (-u.term(["big", "blue", "new"]), Decimal("1.1"))


def test_a_column_gains_values_in_the_middle_of_the_order():
    u = Universe()
    u.declare_group("x", ["x1", "x2"])
    u.declare_group("y", ["y1"])
    f = u.from_sets([{"x1", "y1"}, {"x2", "early"}])
    u.declare_group("x", ["x1", "x3"])
    assert u.order == ["x1", "x2", "x3", "y1", "early"]
    u.declare_group("x", ["early"])
    assert u.order == ["x1", "x2", "x3", "early", "y1"]
    assert as_dict(f) == {frozenset({"x1", "y1"}): 1, frozenset({"x2", "early"}): 1}
    assert f * u.symbol("x3") == 0
    with pytest.raises(VsopError, match="splits the exclusive group"):
        u.set_order(["x1", "y1", "x2", "x3", "early"])
    u.audit()


def test_a_failed_transaction_takes_back_symbols_costs_and_groups():
    u = Universe()
    a, b, c = u.symbols("a b c")
    before = u.records()
    with pytest.raises(ZeroDivisionError), u.journal:
        u.declare_group("column", ["a", "c", "d"])
        u.set_cost("b", 3)
        assert a * c == 0
        raise ZeroDivisionError
    assert u.records() == before
    assert str(a * c + b) == "a c + b"


@given(st.text(min_size=1))
def test_a_quoted_name_reads_back_and_is_safe_to_show(name):
    spelling = quote(name, always=True)
    assert unquote(spelling) == name
    assert not set(spelling) & set("\x00\x07\x1b\r\n\x9b\u202e")


@pytest.mark.parametrize("number", [0, 7, 10**599, 10**5000, 7**9000, 10**5000 - 1], ids=range(6))
def test_integers_of_any_size_are_spelt(number):
    assert integer_text(number) == f"{Decimal(number):f}"
    assert integer_text(-number - 1) == f"{Decimal(-number - 1):f}"
    assert read_integer(integer_text(number)) == number


def test_a_second_interrupt_does_not_cut_the_undoing_short():
    u = Universe()
    interrupts = [KeyboardInterrupt]

    def impatient():
        if interrupts:
            raise interrupts.pop()

    with pytest.raises(KeyboardInterrupt), u.journal:
        u.symbol("a", cost=2)
        u.journal.record(impatient)
        u.symbol("b")
        raise KeyboardInterrupt
    assert (u.order, u.costs, u.journal.depth, interrupts) == ([], {}, 0, [])


def test_numbers_of_other_types_are_exact_or_refused():
    import numpy as np

    u = Universe()
    a = u.symbol("a")
    assert np.int64(2) * a + np.int32(1) == np.int64(1) + u.term(["a"], np.int64(2)) == 2 * a + 1
    for inexact in (lambda: u.term(["a"], 1.5), lambda: a.digit(0.5), lambda: a.onset(1)):
        with pytest.raises(TypeError):
            inexact()
    with pytest.raises(VsopError, match="offsets"):
        u.from_rows(["a"], np.array([2**62, -(2**62) - 5]), np.zeros(1, np.int32))


def test_a_text_is_never_taken_letter_by_letter():
    u = Universe()
    u.declare_group("colour", "red blue")
    assert (str(u.term("milk")), u.order) == ("milk", ["red", "blue", "milk"])


def test_a_symbol_with_a_bad_cost_is_not_declared():
    u = Universe()
    with pytest.raises(VsopError):
        u.symbol("a", cost="dear")
    assert "a" not in u


def test_a_term_is_looked_up_by_its_names_or_as_a_value():
    u = Universe()
    a, b = u.symbols("a b")
    f = 3 * a * b + 2 * a + 5
    assert (f[a * b], f[a], f[b], f[u.value(1)], f[{"a", "unknown"}]) == (3, 2, 0, 5, 0)
    assert a in f and b not in f
    for term in (a + b, a - a, Universe().symbol("a")):
        with pytest.raises(VsopError):
            f[term]
    for names in ({a, b}, [50, 9]):
        with pytest.raises(TypeError, match="name is a str"):
            f[names]
