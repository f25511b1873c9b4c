"""Files as people save them, each of a kind that readers tend to misread. All are made up."""

import json
import tracemalloc
import zipfile
from collections import Counter
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from data_files import terms, workbook

import vsop
from vsop import Calculator, VsopError

CASES = Path(__file__).with_name("cases")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def loaded(layout, content, clauses="", name="data.csv"):
    """The data of a file in `cases`, or of some content."""
    path = CASES / content if "\n" not in content and "{" not in content else Path(name)
    if path.name == name:
        path.write_text(content, encoding="utf-8")
    calculator = Calculator()
    calculator.run(f'load {layout} "{path.as_posix()}" {clauses}')
    return calculator.workspace.data


def expected(text):
    return Counter(frozenset(term.split()) for term in text.split("+"))


FOUR = "milk jam + bread + milk bread + jam"
PAID = 'item "product" basket "order" only "status" "paid"'


@pytest.mark.parametrize(
    ("layout", "content", "clauses", "value"),
    [
        ("table", "plain.ods", "", "k=a v=x + k=b v=y"),
        ("table", "flag-gaps.csv", 'ignore "town" "ok"', "history=1 + history=0 + + history=1"),
        ("orders", "status-on-first-line.csv", PAID, "tea jam milk + jam milk"),
        ("orders", "order,status,product\n1,paid,a\n1,,b\n2,,c\n2,paid,d\n", PAID, "a + d"),
        ("baskets", "index-column.csv", "", "milk bread tea + jam + bun rice + jam rice + bun"),
        ("baskets", "T10,a,b\nT20,a\nT30,c\n", "", "a b + a + c"),
        ("baskets", "1,7,8\n2,7\n3,9\n", 'id "column1"', "7 8 + 7 + 9"),
        (
            "text",
            "good\tlovely tea\nbad\tcold tea\ngood\tnew bun\n",
            "",
            "lovely tea + cold tea + new bun",
        ),
        ("table", "blank-corner.csv", "header", "visits=12 + visits=15 + visits=9 + visits=20"),
        ("baskets", "one-hot-codes.csv", "", "101 103 + 102 + 101 102 + 103"),
        ("baskets", "one-hot-two-ids.csv", "", FOUR),
        ("baskets", "pivot-blanks.csv", "", FOUR),
        ("baskets", "pivot-totals.csv", "", "milk jam + bread + milk + tea"),
        ("baskets", "a,b\n2,3\n4,5\n", "one_hot", "a b + a b"),
        ("baskets", "1,0,1\n0,1,1\n", "one_hot no_header", "column1 column3 + column2 column3"),
        (
            "orders",
            "orders-lists.csv",
            'item "items" basket "order"',
            "tea milk + tea + milk tea jam",
        ),
        ("orders", 'o,i\n1,"a,b"\n2,a;c\n', 'item "i" basket "o" inner ";"', "a,b + a c"),
        ("baskets", "id-and-list.csv", "header", "milk bread + tea + milk bread jam"),
        ("baskets", "spaced-list.csv", 'column "products"', "11 22 + 11 22 33 + 33"),
        ("baskets", "r-padding.csv", "", "+".join(["milk bread + tea + milk bread jam"] * 3)),
        ("baskets", "a,b,c\na,NA,NA\nb,c,\\N\n", "", "a b c + a + b c"),
        ("table", '"k","v"\n"NA",NA\n"p","q"\n', "", "k=NA + k=p v=q"),
        ("table", "r-table.txt", "", "a=x b=p + a=y b=q"),
        ("baskets", "spmf-names.txt", "", "tea jam + jam bun"),
        ("baskets", "spmf-utility.txt", "", "1 2 + 2 3"),
        ("baskets", "pandas-index.parquet", "", "milk jam + tea jam + milk + tea jam"),
        ("table", "pandas-default.json", "", "colour=r size=S + colour=g size=S + colour=b size=M"),
        ("table", "float.parquet", "", "p=1.5 + p=2.5"),
        ("table", "hidden-sheet.xlsx", "", "colour=r size=S + colour=g size=M"),
        ("table", "comment.arff", "", "a=x b=p + a=y b=q"),
        ("baskets", '{"baskets": [["a", "b"], ["c"]], "count": 2}', "", "a b + c"),
        ("table", 'k,v\na,"1,2"\nb,3\n', "", "k=a v=1,2 + k=b v=3"),
        (
            "table",
            "k,n\ngood,10\npoor,4\naverage,7\n",
            "footer 0",
            "k=good n=10 + k=poor n=4 + k=average n=7",
        ),
        ("table", "k,n\ngood,10\npoor,4\naverage,7\n", "footer 1", "k=good n=10 + k=poor n=4"),
        ("table", "gene\nA\na\nAa\nAA\n", "exact", "gene=A + gene=a + gene=Aa + gene=AA"),
        ("table", "sex\nM\nm\nF\n", "ignore_case", "sex=M + sex=M + sex=F"),
        ("table", "Sales\nin May\nk\na\n", "skip 2", "k=a"),
        ("table", "Title\n\nk,v\na,p\n", "exact", "k=a v=p"),
        ("table", "n,paid\nnone,7\n1,8\nNA,9\n", "", "n=none paid=7 + n=1 paid=8 + paid=9"),
        ("orders", 'o,i,k\n1,"a,b",p\n1,c,q\n', 'item "i" basket "o" only "k" "p"', "a,b"),
        ("text", "What was good?\nthe tea\n", "", "the tea"),
        ("table", "k,v\na,b\n", "no_header", "column1=k column2=v + column1=a column2=b"),
        ("orders", "o,i,qty\n1,a,1\n1,b,0\n2,c,0.0\n", 'item "i" basket "o"', "a"),
        ("table", '[{"a": {"b": 2}, "c": "x"}]', "", "a.b=2 c=x"),
        ("baskets", '[{"lines": [{"sku": "a"}, {"sku": "b"}]}]', "", "a b"),
    ],
)
def test_the_value(layout, content, clauses, value):
    assert terms(loaded(layout, content, clauses)) == expected(value)


@pytest.mark.parametrize(
    ("layout", "content", "clauses", "hint"),
    [
        ("baskets", "id-and-list.csv", "", 'column "c"'),
        ("baskets", "1,0,1\n0,1,1\n1,1,0\n", "", "one_hot no_header"),
        ("baskets", "".join(f"{n},{n % 3 + 50}\n" for n in range(12)), "", 'id "column1"'),
        ("baskets", "o,i\n1,tea jam\n2,jam\n3,jam tea\n", 'column "i"', 'inner "space"'),
        ("table", "k,n\ngood,10\npoor,4\naverage,7\n", "", "footer 0 .* footer 1"),
        ("table", "gene\nA\na\nAa\nAA\n", "", "ignore_case or exact"),
        ("orders", 'o,i\n1,"Rice, brown"\n', 'item "i" basket "o"', 'inner "none"'),
        ("table", "cook,17\nvet,23\ncook,41\n", "", "header or no_header"),
        ("table", '{"a": {"x": "p", "y": "q"}, "b": {"x": "r", "y": "s"}}', "", 'orient "index"'),
        ("table", "k,v\n" + "".join(f'a,"1,{n}"\n' for n in range(2, 10)), "", 'categories "v"'),
    ],
)
def test_two_readings_stop_the_load(layout, content, clauses, hint):
    with pytest.raises(VsopError, match=hint):
        loaded(layout, content, clauses)


@pytest.mark.parametrize("name", ["no-header.tsv", "one-text-a-line.txt"])
def test_texts_without_a_header(name):
    data = loaded("text", name)
    assert (data.value.total_val(), *data.row(1)) == (4, {"lovely", "warm", "tea"})


@pytest.mark.parametrize("clauses", ["header exact", "header", ""])
def test_an_empty_line_does_not_move_the_header(clauses):
    data = loaded("table", "name,2023\nann,low\n\nbob,high\ncy,mid\ndi,mid\ned,low", clauses)
    assert (data.value.total_val(), *data.row(2)) == (5, {"name=bob", "2023=high"})


def test_gaps_are_no_class_and_no_user():
    data = loaded("table", "na-class.csv", 'class "cls" want "yes"')
    assert (data.wanted.total_val(), data.others.total_val()) == (1, 1)
    assert loaded("table", "k,c\na,EU\nb,NA\n", 'class "c" want "EU"').others.total_val() == 1
    clauses = 'item "item" user "user" time "day"'
    assert loaded("orders", "na-user.csv", clauses).history.users == ("ann",)
    content = "user,item,day\nann,a,1\nNan,b,1\nNaN,c,1\n"
    assert loaded("orders", content, clauses).history.users == ("ann", "Nan")
    assert len(loaded("orders", content, f"{clauses} exact").history.users) == 3


def test_users_are_merged_by_case_only_within_a_basket():
    clauses = 'item "product" basket "order" user "customer"'
    assert loaded("orders", "user-case.csv", clauses).history.baskets("u7") == [
        ["tea", "jam"],
        ["tea"],
    ]
    content = "order,customer,product\n1,aB,tea\n2,Ab,jam\n"
    assert len(loaded("orders", content, clauses).history.users) == 2
    assert len(loaded("orders", content, f"{clauses} ignore_case").history.users) == 1


def test_lines_that_end_in_cr_are_counted():
    with pytest.raises(VsopError, match="line 4 of"):
        loaded("table", "cr-bad-byte.csv")


def test_times_with_a_zone_do_not_depend_on_the_machine():
    history = loaded("orders", "midnight.parquet", 'item "item" user "user" time "when"').history
    moments = [(1, 31, 0), (2, 1, 0), (2, 1, 12)]
    assert history.times.tolist() == [datetime(2024, *m, tzinfo=UTC).timestamp() for m in moments]


def test_arff_as_weka_reads_it():
    assert set(loaded("table", "escapes.arff", 'ignore "b"').value) == {
        frozenset(['text=line one\nline two\tthree 5% "q"']),
        frozenset(["text=it's"]),
    }
    start = "@relation r\n@attribute n numeric\n@attribute 'c d' {p, q}\n@data\n"
    data = loaded("table", start + "{0 7, 1 q}\n{}\n{1 ?}\n5,p,{2}\n", name="s.arff")
    rows = [{"n=7", "c d=q"}, {"n=0", "c d=p"}, {"n=0"}, {"n=5", "c d=p"}]
    assert terms(data) == Counter(map(frozenset, rows))


def test_brackets_within_a_list_stay():
    data = loaded("baskets", 'id,fruit\n1,"(red) apple, pear (green)"\n', 'column "fruit"')
    assert list(data.value) == [{"(red) apple", "pear (green)"}]


def test_long_numbers_stay_distinct():
    content = "u,t,i\n1,1700000000000000002,b\n1,1700000000000000001,a\n"
    history = loaded("orders", content, 'item "i" user "u" time "t"').history
    assert history.baskets(1) == [["a"], ["b"]]
    ids = pa.array([Decimal(10**40 + n) for n in (1, 2)], pa.decimal256(41, 0))
    pq.write_table(pa.table({"o": ids, "i": ["a", "b"]}), "o.parquet")
    assert vsop.load_orders("o.parquet", item="i", basket="o").ids == [
        str(10**40 + n) for n in (1, 2)
    ]


@pytest.mark.parametrize("name", ["PassengerId", "customer_id", "RowNumber", "n"])
def test_an_id_names_the_rows_and_gives_no_items(name):
    content = f"{name},job\n" + "".join(f"{n},job {n % 2}\n" for n in range(1, 31))
    data = loaded("table", content)
    assert (data.records.names, *data.row("2")) == (["job=job 0", "job=job 1"], {"job=job 0"})
    assert f"{name}=<8" in loaded("table", content, f'numbers "{name}"').records.names


def test_a_stray_cell_takes_no_room(monkeypatch):
    """At XFD1048576, the sheet's rectangle would take 500 GB."""
    workbook("near.xlsx", {"S": [["k", "v"], ["a", "b"], ["c", "d"], ["z"]]})
    with zipfile.ZipFile("near.xlsx") as near, zipfile.ZipFile("far.xlsx", "w") as far:
        for name in near.namelist():
            part = (
                near.read(name).replace(b'"A4"', b'"XFD1048576"').replace(b'r="4"', b'r="1048576"')
            )
            far.writestr(name, part)
    data = vsop.load_table("far.xlsx", footer=1)
    assert terms(data) == expected("k=a v=b + k=c v=d")
    assert "row 1048576" in data.notes[1]


def test_json_records_are_not_all_held_at_once():
    rows = [{"user": f"u{n % 50}", "item": f"i{n % 70}", "day": n % 90} for n in range(8_000)]
    for name, text in [("a.json", json.dumps(rows)), ("a.jsonl", "\n".join(map(json.dumps, rows)))]:
        Path(name).write_text(text)
        vsop.load_table(name)  # for its imports
        tracemalloc.start()
        assert vsop.load_table(name).value.total_val() == len(rows)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 6 * len(text)
