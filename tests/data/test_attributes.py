import json
import operator
import re
from collections import Counter

import duckdb
import numpy as np
import pytest
from data_files import read, sets, told, workbook
from hypothesis import given
from hypothesis import strategies as st

from vsop.data.layouts import values
from vsop.data.layouts.attributes import read_table
from vsop.data.quantiles import quantile_ranges, range_positions
from vsop.errors import VsopError

ROWS = [["job", "rate", "kids"], ["cook", 1.5, 2], ["vet", 1200.25, 0], ["cook", 1.5, 3]]
CLEAN = "".join(",".join(map(str, row)) + "\n" for row in ROWS)
RECORDS = [{f"{name}={cell}" for name, cell in zip(ROWS[0], row, strict=True)} for row in ROWS[1:]]
OBJECTS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
        CLEAN.replace("1200.25", '"1,200.25"').replace(",2\n", ",2.0\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", " , ").replace("\n", ",\r\n\r\n"),
        CLEAN.replace("kids\n", "kids\n,EUR/h,-\n"),
        f"```csv\n{CLEAN}```\n",
        "Staff; all jobs\n" + CLEAN,
        "Staff, by job\n\n" + CLEAN,
        "Staff,,\nMade by,me,\n,,\n" + CLEAN + ",,\n",
        "Staff\nMade: today\nBy: me\nFor: you\nPage 1\n" + CLEAN,
        CLEAN.replace("vet", "job,rate,kids\nvet"),
        "".join(f"{n - 1 if n else ''},{line}\n" for n, line in enumerate(CLEAN.split())),
        json.dumps(OBJECTS),
        json.dumps({"count": 3, "rows": OBJECTS}),
        "\n".join(map(json.dumps, OBJECTS)),
        json.dumps(ROWS),
        json.dumps({name: cells for name, *cells in zip(*ROWS, strict=True)}),
        json.dumps({name: dict(enumerate(cells)) for name, *cells in zip(*ROWS, strict=True)}),
        json.dumps(dict(zip("pqr", OBJECTS, strict=True))),
        "Made on,2024-01-31,by me\n\n" + CLEAN,
        "% staff\n@RELATION s\n@attribute 'job' {cook, vet}\n@attribute rate real\n"
        "@attribute kids integer\n@data\n'cook',1.5,2\n% c\nvet, 1200.25,0\ncook,1.5,3",
    ],
)
def test_ways_of_saving_read_alike(tmp_path, content):
    assert sets(read(read_table, tmp_path, content, "data.txt")) == RECORDS


def test_workbook_and_parquet(tmp_path):
    path = workbook(tmp_path / "t.xlsx", {"Sheet1": [["Staff"], [], *ROWS]})
    assert sets(read_table(path, told())) == RECORDS
    (tmp_path / "t.csv").write_text(CLEAN)
    duckdb.read_csv(str(tmp_path / "t.csv")).write_parquet(str(tmp_path / "t.parquet"))
    assert sets(read_table(tmp_path / "t.parquet", told())) == RECORDS


def test_no_header(tmp_path):
    records = read(read_table, tmp_path, "cook,2\nvet,2\ncook,3\n")
    assert sets(records)[0] == {"column1=cook", "column2=2"}


def test_missing_values_and_groups(tmp_path):
    records = read(read_table, tmp_path, "a,b,A\np,?,007\n,NA,7\nnone,z,7\n", missing=["None"])
    assert sets(records) == [{"a=p", "A_2=007"}, {"b=NA", "A_2=7"}, {"b=z", "A_2=7"}]
    assert records.groups == {"a": ["a=p"], "b": ["b=NA", "b=z"], "A_2": ["A_2=007", "A_2=7"]}


@pytest.mark.parametrize(
    ("content", "first"),
    [
        ("tea,jam,town\n1,0,x1\n0,1,x2", {"tea", "town=x1"}),
        ("tea,jam,town\nTrue,False,x1\nFalse,False,x2", {"tea", "town=x1"}),
        ("tea,jam\nyes,no\nno,yes", {"tea"}),
        ("tea,jam,town\nt,?,x1\n?,t,x2", {"tea", "town=x1"}),
        ("phone,town\nno,x1\nyes,x2", {"phone=no", "town=x1"}),
        ("x,y\nt,f\nx,n\ny,t", {"x=t", "y=f"}),
    ],
)
def test_one_hot_columns(tmp_path, content, first):
    assert sets(read(read_table, tmp_path, content))[0] == first


def column_of(values):
    return "n,other\n" + "".join(f"{value},z\n" for value in values)


def counts(records):
    return Counter(item for own in sets(records) for item in own if item.startswith("n="))


def test_ranges(tmp_path):
    assert len(counts(read(read_table, tmp_path, column_of(range(6))))) == 6
    records = read(read_table, tmp_path, column_of([*range(1, 9), "unknown"]))
    assert records.groups["n"] == ["n=<3", "n=[3,5)", "n=[5,7)", "n=>=7", "n=unknown"]
    assert list(counts(records).values()) == [2, 2, 2, 2, 1]
    later = read(
        read_table,
        tmp_path,
        column_of([-9, 4.5]).upper(),
        schema=records.schema,
        known_columns=records.groups,
    )
    assert counts(later) == {"n=<3": 1, "n=[3,5)": 1}
    zeros = read(read_table, tmp_path, column_of([0] * 50 + [*range(1, 10)]))
    assert counts(zeros) == {"n=0": 50, "n=(0,4)": 3, "n=[4,7)": 3, "n=>=7": 3}
    prices = column_of(f"${n}.50" for n in range(8))
    assert counts(read(read_table, tmp_path, prices, bins=2)) == {"n=<4.5": 4, "n=>=4.5": 4}
    assert len(counts(read(read_table, tmp_path, prices, bins=0))) == 8
    assert len(counts(read(read_table, tmp_path, column_of(f"0{n}" for n in range(9))))) == 9


@pytest.mark.parametrize(
    "odd", ["?", "", "unknown", "-999", "1e3", "1_0", "007", '"1,234"', "-", "1e999"]
)
def test_very_many_numbers_go_the_same_way(tmp_path, monkeypatch, odd):
    content = column_of([odd, *(n * n / 8 - 50 for n in range(1100)), odd])
    quick = read(read_table, tmp_path, content, missing=["-999"])
    monkeypatch.setattr(values, "MANY_VALUES", 10**9)
    general = read(read_table, tmp_path, content, missing=["-999"])
    assert (sets(quick), quick.names, quick.notes) == (sets(general), general.names, general.notes)


@given(st.dictionaries(st.integers(-9, 9), st.integers(1, 30), min_size=1), st.integers(1, 8))
def test_a_range_is_named_after_what_it_holds(weights, bins):
    ranges = quantile_ranges(np.array([*weights], float), np.array([*weights.values()]), bins)
    probes = np.arange(-10, 10.5, 0.5)
    lower = {"[": operator.ge, "(": operator.gt, ">=": operator.ge, ">": operator.gt}
    for number, position in zip(probes, range_positions(ranges, probes), strict=True):
        name = ranges.names()[position]
        if name == "any":
            assert ranges == ((), ())
            continue
        sign, first, second = re.fullmatch(r"([\[(<>=]*)(-?\d)(?:,(-?\d)\))?", name).groups()
        assert {**lower, "<": operator.lt, "": operator.eq}[sign](number, int(first))
        assert second is None or number < int(second)
    assert set(ranges.own) >= {n for n, w in weights.items() if w * bins >= sum(weights.values())}


def test_a_doubtful_decimal_mark_is_not_guessed(tmp_path):
    content = "n;other\n1.200;z\n2;z\n"
    with pytest.raises(VsopError, match=r'"1.200" in column "n", on line 2.*decimal ","'):
        read(read_table, tmp_path, content)
    assert counts(read(read_table, tmp_path, content, decimal=",")) == {"n=1200": 1, "n=2": 1}
    assert "n=1200" in counts(read(read_table, tmp_path, content.replace("z", "0,5")))


def test_dates_get_one_spelling(tmp_path):
    records = read(read_table, tmp_path, column_of(["31/01/2024", "2024-01-31", "1 Feb 2024"]))
    assert counts(records) == {"n=2024-01-31": 2, "n=2024-02-01": 1}


def test_damaged_lines(tmp_path):
    content = 'a,b\n"x\ny",1\n\nshort\nx,2,long\nz,3,,\n'
    with pytest.raises(VsopError, match=r"line 5 .* has 1 field, but the header has 2.*skip_bad"):
        read(read_table, tmp_path, content)
    records = read(read_table, tmp_path, content, skip_bad=True)
    assert sets(records) == [{"a=x\ny", "b=1"}, {"a=z", "b=3"}]
    assert (records.numbers.tolist(), records.total) == ([1, 4], 4)
    assert "left out 2 rows" in records.notes[1]


def test_classes_and_only(tmp_path):
    content = "a,k,y\np,1,good.\nq,1.0,bad\nr,2,bad\ns,1,?\n"
    clauses = {"class_column": "Y", "want": ["GOOD"], "only": {"k": ["1"]}, "ignore": ["k"]}
    records = read(read_table, tmp_path, content, **clauses)
    assert sets(records) == [{"a=p"}, {"a=q"}, {"a=s"}]
    assert [rows.tolist() for rows in records.classes] == [[1, 0, 0], [0, 1, 0]]


@pytest.mark.parametrize(
    ("clauses", "cause"),
    [
        ({"ignore": ["rat"]}, 'did you mean "rate".*"job", "rate", "kids"'),
        ({"class_column": "job"}, 'one of "cook", "vet"'),
        ({"class_column": "job", "want": ["cok"]}, 'its values are "cook", "vet"'),
        ({"class_column": "job", "want": ["vet"], "against": ["VET"]}, "both want and against"),
        ({"want": ["vet"]}, "need a class column"),
        ({"only": {"kids": ["9"]}}, 'no row .* has "9"'),
        ({"ignore": ["job", "rate", "kids"]}, "no column .* is left"),
    ],
)
def test_wrong_clauses(tmp_path, clauses, cause):
    with pytest.raises(VsopError, match=cause):
        read(read_table, tmp_path, CLEAN, **clauses)


@pytest.mark.parametrize(
    "footer",
    [
        "Total,1203.25,5\n",
        ',,\nTOTAL:,"$1,203.25",\nAverage,401,1.7\n',
        "\nSource: the payroll\nMade by hand\n",
        "Total,,5\n,,\n(3 rows affected),,\n",
        "cook Total,3,5\nvet Total,1200.25,0\nGrand Total,1203.25,5\n",
    ],
)
def test_totals_and_remarks_are_not_records(tmp_path, footer):
    records = read(read_table, tmp_path, CLEAN + footer)
    assert sets(records) == RECORDS
    assert "of totals or remarks" in records.notes[1]


def test_records_that_look_like_a_footer(tmp_path):
    assert len(read(read_table, tmp_path, CLEAN + "Total,1,5\n", exact=True)) == 4
    assert len(read(read_table, tmp_path, CLEAN + "Total,1,5\nvet,1,1\nTotal,2,2\n")) == 6
    assert len(read(read_table, tmp_path, CLEAN + "Total,1,2\n")) == 4
    assert len(read(read_table, tmp_path, CLEAN + "head cook,,\n")) == 4
    with pytest.raises(VsopError, match=r"line 5 .* has 1 field"):
        read(read_table, tmp_path, CLEAN + "head co")


def test_qualtrics_labels(tmp_path):
    ids = ",".join(f'"{{""ImportId"":""QID{n}""}}"' for n in range(3))
    content = CLEAN.replace("\n", f"\nYour job?,Your pay?,Any children?\n{ids}\n", 1)
    assert sets(read(read_table, tmp_path, content)) == RECORDS


def test_debits_are_negative(tmp_path):
    cells = ["($9.00)", "$(8.00)", "7.00-", "(6)", "1", "2", "3", "4"]
    records = read(read_table, tmp_path, "\n".join(["sum", *cells]), bins=2)
    assert sets(records) == [{"sum=<1"}] * 4 + [{"sum=>=1"}] * 4


def test_a_gap_is_not_a_class(tmp_path):
    content = "a,y\np,1.0\nq,0.0\nr,NA\ns,nan\nt,NULL\n"
    wanted, others = read(read_table, tmp_path, content, class_column="y", want=["1"]).classes
    assert (np.flatnonzero(wanted).tolist(), np.flatnonzero(others).tolist()) == ([0], [1])


def test_json_with_columns_and_data(tmp_path):
    content = json.dumps({"columns": ROWS[0], "index": [0, 1, 2], "data": ROWS[1:]})
    assert sets(read(read_table, tmp_path, content, "t.json")) == RECORDS
