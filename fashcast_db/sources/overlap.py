"""Puts the files of one source together, and settles the days that two of them hold."""

from collections.abc import Sequence
from contextlib import suppress

import duckdb

from fashcast_db.errors import FashcastError
from fashcast_db.quoting import identifier
from fashcast_db.runner import Note, Scope
from fashcast_db.settings import SourceSettings
from fashcast_db.sources.catalog import Source
from fashcast_db.sources.checks import FILE_STEP
from fashcast_db.sources.files import DataFile
from fashcast_db.sources.raw import shown
from fashcast_db.sources.reading import read_rows

# An export holds all there is for each of these. Weather issued on another day is another thing.
_COVERAGE = ("date", "store", "city", "issued", "event", "scenario")


def unite(scope: Scope, parts: Sequence[str]) -> None:
    """Creates the table `united`. A further column is text if the files differ on its type."""
    described = {part: scope.columns(part) for part in parts}
    types: dict[str, str] = {}
    for name in dict.fromkeys(
        name for columns in described.values() for name in columns if name == "#" or name[0] != "#"
    ):
        found = {columns[name] for columns in described.values() if name in columns}
        if len(found) > 1 and name != "source_file":
            filled = f"{identifier(name)} is not null"
            found = {each[name] for part, each in described.items() if name in each and scope.has_rows(part, filled)}
        types[name] = found.pop() if len(found) == 1 else "varchar"
    columns = ", ".join(f"{identifier(name)} {sql_type}" for name, sql_type in types.items())
    scope.connection.execute(f"create temp table united ({columns})")
    for part, own in described.items():
        as_text = {name: f"#{name}" for name in types if types[name].lower() == "varchar" and f"#{name}" in own}
        values = ", ".join(
            f"{identifier(as_text.get(name, name))} as {identifier(name)}" for name in types if name in own
        )
        scope.connection.execute(f"insert into united by name select {values} from {part}; drop table {part}")


def note_missing_columns(scope: Scope, files: Sequence[DataFile], source: Source) -> list[Note]:
    """A key that one file lacks, perhaps through another header, would there mean all."""
    for key in (key for key in ("sku", "store", "city") if key in source.roles and key in scope.columns("united")):
        found = scope.query(f"""
            select "#" // {FILE_STEP} as file, count(*) as rows from united
            group by all having count({key}) = 0 order by file
        """)
        if found and scope.has_rows("united", f"{key} is not null"):
            message = f"{files[found[0]['file']]} has no {key}, although other files have. Its rows count for all."
            return [Note(source.name, "missing_column", sum(each["rows"] for each in found), message)]
    return []


def settle_overlap(
    scope: Scope, files: Sequence[DataFile], source: Source, settings: Sequence[SourceSettings], timezone: str | None
) -> list[Note]:
    """`settings` are those by which each file was read."""
    columns, overlap = scope.columns("united"), settings[0].overlap
    keys = [name for name in _COVERAGE if name in columns and name in source.roles] if "date" in columns else []
    if not keys and overlap == "replace":
        keys = list(source.key)
    if not keys or overlap == "add":
        return []
    file = f'"#" // {FILE_STEP}'
    listed = ", ".join(keys)
    scope.connection.execute(f"create temp table covered as select distinct {listed}, {file} as file from united")
    if overlap == "replace" and settings[0].where:
        # A newer export in which a day's only sale is cancelled still replaces that day.
        for number in range(1, len(files)):
            # `where` may also be there to leave out what cannot be read.
            with suppress(FashcastError, duckdb.DataError, duckdb.ProgrammingError):
                _, rows, _ = read_rows(
                    scope, files[number], source, settings[number].model_copy(update={"where": None}), timezone
                )
                scope.connection.execute(
                    f"insert into covered select distinct {listed}, {number} from {rows.numbered()}"
                )
    scope.connection.execute(f"""
        create temp table shared as
        select {listed}, min(file) as first_file, max(file) as last_file
        from covered group by all having first_file < last_file
    """)
    if not scope.has_rows("shared"):
        return []
    if overlap is None:
        raise FashcastError(_explain(scope, files, source, keys))
    same = " and ".join(f"united.{key} is not distinct from shared.{key}" for key in keys)
    [gone] = scope.query(f"delete from united using shared where {same} and {file} < last_file")
    if not gone["Count"]:
        return []
    [pair] = scope.query("select first_file, last_file from shared order by all limit 1")
    message = (
        f"Rows are replaced by those of a later file with the same {' and '.join(keys)}, such as "
        f"those of {files[pair['first_file']]} by {files[pair['last_file']]}."
    )
    return [Note(source.name, "replaced_rows", gone["Count"], message)]


def _explain(scope: Scope, files: Sequence[DataFile], source: Source, keys: Sequence[str]) -> str:
    [found] = scope.query(f"""
        select first_file, last_file, list(distinct date order by date) as days,
            min({"store" if "store" in keys else "null"}) as store
        from shared group by all order by first_file, last_file limit 1
    """)
    days = found["days"]
    listed = ", ".join(map(str, days)) if len(days) <= 5 else f"{len(days):,} days from {days[0]} to {days[-1]}"
    store = f" for the store {shown(found['store'])}" if found["store"] else ""
    return (
        f"{files[found['first_file']]} and {files[found['last_file']]} both hold {listed}{store}. In fashcast.toml, "
        f'under [sources.{source.name}], write overlap = "replace" if the second is a newer export of those days, '
        'or overlap = "add" if they hold different rows.'
    )
