"""Clauses, and what one load settles for later files, typed records and saved workspaces."""

import os
import stat
from decimal import Decimal
from pathlib import Path

import pytest

import vsop
from vsop import Calculator, Universe, VsopError
from vsop.data.options import Comparison
from vsop.data.schema import ordered_items, schema_of
from vsop.results import writing
from vsop.workspace.loading import explain_load

STAFF = """code,grade,spend,since
c-1,low,900,31.01.2024
c-2,high,8000,01.02.2024 18:00
c-3,mid,,02.02.2024
"""
ORDERS = 'item "item" user "who" time "day" price "price" label "text"'


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("staff.csv").write_text(STAFF)
    start = "who,day,item,price,text\n"
    Path("a.csv").write_text(
        start + "7,30/01/2024,t,1,Tea\n7,31/01/2024,t,1,Tea\n8,31/01/2024,t,2,torn\n"
    )
    Path("b.csv").write_text(start + "7,01/02/2024,t,5,Tea\n9,01/02/2024,j,3,Jam\n")


def after(script):
    calculator = Calculator()
    calculator.run(script)
    return calculator


def column_of(name, values):
    Path(name).write_text("n,k\n" + "".join(f"{value},z\n" for value in values))
    return name


@pytest.mark.parametrize(
    ("clauses", "ids"),
    [
        ('only "spend" >= 8000', ["c-2"]),
        ('only "spend" != 8000', ["c-1"]),
        ('only "since" <= "2024-02-01"', ["c-1", "c-2"]),
        ('only "since" > "2024-01-31" < "2024-02-01 19:00"', ["c-2"]),
        ('only "grade" != "low"', ["c-2", "c-3"]),
    ],
)
def test_comparisons(clauses, ids):
    assert after(f'load table "staff.csv" id "code" {clauses}').workspace.data.ids == ids


def test_a_class_by_comparison():
    data = vsop.load_table(
        "staff.csv", id="code", class_column="spend", want=Comparison(">=", 8000)
    )
    assert (data.wanted, data.others) == (data.row("c-2"), data.row("C-1"))
    assert [name for name, _ in data.unwanted_rows()] == ["c-1"]
    for clauses, cause in [
        ('class "grade" want > 3', 'line 2 .* "low" .* not a number'),
        ('class "spend" want > "much"', "neither a number nor a date"),
        ('class "spend" want ">900"', "no row"),
        ('class "spend" want > 9000', "no row"),
    ]:
        with pytest.raises(VsopError, match=cause):
            after(f'load table "staff.csv" {clauses}')


def test_ids_and_orders_survive_a_save():
    clauses = 'id "code" order "grade" "LOW" "mid" "high" "top" class "spend" want 900'
    after(f'load table "staff.csv" {clauses}; save "w.vsopz"')
    calculator = after('restore "w.vsopz"')
    assert calculator.run('row "c-3"') == " 'grade=mid' 'since=2024-02-02'\n"
    assert ordered_items(calculator.universe, "grade") == ("grade=low", "grade=mid", "grade=high")
    assert [name for name, _ in calculator.workspace.data.unwanted_rows()] == ["c-2"]
    assert calculator.workspace.classes_from == "staff.csv"
    assert calculator.workspace.class_names == ("spend = 900", "spend ≠ 900")
    with pytest.raises(VsopError, match='has the id "c-4"'):
        calculator.run('row "c-4"')
    with pytest.raises(VsopError, match='did you mean "high"'):
        after('load table "staff.csv" order "grade" "low" "hihg"')


@pytest.mark.parametrize(
    ("first", "second", "items"),
    [
        ([0, 1], [0, 1, 2, ""], ["", "n", "n=2", "n=?"]),
        ([0, 1, 2], [0, 1], ["n=0", "n=1"]),
        (range(6), range(7), [f"n={n}" for n in range(7)]),
        (["1.50", "2.25"], ["1.5"], ["n=1.50"]),
        (range(8), [99, -1], ["n=>=6", "n=<2"]),
    ],
)
def test_a_column_keeps_its_kind(first, second, items):
    universe = Universe()
    vsop.load_table(column_of("1.csv", first), universe)
    records = vsop.load_table(column_of("2.csv", second), universe).records
    assert [set(records.items(row)) - {"k=z"} for row in range(len(records))] == [
        {item} - {""} for item in items
    ]


def test_an_id_stays_one_in_a_file_of_one_row():
    Path("1.csv").write_text("userId,k\n1,a\n2,b\n")
    Path("2.csv").write_text("userId,k\n3,a\n")
    assert after('load table "1.csv"; load table "2.csv"').run('row "3"') == " 'k=a'\n"


def test_restore_keeps_the_ranges(capsys):
    after(f'load table "{column_of("1.csv", range(8))}"; save "w.vsopz"')
    calculator = after(f'load table "{column_of("2.csv", range(100, 108))}"')
    ranges = schema_of(calculator.universe).ranges
    calculator.run('restore "w.vsopz"')
    assert schema_of(calculator.universe).ranges == ranges
    assert 'kept the present ranges of "n"' in capsys.readouterr().err


def test_append_goes_on_from_a_saved_workspace():
    after(f'load orders "a.csv" {ORDERS}; save "w.vsopz"')
    calculator = after(f'restore "w.vsopz"; B = load orders "b.csv" {ORDERS} append')
    history = calculator.workspace.history
    assert (history.users, history.baskets(7)) == (("7", "8", "9"), [["t"]] * 3)
    assert history.times[2] - history.times[1] == 86_400  # day-first, as the first file showed
    assert calculator.run("B; row 5") == " 4 t + j\n j\n"
    assert schema_of(calculator.universe).labels == {"t": "Tea", "j": "Jam"}
    with pytest.raises(VsopError, match=r"has 2 baskets of b\.csv already"):
        calculator.run(f'load orders "b.csv" {ORDERS} append')


def test_prices_come_from_all_rows_but_a_file_counts_once():
    clauses = {"item": "item", "basket": "day", "price": "price"}
    data = vsop.load_orders("a.csv", **clauses)
    universe = data.value.universe
    for _ in range(4):
        vsop.load_orders("b.csv", universe, **clauses)
    assert universe.cost("t") == Decimal(1)
    assert vsop.load_orders("b.csv", append=data, **clauses).value.total_val() == 3
    assert universe.cost("t") == Decimal(2)


def test_a_workspace_with_rows_is_private_and_protects_all_its_files(monkeypatch, capsys):
    after(f'load orders "a.csv" {ORDERS}; load table "staff.csv"; save "w.vsopz"')
    assert (
        "3 rows of staff.csv and a purchase history in w.vsopz, which only you"
        in capsys.readouterr().err
    )
    assert os.name == "nt" or stat.S_IMODE(os.stat("w.vsopz").st_mode) == 0o600
    monkeypatch.setattr(writing, "_sources", set())  # as in a new process
    for name in ("a.csv", "staff.csv"):
        with pytest.raises(VsopError, match="was loaded as data"):
            after(f'restore "w.vsopz"; vars into "{name}"')


def test_dates_before_1970():
    records = vsop.load_table(column_of("d.csv", ["31.12.1899", "1.1.1969 10:30"])).records
    assert {"n=1899-12-31", "n=1969-01-01 10:30:00"} < set(records.names)


def test_explain_load_loads_nothing_and_balances():
    Path("t.csv").write_text("Staff\n\nid;job;pay\n1;cook;1,5\n;;\n2;vet;3\n3;vet;4\nTotal;;8,5\n")
    calculator = Calculator()
    shown = calculator.run('explain load table "t.csv" only "job" "vet" ignore "pay"')
    assert (len(calculator.universe), calculator.workspace.data) == (0, None)
    assert "separator: semicolon" in shown
    table = explain_load("table", "t.csv", only={"job": "vet"}, ignore="pay")
    assert table.columns == ("decision", "evidence", "override")
    assert [row.decision for row in table if row.decision.startswith(("rows", "columns"))] == [
        "rows: 7 read",
        "rows: 2 used",
        *["rows: 1 left out"] * 5,  # empty, the title, the header, the total, the cook
        "columns: 3 read",
        "columns: 1 as the id",
        "columns: 1 as items",
        "columns: 1 ignored",
    ]


def test_explain_load_ends_in_the_open_question():
    last = explain_load("orders", "b.csv", item="item", user="who", time="day")[-1]
    assert (last.decision, last.override) == (
        "in doubt",
        'add dates "%d/%m/%Y" or dates "%m/%d/%Y"',
    )


def test_orders_are_not_appended_to_a_table():
    after(f'load orders "a.csv" {ORDERS}; load table "staff.csv"; save "w.vsopz"')
    calculator = after(f'restore "w.vsopz"; B = load orders "b.csv" {ORDERS} append')
    assert (calculator.run("B"), calculator.workspace.history.basket_count) == (" t + j\n", 5)
