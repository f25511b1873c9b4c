"""DuckDB, which reads and writes Parquet for us."""

import duckdb


def connect() -> duckdb.DuckDBPyConnection:
    """A database in memory that downloads nothing, prints nothing and leaves no files."""
    database = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "temp_directory": "",
        }
    )
    database.execute("SET enable_progress_bar = false")
    return database
