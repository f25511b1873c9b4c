"""From a file of any format to its cells. The content decides the format where it can."""

from __future__ import annotations

import io
import json
import re
from collections import Counter
from collections.abc import Iterable
from datetime import date, datetime, time
from itertools import zip_longest
from pathlib import Path
from typing import Any

from vsop.data.cells.delimited import read_delimited, utf8_lines
from vsop.data.files import BAD_BYTE, check_size, decode, read_bytes
from vsop.data.grid import LIST_MARK, Grid, grid_of_rows, split
from vsop.data.options import Options
from vsop.data.wording import listed, quoted
from vsop.errors import VsopError

HISTORY_COLUMNS = ["user", "basket", "items"]
"""The columns of JSON in the form `{user: [[item, ...], ...]}`."""

_ZIP, _OLD_EXCEL, _PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"
_JSON_START = re.compile(r'\s*(\[\s*["\[{]|\{\s*"[^"\n]*"\s*:)')
_MARKUP_START = re.compile(r"\s*<(?:!doctype|html|\?xml)\b", re.IGNORECASE)
_ARFF_START = re.compile(r"(\s*%.*\n)*\s*@relation\b", re.IGNORECASE)
_ARFF_DATA = re.compile(rb"^[ \t]*@data\b.*", re.IGNORECASE | re.MULTILINE)
_ARFF_ATTRIBUTE = re.compile(
    r"""^\s*@attribute\s+(?:'((?:\\.|[^'])*)'|"([^"]*)"|([^\s{]+))\s*(\{?)""",
    re.IGNORECASE | re.MULTILINE,
)


def read_grid(path: str | Path, options: Options, ragged: bool = False) -> Grid:
    """The cells of a file. `ragged` says that its rows are baskets, of any length."""
    content = read_bytes(path)
    suffix = Path(str(path).lower().removesuffix(".gz")).suffix
    if content.startswith((_ZIP, _OLD_EXCEL)):
        return _read_workbook(path, content, options.sheet)
    if options.sheet is not None:
        raise VsopError(f"{path} is not a workbook, so it has no sheets")
    if suffix == ".parquet" or (content.startswith(_PARQUET) and content.endswith(_PARQUET)):
        return _read_parquet(path, content, options)
    text = decode(content, path, options.encoding, mark_bad=options.skip_bad)
    is_spoilt = options.skip_bad and BAD_BYTE in text
    is_cp1252 = options.encoding is None and not text.isascii() and len(text) == len(content)
    del content
    if _MARKUP_START.match(text):
        raise VsopError(f"{path} is a web page or XML, not data", "save the data as CSV")
    if suffix in (".json", ".jsonl", ".ndjson") or _JSON_START.match(text):
        grid = _read_json(path, text, ragged)
    else:
        is_arff, data = suffix == ".arff" or _ARFF_START.match(text), utf8_lines(text)
        del text
        grid = _read_arff(path, data) if is_arff else read_delimited(data, suffix, options, ragged)
    if is_spoilt:
        grid.damage[f"is not {options.encoding or 'UTF-8'} text"] = grid.rows_with(BAD_BYTE)
    elif is_cp1252:
        grid.notes.append("the file is not UTF-8, and was read as cp1252; encoding names another")
    return grid


def _cell(value: Any) -> str:
    """A typed value as it would be written in CSV."""
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        members = [member if type(member) is str else _cell(member) for member in value]
        return LIST_MARK.join(["[", *members, "]"]) if value else ""
    match value:
        case None:
            return ""
        case bool():
            return "true" if value else "false"
        case float():
            return str(int(value)) if value.is_integer() else f"{value:.15g}"
        case datetime():
            return value.isoformat(" ").removesuffix(" 00:00:00")
        case date() | time():
            return value.isoformat()
        case dict():
            return json.dumps(value, ensure_ascii=False)
    return str(value)


def _read_workbook(path: str | Path, content: bytes, wanted: str | None) -> Grid:
    import zipfile

    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if content.startswith(_ZIP):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                check_size(path, sum(member.file_size for member in archive.infolist()))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = book.sheet_names
        chosen = [name for name in names if wanted is None or name.casefold() == wanted.casefold()]
        if not chosen:
            raise VsopError(
                f"{path} has no sheet {quoted(wanted or '')}", f"its sheets are {listed(names, 30)}"
            )
        for name in chosen:
            is_ods = b"opendocument" in content[:200]  # whose merged cells calamine cannot list
            sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
            if rows := sheet.to_python(skip_empty_area=False):
                break
    except (CalamineError, zipfile.BadZipFile) as error:
        raise VsopError(
            f"{path} cannot be read as a workbook: {error}", "if it is a zip archive, unpack it"
        ) from None
    # A cell merged downward, such as an order's number, belongs to each of its rows.
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            if left == right < len(row):
                row[left] = rows[top][left]
    grid = grid_of_rows((map(_cell, row) for row in rows), "row")
    if len(chosen) > 1:
        grid.notes.append(f'read the sheet {quoted(name)} of {listed(names)}; sheet "name" picks')
    return grid


def _read_parquet(path: str | Path, content: bytes, options: Options) -> Grid:
    """DuckDB writes the columns out as text, which is then split like any other."""
    import tempfile

    import duckdb

    from vsop.results.database import connect

    with tempfile.TemporaryDirectory() as folder, connect() as database:
        # A copy, since DuckDB would take * and [ in the real name for a pattern.
        source, text = Path(folder, "in.parquet"), Path(folder, "out.csv")
        try:
            source.write_bytes(content)
            table = database.read_parquet(str(source))
            check_size(path, len(table) * len(table.columns))
            cells = [_parquet_cell(index, kind.id) for index, kind in enumerate(table.types, 1)]
            sizes = table.aggregate(", ".join(f"sum(strlen({cell}) + 1)" for cell in cells))
            check_size(path, sum(filter(None, sizes.fetchall()[0])))
            table.project(", ".join(cells)).write_csv(str(text), header=False)
        except (duckdb.Error, OSError) as error:
            cause = str(error).splitlines()[0].replace(str(source), str(path))
            raise VsopError(f"{path} cannot be read as Parquet: {cause}") from None
        grid = split(read_bytes(text), ",", progress=options.progress)
        grid.names, grid.unit = table.columns, "row"
    return grid


def _parquet_cell(position: int, kind: str) -> str:
    column = f"#{position}"
    if kind in ("list", "array"):
        members = f"array_to_string({column}::VARCHAR[], '{LIST_MARK}')"
        return f"'[{LIST_MARK}' || nullif({members}, '') || '{LIST_MARK}]'"
    if kind in ("float", "double"):
        return f"nullif({column}, 'nan')::VARCHAR"
    if kind.startswith("timestamp"):
        return f"replace({column}::VARCHAR, ' 00:00:00', '')"
    return f"{column}::VARCHAR"


def _read_json(path: str | Path, text: str, ragged: bool) -> Grid:
    try:
        return _json_grid(path, _json_values(text), ragged)
    except json.JSONDecodeError as error:
        raise VsopError(
            f"line {error.lineno} of {path} is not valid JSON: {error.msg} at column {error.colno}"
        ) from None
    except _RepeatedKeyError as error:
        message = f"an object in {path} has the key {quoted(str(error))} twice"
        raise VsopError(message, "join the two entries, or rename one") from None
    except RecursionError:
        raise VsopError(f"{path} is nested too deeply to be data") from None


class _RepeatedKeyError(Exception):
    """A JSON parser would keep only the last of the key's values."""


def _json_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise _RepeatedKeyError(Counter(key for key, _ in pairs).most_common(1)[0][0])
    return members


def _json_values(text: str) -> list[Any]:
    """The one value of a JSON file, or each of those in JSON Lines. Numbers keep their spelling."""
    decoder = json.JSONDecoder(
        parse_int=str,
        parse_float=str,
        parse_constant=lambda name: None,
        object_pairs_hook=_json_object,
    )
    start, values = re.compile(r"\S"), []
    end = 0
    while found := start.search(text, end):
        value, end = decoder.raw_decode(text, found.start())
        values.append(value)
    return values


def _all_are(kind: type, values: Iterable[Any]) -> bool:
    return all(isinstance(value, kind) for value in values)


def _object_rows(whole: dict[str, Any], ragged: bool) -> tuple[list[str] | None, list[Any]]:
    """The column names, if the rows are lists, and the rows of a file that is one JSON object."""
    parts = list(whole.values())
    names, rows = whole.get("columns"), whole.get("data")  # as pandas and many web services write
    if isinstance(names, list) and isinstance(rows, list) and _all_are(str, names):
        return names, rows
    lists = [part for part in parts if isinstance(part, list) and part]
    if len(lists) == 1 and _all_are(dict, lists[0]):  # such as {"count": 2, "rows": [...]}
        return None, lists[0]
    if _all_are(list, parts):
        if all(_all_are(list, part) for part in parts):
            return HISTORY_COLUMNS, [
                [user, str(n), basket]
                for user, own in whole.items()
                for n, basket in enumerate(own)
            ]
        if ragged:
            return None, parts
        return list(whole), list(map(list, zip_longest(*parts)))
    if _all_are(dict, parts):
        keys = list({key: None for part in parts for key in part})
        if all(map(str.isdigit, keys)):  # columns by row number, as pandas writes them
            return list(whole), [[part.get(key) for part in parts] for key in keys]
        return None, parts
    return None, [whole]


def _json_grid(path: str | Path, rows: list[Any], ragged: bool) -> Grid:
    names = None
    whole = rows[0] if len(rows) == 1 else None
    if isinstance(whole, list) and not _all_are(str, whole):
        rows = whole
    elif isinstance(whole, dict):
        names, rows = _object_rows(whole, ragged)
    if _all_are(dict, rows):
        names = list({name: None for row in rows for name in row})
        rows = [list(map(row.get, names)) for row in rows]
    elif not _all_are(list, rows):
        raise VsopError(
            f"the JSON in {path} is not a list of records",
            "give a list of objects, a list of lists, or {user: [[item, ...], ...]}",
        )
    grid = grid_of_rows((map(_cell, row) for row in rows), "record")
    grid.names = names
    return grid


def _read_arff(path: str | Path, data: bytes) -> Grid:
    marker = _ARFF_DATA.search(data)
    header = data[: marker.start()].decode() if marker else ""
    attributes = [
        (single.replace("\\'", "'") or double or bare, bool(brace))
        for single, double, bare, brace in _ARFF_ATTRIBUTE.findall(header)
    ]
    if not marker or not attributes:
        raise VsopError(f"{path} is not ARFF: it needs @attribute lines, then a @data line")
    body = b"\n" * header.count("\n") + data[marker.end() :]
    body = re.sub(rb"\n[ \t]*%.*", b"\n", body).replace(b"\\'", b"''")
    first_quote = re.search(rb"['\"]", body)
    grid = split(body, ",", first_quote[0].decode() if first_quote else "'")
    if len(grid) and grid.row(0)[0].startswith("{"):
        raise VsopError(
            f"{path} is sparse ARFF, which cannot be read",
            "convert it with Weka's SparseToNonSparse",
        )
    grid.names = [name for name, _ in attributes]
    grid.nominal = frozenset(name for name, is_nominal in attributes if is_nominal)
    return grid
