"""Tells the tables that a build published from the user's own, and finds what the user added to them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from fashcast_db.quoting import literal
from fashcast_db.warehouse.contents import Table, listed_table
from fashcast_db.warehouse.functions import Function, stored_functions
from fashcast_db.warehouse.replace import DRAFT

MANIFEST = "meta.published"
_COLUMNS = {
    "name": ("varchar", "The table, as schema.table, or the function, as main.name()."),
    "key": ("varchar", "A hash of all that its rows were made from. Null if every build writes it."),
    "comments": ("varchar", "The comments that it was given, as JSON, by which the next build knows it."),
}


@dataclass(frozen=True)
class Published:
    """A table as an earlier build left it, and what the user has added since."""

    key: str | None
    comments: Mapping[str, str]
    users_comments: Mapping[str, str]
    users_indexes: Mapping[str, str]  # the statement that creates each, by name
    is_view: bool


def manifest(
    tables: list[Table], comments: Mapping[str, Mapping[str, str]], functions: Iterable[Function] = ()
) -> Table:
    rows = [(table.name, table.key, json.dumps(comments[table.name])) for table in tables]
    rows += [(function.listed_name, None, _mark(function)) for function in functions]
    description = "The tables and functions that the next build may replace or remove. It leaves all others alone."
    return listed_table(MANIFEST, description, _COLUMNS, rows)


def survey(connection: DuckDBPyConnection) -> tuple[dict[str, Published], set[str]]:
    """The draft's tables that are ours, and the names of the tables and views that are not."""
    found = comments_in(connection, literal(DRAFT))
    written: dict[str, tuple[str | None, Mapping[str, str]]] = {}
    if found.get(MANIFEST, {}).keys() >= _COLUMNS.keys():
        rows = connection.execute(f"select name, key, comments from {DRAFT}.{MANIFEST}").fetchall()
        written = {name: (key, json.loads(comments)) for name, key, comments in rows}
        written[MANIFEST] = (None, manifest([], {}).comments(connection))
    indexes = _indexes(connection)
    views = connection.execute(
        f"select lower(schema_name || '.' || view_name) from duckdb_views() where database_name = '{DRAFT}'"
    ).fetchall()
    ours = {}
    for name, (key, comments) in written.items():
        present = found.get(name, {})
        # A table that the user made in the place of ours has none of our comments.
        if present.items() & comments.items():
            edited = {column: text for column, text in present.items() if text and text != comments.get(column)}
            ours[name] = Published(key, comments, edited, indexes[name], (name,) in views)
    return ours, found.keys() - ours.keys()


def survey_functions(connection: DuckDBPyConnection, has_manifest: bool) -> tuple[set[Function], set[Function]]:
    """The draft's functions that are ours, and those that are not. One that the user replaced has lost our comment."""
    listed = connection.execute(f"select name, comments from {DRAFT}.{MANIFEST}").fetchall() if has_manifest else []
    found = stored_functions(connection)
    ours = {function for function in found if (function.listed_name, _mark(function)) in listed}
    return ours, found - ours


def _mark(function: Function) -> str:
    return json.dumps({"": function.comment})


def comments_in(connection: DuckDBPyConnection, database: str) -> dict[str, dict[str, str | None]]:
    """By table and column, with the table's own under the empty name. `database` is SQL for the database's name."""
    rows = connection.execute(f"""
        select lower(schema_name || '.' || table_name), column_name, comment
        from (
            select database_name, schema_name, table_name, '' as column_name, comment from duckdb_tables()
            union all
            select database_name, schema_name, view_name, '', comment from duckdb_views()
            union all
            select database_name, schema_name, table_name, column_name, comment from duckdb_columns()
        )
        where database_name = {database}
    """)
    found: dict[str, dict[str, str | None]] = defaultdict(dict)
    for name, column, comment in rows.fetchall():
        found[name][column] = comment
    return found


def _indexes(connection: DuckDBPyConnection) -> dict[str, dict[str, str]]:
    rows = connection.execute(f"""
        select lower(schema_name || '.' || table_name), index_name, sql
        from duckdb_indexes() where database_name = '{DRAFT}'
    """)
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for name, index, statement in rows.fetchall():
        found[name][index] = statement
    return found
