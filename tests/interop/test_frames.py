import pandas
import pytest
from hypothesis import given, settings
from oracle import as_dict, families

from vsop import Universe, VsopError, from_frame, from_one_hot, to_frame, to_one_hot

ROWS = {"milk": [1, 1, 0, 0], "bread": [1, 1, 1, 0], 7: [0, 0, 0, 0]}
BASKETS = {frozenset({"milk", "bread"}): 2, frozenset({"bread"}): 1, frozenset(): 1}


@settings(max_examples=40)
@given(families())
def test_round_trips(f):
    value = Universe().from_sets(f)
    assert dict(to_frame(value).itertuples(index=False)) == f
    assert as_dict(from_frame(Universe(), to_frame(value))) == f
    for sparse in (False, True):
        frame = to_one_hot(value, "n", sparse=sparse)
        assert as_dict(from_one_hot(Universe(), frame, "n")) == f


@pytest.mark.parametrize(
    "dtype",
    [bool, int, float, object, "boolean", "Int8", "Sparse[bool]", pandas.SparseDtype(int, 1)],
)
def test_one_hot_columns_of_any_type(dtype):
    u = Universe()
    frame = pandas.DataFrame(ROWS, index=list("wxyz")).astype(dtype)
    assert as_dict(from_one_hot(u, frame)) == BASKETS
    assert u.order == ["milk", "bread", "7"]


def test_a_term_has_as_many_one_hot_rows_as_its_weight():
    frame = pandas.DataFrame(ROWS).drop(columns=7).astype(bool)
    assert to_one_hot(from_one_hot(Universe(), frame)).equals(frame)


def test_rows_that_repeat_are_added():
    frame = pandas.DataFrame({"basket": [["a", 1], (1, "a"), {"b"}], "n": [2.0, 3.0, -1.0]})
    assert str(from_frame(Universe(), frame, "basket")) == "2 a '1' + b"
    assert str(from_frame(Universe(), frame, "basket", "n")) == "5 a '1' - b"


@pytest.mark.parametrize(
    ("cells", "dtype"),
    [(2, int), (None, float), ("yes", object), (None, "boolean"), (2, "Sparse[int]")],
)
def test_a_cell_that_is_not_one_hot_is_named(cells, dtype):
    u = Universe()
    frame = pandas.DataFrame({"a": pandas.Series([0, cells], ["x", "y"], dtype)})
    with pytest.raises(VsopError, match=r'column "a" holds .* in row y'):
        from_one_hot(u, frame)
    assert not u.order


def test_other_errors():
    u = Universe()
    frame = pandas.DataFrame({"itemsets": [{"a"}], "text": ["a b"], "support": [0.5]})
    for call, words in [
        (lambda: from_frame(u, frame), "did you mean itemsets"),
        (lambda: from_frame(u, frame, "text"), "not a set or a list"),
        (lambda: from_frame(u, frame, "itemsets", "support"), "0.5 in row 0, not a whole number"),
        (lambda: from_one_hot(u, pandas.DataFrame({1: [1], "1": [1]})), "several columns"),
        (lambda: to_one_hot(-u.symbol("a")), "negative"),
        (lambda: to_one_hot(u.symbol("a"), "a"), "there is an item"),
        (lambda: to_one_hot(10**12 * u.symbol("a")), "at most"),
        (lambda: to_frame(u.term(map(str, range(100))).subsets()), "at most"),
    ]:
        with pytest.raises(VsopError, match=words):
            call()


@pytest.mark.parametrize("gap", [None, float("nan"), pandas.NA, pandas.NaT])
def test_a_missing_value_is_no_item(gap):
    with pytest.raises(VsopError, match="missing value among the items in row 1"):
        from_frame(Universe(), pandas.DataFrame({"items": [["tea"], ["tea", gap]]}))
