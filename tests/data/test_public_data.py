"""The counts that the publishers of each data set give."""

import pytest
from data_files import told

from vsop.data.layouts.attributes import read_table
from vsop.data.layouts.baskets import read_baskets
from vsop.data.layouts.orders import read_orders
from vsop.data.layouts.words import read_words
from vsop.errors import VsopError


@pytest.mark.parametrize(
    ("name", "baskets", "items"),
    [
        ("fimi/mushroom.dat", 8124, 119),
        ("fimi/chess.dat", 3196, 75),
        ("fimi/retail.dat", 88162, 16470),
        ("fimi/foodmart.dat", 4141, 1559),
        ("fimi/BMS1_itemset_mining.txt", 59602, 497),
        ("baskets/groceries.csv", 9835, 169),
        ("baskets/groceries.xlsx", 9835, 169),
        ("baskets/Market_Basket_Optimisation.csv", 7502, 121),
    ],
)
def test_baskets(shared_data, name, baskets, items):
    records = read_baskets(shared_data / name, told())
    assert (len(records), len(records.names)) == (baskets, items)
    assert "groceries" not in name or len(records.codes) == 43367


@pytest.mark.parametrize(
    ("name", "column", "want", "sizes"),
    [
        ("mushroom.csv", "class", "edible", [4208, 3916]),
        ("credit.csv", "default", "1", [700, 300]),
        ("adult.csv.gz", "income", ">50K", [11687, 48842 - 11687]),
        ("supermarket.arff", "total", "high", [1679, 4627 - 1679]),
    ],
)
def test_tables(shared_data, name, column, want, sizes):
    records = read_table(shared_data / "labelled" / name, told(class_column=column, want=[want]))
    assert [rows.sum() for rows in records.classes] == sizes
    assert not any("?" in item for item in records.names)


def test_titles(shared_data):
    path = shared_data / "labelled/googleplaystore.csv"
    with pytest.raises(VsopError, match="line 10474"):
        read_words(path, told(column="App"))
    records = read_words(path, told(column="App", skip_bad=True))
    assert (len(records), records.total) == (10840, 10841)


@pytest.mark.parametrize(
    ("name", "clauses", "summary"),
    [
        (
            "baskets/BreadBasket_DMS.csv",
            {"item": "Item", "basket": "Transaction", "time": ["Date"]},
            "9,531 baskets of 95 items in 21,293 rows",
        ),
        ("histories/tafeng_merged.json", {}, "91,227 baskets of 11,997 items and 13,858 users"),
        (
            "histories/t_alibaba_data.csv",
            {
                "item": "brand_id",
                "user": "user_id",
                "time": ["visit_datetime"],
                "only": {"type": ["1"]},
            },
            "4,298 baskets",
        ),
        (
            "histories/Groceries_dataset.csv",
            {"item": "itemDescription", "user": "Member_number", "time": ["Date"]},
            "14,963 baskets of 167 items and 3,898 users",
        ),
    ],
)
def test_orders(shared_data, name, clauses, summary):
    assert summary in read_orders(shared_data / name, told(**clauses)).notes[0]
