import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vsop.data.cells.grid import split
from vsop.kernel.codecs.csv_cells import Splitter


def rows_of(text, separator=","):
    grid = split(text.encode(), separator)
    return list(zip(grid.lines.tolist(), grid.head(len(grid)), strict=True))


@given(
    st.lists(st.lists(st.text('ab é",;\t\n', max_size=5), min_size=1, max_size=4), max_size=6),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_reads_what_the_csv_module_writes(rows, separator, quoting):
    text, expected = io.StringIO(), []
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n")
    for row in rows:
        expected.append((text.getvalue().count("\n") + 1, [cell.strip() for cell in row]))
        writer.writerow(row)
    found = rows_of(text.getvalue(), separator)
    assert [row for row in found if any(row[1])] == [row for row in expected if any(row[1])]


@given(st.text('a ",\t\r\n\0', max_size=30), st.sampled_from(", \t\n"))
def test_any_text_gives_rows_in_order(text, separator):
    rows = rows_of(text, separator)
    lines = [line for line, _ in rows]
    assert lines == sorted(set(lines))
    assert sum(cell.count("a") for _, row in rows for cell in row) == text.count("a")


@pytest.mark.parametrize(
    ("text", "separator", "rows"),
    [
        ('  1  2 "a b" \n\n3', " ", [(1, ["1", "2", "a b"]), (3, ["3"])]),
        ('a, "b,c" ,12" pizza', ",", [(1, ["a", "b,c", '12" pizza'])]),
        ('"Best" tea,"a" or "b"', ",", [(1, ['"Best" tea', '"a" or "b"'])]),
    ],
)
def test_loose_spellings(text, separator, rows):
    assert rows_of(text, separator) == rows


def test_an_unclosed_quote_damages_only_its_row():
    grid = split(b'a,b\n"c,d\ne,"f"\n', ",")
    assert [rows.tolist() for rows in grid.damage.values()] == [[1]]
    assert grid.row(2) == ["e", "f"]


def test_equal_cells_share_a_code_as_the_table_grows():
    line = ",".join(f"{n:0{n % 12}}" for n in range(3000))
    grid = split(f"{line}\n{line}".encode(), ",")
    assert grid.codes.tolist() == [*range(1, 3001)] * 2


def test_a_file_of_realistic_shape(rng):
    words = ["", "tea", "whole milk", 'a 12" pizza', "a,b", "x\r\ny", "é" * 9, "NA"]
    rows = [
        [str(rng.randrange(10 ** rng.randint(1, 12))), *rng.choices(words, k=rng.randint(0, 9))]
        for _ in range(3000)
    ]
    for end in ("\n", "\r\n", "\r"):
        text = io.StringIO()
        csv.writer(text, lineterminator=end).writerows(rows)
        assert [row for _, row in rows_of(text.getvalue())] == rows


@pytest.mark.parametrize(("cells", "rows"), [(3, 9), (9, 2)])
def test_too_little_room_is_refused(cells, rows):
    arrays = np.empty(cells, np.int32), np.empty(rows, np.int64), np.empty(rows, np.int64)
    with pytest.raises(ValueError, match="no room"):
        Splitter(b"a,b\nc,d\n", ord(","), ord('"'), *arrays).advance(99)


def test_numbers_are_those_of_float(rng):
    cells = [
        f"{rng.uniform(-1, 1) * 10 ** rng.randrange(18):.{rng.randrange(9)}f}" for _ in range(2000)
    ]
    cells += ["3e-7", "5.", "0.1"]
    grid = split("\n".join([*cells, "007", "1.2.3", "-", "1_0"]).encode(), ",")
    numbers = grid.texts.numbers(grid.codes)
    assert numbers[:-4].tolist() == list(map(float, cells))
    assert np.isnan(numbers[-4:]).all()
