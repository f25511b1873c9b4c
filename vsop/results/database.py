"""DuckDB, which writes Parquet for us and answers queries of its own files."""

import duckdb


def connect(path: str | None = None) -> duckdb.DuckDBPyConnection:
    """A database that downloads nothing, prints nothing and leaves no files.

    Without `path` it is in memory. A file is opened for reading, and is all that can be read.
    """
    config: dict[str, str | bool | int | float | list[str]] = {
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        "temp_directory": "",
    }
    database = duckdb.connect(path or ":memory:", read_only=path is not None, config=config)
    database.execute("SET enable_progress_bar = false")
    if path is not None:
        database.execute("SET TimeZone = 'UTC'; SET python_enable_replacements = false")
        database.execute("SET enable_external_access = false; SET lock_configuration = true")
    return database
