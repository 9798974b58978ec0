"""Copies a finished build into the warehouse, around whatever the user keeps there."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from fashcast_db.errors import FashcastError
from fashcast_db.quoting import identifier, literal
from fashcast_db.runner import relation_of
from fashcast_db.warehouse.connection import InUse, signature
from fashcast_db.warehouse.contents import Table
from fashcast_db.warehouse.functions import replace_functions
from fashcast_db.warehouse.meta import FORMAT_VERSION, RUNS
from fashcast_db.warehouse.ownership import MANIFEST, Published, manifest, survey, survey_functions
from fashcast_db.warehouse.replace import DRAFT, replacing


def publish(connection: DuckDBPyConnection, tables: list[Table], warehouse: Path, receipt: Path) -> None:
    """`receipt` remembers how the warehouse was left. If it has been written to since, no table is taken on trust."""
    warehouse = warehouse.resolve()
    try:
        with replacing(connection, warehouse):
            untouched = receipt.exists() and receipt.read_bytes() == repr(signature(warehouse)).encode()
            _update(connection, tables, warehouse, untouched)
    except InUse as error:
        raise FashcastError(f"{error} The build is finished and kept: run `fashcast build` to publish it.") from None
    except (duckdb.Error, OSError) as error:
        raise FashcastError(f"{warehouse} could not be replaced, and is as it was. {error}") from None
    with suppress(OSError):  # without a receipt, the next build only copies more
        receipt.write_text(repr(signature(warehouse)))


def _update(connection: DuckDBPyConnection, tables: list[Table], warehouse: Path, untouched: bool) -> None:
    ours, theirs = survey(connection)
    comments = {table.name: table.comments(connection) for table in tables}
    comments[MANIFEST] = manifest([], {}).comments(connection)
    if taken := sorted(theirs & comments.keys()):
        raise FashcastError(
            f"{warehouse} has your own {', '.join(taken)}, which this build would overwrite. "
            "Rename or drop what is in the warehouse, or rename the model."
        )
    our_functions, their_functions = survey_functions(connection, MANIFEST in ours)
    if RUNS in ours:
        tables = [
            _after_earlier_runs(connection, table, warehouse) if table.name == RUNS else table for table in tables
        ]
    current = {
        table.name
        for table in tables
        if untouched
        and table.key
        and not table.is_view
        and (old := ours.get(table.name))
        and (old.key, old.comments) == (table.key, comments[table.name])
    }
    for name in ours.keys() - current:
        connection.execute(f"drop {'view' if ours[name].is_view else 'table'} {DRAFT}.{relation_of(name)}")
    # Only after a checkpoint can the new tables reuse the space of the old.
    connection.execute(f"checkpoint {DRAFT}")
    for table in tables:
        if table.name not in current:
            _create(connection, table, comments[table.name], ours.get(table.name))
    functions = replace_functions(connection, our_functions, their_functions)
    _create(connection, manifest(tables, comments, functions), comments[MANIFEST], ours.get(MANIFEST))


def _after_earlier_runs(connection: DuckDBPyConnection, run: Table, warehouse: Path) -> Table:
    connection.execute(f"create or replace temporary table earlier_runs as from {DRAFT}.{RUNS}")
    if connection.execute(f"from earlier_runs where format_version > {FORMAT_VERSION}").fetchall():
        raise FashcastError(f"{warehouse} was published by a later release of fashcast. Upgrade to build into it.")
    numbered = (
        f"select * replace ((select coalesce(max(run_id), 0) + 1 from earlier_runs) as run_id) from ({run.select})"
    )
    return replace(run, select=f"from earlier_runs union all by name {numbered} order by run_id")


def _create(connection: DuckDBPyConnection, table: Table, comments: Mapping[str, str], old: Published | None) -> None:
    target, kind = f"{DRAFT}.{relation_of(table.name)}", "view" if table.is_view else "table"
    statements = [
        f"create schema if not exists {target.rpartition('.')[0]}",
        f"create {kind} {target} as {table.select}",
    ]
    for column, comment in comments.items():
        subject = f"column {target}.{identifier(column)}" if column else f"{kind} {target}"
        statements.append(
            f"comment on {subject} is {literal(old.users_comments.get(column, comment) if old else comment)}"
        )
    connection.execute(";\n".join(statements))
    for index, statement in (old.users_indexes if old else {}).items():
        try:
            with connection.cursor() as cursor:
                cursor.execute(f"use {DRAFT}; {statement}")
        except duckdb.Error as error:
            raise FashcastError(
                f"Your index {index} does not fit the new {table.name}, so nothing was published. "
                f"Drop the index from the warehouse. {error}"
            ) from None
