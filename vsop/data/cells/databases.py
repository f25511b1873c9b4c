"""The result of a query of an SQLite or DuckDB file. It can change nothing and reach no other."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from vsop.data.cells.frame import Frame, frame_of_rows
from vsop.data.files import check_size
from vsop.data.wording import listed
from vsop.errors import VsopError

_BATCH_ROWS = 10_000


def read_sqlite(path: str, query: str | None) -> Frame:
    """The rows that a query selects."""
    import sqlite3

    reads = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION}
    reads.add(sqlite3.SQLITE_RECURSIVE)
    tables: list[str] = []

    def rows(cursor: sqlite3.Cursor) -> Iterator[Sequence[Any]]:
        cells = 0
        while batch := cursor.fetchmany(_BATCH_ROWS):
            cells += len(batch) * len(batch[0])
            check_size(path, 4 * cells)
            yield from batch

    try:
        with closing(sqlite3.connect(f"{Path(path).resolve().as_uri()}?mode=ro", uri=True)) as db:
            listing = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view')"
            tables = [name for (name,) in db.execute(listing) if not name.startswith("sqlite_")]
            db.set_authorizer(lambda action, *_: 0 if action in reads else sqlite3.SQLITE_DENY)
            db.set_progress_handler(
                lambda: 0, 1_000_000
            )  # Ctrl-C is raised in it, and stops SQLite
            cursor = db.execute(_required(path, query, tables))
            return frame_of_rows([column[0] for column in cursor.description or ()], rows(cursor))
    except (sqlite3.Error, ValueError) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_INTERRUPT:
            raise KeyboardInterrupt from None
        cause = "only a select is allowed" if "authoriz" in str(error) else str(error)
        raise _failure(path, cause, tables) from None


def read_duckdb(path: str, query: str | None) -> Frame:
    """The rows that a query selects."""
    import duckdb
    import pyarrow as pa

    from vsop.data.cells.arrow import read_arrow
    from vsop.results.database import connect

    tables: list[str] = []
    try:
        with connect(str(Path(path).resolve())) as database:
            tables = [name for (name,) in database.execute("SHOW TABLES").fetchall()]
            statements = database.extract_statements(_required(path, query, tables))
            if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
                raise _failure(path, "only a select is allowed", tables)
            stream = pa.RecordBatchReader.from_stream(database.sql(statements[0]))
            batches, size = [], 0
            for batch in stream:
                batches.append(batch)
                check_size(path, size := size + batch.nbytes)
            return read_arrow(path, pa.Table.from_batches(batches, stream.schema))
    except (duckdb.Error, pa.ArrowException, OSError) as error:
        raise _failure(path, str(error).partition("\n")[0], tables) from None


def _required(path: str, query: str | None, tables: list[str]) -> str:
    if query is not None:
        return query
    if not tables:
        raise VsopError(f"the database {path} has no tables")
    first = tables[0] if tables[0].isidentifier() else f"'{tables[0]}'"
    hint = f'add query "select * from {first}"; its tables are {listed(tables, 40)}'
    raise VsopError(f"{path} is a database, so say what to read", hint)


def _failure(path: str, cause: str, tables: list[str]) -> VsopError:
    hint = f"its tables are {listed(tables, 40)}" if tables else ""
    return VsopError(f"the query of {path} failed: {cause}", hint)
