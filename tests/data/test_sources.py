"""The same data gives the same value from every format, frame, folder and database."""

import csv
import gzip
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import duckdb
import pandas
import polars
import pyarrow as pa
import pytest
import xlwt
from data_files import terms
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import vsop
from vsop import Calculator, VsopError
from vsop.data.schema import ordered_items


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


WORDS = ["Total", "average", "NA", "?", "\\N", "0", "1", "7.0", "7", "1,2", "01/02/2024", "e\u0301"]
CELLS = st.sampled_from(WORDS) | st.text('aA1 é",;|\t\r\n[{<#=', max_size=4).map(str.strip)
NAMES = st.lists(st.text('abc1;|,"[', min_size=1, max_size=3), min_size=1, max_size=4, unique=True)


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(NAMES, st.data(), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_what_the_csv_module_writes_loads_cell_for_cell(names, data, quoting):
    row = st.lists(CELLS, min_size=len(names), max_size=len(names))
    rows = data.draw(st.lists(row, min_size=1, max_size=6).filter(lambda rows: any(map(any, rows))))
    with open("t.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file, quoting=quoting).writerows([names, *rows])
    # One column whose every cell holds a mark is the same text as two columns with that mark.
    told = {"separator": ","} if len(names) == 1 and set(names[0]) & set(";|") else {}
    records = vsop.load_table("t.csv", header=True, exact=True, bins=0, **told).records
    assert [set(records.items(index)) for index in range(len(records))] == [
        {f"{name}={cell}" for name, cell in zip(names, row, strict=True) if cell} for row in rows
    ]


FRAME = pandas.DataFrame(
    {
        "town": ["Ayr", "Ely", None, "Łódź"] * 3,
        "age": range(20, 32),
        "rate": [1.5, 0.125, None, 1200.0] * 3,
        "member": [True, False, False] * 4,
        "voted": pandas.array([True, False, None] * 4, "boolean"),
        "since": pandas.to_datetime(["2024-01-02 00:00", "2024-02-01 12:30"] * 6),
    }
)


def to_sqlite(frame, path):
    with closing(sqlite3.connect(path)) as database:
        frame.to_sql("t", database, index=False)


def to_duckdb(frame, path):
    with duckdb.connect(path) as database:
        database.from_arrow(pa.Table.from_pandas(frame, preserve_index=False)).create("t")


def to_xls(frame, path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("t")
    for r, row in enumerate([frame.columns, *frame.astype({"since": str}).astype(object).values]):
        for c, cell in enumerate(row):
            sheet.write(r, c, None if pandas.isna(cell) else cell)
    book.save(path)


def to_json(orient, **options):
    return lambda frame, path: frame.to_json(path, orient=orient, date_format="iso", **options)


WRITERS = {
    "t.csv": lambda frame, path: frame.to_csv(path),
    "t.csv.gz": lambda frame, path: frame.to_csv(path, index=False, sep=";", decimal=","),
    "t.tsv": lambda frame, path: frame.to_csv(path, index=False, sep="\t"),
    "t.parquet": lambda frame, path: frame.to_parquet(path, index=True),
    "t.feather": lambda frame, path: frame.reset_index(drop=True).to_feather(path),
    "t.xlsx": lambda frame, path: frame.to_excel(path),
    "t.ods": lambda frame, path: frame.to_excel(path, index=False),
    "t.xls": to_xls,
    "t.db": to_sqlite,
    "t.duckdb": to_duckdb,
    "t.jsonl": to_json("records", lines=True),
    **{f"{form}.json": to_json(form) for form in ("columns", "index", "records", "split", "table")},
}


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("labels", [range(12), [f"c{n}" for n in range(12)]])
def test_one_frame_gives_one_value_in_every_format(name, labels):
    frame = FRAME.set_axis(labels)
    WRITERS[name](frame, name)
    query = "select * from t" if name.endswith("db") else None
    assert terms(vsop.load_table(name, query=query)) == terms(vsop.load_table(frame))


def test_the_items_of_a_frame():
    data = vsop.load_table(FRAME)
    first = {"town=Ayr", "age=<23", "rate=1.5", "member", "voted=1", "since=2024-01-02"}
    assert [*data.row(1), *data.row(3)] == [first, {"age=<23", "since=2024-01-02"}]
    for other in (pa.Table.from_pandas(FRAME), polars.from_pandas(FRAME)):
        assert terms(vsop.load_table(other)) == terms(data)
    to_json("values")(FRAME.set_axis([f"column{n}" for n in range(1, 7)], axis=1), "v.json")
    assert "column2=<23" in vsop.load_table("v.json", no_header=True).records.names
    with pytest.raises(VsopError, match="a list cannot be loaded"):
        vsop.load_table([1])


@pytest.mark.parametrize("make", [pandas.DataFrame, polars.DataFrame, pa.table])
def test_frames_as_baskets_orders_and_texts(make):
    wanted = Counter([frozenset("ab"), frozenset("b")])
    assert terms(vsop.load_baskets(make({"n": [1, 2], "items": [["a", "b"], ["b"]]}))) == wanted
    assert terms(vsop.load_baskets(make({"a": [True, False], "b": [True, True]}))) == wanted
    assert terms(vsop.load_baskets(make({"x": ["a", "b"], "y": ["b", None]}))) == wanted
    assert terms(vsop.load_text(make({"t": ["A b", "b"]}))) == wanted
    rows = make({"u": [7.0, 7.0, 7.0], "t": [1, 1, 2], "i": ["a", "b", "b"]})
    data = vsop.load_orders(rows, item="i", user="u", time="t")
    assert (terms(data), data.history.users) == (wanted, ("7",))


def test_types_are_not_guessed_at():
    sizes = pandas.Categorical(["L", "S"] * 4, ["S", "M", "L"], ordered=True)
    frame = pandas.DataFrame({"area": [f"{n}00" for n in range(1, 9)], "size": sizes, "x": 1.234})
    frame.to_parquet("t.parquet")
    for source in (frame, "t.parquet"):
        data = vsop.load_table(source, decimal=",")
        assert list(data.row(1)) == [{"area=100", "size=L", "x=1.234"}]
        assert ordered_items(data.value.universe, "size") == ("size=S", "size=L")
    assert "area=<300" in vsop.load_table(frame, numbers="area").records.names


ORDERS = {"item": "item", "user": "user", "time": "day"}


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(
        gzip.compress(content.encode()) if name.endswith("gz") else content.encode()
    )


@pytest.mark.parametrize("source", ["days", "days/*.csv*", "d*/**/day*"])
def test_a_folder_or_a_pattern_is_one_data_set(source):
    write("days/day2.csv", "user,day,item\nann,01/02/2024,tea\n")
    write(
        "days/day10.csv.gz",
        "Sales\n\nItem;User;Day;till\njam;ann;01/02/2024;4\nbun;bob;13/02/2024;4\n",
    )
    write("days/day11.csv", "user,day,item\n")
    write("days/README.md", "About")
    data = vsop.load_orders(source, **ORDERS)
    assert [*data.row(1), *data.row(2)] == [{"tea", "jam"}, {"bun"}]
    assert "from 3 files in" in data.notes[0]
    with pytest.raises(VsopError, match="was loaded as data"):
        vsop.write_table(vsop.Table(["a"], [(1,)]), "days/day2.csv")


def test_what_is_wrong_with_one_of_many_files_names_it():
    write("d/a.csv", "user,day,item\nann,2024-01-01,tea\n")
    write("d/b.csv", "user,day,item,till\nann,2024-01-02,tea,1\nbob,soon,tea,1\n")
    with pytest.raises(VsopError, match=r'line 3 of d.b\.csv has "soon"'):
        vsop.load_orders("d", **ORDERS)
    with pytest.raises(VsopError, match=r'a\.csv lacks "till"'):
        vsop.load_table("d")
    assert vsop.load_table("d", ignore="till").value.total_val() == 3
    with pytest.raises(VsopError, match="no file fits"):
        vsop.load_table("d/*.tsv")


def test_baskets_from_several_files_and_a_file_named_like_a_pattern():
    write("a.txt", "x y\nx\n")
    write("b.txt", "y,z\n")
    assert terms(vsop.load_baskets("[ab].txt")) == Counter(map(frozenset, ["xy", "x", "yz"]))
    write("[ab].txt", "q\n")
    assert terms(vsop.load_baskets("[ab].txt")) == Counter([frozenset("q")])


def test_a_folder_that_spark_wrote():
    frame = pandas.DataFrame({"user": ["a", "a", "b"], "item": list("xyx"), "day": [1, 2, 2]})
    frame.to_parquet("out", partition_cols=["day"])
    for name in ("out/_SUCCESS", "out/day=1/.part.crc", "out/_temporary/0/part.parquet"):
        write(name, "x")
    history = vsop.load_orders("out", **ORDERS).history
    assert (history.baskets("a"), history.times.tolist()) == ([["x"], ["y"]], [1, 2, 2])


@pytest.mark.parametrize("name", ["t.db", "t.duckdb"])
def test_a_query_can_only_read_its_database(name):
    WRITERS[name](FRAME, name)
    before = Path(name).read_bytes()
    write("other.csv", "a\n1\n")
    with pytest.raises(VsopError, match='its tables are "t"'):
        vsop.load_table(name)
    for query in [
        "delete from t",
        "select 1; drop table t",
        "attach 'new.db' as new",
        "vacuum into 'new.db'",
        "copy t to 'new.db'",
        "select * from 'other.csv'",
        "select nothing from t",
    ]:
        with pytest.raises(VsopError, match=r"the query of .* failed"):
            vsop.load_table(name, query=query)
    assert (Path(name).read_bytes(), Path("new.db").exists()) == (before, False)
    script = f'load table "{name}" query "select town from t where age < 22"; _'
    assert Calculator().run(script) == " 'town=Ayr' + 'town=Ely'\n"
