"""Parquet files, which DuckDB reads in place."""

import glob

import duckdb

from fashcast_db.errors import FashcastError
from fashcast_db.quoting import identifier, literal
from fashcast_db.runner import Scope
from fashcast_db.sources.files import DataFile
from fashcast_db.sources.raw import Raw, RawColumn, define_raw, refuse_many_columns

ZONED = "TIMESTAMP WITH TIME ZONE"


def read_parquet(scope: Scope, file: DataFile) -> Raw:
    # Neither [brackets] nor a folder named store=1 in the project's path mean anything.
    rows = f"read_parquet({literal(glob.escape(str(file.path)))}, hive_partitioning = false)"
    try:
        types = scope.columns(f"select * from {rows}")
    except duckdb.Error:
        raise FashcastError(f"{file} is not a whole Parquet file. Export it again, or correct its name.") from None
    refuse_many_columns(file, len(types))
    zones = _timezones(file) if ZONED in types.values() else {}
    columns = [
        RawColumn(f"cell_{number}", header, sql_type, zones.get(header) or "UTC")
        for number, (header, sql_type) in enumerate(types.items(), 1)
    ]
    cells = ", ".join(f"{identifier(column.header)} as {column.cell}" for column in columns)
    define_raw(scope, f"select file_row_number + 1 as record, {cells} from {rows}")
    return Raw(file, columns, row_of=lambda record: record, is_typed=True)


def _timezones(file: DataFile) -> dict[str, str | None]:
    """Parquet holds instants. The zone that they were written in is only in Arrow's metadata."""
    from pyarrow import parquet

    return {field.name: getattr(field.type, "tz", None) for field in parquet.read_schema(file.path)}
