import json
import subprocess
import sys
from datetime import date, datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hrm
from hrm import History, HrmError

SHOP = {"ann": [["tea", "milk", "tea"], [], ["jam"]], "bob": [[]], 17: [[7, "tea"]]}


def as_sets(history):
    return {user: [set(basket) for basket in history.baskets(user)] for user in history.users}


def test_empty_baskets_and_repeats_are_dropped():
    history = History.from_baskets(SHOP)
    assert as_sets(history) == {"ann": [{"tea", "milk"}, {"jam"}], "17": [{"7", "tea"}]}
    assert history.last("ann") == ["jam"]
    assert history.find_user(17) == 1


@given(st.lists(st.tuples(*[st.integers(0, 3)] * 4), min_size=1))
def test_rows_are_grouped_like_plain_dicts(rows):
    user, basket, item, time = np.array(rows).T
    history = History.from_arrays("uvwx", "abcd", user=user, basket=basket, item=item, time=time)
    groups = {}
    for u, b, i, t in rows:
        groups.setdefault("uvwx"[u], {}).setdefault(b, []).append((t, "abcd"[i]))
    expected = {
        u: [{i for _, i in own[b]} for b in sorted(own, key=lambda b: (min(own[b])[0], b))]
        for u, own in groups.items()
    }
    assert as_sets(history) == expected
    values, arrays = history.to_plain()
    copy = History.from_plain(json.loads(json.dumps(values)), arrays)
    assert as_sets(copy) == expected
    assert copy.times.tolist() == history.times.tolist()


@pytest.mark.parametrize(
    "change",
    [
        {"purchases": np.array([0, 1, 2, 0, 9])},
        {"purchases": np.array([1, 0, 2, 0, 3])},
        {"purchases": np.zeros(5)},
        {"basket_starts": np.array([0, 2, 2, 5])},
        {"user_starts": np.array([0, 3])},
        {"user_starts": np.array([[0, 2, 3]])},
        {"times": np.array([2.0, 1.0, 0.0])},
        {"times": np.array([0.0, np.nan, 0.0])},
        {"times": np.array([0.0])},
    ],
)
def test_damaged_arrays_are_refused(change):
    values, arrays = History.from_baskets(SHOP).to_plain()
    with pytest.raises(HrmError):
        History.from_plain(values, arrays | change)


def test_dates_order_the_baskets():
    times = [date(1970, 1, 3), datetime(1970, 1, 1, 1), datetime.fromisoformat("1970-01-02T01+01")]
    history = History.from_baskets({"u": [["c"], ["a"], ["b"]]}, {"u": times})
    assert history.baskets("u") == [["a"], ["b"], ["c"]]
    assert history.times.tolist() == [3600, 86400, 2 * 86400]


def test_plain_baskets_are_no_history():
    for use in (hrm.create("top").fit, hrm.evaluate):
        with pytest.raises(HrmError, match="from_baskets"):
            use(SHOP)


@pytest.mark.parametrize(
    "baskets",
    [{}, [["tea"]], *({"u": own} for own in ([[]], ["tea"], 3, [[None]], [[np.nan]], [[["tea"]]]))],
)
def test_what_is_not_a_history_is_refused(baskets):
    with pytest.raises(HrmError):
        History.from_baskets(baskets)


def test_an_unknown_user_gets_near_ids():
    with pytest.raises(HrmError, match='did you mean "ann"'):
        History.from_baskets(SHOP).baskets("anne")


def test_histories_do_not_load_torch():
    code = "import sys; from hrm import History; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


ORDERS = st.lists(
    st.tuples(
        st.sampled_from("uvw"), st.integers(0, 3), st.sets(st.sampled_from("abcd"), min_size=1)
    ),
    min_size=1,
)


@given(ORDERS, ORDERS, st.booleans())
def test_extending_is_like_loading_both_at_once(earlier, later, timed):
    def history(orders):
        baskets, times = {}, {}
        for user, time, items in orders:
            baskets.setdefault(user, []).append(sorted(items, reverse=True))
            times.setdefault(user, []).append(time)
        return History.from_baskets(baskets, times if timed else None)

    joined, whole = history(earlier).extended(history(later)), history(earlier + later)
    assert as_sets(joined) == as_sets(whole)
    assert np.array_equal(joined.times, whole.times)
    assert joined.items[: len(history(earlier).items)] == history(earlier).items


def test_histories_with_and_without_times_do_not_mix():
    timed, plain = (History.from_baskets({"u": [["a"]]}, times) for times in ({"u": [1]}, None))
    with pytest.raises(HrmError, match="the earlier orders have times and the new ones have none"):
        timed.extended(plain)
