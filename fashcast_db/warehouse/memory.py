"""Keeps a build within the setting `memory_limit`. What does not fit goes to disk."""

from collections.abc import Iterator
from contextlib import contextmanager

import duckdb
from duckdb import DuckDBPyConnection

from fashcast_db.errors import FashcastError
from fashcast_db.runner.schedule import OUT_OF_MEMORY

# Python and its libraries.
_RESERVED_BYTES = 400_000_000
# DuckDB does not count all that it allocates, nor what its allocator has yet to give back, nor the training sample.
_COUNTED_SHARE = 0.52


@contextmanager
def limited_to(connection: DuckDBPyConnection, limit: int) -> Iterator[None]:
    """`limit` is in bytes, for the whole process. DuckDB's own limit, which follows the machine, is never raised."""
    [(own,)] = connection.execute("select parse_formatted_bytes(current_setting('memory_limit'))").fetchall()
    connection.execute(f"set memory_limit = '{min(own, int((limit - _RESERVED_BYTES) * _COUNTED_SHARE))} bytes'")
    try:
        yield
    except (FashcastError, duckdb.Error) as error:
        place, found, cause = str(error).partition(OUT_OF_MEMORY)
        if not found or "max_temp_directory_size" in cause:  # which is a full disk
            raise
        raise FashcastError(
            f"{place}There is not enough memory, with memory_limit at {limit / 1e9:.3g}GB. Raise it in fashcast.toml, "
            f'as in memory_limit = "{2 * limit / 1e9:.3g}GB", if the machine has that much. What has run is kept.'
        ) from None
