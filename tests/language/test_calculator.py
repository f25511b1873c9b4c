import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from vsop import Calculator, VsopError
from vsop.algebra.journal import Journal


def test_execute_takes_a_whole_text(capsys):
    Calculator().execute("print 12\nprint 3")
    assert capsys.readouterr().out == " 12\n 3\n"


def test_an_interrupt_at_the_edge_of_a_transaction_undoes_it(monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    calculator = Calculator()
    calculator.run("F = 1")
    monkeypatch.setattr(Journal, "__exit__", interrupted)
    with pytest.raises(KeyboardInterrupt):
        calculator.run("F = a")
    universe = calculator.universe
    assert (calculator["F"], universe.order, universe.journal.depth) == (1, [], 0)


def test_each_thread_gets_its_own_output():
    calculator = Calculator()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            printed = list(pool.map(calculator.run, [f"print {n}\n" * 20 for n in range(40)]))
    finally:
        sys.setswitchinterval(interval)
    assert printed == [f" {n}\n" * 20 for n in range(40)]


@pytest.mark.parametrize("next_step", ["reorder b a", "symbol /t; symbol z y x; reorder b a"])
def test_an_error_that_is_kept_holds_no_invalid_value(next_step):
    calculator = Calculator()
    calculator.run("F = a + 2 b")
    with pytest.raises(VsopError) as kept:
        calculator.run("F = (F + x y z) / 0")
    assert calculator.run(f"{next_step}; F") == " 2 b + a\n"
    calculator.universe.audit()
    assert kept.value.__traceback__ is not None


def test_a_choice_may_be_spelt_like_a_clause():
    rules = "rules 3 a b + a + 2 c min 1 "
    assert Calculator().run(rules + "by lift lift 1") == Calculator().run(rules + "lift 1")
