"""One file, from its bytes to typed rows."""

from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from fashcast_db.errors import FashcastError
from fashcast_db.runner import Note, Scope
from fashcast_db.settings import SourceSettings
from fashcast_db.sources import statuses
from fashcast_db.sources.catalog import SALES, Source
from fashcast_db.sources.delimited import read_delimited
from fashcast_db.sources.files import DataFile
from fashcast_db.sources.headers import match_columns
from fashcast_db.sources.parquet import read_parquet
from fashcast_db.sources.raw import Raw, RawColumn, plain, shown
from fashcast_db.sources.rows import remove_non_data, remove_sums
from fashcast_db.sources.shaping import Shaper
from fashcast_db.sources.spellings import Speller
from fashcast_db.sources.values import TypedRows, type_columns
from fashcast_db.sources.wide import unpivot


def read_raw(scope: Scope, file: DataFile, source: Source, settings: SourceSettings) -> Raw:
    """Defines the view `raw`, with the file's cells below its header."""
    with reading(file):
        if file.extension == ".parquet" or file.parts:
            return read_parquet(scope, file)
        if file.extension == ".xlsx":
            from fashcast_db.sources.workbook import read_workbook  # imports calamine

            return read_workbook(scope, file, source, settings)
        return read_delimited(scope, file, source, settings)


def read_rows(
    scope: Scope, file: DataFile, source: Source, settings: SourceSettings, timezone: str | None
) -> tuple[Raw, TypedRows, list[Note]]:
    """The SQL of the rows holds until the next file is read."""
    raw = read_raw(scope, file, source, settings)
    notes = [] if raw.is_typed else remove_non_data(scope, raw, source, settings)
    Shaper(scope, raw, source, settings).fill_down()
    if settings.wide:
        raw = unpivot(scope, raw, source, settings, settings.wide)
    shaper = Shaper(scope, raw, source, settings)
    notes += shaper.filter()
    columns, unread = match_columns(raw, source, settings, shaper.map_columns())
    if not raw.is_typed:
        notes += remove_sums(scope, raw, columns, source)
    if source is SALES:
        notes += _note_cancelled(scope, raw, unread)
    notes += _note_unread(raw, source, [column for column in unread if column not in shaper.filtered_by()])
    return raw, type_columns(columns, Speller(scope, raw, source, settings, timezone)), notes


@contextmanager
def reading(file: object) -> Iterator[None]:
    try:
        yield
    except duckdb.InterruptException:
        raise
    except (duckdb.OutOfMemoryException, MemoryError):
        raise FashcastError(f"{file} is too large for this machine's memory. Split it, and set path.") from None
    except (duckdb.Error, OSError) as error:
        cause = str(error).partition("\n")[0]
        raise FashcastError(f"{file} cannot be read. If it is damaged, export it again. {cause}") from None


def _note_unread(raw: Raw, source: Source, unread: list[RawColumn]) -> list[Note]:
    headers = ", ".join(plain(column.header) for column in unread[:30]) + ", ..." * (len(unread) > 30)
    message = f"These columns of {raw.file} are not used: {headers}. Known columns are {', '.join(source.roles)}."
    return [Note(source.name, "unused_columns", 0, message)] if unread else []


def _note_cancelled(scope: Scope, raw: Raw, unread: list[RawColumn]) -> list[Note]:
    """Only the shop knows what its statuses mean, so such lines stay until `where` says otherwise."""
    for column in unread:
        if statuses.CANCELLED.search(column.header):
            condition = f"not {statuses.says_no('text')}"
        elif statuses.STATUS_HEADER.search(column.title):
            condition = statuses.says_cancelled("text")
        else:
            continue
        values = f"(select {column.cell}, count(*) as lines from raw group by all) as raw"
        [found] = scope.query(f"""
            select sum(lines) as lines, min(text) as text
            from (select {column.text} as text, lines from {values}) where {condition}
        """)
        if found["lines"]:
            message = (
                f"Lines of {raw.file} look cancelled, but count as sales: {plain(column.header)} is "
                f"{shown(found['text'])}. To leave them out, set or correct where under [sources.sales]."
            )
            return [Note(SALES.name, "cancelled_lines", found["lines"], message)]
    return []
