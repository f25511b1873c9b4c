from datetime import UTC, datetime
from decimal import Decimal

import pytest
from data_files import read, sets, told, workbook

from vsop.data.layouts.orders import read_orders
from vsop.errors import VsopError

BY_TIME = {"item": "item", "user": "user", "time": ["time"]}


def on_days(*days):
    return "user,time,item\n" + "".join(f'1,"{day}",i{n}\n' for n, day in enumerate(days))


def buyers(records):
    return [records.buyers.names[code] if code >= 0 else None for code in records.buyers.codes]


def test_a_basket_is_a_users_rows_at_one_time(tmp_path):
    content = "user,time,item\n7,2,a\n8,2,b\n7.0,1,c\n7,2,d\n,2,e\nNaN,2,e\n8,2,\n"
    records = read(read_orders, tmp_path, content, **BY_TIME)
    assert sets(records) == [{"a", "d"}, {"b"}, {"c"}]
    assert (buyers(records), records.buyers.times.tolist()) == (["7", "8", "7"], [2, 2, 1])
    assert records.notes[1:] == ["left out 1 row without an item", "left out 2 rows without a user"]


def test_basket_ids(tmp_path):
    content = "user,order,item\n7,1,a\n8,1,b\n7,1,c\n,2,d\n,3,e\n8,3,f\n"
    records = read(read_orders, tmp_path, content, item="item", basket="order")
    assert (sets(records), records.buyers) == ([{"a", "b", "c"}, {"d"}, {"e", "f"}], None)
    records = read(read_orders, tmp_path, content, item="item", basket="order", user="user")
    assert sets(records) == [{"a", "c"}, {"b"}, {"d"}, {"e", "f"}]
    assert buyers(records) == ["7", "8", None, "8"]


def test_an_order_number_merged_over_its_rows(tmp_path):
    rows = [["order", "item"], [1, "a"], ["", "b"], [2, "c"]]
    path = workbook(tmp_path / "o.xlsx", {"Orders": rows}, merged="A2:A3")
    assert sets(read_orders(path, told(item="item", basket="order"))) == [{"a", "b"}, {"c"}]


def test_json_history(tmp_path):
    records = read(read_orders, tmp_path, '{"u": [[1, 2], [], [2]], "v": [["x"]]}', "h.json")
    assert (sets(records), buyers(records)) == ([{"1", "2"}, {"2"}, {"x"}], ["u", "u", "v"])


@pytest.mark.parametrize(
    "days",
    [
        ("2024-01-31", "2024-02-01 15:30"),
        ("2024/1/31", "2024-02-01T16:30:00.0+01:00"),
        ("31/01/2024", "01/02/2024 15:30:00"),
        ("1/31/24", "2/1/24 3:30 PM"),
        ("31.01.2024 12:00 am", "1.2.2024, 15:30"),
        ("31-Jan-24", "Thursday, February 1st, 2024 15:30 UTC"),
    ],
)
def test_date_spellings(tmp_path, days):
    moments = [datetime(2024, 1, 31, tzinfo=UTC), datetime(2024, 2, 1, 15, 30, tzinfo=UTC)]
    times = read(read_orders, tmp_path, on_days(*days), **BY_TIME).buyers.times
    assert times.tolist() == [moment.timestamp() for moment in moments]


def test_the_order_of_day_and_month_is_not_guessed(tmp_path):
    content = on_days("01/02/2024", "02/01/2024 10:00")
    with pytest.raises(VsopError, match=r'"01/02/2024".*line 2.*dates "%d/%m/%Y" or dates "%m/%d'):
        read(read_orders, tmp_path, content, **BY_TIME)
    for spelling, is_rising in [("%d/%m/%Y", False), ("%m/%d/%Y", True)]:
        times = read(read_orders, tmp_path, content, dates=spelling, **BY_TIME).buyers.times
        assert (times[0] < times[1]) == is_rising
    times = read(read_orders, tmp_path, on_days("6-4", "6-25", "10-1"), **BY_TIME).buyers.times
    assert times[0] < times[1] < times[2]


def test_date_and_clock_columns(tmp_path):
    content = "user,day,time,item\n1,2024-01-02,09:00,a\n1,2024-01-01,10:00,b\n"
    clauses = {**BY_TIME, "time": ["day", "time"]}
    times = read(read_orders, tmp_path, content, **clauses).buyers.times
    assert times[0] - times[1] == 23 * 3600
    with pytest.raises(VsopError, match="column of dates too"):
        read(read_orders, tmp_path, content, **BY_TIME)


def test_bad_dates_and_prices(tmp_path):
    content = "user,time,item,price\n1,soon,a,1\n1,2024-01-02,b,ask\n2,2024-01-03,c,2\n"
    with pytest.raises(VsopError, match=r'line 2 .* "soon", which is not a date'):
        read(read_orders, tmp_path, content, **BY_TIME)
    with pytest.raises(VsopError, match=r'line 3 .* "ask", which is not a price'):
        read(read_orders, tmp_path, content, item="item", basket="user", price="price")
    records = read(read_orders, tmp_path, content, price="price", skip_bad=True, **BY_TIME)
    assert (sets(records), records.prices.medians()) == ([{"c"}], {"c": 2})
    assert records.buyers.times.tolist() == [datetime(2024, 1, 3, tzinfo=UTC).timestamp()]


@pytest.mark.parametrize(
    "prices",
    [
        ["1.10", "9", "-1.1", "1200.5"],
        ["1,1", "9,00", "-1,10", "1.200,5"],
        ["$1.10", "$9", "-$1.10", "$1,200.50"],
        ["1,10 €", "9 €", "-1,10 €", "1\u00a0200,50 €"],
        ["11e-1", "９", "-1.1", "1.2005E+03"],
    ],
)
def test_costs_are_exact_median_prices(tmp_path, prices):
    rows = zip("aaabcc", [*prices, "", "n/a"], strict=True)
    content = "order;item;price\n" + "".join(f"1;{item};{price}\n" for item, price in rows)
    records = read(read_orders, tmp_path, content, item="item", basket="order", price="price")
    assert records.prices.medians() == {"a": Decimal("1.1"), "b": Decimal("1200.5")}


def test_classes_belong_to_whole_baskets(tmp_path):
    clauses = {"item": "item", "basket": "order", "class_column": "paid", "want": ["y"]}
    content = "order,item,paid\n1,a,y\n2,a,n\n1,b,y\n"
    classes = read(read_orders, tmp_path, content, **clauses).classes
    assert [rows.tolist() for rows in classes] == [[1, 0], [0, 1]]
    with pytest.raises(VsopError, match=r"line 3 .* both wanted and other"):
        read(read_orders, tmp_path, content + "2,c,y\n", **clauses)


@pytest.mark.parametrize("clauses", [{}, {"item": "item"}, {"item": "item", "user": "user"}])
def test_missing_clauses_list_the_columns(tmp_path, clauses):
    with pytest.raises(VsopError, match=r'say .* "user", "time", "item"'):
        read(read_orders, tmp_path, on_days(1, 2), **clauses)


def test_a_return_is_not_a_purchase(tmp_path):
    content = "order,item,Quantity\n1,a,6\n1,b,0\nC2,a,-6\n3,b,(1)\n3,c,\n"
    columns = {"item": "item", "basket": "order"}
    records = read(read_orders, tmp_path, content, **columns)
    assert sets(records) == [{"a"}, {"c"}]
    assert records.notes[1:] == [
        'left out 2 rows of returns, with "Quantity" below 0',
        'left out 1 row with a "Quantity" of 0',
    ]
    assert len(read(read_orders, tmp_path, content, **columns, exact=True)) == 3
    renamed = content.replace("Quantity", "n")
    assert len(read(read_orders, tmp_path, renamed, **columns, quantity="n")) == 2


def test_ids_that_a_spreadsheet_rounded(tmp_path):
    content = "order,item\n7,a\n1.23457E+11,b\n1.23457E+11,c\n"
    with pytest.raises(VsopError, match=r"line 3 .* last digits"):
        read(read_orders, tmp_path, content, item="item", basket="order")
    records = read(read_orders, tmp_path, content, item="item", basket="order", skip_bad=True)
    assert sets(records) == [{"a"}]


def test_dates_without_separators_are_not_numbers(tmp_path):
    content = on_days("31012024", "01022024")
    with pytest.raises(VsopError, match="day-first or month-first"):
        read(read_orders, tmp_path, content, **BY_TIME)
    first, second = read(read_orders, tmp_path, content, **BY_TIME, dates="%d%m%Y").buyers.times
    assert second - first == 24 * 3600


@pytest.mark.parametrize(
    "days", [("12.2023", "01.2024"), ("12/2023", "1/2024"), ("31.01", "01.02")]
)
def test_dates_of_two_fields(tmp_path, days):
    first, second = read(read_orders, tmp_path, on_days(*days), **BY_TIME).buyers.times
    assert first < second


def test_a_short_year_may_come_first(tmp_path):
    with pytest.raises(VsopError, match="year-first") as caught:
        read(read_orders, tmp_path, on_days("23/12/30", "24/01/02"), **BY_TIME)
    assert 'dates "%y/%m/%d"' in caught.value.hint
    times = read(read_orders, tmp_path, on_days("30/12/23", "02/01/24"), **BY_TIME).buyers.times
    assert times[1] - times[0] == 3 * 24 * 3600


def _moments(folder, times, **clauses):
    content = "u,t,i\n" + "".join(f"1,{time},x\n" for time in times)
    records = read(read_orders, folder, content, item="i", user="u", time=["t"], **clauses)
    return records.buyers.times.tolist()


@pytest.mark.parametrize(
    "rising",
    [
        ["10.2023", "12.2023", "1.2024"],
        ["31.10", "15.11", "10.12"],
        ["231231", "240115", "240201"],
        ["202311", "202312", "202401"],
        ["100100", "200100", "300100"],
        ["1.5", "2.25", "10.75"],
    ],
)
def test_dates_that_pass_for_numbers_keep_their_order(tmp_path, rising):
    first, second, third = _moments(tmp_path, rising)
    assert first < second < third


def test_six_digits_that_end_in_the_year_need_a_format(tmp_path):
    rising = ["311223", "150124", "010224"]
    with pytest.raises(VsopError, match='dates "%d%m%y"'):
        _moments(tmp_path, rising)
    first, second, third = _moments(tmp_path, rising, dates="%d%m%y")
    assert (second - first, third - second) == (15 * 86400, 17 * 86400)
