"""Opening DuckDB files, the same way everywhere."""

import re
import uuid
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from fashcast_db.errors import FashcastError
from fashcast_db.quoting import literal

Signature = list[tuple[int, int, int] | None]


def connect(database: Path | str, spill: Path) -> DuckDBPyConnection:
    """`spill` is the folder for what does not fit in memory. No two connections may share one."""
    config: dict[str, str | bool | int | float | list[str]] = {
        "autoinstall_known_extensions": False,
        "python_enable_replacements": False,  # or a misspelt table could find a Python variable
        "temp_directory": str(spill),
    }
    connection = duckdb.connect(database, config=config)
    connection.execute("set global timezone = 'UTC'; set enable_progress_bar = false")
    return connection


def attach_read_only(connection: DuckDBPyConnection, path: Path, alias: str) -> None:
    """Unlike connecting, which may reuse a file that has since been replaced, attaching reads the present one."""
    if not path.exists():
        raise FashcastError(f"{path} does not exist yet. Run `fashcast build` first, or choose the project's folder.")
    try:
        connection.execute(f"attach {literal(path)} as {alias} (type duckdb, read_only)")
    except duckdb.Error as error:
        if program := holder(error):
            raise InUse(f"{path} is open for writing in {program}. Close it there, or open it read-only.") from None
        raise FashcastError(f"{path} cannot be read. Repair it, or move it away and build again. {error}") from None


def connect_in_memory(private: Path) -> DuckDBPyConnection:
    return connect(":memory:", private / f"spill-{uuid.uuid4().hex}")


def open_for_reading(path: Path, private: Path) -> DuckDBPyConnection:
    """A connection on which that file's tables have their two-part names, and cannot be changed."""
    connection = connect_in_memory(private)
    attach_read_only(connection, path, path.stem)
    return connection.execute(f"use {path.stem}")


class InUse(FashcastError):
    """Someone else has a database open in a way that shuts us out."""


def holder(error: duckdb.Error) -> str | None:
    """The program that has a file open, where that is why DuckDB could not open it."""
    message = str(error)
    if re.search("Unique file handle conflict|same database file with a different configuration", message):
        return "this program"
    if named := re.search(r"(?:lock is held in|already open in)\s+(.+?\(PID \d+\))", message):
        return named[1]
    return "another program" if re.search("Could not set lock|used by another process", message) else None


def log_of(database: Path) -> Path:
    """Where DuckDB keeps committed writes that are not yet in the file itself."""
    return database.with_name(f"{database.name}.wal")


def signature(database: Path) -> Signature:
    """Changes whenever a database is written to or replaced."""
    found = [path.stat() if path.exists() else None for path in (database, log_of(database))]
    return [(stat.st_ino, stat.st_size, stat.st_mtime_ns) if stat else None for stat in found]


def remove(database: Path) -> None:
    log_of(database).unlink(missing_ok=True)
    database.unlink(missing_ok=True)
