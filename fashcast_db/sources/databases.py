"""Copies a table of another database to a Parquet file, which is then read like any other."""

import glob
import re
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from fashcast_db.errors import FashcastError
from fashcast_db.quoting import identifier, literal
from fashcast_db.runner import digest
from fashcast_db.sources.files import DataFile
from fashcast_db.sources.locators import Table, expand_variables, find_table, postgres_url

_KEEP_OLD_COPIES = 3600  # seconds; another command may be about to read one
_PLAIN_PATH = re.compile(r"[\w ./\\~-]+\.(duckdb|ddb|db)")  # anything else may be a mistyped URL with its password


def fetch(project: Path, name: str, url: str, table: str) -> DataFile:
    """The table's rows as they are now. No error repeats the url, which may hold a password."""
    folder = project / ".fashcast" / "fetched" / digest(name)
    folder.mkdir(parents=True, exist_ok=True)
    (project / ".fashcast" / ".gitignore").write_text("*\n")
    with TemporaryDirectory(dir=folder) as scratch, _connect(scratch) as connection:
        fresh = Path(scratch, "rows.parquet")
        try:
            location = expand_variables(url)
            if server := postgres_url(location):
                from fashcast_db.sources.postgres import copy_postgres  # imports pyarrow

                label = f"PostgreSQL table {copy_postgres(connection, server, table, fresh)}"
            else:
                path = _database_file(project, location)
                label = f"{path.name} table {_copy_duckdb(connection, path, table, fresh)}"
        except FashcastError as error:
            raise FashcastError(f"fashcast.toml, [sources.{name}]: {error}") from None
        # Named by its rows, a copy never changes under a reader, and the same rows in another order rerun nothing.
        copy = folder / f"{_digest_rows(connection, fresh)}.parquet"
        if not copy.exists():
            fresh.replace(copy)
    copy.touch()
    _remove_old_copies(folder)
    return DataFile(copy, label=label)


def _connect(scratch: str) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(config={"temp_directory": scratch, "autoinstall_known_extensions": False})
    connection.execute("set enable_progress_bar = false; set timezone = 'UTC'")
    return connection


def _database_file(project: Path, location: str) -> Path:
    with suppress(OSError, RuntimeError):  # such as a name that is too long, or an unknown ~user
        if (path := project / Path(location).expanduser()).is_file():
            return path
    if _PLAIN_PATH.fullmatch(location):
        raise FashcastError(f"there is no file {location}. Give its path from the project's folder.")
    raise FashcastError(
        "url is neither a DuckDB file that exists nor a PostgreSQL URL. "
        'Write "shop.duckdb" or "postgresql://USER:PASSWORD@HOST:PORT/DATABASE".'
    )


def _copy_duckdb(connection: duckdb.DuckDBPyConnection, path: Path, name: str, target: Path) -> Table:
    try:
        # It keeps its own name, which its views may use.
        connection.execute(f"attach {literal(path.absolute())} (type duckdb, read_only)")
        [(database,)] = connection.execute("select database_name from duckdb_databases() where readonly").fetchall()
        connection.execute(f"use {identifier(database)}")
        tables = connection.execute("""
            select table_schema, table_name, table_schema = 'main'
            from information_schema.tables where table_catalog = current_database()
        """).fetchall()
        table = find_table(name, [Table(*row) for row in tables])
        relation = f"{identifier(database)}.{table.sql}"
        # Parquet would round the widest integers to doubles.
        columns = ", ".join(
            ("cast({0} as decimal(38)) as {0}" if sql_type.endswith("HUGEINT") else "{0}").format(identifier(column))
            for column, sql_type, *_ in connection.execute(f"describe {relation}").fetchall()
        )
        connection.execute(f"copy (select {columns} from {relation}) to {literal(target)} (format parquet)")
    except duckdb.Error as error:
        cause = str(error).partition("\n")[0]
        if re.search("lock on file|already open|already attached|another process", cause):
            raise FashcastError(f"{path.name} is open for writing in another program. Close it there.") from None
        raise FashcastError(f"{path.name} cannot be read as a DuckDB database. {cause}") from None
    return table


def _digest_rows(connection: duckdb.DuckDBPyConnection, path: Path) -> str:
    file = literal(glob.escape(str(path)))
    queries = (
        f"select count(*), sum(hash(hash(*columns(*)))) from read_parquet({file}, hive_partitioning = false)",
        f"select * exclude (file_name) from parquet_schema({file})",
        f"select key, value from parquet_kv_metadata({file})",  # holds the time zone
    )
    return digest(*(connection.execute(query).fetchall() for query in queries))


def _remove_old_copies(folder: Path) -> None:
    for path in folder.glob("*.parquet"):
        with suppress(OSError):  # another command was quicker, or has it open
            if path.stat().st_mtime < time.time() - _KEEP_OLD_COPIES:
                path.unlink()
