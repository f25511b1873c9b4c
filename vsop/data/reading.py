"""From a source to its sheet. The content decides the format where it can."""

import os
import re
import sys
from dataclasses import replace
from typing import Any, Protocol

from vsop.data.cells import delimited
from vsop.data.cells.file_sets import parts_of, suffix_of
from vsop.data.cells.frame import Frame
from vsop.data.cells.grid import Grid
from vsop.data.decisions.separator import Rows, decide_separator, has_bare_gaps
from vsop.data.files import BAD_BYTE, decode, read_bytes, reading
from vsop.data.framing import framed
from vsop.data.report import Report
from vsop.data.sheet import Sheet
from vsop.data.stacking import stacked, with_constants
from vsop.data.wording import counted, listed, quoted
from vsop.errors import VsopError


class ArrowTable(Protocol):
    """A pandas, Polars or Arrow table, or anything else that gives an Arrow stream."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


type Source = str | os.PathLike[str] | ArrowTable

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON_START = re.compile(rb'\s*(\[\s*["\[{]|\{\s*"[^"\n]*"\s*:)')
_MARKUP_START = re.compile(rb"\s*<(?:!doctype|html|\?xml)\b", re.IGNORECASE)
_ARFF_START = re.compile(rb"(?:\s*%[^\r\n]*+)*+\s*@relation\b", re.IGNORECASE)


def open_sheet(source: Source, rows: Rows, report: Report, are_all_used: bool = True) -> Sheet:
    """One sheet of all the files of a source. Unless `are_all_used`, their columns may differ."""
    if isinstance(source, str | os.PathLike):
        sheet = _of_files(os.fspath(source), rows, report, are_all_used)
    else:
        sheet = _of_frame("the data frame", _table_in_memory(source), report)
    if sheet.names or sheet.frame.length:
        for name in report.options.named_columns:
            sheet.position(name)
    sheet.require_rows()
    return sheet


def _of_files(path: str, rows: Rows, report: Report, are_all_used: bool) -> Sheet:
    parts, others = parts_of(path)
    report.files = [part.path for part in parts]
    if others:
        report.note(f"passed over {listed([os.path.basename(file) for file in others], 3)}")
    sheets, progress, options = [], report.options.progress, report.options
    for done, part in enumerate(parts):
        share = lambda own, done=done: progress((done + own) / len(parts))  # noqa: E731
        report.options = replace(options, progress=share)
        cells = _cells(part.path, rows, report)
        if isinstance(cells, Grid):
            sheet = framed(part.path, cells, rows, report)
        else:
            sheet = _of_frame(part.path, cells, report)
        sheets.append(with_constants(sheet, part.partition))
    if report.files == [path]:
        return sheets[0]
    report.settle(f"read {counted(len(parts), 'file')} as one", listed(report.files, 3))
    return stacked(f"{counted(len(parts), 'file')} in {path}", sheets, are_all_used)


def _of_frame(path: str, frame: Frame, report: Report) -> Sheet:
    options = report.options
    report.rows_read += frame.length
    report.settle("the columns' names and types are kept", "the format has them")
    sheet = Sheet(path, frame, report)
    if options.skip or options.footer:
        sheet.leave_out(sheet.rows < (options.skip or 0), "by skip")
        sheet.leave_out(sheet.rows >= frame.length - (options.footer or 0), "by footer")
    return sheet


def _table_in_memory(source: Any) -> Frame:
    pandas = sys.modules.get("pandas")
    if pandas is not None and isinstance(source, pandas.DataFrame | pandas.Series):
        from vsop.data.cells.pandas_frame import read_pandas

        return read_pandas(source)
    if not hasattr(source, "__arrow_c_stream__"):
        hint = "give the name of a file, or a pandas, Polars or Arrow table"
        raise VsopError(f"a {type(source).__name__} cannot be loaded", hint)
    from vsop.data.cells.arrow import read_arrow

    return read_arrow("the data frame", source)


def _cells(path: str, rows: Rows, report: Report) -> Grid | Frame:
    options, whole, start = report.options, os.path.expanduser(path), b""
    if os.path.isfile(whole):  # a pipe can only be read once
        with reading(path) as stream:
            start = stream.read(16)
    if (is_sqlite := start == b"SQLite format 3\0") or (start[8:12], start[14:]) == (
        b"DUCK",
        b"\0\0",
    ):
        from vsop.data.cells.databases import read_duckdb, read_sqlite

        return (read_sqlite if is_sqlite else read_duckdb)(whole, options.query)
    content, suffix = read_bytes(path), suffix_of(path)
    if options.query is not None:
        raise VsopError(f"{path} is not an SQLite or DuckDB database, so it takes no query")
    if content.startswith(_WORKBOOKS):
        from vsop.data.cells.workbook import read_workbook

        grid, name, names = read_workbook(path, content, options.sheet)
        if options.sheet is None and len(names) > 1:
            evidence = "it is the first visible one with any cells"
            report.settle(f"sheet: {quoted(name)}", evidence, 'sheet "NAME"')
            report.note(f'read the sheet {quoted(name)} of {listed(names)}; sheet "name" picks')
        return grid
    if options.sheet is not None:
        raise VsopError(f"{path} is not a workbook, so it has no sheets")
    is_feather = content.startswith(b"ARROW1\0")
    if is_feather or suffix == ".parquet" or content[:4] == content[-4:] == b"PAR1":
        from vsop.data.cells.arrow import read_feather, read_parquet

        return (read_feather if is_feather else read_parquet)(path, content)
    if options.encoding or not content.isascii():
        text = decode(content, path, options.encoding, mark_bad=options.skip_bad)
        if options.encoding is None and not text.isascii() and len(text) == len(content):
            report.settle("encoding: cp1252", "the bytes are not UTF-8", 'encoding "NAME"')
            report.note("the file is not UTF-8, and was read as cp1252; encoding names another")
        content = text.encode(errors="replace")
        del text
    cells = _of_text(path, content, suffix, rows, report)
    if options.skip_bad and isinstance(cells, Grid) and BAD_BYTE.encode() in content:
        cells.damage[f"is not {options.encoding or 'UTF-8'} text"] = cells.rows_with(BAD_BYTE)
    return cells


def _of_text(path: str, data: bytes, suffix: str, rows: Rows, report: Report) -> Grid | Frame:
    options = report.options
    is_plain = options.separator is not None or (options.exact and suffix in (".csv", ".tsv"))
    if suffix in (".json", ".jsonl", ".ndjson") or (not is_plain and _JSON_START.match(data)):
        from vsop.data.cells.json_data import read_json
        from vsop.data.decisions.orientation import is_by_columns

        are_baskets = rows == "baskets" and not options.named_columns
        return read_json(path, data.decode(), are_baskets, lambda o: is_by_columns(o, path, report))
    if suffix == ".arff" or (not is_plain and _ARFF_START.match(data)):
        from vsop.data.cells.arff import read_arff

        return read_arff(path, data.decode())
    if not is_plain and _MARKUP_START.match(data):
        raise VsopError(f"{path} is a web page or XML, not data", "save the data as CSV")
    data, preamble = delimited.without_preamble(data, rows == "baskets")
    report.rows_read += preamble.lines
    report.leave_out(preamble.lines, "of comments", aloud=preamble.separator is None)
    bare = delimited.without_utilities(data) if rows == "baskets" else None
    if bare and report.guess("left out the utilities", "each line is SPMF's items:total:utilities"):
        data = bare
    told = options.separator if options.separator is not None else preamble.separator
    if told is not None:
        separator = delimited.separator_named(told)
        report.settle(f"separator: {told}", "a clause or the file's first line says so")
    else:
        skipped = (
            b"".join(data[: 1 << 20].splitlines(True)[options.skip :]) if options.skip else data
        )
        separator = decide_separator(skipped, suffix, rows, report)
    is_prose = rows == "texts" and separator == delimited.NO_SEPARATOR and suffix != ".csv"
    keeps_empty, drops_na = options.exact and rows != "baskets", has_bare_gaps(data, report)
    quote = "" if is_prose and not data.startswith(b'"') else '"'
    grid = delimited.read_delimited(data, separator, quote, options, keeps_empty, drops_na)
    if b"\0" in data and not any(map(len, grid.damage.values())):
        line = len(data[: data.index(b"\0") + 1].splitlines())
        report.note(f"ignored NUL bytes around cells, first on line {line}")
    if preamble.item_names:
        delimited.name_items(grid, preamble.item_names)
    return grid
