import csv
import json
import random
from collections import Counter
from decimal import Decimal
from pathlib import Path

import pytest

import vsop
from vsop import Calculator, Universe, VsopError
from vsop.data.schema import schema_of
from vsop.workspace import building
from vsop.workspace.output import Output

EXAMPLES = Path(__file__).parents[2] / "examples" / "data"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("staff.csv").write_text(
        "job,town,ok\ncook,Ayr,yes\nvet,?,no\ncook,Ayr,yes\nvet,Ely,maybe\n"
    )
    Path("orders.csv").write_text("who,day,item,price\n7,2,tea,1.1\n7,1,jam,2.2\n7,2,jam,2.2\n")


ORDERS = 'load orders "orders.csv" item "item" user "who" time "day" price "price"'


def test_baskets_equal_a_count_of_the_lines():
    draw = random.Random(1)
    lines = [draw.choices("abcdefg", k=draw.randint(1, 5)) for _ in range(500)]
    Path("b.dat").write_text("\n".join(map(" ".join, lines)))
    assert dict(vsop.load_baskets("b.dat").value.terms()) == Counter(map(frozenset, lines))


def test_a_table_equals_a_plain_scan():
    path, numeric = EXAMPLES / "loans.csv", ["age", "amount"]
    data = vsop.load_table(path, class_column="outcome", want="repaid", ignore=numeric)
    expected, records = {"repaid": Counter(), "default": Counter()}, []
    for row in csv.DictReader(path.read_text().splitlines()):
        outcome = row.pop("outcome")
        records.append(frozenset(f"{k}={v}" for k, v in row.items() if k not in numeric))
        expected[outcome][records[-1]] += 1
    assert [dict(part.terms()) for part in (data.wanted, data.others)] == list(expected.values())
    assert data.value == data.wanted + data.others
    assert [list(data.row(number)) for number in (1, 1000)] == [records[:1], records[-1:]]


def test_orders_equal_the_same_baskets_by_line():
    universe = Universe()
    clauses = {"item": "product", "user": "customer", "time": "date", "price": "price"}
    data = vsop.load_orders(EXAMPLES / "orders.csv", universe, **clauses)
    assert data.value == vsop.load_baskets(EXAMPLES / "baskets.csv", universe).value
    assert (len(data.history.users), universe.cost("milk")) == (150, Decimal("1.10"))


def test_classes_and_rows(capsys):
    calculator = Calculator()
    assert calculator.run('load table "staff.csv" class "ok" want "yes" against "no"') == ""
    assert "C_alpha has 2 records, C_beta 1; 1 in neither" in capsys.readouterr().err
    assert calculator["_"].total_val() == 4
    shown = calculator.run("C_alpha - C_beta\nrow 4\nD = row 2\nD 'job=cook'")
    assert shown == " 2 'job=cook' 'town=Ayr' - 'job=vet'\n 'job=vet' 'town=Ely'\n 0\n"


def test_rows_keep_their_numbers():
    calculator = Calculator()
    with pytest.raises(VsopError, match="no file has been loaded"):
        calculator.run("row 1")
    calculator.run('load table "staff.csv" only "ok" "no" only "ok" "maybe" ignore "town"')
    assert calculator.run("row 4") == " 'job=vet' 'ok=maybe'\n"
    for number, cause in [(0, "no row 0"), (5, "has 1 to 4"), (3, "left out")]:
        with pytest.raises(VsopError, match=cause):
            calculator.run(f"row {number}")


def test_a_later_file_joins_the_columns_of_the_first():
    Path("a.csv").write_text("age,job\n" + "".join(f"{age},cook\n" for age in range(20, 28)))
    Path("b.csv").write_text("JOB;Age\nCook;99\nvet;22,5\n")
    universe = Universe()
    first = vsop.load_table("a.csv", universe).value
    before = dict(first.terms())
    second = vsop.load_table("b.csv", universe).value
    assert set(second) == {
        frozenset({"age=>=26", "job=cook"}),
        frozenset({"age=[22,24)", "job=vet"}),
    }
    assert universe.groups["job"] == ("job=cook", "job=vet")
    assert dict(first.terms()) == before
    universe.audit()


def test_orders_with_users_become_the_history():
    calculator = Calculator()
    calculator.run(ORDERS)
    history = calculator.workspace.history
    assert [sorted(basket) for basket in history.baskets(7)] == [["jam"], ["jam", "tea"]]
    assert calculator.universe.costs == {"tea": Decimal("1.1"), "jam": Decimal("2.2")}
    calculator.run('load orders "orders.csv" item "item" basket "day"')
    assert calculator.workspace.history is history


def test_a_table_saved_as_baskets_goes_column_by_column():
    draw = random.Random(2)
    rows = [[f"{column}{draw.randrange(3)}" for column in "cab"] for _ in range(40)]
    Path("b.dat").write_text("\n".join(map(" ".join, rows)))
    assert (
        "".join(name[0] for name in vsop.load_baskets("b.dat").value.universe.order) == "cccaaabbb"
    )


def test_an_interrupted_load_changes_nothing():
    class Interrupting(Output):
        calls_left = -1

        def progress(self, label, done, total):
            self.calls_left -= 1
            if self.calls_left == 0:
                raise KeyboardInterrupt

    def state():
        workspace, universe = calculator.workspace, calculator.universe
        return universe.records(), schema_of(universe), dict(workspace.registers), workspace.data

    output = Interrupting()
    calculator = Calculator(output=output)
    calculator.run('load table "staff.csv" class "ok" want "yes"')
    before = state()
    for calls in range(1, 6):
        output.calls_left = calls
        with pytest.raises(KeyboardInterrupt):
            calculator.run(
                f'T = load table "{EXAMPLES / "loans.csv"}" class "outcome" want "repaid"'
            )
        assert state() == before
    calculator.universe.audit()


def test_a_loaded_file_is_not_overwritten():
    original = Path("staff.csv").read_text()
    vsop.load_table("staff.csv")
    with pytest.raises(VsopError, match="was loaded as data"):
        vsop.write_table(vsop.Table(["a"], [(1,)]), "./staff.csv")
    assert Path("staff.csv").read_text() == original


def test_a_written_table_loads_as_baskets():
    table = vsop.Table(["items", "count"], [(("a", "b, c"), 2), (("007",), 1)])
    for name in ("t.json", "t.parquet"):
        vsop.write_table(table, name)
        assert set(vsop.load_baskets(name).value) == {frozenset(row[0]) for row in table.rows}


def test_many_items_take_memory_by_the_data():
    draw = random.Random(3)
    baskets = [draw.sample(range(50_000), 3) for _ in range(100_000)]
    Path("b.dat").write_text("\n".join(json.dumps(basket)[1:-1] for basket in baskets))
    value = vsop.load_baskets("b.dat", Universe(max_memory=64 << 20)).value
    assert value.total_val() == 100_000
    assert value[map(str, baskets[-1])] == 1


def test_too_many_items_name_the_column(monkeypatch):
    monkeypatch.setattr(building, "MAX_SYMBOLS", 6)
    with pytest.raises(VsopError, match=r'7 items.*ignore "ok"'):
        vsop.load_table("staff.csv")


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ('load table "staf.csv"', "did you mean staff.csv"),
        ('load table "staff.csv" only "job"', "only takes"),
        ('load table "staff.csv" class ok', "double quotes"),
        ('load table "staff.csv" separator ""', "cannot be a separator"),
    ],
)
def test_slips(script, cause):
    with pytest.raises(VsopError, match=cause):
        Calculator().run(script)


def test_a_row_or_a_number_as_the_record():
    calculator = Calculator()
    calculator.run(f'load table "{EXAMPLES / "loans.csv"}" class "outcome" want "repaid"')
    expected = calculator.run("D = row 7; recommend D add 2 del 2")
    assert calculator.run("recommend row 7 add 2 del 2") == expected != ""
    assert calculator.run("N = 7; recommend row N add 2 del 2") == expected
    assert calculator.run("advise 'age=50'") == calculator.run("advise 'age=[45,58)'")


def test_a_kept_one_hot_column_does_not_change():
    Path("t.csv").write_text("job,Male,ok\n" + "a,1,y\nb,0,y\na,1,y\na,0,n\nc,0,n\n" * 30)
    first, calculator = Calculator(), Calculator()
    first.run('load table "t.csv" class "ok" want "y"; save "t.vsopz"')
    calculator.run('restore "t.vsopz"')
    for command in ("recommend", "advise"):
        assert "Male" in calculator.run(f"{command} row 4")
        kept = calculator.run(f'{command} row 4 keep "male"')
        assert "job: a → b" in kept
        assert "Male" not in kept


def test_python_takes_numbers_and_any_letter_case():
    Path("t.csv").write_text("job,town,ok\na,x,1\nb,x,0\nb,y,1\n")
    data = vsop.load_table("t.csv", class_column="ok", want=1.0, against=None)
    assert [row.add for row in vsop.recommend(data.row(2), data.wanted, keep="JOB")] == [
        ("town=y",)
    ]
