"""Inputs that break similar tools, taken through the whole program."""

import json
import os

import pytest
from shops import habitual
from terminal import CTRL_C, ENTER, NEEDS_A_TERMINAL, Terminal

from vsop import Calculator, Universe
from vsop.errors import MemoryLimitError


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_product_in_a_bad_order_names_reorder_and_keeps_the_registers():
    calculator = Calculator(Universe(max_memory=1 << 23))
    calculator.run("for I in 1..40 do symbol a[I] end; F = 3 a1 + 2")
    with pytest.raises(MemoryLimitError, match="reorder"):
        calculator.run("F = " + "".join(f"(a{i} + b{i})" for i in range(1, 41)))
    assert (calculator.run("F"), len(calculator.universe)) == (" 3 a1 + 2\n", 40)


def test_a_register_rebound_a_thousand_times_keeps_no_old_value():
    calculator = Calculator(Universe(max_nodes=20_000))
    calculator.run("G = 0; for I in 1..500 do G = G + I x[I] end; F = G + 1")
    nodes = calculator.universe.live_nodes()
    calculator.run("for I in 1..1000 do F = G + I end")
    assert calculator.universe.live_nodes() <= nodes + 2
    assert calculator["F"][()] == 1000


def test_the_patterns_of_one_long_basket_are_counted_without_listing(tmp_path):
    (tmp_path / "b.txt").write_text(" ".join(f"i{n}" for n in range(28)))
    script = 'B = load baskets "b.txt"; P = patterns B min 1; P.Count'
    assert Calculator().run(script) == f" {2**28}\n"


@pytest.mark.parametrize("value", ["0", "1", "1 + a"])
def test_the_empty_term_is_saved_like_any_other(value):
    Calculator().run(f'F = {value}; save "f.vsopz"')
    assert Calculator().run('restore "f.vsopz"; F') == Calculator().run(value)


@NEEDS_A_TERMINAL
def test_ctrl_c_during_load_and_training_leaves_everything_as_before(tmp_path):
    (tmp_path / "shop.json").write_text(json.dumps(habitual()))
    (tmp_path / "other.json").write_text(json.dumps(habitual(items=50, seed=1)))
    os.mkfifo(tmp_path / "endless.csv")
    terminal = Terminal(tmp_path, "-i", "-e", 'B = load orders "shop.json"; Old = B; L = last "u0"')

    def check_after_interrupt(mark):
        terminal.wait(lambda: "interrupted" in terminal.text and terminal.line == "vsop>")
        terminal.clear()
        check = f'N = last "u0"; assert N == L; assert B == Old; print {mark} p1'
        terminal.run(check, f"\n {mark} p1\n")

    terminal.child.send('B = load baskets "endless.csv"' + ENTER)
    with open(tmp_path / "endless.csv", "w"):  # opens once the load is reading
        terminal.see(CTRL_C, "^C")
    check_after_interrupt(2)
    terminal.see('train_hrm "other.json" model maxmax epochs 100000' + ENTER, "%")
    terminal.child.send(CTRL_C)
    check_after_interrupt(3)
    terminal.run("predict all", "no model has been trained")
    terminal.run("p48 x", "new symbols: p48 x")
    terminal.leave()
