"""The tables that the last build published, as the warehouse describes them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from duckdb import DuckDBPyConnection
from duckdb.sqltypes import DuckDBPyType

from fashcast_db.errors import FashcastError
from fashcast_db.quoting import identifier
from fashcast_db.runner import relation_of
from fashcast_db.warehouse.ownership import MANIFEST, comments_in


@dataclass(frozen=True)
class BuiltTable:
    name: str
    types: dict[str, DuckDBPyType]
    comments: dict[str, str]  # by column, and under the empty name the table's own
    key: list[str]  # empty if its model has no grain
    key_has_nulls: bool
    rows: int


@dataclass(frozen=True)
class Outcome:
    tables: list[BuiltTable]
    removed: list[str] = field(default_factory=list)
    emptied: list[str] = field(default_factory=list)


def built_tables(warehouse: DuckDBPyConnection) -> list[BuiltTable]:
    comments = comments_in(warehouse, "current_database()")
    _require([MANIFEST, "meta.models"], comments)
    grains = warehouse.execute(f"select name, grain from {MANIFEST} left join meta.models using (name) order by name")
    keys = {name: grain for name, grain in grains.fetchall() if not name.endswith("()")}  # it lists functions too
    _require(keys, comments)
    return [_describe(warehouse, name, comments[name], grain or []) for name, grain in keys.items()]


def listed(columns: Iterable[str]) -> str:
    return ", ".join(map(identifier, columns))


def _require(names: Iterable[str], present: Iterable[str]) -> None:
    if missing := sorted(set(names) - set(present)):
        raise FashcastError(f"The warehouse lacks {', '.join(missing)}. Run `fashcast build` first.")


def _describe(
    warehouse: DuckDBPyConnection, name: str, comments: dict[str, str | None], grain: list[str]
) -> BuiltTable:
    relation = warehouse.sql(f"from {relation_of(name)}")
    spelling = {column.lower(): column for column in relation.columns}
    key = [spelling.get(column, column) for column in dict.fromkeys(grain)]
    is_null = " or ".join(f"{identifier(column)} is null" for column in key) or "false"
    [(rows, has_nulls)] = relation.aggregate(f"count(*), bool_or({is_null})").fetchall()
    types = dict(zip(relation.columns, relation.types, strict=True))
    texts = {column: comment or "" for column, comment in comments.items()}
    return BuiltTable(name, types, texts, key, bool(has_nulls), rows)
