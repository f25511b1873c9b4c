"""Parquet, and any table that speaks Arrow: those of PyArrow, Polars and DuckDB."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import types

from vsop.data.arrays import Ints
from vsop.data.cells.frame import Frame
from vsop.data.cells.texts import Cells, Coder, NumberTexts, Texts, cell_text
from vsop.data.files import check_size
from vsop.errors import VsopError


def read_parquet(path: str, content: bytes) -> Frame:
    """The columns of a Parquet file, each unpacked when it is read."""
    from pyarrow.parquet import ParquetFile

    with _blamed_on(path, "Parquet"):
        file = ParquetFile(pa.BufferReader(content))
        about, schema = file.metadata, file.schema_arrow
        check_size(path, about.num_rows * len(schema))
        groups = map(about.row_group, range(about.num_row_groups))
        check_size(path, sum(group.total_byte_size for group in groups))
        if len(set(schema.names)) < len(schema) or any(map(types.is_struct, schema.types)):
            return read_arrow(path, file.read())
    return _frame(path, schema, about.num_rows, lambda at: file.read([schema.names[at]])[0])


def read_feather(path: str, content: bytes) -> Frame:
    """The columns of an Arrow file."""
    with _blamed_on(path, "Arrow"):
        table = pa.ipc.open_file(content).read_all()
    check_size(path, table.nbytes)
    return read_arrow(path, table)


def read_arrow(path: str, source: Any) -> Frame:
    """The columns of a table. Those of a struct are named as in `address.town`."""
    with _blamed_on(path, "a table"):
        table = pa.table(source)
        while any(map(types.is_struct, table.schema.types)):
            table = table.flatten()
    return _frame(path, table.schema, table.num_rows, table.column)


@contextmanager
def _blamed_on(path: str, form: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        cause = str(error).partition("\n")[0]
        raise VsopError(f"{path} cannot be read as {form}: {cause}") from None


def _frame(path: str, schema: Any, length: int, column: Callable[[int], Any]) -> Frame:
    def read(position: int) -> Cells:
        with _blamed_on(path, "a table"):
            return _cells(column(position))

    with _blamed_on(path, "a table"):
        labels = (schema.pandas_metadata or {}).get("index_columns", [])
    index = [position for position, name in enumerate(schema.names) if name in labels]
    header = ["" if name.startswith("__index_level_") else name for name in schema.names]
    return Frame(header, length, read, index=index)


def _cells(column: Any) -> Cells:
    kind = column.type
    if types.is_nested(kind) or types.is_null(kind) or isinstance(kind, pa.BaseExtensionType):
        steps = range(0, len(column), 50_000)
        return Coder().cells(v for at in steps for v in column.slice(at, 50_000).to_pylist())
    if types.is_dictionary(kind):
        whole = column.unify_dictionaries().combine_chunks()
        texts = ["", *map(cell_text, whole.dictionary.to_pylist())]
        order = tuple(texts[1:]) if kind.ordered else ()
        return Cells(Texts(texts, "category"), _codes(whole), order)
    if types.is_timestamp(kind):  # without its zone, the time is that of UTC
        column = column.cast(pa.timestamp(kind.unit))
    elif types.is_string(kind) or types.is_string_view(kind):
        column = column.cast(pa.large_string())
    whole = pc.dictionary_encode(column).combine_chunks()
    distinct = whole.dictionary
    if types.is_integer(kind) or types.is_floating(kind):
        return Cells(NumberTexts(np.from_dlpack(distinct)), _codes(whole))
    if types.is_large_string(column.type):
        return Cells(Texts(["", *distinct.to_pylist()], "text"), _codes(whole))
    if types.is_timestamp(kind):
        texts = ["", *map(_moment, distinct.cast(pa.string()).to_pylist())]
        return Cells(Texts(texts), _codes(whole))
    values = distinct.to_pylist()
    cells = Coder().cells([None, *(v.hex() if type(v) is bytes else v for v in values)])
    return Cells(cells.texts, cells.codes[_codes(whole)])


def _moment(text: str) -> str:
    whole = text.rstrip("0").removesuffix(".") if "." in text else text
    return whole.removesuffix(" 00:00:00")


def _codes(encoded: Any) -> Ints:
    """The positions in a dictionary from 1, and 0 for a gap. No call here imports pandas."""
    indices = encoded.indices.cast(pa.int32())
    if not len(indices):
        return np.empty(0, np.int32)
    codes = np.frombuffer(indices.buffers()[1], np.int32, len(indices), 4 * indices.offset) + 1
    if indices.null_count:
        codes[np.from_dlpack(indices.is_null().cast(pa.int8())) == 1] = 0
    return codes
