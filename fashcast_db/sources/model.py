"""Each source as a node of the graph: find its file, read the cells, match the columns, type them, check the rows."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

import duckdb

from fashcast_db.errors import FashcastError
from fashcast_db.quoting import literal
from fashcast_db.runner import Header, Model, Note, Outcome, Scope, digest
from fashcast_db.settings import Settings, SourceSettings
from fashcast_db.sources.catalog import SALES, SOURCES, Source
from fashcast_db.sources.checks import merge_repeats, refuse_far_date
from fashcast_db.sources.delimited import read_delimited
from fashcast_db.sources.files import DataFile, data_files, find_file
from fashcast_db.sources.headers import match_columns
from fashcast_db.sources.parquet import read_parquet
from fashcast_db.sources.raw import plain
from fashcast_db.sources.rows import remove_non_data
from fashcast_db.sources.spellings import Speller
from fashcast_db.sources.values import type_columns


@dataclass(kw_only=True)
class SourceModel(Model):
    source: Source
    file: DataFile
    settings: SourceSettings
    timezone: str | None
    as_of: date | None

    def materialize(self, scope: Scope) -> Outcome:
        try:
            return self._read(scope)
        except duckdb.InterruptException:
            raise
        except (duckdb.Error, OSError) as error:
            cause = str(error).partition("\n")[0]
            raise FashcastError(f"{self.file} cannot be read. If it is damaged, export it again. {cause}") from None

    def _read(self, scope: Scope) -> Outcome:
        source, file = self.source, self.file
        is_parquet = file.extension == ".parquet"
        raw = read_parquet(scope, file) if is_parquet else read_delimited(scope, file, source, self.settings)
        columns, unread = match_columns(raw, source, self.settings)
        notes = [] if is_parquet else remove_non_data(scope, raw, columns, source)
        if unread:
            headers = ", ".join(plain(column.header) for column in unread)
            message = f"These columns of {file} are not used: {headers}. Known columns are {', '.join(source.roles)}."
            notes.append(Note(source.name, "unused_columns", 0, message))

        rows = type_columns(columns, Speller(scope, raw, source, self.settings, self.timezone))
        try:
            scope.connection.execute(f"create table {scope.target} as {rows.select()}")
        except duckdb.InvalidInputException:
            if fault := rows.first_fault(scope, raw):
                raise FashcastError(fault) from None
            raise

        if source.key:
            notes += merge_repeats(scope, raw, rows, source)
        if source is SALES:
            if not scope.has_rows(scope.target):
                raise FashcastError(f"{file} has a header but no rows. Export the sales again.")
            refuse_far_date(scope, raw, rows, self.as_of)
        return Outcome(sql=rows.select(), notes=tuple(notes))


@dataclass(kw_only=True)
class AbsentSource(Model):
    source: Source
    others: list[DataFile]

    def materialize(self, scope: Scope) -> Outcome:
        if self.source is SALES:
            found = f" The folder has: {', '.join(file.path.name for file in self.others[:20])}." if self.others else ""
            raise FashcastError(
                "There is no data/sales.csv or data/sales.parquet. "
                f"Put your sales there, with the columns date and units.{found}"
            )
        columns = ", ".join(f"{name} {role.sql_type}" for name, role in self.source.roles.items())
        scope.connection.execute(f"create table {scope.target} ({columns}, source_file varchar)")
        return Outcome()


@dataclass(kw_only=True)
class FileList(Model):
    """A node of its own, so that a stray file in the folder rebuilds nothing else."""

    sources: dict[str, str | None]  # by file

    def materialize(self, scope: Scope) -> Outcome:
        scope.connection.execute(f"create table {scope.target} (file varchar, source varchar)")
        if rows := [f"({literal(file)}, {literal(name) if name else 'null'})" for file, name in self.sources.items()]:
            scope.connection.execute(f"insert into {scope.target} values {', '.join(rows)}")
        return Outcome()


def source_models(project: Path, settings: Settings) -> list[Model]:
    files = data_files(project)
    found = {name: _locate(project, name, files, settings) for name in SOURCES}
    read_as = {str(file): name for name, file in found.items() if file}
    listed = {str(file): read_as.get(str(file)) for file in files}
    header = Header("Each file in the data folder, and the source that it is read as.")
    return [
        *(_source_model(SOURCES[name], file, files, settings) for name, file in found.items()),
        FileList(name="sources.files", header=header, fingerprint=digest(listed), sources=listed),
    ]


def _locate(project: Path, name: str, files: list[DataFile], settings: Settings) -> DataFile | None:
    own = next((own for key, own in settings.sources.items() if key == name), SourceSettings())
    if own.url and own.table:
        from fashcast_db.sources.databases import fetch

        return fetch(project, name, own.url, own.table)
    if own.url or own.table:
        raise FashcastError(f"fashcast.toml: [sources.{name}] needs both url and table, or neither.")
    return find_file(name, files)


def _source_model(source: Source, file: DataFile | None, files: list[DataFile], settings: Settings) -> Model:
    name, header = f"sources.{source.name}", Header(source.description)
    if file is None:
        return AbsentSource(name=name, header=header, fingerprint="absent", source=source, others=files)
    own = next((own for key, own in settings.sources.items() if key == source.name), SourceSettings())
    as_of = settings.as_of if source is SALES else None
    return SourceModel(
        name=name,
        header=header,
        path=file.path,
        fingerprint=digest(str(file), file.checksum(), own, settings.timezone, as_of),
        source=source,
        file=file,
        settings=own,
        timezone=settings.timezone,
        as_of=as_of,
    )
