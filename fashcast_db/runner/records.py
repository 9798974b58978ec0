"""What the work database remembers of each model's table."""

import json
from dataclasses import asdict, dataclass
from functools import cache

import duckdb
from duckdb import DuckDBPyConnection

from fashcast_db.quoting import literal
from fashcast_db.runner.model import Note

# Where models run on made-up inputs. Nothing in them is remembered.
SCRATCH, RERUN = "scratch", "rerun"


@dataclass(frozen=True)
class Record:
    """How a table came to be. It is stored as that table's comment, so that the two cannot part."""

    name: str
    key: str  # of all the files and settings behind it
    basis: str  # of the model and its inputs' versions: the same basis would give the same rows again
    version: str  # the same version promises the same rows
    rows: int | None  # None for a view
    seconds: float
    sql: str
    notes: tuple[Note, ...]
    cached: bool = False


def kinds(connection: DuckDBPyConnection) -> dict[str, str]:
    """Whether each relation is a table or a view, by name."""
    return {name: kind for name, kind, _ in _relations(connection)}


def read_records(connection: DuckDBPyConnection, salt: str) -> dict[str, Record]:
    """The records that were written with this salt. Those of other code may have another shape."""
    records = {}
    for name, _, comment in _relations(connection):
        if comment and comment.startswith(f"{salt} {{"):
            fields = json.loads(comment.removeprefix(salt))
            notes = tuple(Note(**note) for note in fields["notes"])
            records[name] = Record(**fields | {"notes": notes, "cached": True})
    return records


def write_record(connection: DuckDBPyConnection, kind: str, record: Record, salt: str) -> None:
    comment = f"{salt} {json.dumps(asdict(record))}"
    connection.execute(f"comment on {kind} {relation_of(record.name)} is {literal(comment)}")


def relation_of(name: str) -> str:
    """A model's table, quoted only where SQL demands it, since users read and paste these."""
    return ".".join(
        part if part.isidentifier() and part not in _reserved_words() else f'"{part}"' for part in name.split(".", 1)
    )


def _relations(connection: DuckDBPyConnection) -> list[tuple[str, str, str | None]]:
    ours = f"database_name = current_database() and schema_name not in ('{SCRATCH}', '{RERUN}')"
    return connection.execute(f"""
        select schema_name || '.' || table_name, 'table', comment from duckdb_tables() where {ours}
        union all
        select schema_name || '.' || view_name, 'view', comment from duckdb_views() where {ours} and not internal
    """).fetchall()


@cache
def _reserved_words() -> set[str]:
    with duckdb.connect() as connection:
        words = connection.execute("select keyword_name from duckdb_keywords() where keyword_category <> 'unreserved'")
        return {word for (word,) in words.fetchall()}
