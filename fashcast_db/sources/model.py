"""Each source as a node of the graph: find its file, read the cells, match the columns, type them, check the rows."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import duckdb

from fashcast_db.engines import ProjectEngine
from fashcast_db.errors import FashcastError, suggest
from fashcast_db.quoting import literal
from fashcast_db.runner import Header, Model, Note, Outcome, Scope, digest
from fashcast_db.settings import Settings, SourceSettings
from fashcast_db.sources.catalog import SALES, SOURCES, Source, own_source
from fashcast_db.sources.checks import FILE_STEP, Placed, merge_repeats, refuse_far_date
from fashcast_db.sources.files import DataFile, data_files, find_file, matching_files
from fashcast_db.sources.overlap import note_missing_columns, settle_overlap, unite
from fashcast_db.sources.raw import Raw
from fashcast_db.sources.reading import read_rows, reading
from fashcast_db.sources.spellings import AmbiguityError
from fashcast_db.sources.values import TypedRows


@dataclass(kw_only=True)
class SourceModel(Model):
    source: Source
    files: list[DataFile]
    settings: SourceSettings
    timezone: str | None
    as_of: date | None

    def materialize(self, scope: Scope) -> Outcome:
        source, notes = self.source, list[Note]()
        name = str(self.files[0] if len(self.files) == 1 else self.settings.path)
        with reading(name):
            if len(self.files) == 1:
                raw, rows = self._read(scope, 0, self.settings, notes)
                placed = Placed(name, rows.numbered(), [raw])
            else:
                raws, typed, settings = zip(*self._read_several(scope, notes), strict=True)
                rows, placed = typed[0], Placed(name, "united", raws)
                unite(scope, [f"part_{number}" for number in range(len(raws))])
                notes += note_missing_columns(scope, self.files, source)
                notes += settle_overlap(scope, self.files, source, settings, self.timezone)
                scope.connection.execute(f'create table {scope.target} as select * exclude ("#") from united')
            if source.key:
                notes += merge_repeats(scope, placed, source)
            if source is SALES:
                if not scope.has_rows(scope.target):
                    raise FashcastError(self._explain_no_rows(name, notes))
                refuse_far_date(scope, placed, self.as_of)
                notes += _note_returns(scope, name)
        if source.is_own:
            message = f"{name} is read into {self.name} for your own models. The forecast does not use it otherwise."
            notes.append(Note(source.name, "unused_source", 0, message))
        return Outcome(sql=rows.select(), notes=_one_of_each_kind(notes))

    def _read_several(self, scope: Scope, notes: list[Note]) -> list[tuple[Raw, TypedRows, SourceSettings]]:
        """A file with only dates such as 02/03/2025 is read last, in the order that the others agree on."""
        read, doubts = {}, {}
        for number in range(len(self.files)):
            try:
                read[number] = (*self._read(scope, number, self.settings, notes), self.settings)
            except AmbiguityError as doubt:
                doubts[number] = doubt
        proven = {each for _, rows, _ in read.values() for each in rows.date_formats}
        for number, error in doubts.items():
            if len(formats := list(error.date_formats & proven)) != 1:
                raise error
            settings = self.settings.model_copy(update={"date_format": formats})
            read[number] = (*self._read(scope, number, settings, notes), settings)
            message = f"Dates with two meanings, as in {self.files[number]}, are read like other files': {formats[0]}."
            notes.append(Note(self.source.name, "date_order", 0, message))
        return [read[number] for number in sorted(read)]

    def _read(self, scope: Scope, number: int, settings: SourceSettings, notes: list[Note]) -> tuple[Raw, TypedRows]:
        """Stores one file's rows: in the target if it is the only one."""
        with reading(self.files[number]):
            raw, rows, noted = read_rows(scope, self.files[number], self.source, settings, self.timezone)
            notes += noted
            try:
                if len(self.files) == 1:
                    scope.connection.execute(f"create table {scope.target} as {rows.select()}")
                else:
                    position = f"{number * FILE_STEP}::bigint + record"
                    scope.connection.execute(f"create temp table part_{number} as {rows.select(position)}")
            except duckdb.InvalidInputException:
                if fault := rows.first_fault(scope, raw):
                    raise FashcastError(fault) from None
                raise
        return raw, rows

    def _explain_no_rows(self, name: str, notes: Sequence[Note]) -> str:
        if any(note.kind == "filtered_rows" for note in notes):
            return f"No row of {name} meets where under [sources.sales]. Correct it in fashcast.toml."
        return f"{name} has a header but no rows. Export the sales again."


def _note_returns(scope: Scope, name: str) -> list[Note]:
    [found] = scope.query(f"select count(*) as lines, -sum(units) as units from {scope.target} where units < 0")
    if not found["lines"]:
        return []
    message = (
        f"Negative lines of {name} are returns, {found['units']:,.10g} units in all, and are not taken off demand."
    )
    return [Note(SALES.name, "returns", found["lines"], message)]


def _one_of_each_kind(notes: Sequence[Note]) -> tuple[Note, ...]:
    """The first of each kind stands for all, since a year of daily files would give hundreds."""
    kinds: dict[str, Note] = {}
    for note in notes:
        first = kinds.get(note.kind)
        kinds[note.kind] = replace(first, rows=first.rows + note.rows) if first else note
    return tuple(kinds.values())


@dataclass(kw_only=True)
class AbsentSource(Model):
    source: Source
    others: list[DataFile]

    def materialize(self, scope: Scope) -> Outcome:
        if self.source is SALES:
            found = f" The folder has: {', '.join(file.path.name for file in self.others[:20])}." if self.others else ""
            raise FashcastError(
                "There is no data/sales.csv, data/sales.xlsx or data/sales.parquet. "
                f"Put your sales there, with the columns date and units, or set path under [sources.sales].{found}"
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


def source_models(project: Path, settings: Settings, engine: ProjectEngine) -> list[Model]:
    files = data_files(project)
    sources = {name: own_source(name) for name in settings.sources} | SOURCES
    found = {name: _locate(project, source, files, settings, engine) for name, source in sources.items()}
    read_as = {path: name for name, own in found.items() for file in own for path in (file.path, *file.path.parents)}
    listed = {str(file): read_as.get(file.path) for file in files}
    header = Header("Each file in the data folder, and the source that it is read as.")
    return [
        *(_source_model(sources[name], own, files, settings) for name, own in found.items()),
        FileList(name="sources.files", header=header, fingerprint=digest(listed), sources=listed),
    ]


def _locate(
    project: Path, source: Source, files: list[DataFile], settings: Settings, engine: ProjectEngine
) -> list[DataFile]:
    name, own = source.name, settings.sources.get(source.name, SourceSettings())
    _check_names(source, own)
    if own.url and own.table:
        from fashcast_db.sources.databases import fetch

        return [fetch(project, name, own.url, own.table)]
    if own.table:
        return [DataFile(engine.copy_of(name, own.table), label=f"Spark table {own.table}")]
    if own.path:
        return matching_files(project, name, own.path)
    if file := find_file(name, files):
        return [file]
    if source.is_own:
        raise FashcastError(
            f"fashcast.toml has [sources.{name}], but there is no data/{name}.csv. Add the file or set its path. "
            f"The sources that the forecast knows are {', '.join(SOURCES)}."
        )
    return []


def _check_names(source: Source, own: SourceSettings) -> None:
    """Where further columns are adopted, only a name close to a listed one can be told to be a mistake."""
    for name in (*own.columns, *own.made_by_wide):
        if name in source.roles or name == "order" or source.is_own:
            continue
        if not source.adopts or difflib.get_close_matches(name, source.roles, cutoff=0.8):
            raise FashcastError(
                f"fashcast.toml: [sources.{source.name}] has no column {name}. {suggest(name, source.roles)}"
            )


def _source_model(source: Source, own_files: list[DataFile], files: list[DataFile], settings: Settings) -> Model:
    name, header = f"sources.{source.name}", Header(source.description)
    if not own_files:
        return AbsentSource(name=name, header=header, fingerprint="absent", source=source, others=files)
    own = settings.sources.get(source.name, SourceSettings())
    as_of = settings.as_of if source is SALES else None
    return SourceModel(
        name=name,
        header=header,
        path=own_files[0].path,
        fingerprint=digest([(str(file), file.checksum()) for file in own_files], own, settings.timezone, as_of),
        source=source,
        files=own_files,
        settings=own,
        timezone=settings.timezone,
        as_of=as_of,
    )
