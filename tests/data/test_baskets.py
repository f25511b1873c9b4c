import gzip

import duckdb
import pytest
from data_files import read, sets, told, workbook

from vsop.data.layouts.baskets import read_baskets
from vsop.data.layouts.words import read_words
from vsop.errors import VsopError

BASKETS = [{"whole milk", "thé"}, {"thé"}, {"7", "007", "whole milk"}]
CLEAN = "whole milk,thé\nthé\n7,007,whole milk\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace("\n", "\r\n"),
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        CLEAN.replace(",", " | ").strip(),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        gzip.compress(CLEAN.encode("utf-8-sig"), mtime=0),
        "sep=;\n" + CLEAN.replace(",", ";"),
        '\n"whole milk", "the\u0301",\n,,\n thé ,,\n  \n7,007,whole\u00a0milk,7\0\n',
        '"whole milk" thé\nthé\n7 007 "whole milk"',
        '[["whole milk", "thé"], ["thé"], [7, "007", "whole milk"]]',
        '["whole milk", "thé"]\n["thé"]\n[7, "007", "whole milk"]',
        '[{"id": 1, "items": ["whole milk", "thé"]}, {"id": 2, "items": ["thé"]},'
        ' {"id": 3, "items": [7, "007", "whole milk"]}]',
        "whole milk,thé,7,007\n1,1,0,0\n0,1,0,0\n1,0,1,1\n",
    ],
)
def test_ways_of_saving_read_alike(tmp_path, content):
    assert sets(read(read_baskets, tmp_path, content, "data.txt")) == BASKETS


def test_workbook(tmp_path):
    rows = [["whole milk", "thé"], [], ["thé"], [7, "007", "whole milk"]]
    path = workbook(tmp_path / "b.xlsx", {"Empty": [], "Sales": rows, "Other": [["x"]]})
    assert sets(read_baskets(path, told())) == BASKETS
    assert sets(read_baskets(path, told(sheet="other"))) == [{"x"}]
    with pytest.raises(VsopError, match='its sheets are "Empty", "Sales", "Other"'):
        read_baskets(path, told(sheet="x"))


def test_parquet_lists(tmp_path):
    rows = "(['whole milk', 'thé']), (['thé']), (['7', '007', 'whole milk'])"
    duckdb.sql(f"VALUES {rows}").write_parquet(str(tmp_path / "b.parquet"))
    path = (tmp_path / "b.parquet").rename(tmp_path / "[b]*.parquet")
    assert sets(read_baskets(path, told())) == BASKETS


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("b.csv", "a,b,c\na,,\nNA,null", [{"a", "b", "c"}, {"a"}, {"NA", "null"}]),
        ("b.dat", "1 2 \n\t3\t 1\n", [{"1", "2"}, {"1", "3"}]),
        ("b.dat", "# made by a tool\n1 2\n", [{"1", "2"}]),
        ("b.csv", "May sales,\n,\n" + "a,b\n" * 5, [{"a", "b"}] * 5),
        ("b.csv", "red tea\n\n" + "red tea,b\n" * 5, [{"red tea"}] + [{"red tea", "b"}] * 5),
        ("b.csv", "a,b\nx,y\nx,y\n", [{"a", "b"}, {"x", "y"}, {"x", "y"}]),
        ("b.dat", "2 3\n0 1\n0 1\n", [{"2", "3"}, {"0", "1"}, {"0", "1"}]),
        ("b.csv", "a,b,c\nx,,\nx,x,\n", [{"a"}, {"a", "b"}]),
        ("b.csv", '"a,b"\n"a,c"\na\n', [{"a", "b"}, {"a", "c"}, {"a"}]),
        ("b.json", '{"u": ["a", "b"], "v": ["a"]}', [{"a", "b"}, {"a"}]),
        ("b.csv", "a b\na c\n", [{"a", "b"}, {"a", "c"}]),
        ("b.csv", "whole milk\nbread\n", [{"whole milk"}, {"bread"}]),
        ("b.csv", "milk 1,5%;tea\ntea;jam\n", [{"milk 1,5%", "tea"}, {"tea", "jam"}]),
    ],
)
def test_separators(tmp_path, name, content, expected):
    assert sets(read(read_baskets, tmp_path, content, name)) == expected


def test_clauses(tmp_path):
    content = "id,kind,i1,i2\n1,good,a,b\n2,bad,a,-\n3,other,c\n"
    clauses = {"class_column": "KIND", "want": ["Good"], "ignore": ["id"], "missing": ["-"]}
    records = read(read_baskets, tmp_path, content, against=["bad"], **clauses)
    assert sets(records) == [{"a", "b"}, {"a"}, {"c"}]
    assert [rows.tolist() for rows in records.classes] == [[1, 0, 0], [0, 1, 0]]
    assert sets(read(read_baskets, tmp_path, "Sales\n\nx,y\na,b", header=True)) == [{"a", "b"}]
    assert sets(read(read_baskets, tmp_path, "a::b,c", separator="::")) == [{"a", "b,c"}]
    content = "id,items\n1,\"a, b\"\n2,\n3,\"['a', 'c,d']\"\n"
    assert sets(read(read_baskets, tmp_path, content, column="items")) == [
        {"a", "b"},
        set(),
        {"a", "c,d"},
    ]


def test_letter_case(tmp_path):
    content = "Milk,tea\nmilk\nmilk\nｍilk"
    records = read(read_baskets, tmp_path, content)
    assert sets(records)[0] == {"milk", "tea"}
    assert '"Milk" into "milk"' in records.notes[-1]
    assert sets(read(read_baskets, tmp_path, content, exact=True))[0] == {"Milk", "tea"}
    assert sets(read(read_baskets, tmp_path, content, known_items={"MILK"}))[0] == {"MILK", "tea"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("b.csv", "", "holds no data"),
        ("b.csv", 'a,b\n"c,d\ne', "line 2 .* quote that is never closed"),
        ("b.csv", "milk,tea".encode("utf-16-le"), "line 1 .* NUL bytes"),
        ("b.json", '[["a"],\n["b"', "line 2 .* not valid JSON"),
        ("b.json", "[" * 100_000, "nested too deeply"),
        ("b.json", '{"a": 1, "b": 2}x', "not valid JSON"),
        ("b.csv", "<!DOCTYPE html>\n<p>Not found, sorry", "web page"),
        ("b.json", '{"u": [["a"]], "u": [["b"]]}', 'the key "u" twice'),
        ("b.json", "{}", "holds no data"),
        ("b.json", "true", "not a list of records"),
        ("b.xlsx", b"PK\x03\x04 cut", "cannot be read as a workbook"),
        ("b.parquet", b"PAR1 cut", "cannot be read as Parquet"),
        ("b.arff", "@relation r\n@attribute a {t}\n@data\n{1 t}", "line 4 .* does not fit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_files(tmp_path, name, content, cause):
    with pytest.raises(VsopError, match=cause):
        read(read_baskets, tmp_path, content, name)


def test_words(tmp_path):
    content = "Title,hit\n\"Don’t 'Stop', stop!\nCafé-2™\",y\n❤️,n\nहिन्दी ＡＢ,n\n,n\n"
    records = read(read_words, tmp_path, content, column="title", class_column="hit", want=["y"])
    assert sets(records) == [{"don't", "stop", "café", "2"}, set(), {"हिन्दी", "ab"}, set()]
    assert records.classes[0].tolist() == [1, 0, 0, 0]
    with pytest.raises(VsopError, match='one of "Title", "hit"'):
        read(read_words, tmp_path, content)


def test_one_column_of_text_needs_no_quotes(tmp_path):
    records = read(read_words, tmp_path, "query\nred, cheap\nred car\nblue car\n", "q.txt")
    assert sets(records) == [{"red", "cheap"}, {"red", "car"}, {"blue", "car"}]


@pytest.mark.parametrize("name", ["thé", "ください"])
@pytest.mark.parametrize("start", ["", "\ufeff"])
def test_a_bad_byte_does_not_garble_the_other_lines(tmp_path, start, name):
    content = f"{start}{name},a\n".encode() + b"caf\xe9,b\nc,d\n"
    with pytest.raises(VsopError, match=r"line 2 of .* is not UTF-8"):
        read(read_baskets, tmp_path, content)
    records = read(read_baskets, tmp_path, content, skip_bad=True)
    assert sets(records) == [{name, "a"}, {"c", "d"}]
    assert records.notes[1:] == ["left out 1 row as bad: line 2, which is not UTF-8 text"]


@pytest.mark.parametrize("many", ["1", "12.0"])
def test_a_pivot_table_of_quantities(tmp_path, many):
    content = f"order,tea,jam,rye\n501,{many},0,0\n502,0,{many},1\n503,1,0,{many}\n"
    assert sets(read(read_baskets, tmp_path, content)) == [{"tea"}, {"jam", "rye"}, {"tea", "rye"}]


def test_a_csv_file_that_is_cut_at_spaces_says_so(tmp_path):
    content = "whole milk\nskim milk\n"
    assert "at spaces" in read(read_baskets, tmp_path, content).notes[1]
    records = read(read_baskets, tmp_path, content, separator=",")
    assert sets(records) == [{"whole milk"}, {"skim milk"}]


@pytest.mark.parametrize(
    ("header", "start"),
    [
        ("Items", ""),
        ("Item 1,Item 2,Item 3", ""),
        ("V1,V2,V3", ""),
        ("0,1,2", ""),
        (",0,1,2", "{n},"),
        ("Item(s),Item 1,Item 2,Item 3", "{size},"),
        ("Transaction ID,product_1,product_2,product_3", "T{n},"),
    ],
)
@pytest.mark.parametrize("told", [False, True])
def test_a_plain_header_is_no_basket(tmp_path, header, start, told):
    baskets = [["tea", "jam", "egg"], ["tea"], ["egg", "tea"]] * 4
    lines = [start.format(n=n, size=len(b)) + ",".join(b) for n, b in enumerate(baskets)]
    records = read(read_baskets, tmp_path, "\n".join([header, *lines]), header=told)
    assert sets(records) == list(map(set, baskets))


@pytest.mark.parametrize(
    "content",
    [
        "order,product\n1,tea\n1,jam\n",
        'TID,Items\nT1,"tea,jam"\nT2,tea\n',
        "Bon,Ware\n" + "".join(f"{n // 2},tea\n" for n in range(12)),
        "cap,gill,stalk,ring,smell\n" + "flat,broad,thin,one,none\n" * 12,
    ],
)
def test_the_header_of_a_table_is_an_error(tmp_path, content):
    with pytest.raises(VsopError, match=r"line 1 .* is a header.*load orders"):
        read(read_baskets, tmp_path, content)
    assert len(read(read_baskets, tmp_path, content, exact=True)) == content.count("\n")


@pytest.mark.parametrize(
    "first", ["caviar,truffle", "date,fig", "item1,item2", "1,2", "A1,A2,B7,B8", "basket"]
)
def test_a_rare_first_basket_is_a_basket(tmp_path, first):
    content = first + "\nitem3,item4,5,tea,jam\n6,item3" * 8
    assert sets(read(read_baskets, tmp_path, content))[0] == set(first.split(","))


def test_items_beside_numbered_columns_stay(tmp_path):
    records = read(read_baskets, tmp_path, "main,side1,side2\nfish,rice,peas\n", header=True)
    assert sets(records) == [{"fish", "rice", "peas"}]


def test_a_column_without_words_is_an_error(tmp_path):
    with pytest.raises(VsopError, match="holds no words"):
        read(read_words, tmp_path, "title,hit\n,y\n,n\n", column="title")
