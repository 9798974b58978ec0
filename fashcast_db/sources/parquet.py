"""Parquet files, which DuckDB reads in place."""

import glob
from itertools import accumulate
from pathlib import Path

import duckdb

from fashcast_db.errors import FashcastError
from fashcast_db.quoting import identifier, literal
from fashcast_db.runner import Scope
from fashcast_db.sources.files import DataFile
from fashcast_db.sources.raw import Raw, RawColumn, define_raw, refuse_many_columns

ZONED = "TIMESTAMP WITH TIME ZONE"


def read_parquet(scope: Scope, file: DataFile) -> Raw:
    paths = file.parts or [file.path]
    # Neither [brackets] nor a folder named store=1 in the project's path mean anything. Inside a table's, it does.
    names = [literal(glob.escape(str(path))) for path in paths]
    files = f"[{', '.join(names)}]"
    inside = _partition_keys(paths[0].parent.relative_to(file.path) if file.parts else Path())
    outside = _partition_keys(file.path) - inside if inside else set()
    options = f"union_by_name = {len(paths) > 1}, hive_partitioning = {bool(inside)}, hive_types_autocast = false"
    rows = f"read_parquet({files}, {options})"
    try:
        types = scope.columns(f"select * from {rows}")
        types = {header: kind for header, kind in types.items() if header not in outside}
        # Spark writes an instant in a type of its own, which DuckDB would take for a clock's time.
        is_sparks = scope.has_rows(f"parquet_kv_metadata({names[0]})", "key = 'org.apache.spark.version'")
        instants = scope.query(f"select name from parquet_schema({names[0]}) where type = 'INT96' and {is_sparks}")
        types |= {row["name"]: ZONED for row in instants if row["name"] in types}
        sizes = [row["num_rows"] for row in scope.query(f"select num_rows from parquet_file_metadata({files})")]
    except duckdb.Error:
        raise FashcastError(f"{file} is not a whole Parquet file. Export it again, or correct its name.") from None
    refuse_many_columns(file, len(types))
    zones = _timezones(paths[0]) if ZONED in types.values() else {}
    columns = [
        RawColumn(f"cell_{number}", header, sql_type, zones.get(header) or "UTC")
        for number, (header, sql_type) in enumerate(types.items(), 1)
    ]
    cells = ", ".join(
        f"{identifier(column.header)}{'::timestamptz' * (column.sql_type == ZONED)} as {column.cell}"
        for column in columns
    )
    before = f"{[0, *accumulate(sizes)]}[cast(file_index as bigint) + 1]" if file.parts else 0
    define_raw(scope, f"select {before} + file_row_number + 1 as record, {cells} from {rows}")
    return Raw(file, columns, row_of=lambda record: record, is_typed=True)


def _partition_keys(folders: Path) -> set[str]:
    return {name.partition("=")[0] for name in folders.parts if "=" in name}


def _timezones(path: Path) -> dict[str, str | None]:
    """Parquet holds instants. The zone that they were written in is only in Arrow's metadata."""
    from pyarrow import parquet

    return {field.name: getattr(field.type, "tz", None) for field in parquet.read_schema(path)}
