"""What Python, NumPy and pandas expect of any object."""

import operator
import os
import pickle
import signal
import threading
from unittest.mock import ANY

import numpy as np
import oracle
import pandas
import pytest

from vsop import Table, Universe, VsopError

OPERATORS = ["add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "pow", "or", "and", "xor"]


def test_values_of_two_universes_share_a_set():
    u, v = Universe(), Universe()
    assert len({u.value(1), v.value(1), 1, v.value(2)}) == 2
    assert u.symbol("a") != v.symbol("a")
    assert u.symbol("a") not in [v.symbol("a"), v.value(1), "a", None]
    assert u.symbol("a") == ANY
    with pytest.raises(VsopError, match="different universes"):
        u.symbol("a") + v.symbol("a")


@pytest.mark.parametrize("name", OPERATORS)
def test_an_operator_leaves_other_types_their_turn(name):
    a, apply = Universe().symbol("a"), getattr(operator, f"__{name}__")
    other = type("Other", (), {f"__r{name}__": lambda self, left: "its turn"})()
    assert apply(a, other) == "its turn"
    for left, right in [(a, 1.5), (1.5, a), (a, None), (None, a)]:
        with pytest.raises(TypeError, match="unsupported operand"):
            apply(left, right)


def test_numpy_and_pandas_take_a_value_as_one_object():
    u = Universe()
    a, b, c = u.symbols("a b c")
    assert np.sum([a + b, b + c]) == a + 2 * b + c
    assert np.sum([a + b, c, u.value(0)]) == a + b + c
    assert np.prod(np.array([a, b + 1])) == a * b + a
    assert np.dot([2, 3], [a, b]) == 2 * a + 3 * b
    assert np.int64(2) * (a + b) == (a + b) * np.int8(2) == 2 * a + 2 * b
    assert (np.array([1, 2]) * a).tolist() == (a * np.array([1, 2])).tolist() == [a, 2 * a]
    assert pandas.Series([a + b, b + c]).sum() == a + 2 * b + c


def test_a_power_is_a_repeated_product():
    u = Universe()
    f, expected = u.from_sets({("a",): 2, ("b", "c"): -1, (): 1}), {frozenset(): 1}
    for exponent in range(7):
        assert oracle.as_dict(f**exponent) == expected
        expected = oracle.product(expected, oracle.as_dict(f))
    assert 2 ** u.value(10) == 1024
    for exponent, cause in [(-1, "negative"), (10**9, "at most"), (f, "a number")]:
        with pytest.raises(VsopError, match=cause):
            f**exponent


def test_a_table_and_its_rows_pickle():
    table = Table(("items", "count"), [(("a",), 2)], Universe().symbol("a"), notes=["a note"])
    copy = pickle.loads(pickle.dumps(table))
    assert (copy.rows, copy.value, copy.notes) == (table.rows, table.value, table.notes)
    assert pickle.loads(pickle.dumps(table[0])).count == 2


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_forked_while_another_thread_computes_can_compute():
    u, started, forking = Universe(), threading.Event(), threading.Event()
    a, b = u.symbols("a b")

    def compute():
        with u.manager.lock:
            started.set()
            forking.wait(0.3)
            Universe().symbol("c")  # a new lock, made while the fork waits

    thread = threading.Thread(target=compute)
    thread.start()
    started.wait()
    if not (child := os.fork()):
        signal.alarm(20)
        os._exit(((a + b) * (a + 1)).count())
    forking.set()
    thread.join()
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 3
