import csv
import io
import json
from decimal import Decimal

import duckdb
import numpy as np
import openpyxl
import pytest

from vsop.errors import VsopError
from vsop.results.table import Table
from vsop.results.table_formats import table_text, write_table

MIXED = Table(
    ["user", "items", "weight", "score", "cost", "reached"],
    [
        ("007", ("a", "whole milk"), -2, 0.123456, Decimal("3.30"), True),
        ("8", (), 10**30 + 1, None, None, False),
    ],
)


def test_layout():
    rows = [(("b",), ("a",), ("b", "c"), 2)]
    table = Table(["add", "del", "result", "weight"], rows, title="From C_alpha - C_beta, for a c:")
    assert table_text(table) == (
        "From C_alpha - C_beta, for a c:\n add  del  result  weight\n b    a    b c          2\n"
    )


def test_wide_characters_line_up():
    table = Table(["item", "n"], [("牛乳牛", 1), ("e\u0301", 20), ("abc", None)])
    assert table_text(table) == " item     n\n 牛乳牛   1\n e\u0301       20\n abc\n"


def test_only_people_get_the_friendly_form():
    table = Table(["a", "b"], [(1, 2)], title="T", display=Table(["b"], [(np.float32(0.5),)]))
    assert table_text(table) == "T\n      b\n 0.5000\n"
    assert table_text(table, "csv") == "a,b\n1,2\n"


def test_no_rows(tmp_path):
    table = Table(["a", "b"], [], title="T")
    assert [table_text(table, kind) for kind in ("table", "csv", "json")] == ["", "a,b\n", "[]\n"]
    write_table(table, tmp_path / "t.parquet")
    stored = duckdb.read_parquet(str(tmp_path / "t.parquet"))
    assert (stored.columns, stored.fetchall()) == (["a", "b"], [])


def test_csv_and_json_files(tmp_path):
    write_table(MIXED, tmp_path / "t.CSV")
    assert (tmp_path / "t.CSV").read_text().splitlines()[1:] == [
        "007,a 'whole milk',-2,0.123456,3.30,true",
        f"8,,{10**30 + 1},,,false",
    ]
    write_table(MIXED, tmp_path / "t.json")
    rows = json.loads((tmp_path / "t.json").read_text())
    assert [list(row) for row in rows] == [list(MIXED.columns)] * 2
    assert [list(row.values()) for row in rows] == [
        ["007", ["a", "whole milk"], -2, 0.123456, 3.3, True],
        ["8", [], 10**30 + 1, None, None, False],
    ]


def test_parquet_is_exact(tmp_path):
    write_table(MIXED, tmp_path / "t.parquet")
    assert duckdb.read_parquet(str(tmp_path / "t.parquet")).fetchall() == [
        (user, list(items), *rest) for user, items, *rest in MIXED.rows
    ]
    write_table(Table(["n"], [(10**5000,), (None,)]), tmp_path / "t.parquet")
    stored = duckdb.read_parquet(str(tmp_path / "t.parquet")).fetchall()
    assert stored == [("1" + "0" * 5000,), (None,)]
    assert [path.name for path in tmp_path.iterdir()] == ["t.parquet"]


@pytest.mark.parametrize(
    "name",
    ["=1+1", " +a", "-1+1", "@x", "\t=1", "[red]x", "<b>", 'a"b,', "\x1b[2J\x9b", "a\nb", "%s"],
)
def test_names_stay_text(name):
    table = Table([name, "items"], [(name, (name,))])
    for kind in ("table", "csv", "json"):
        assert table_text(table, kind).replace("\n", "").isprintable()
    rows = list(csv.reader(io.StringIO(table_text(table, "csv"))))
    assert [len(row) for row in rows] == [2, 2]
    assert not any(cell.strip().startswith(tuple("=+-@")) for row in rows for cell in row)
    assert json.loads(table_text(table, "json")) == [{name: name, "items": [name]}]
    if name.isprintable():
        assert table_text(table).count(name) == 3


def test_unknown_suffix(tmp_path):
    with pytest.raises(VsopError, match=r"\.parquet"):
        write_table(MIXED, tmp_path / "t.xls")


@pytest.mark.parametrize("suffix", [".csv", ".json", ".parquet"])
def test_a_full_disk_leaves_the_old_file(tmp_path, suffix):
    resource = pytest.importorskip("resource")
    path = tmp_path / f"t{suffix}"
    write_table(MIXED, path)
    old, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50 if suffix == ".parquet" else 9, limits[1]))
    try:
        with pytest.raises(VsopError, match="cannot write"):
            write_table(Table(["n"], [(10**30,)]), path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [old]


def test_in_a_workbook_text_stays_text(tmp_path):
    texts = ["=1+1", "007", "https://example.org", "<r><t>x</t></r>", "{=A1}"]
    rows = [(text, ("a", "b c"), 10**20 + 1, 0.5, True, None, 7) for text in texts]
    write_table(Table(["=text", *"bcdefg"], rows), tmp_path / "t.xlsx")
    header, *cells = openpyxl.load_workbook(tmp_path / "t.xlsx").active.rows
    assert [[cell.value for cell in row] for row in cells] == [
        [text, "a 'b c'", str(10**20 + 1), 0.5, True, None, 7] for text in texts
    ]
    assert {(row[0].data_type, row[0].hyperlink) for row in (header, *cells)} == {("s", None)}
