"""Which of a file's columns is which of a source's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from fashcast_db.errors import FashcastError, suggest
from fashcast_db.names import snake_case
from fashcast_db.settings import SourceSettings
from fashcast_db.sources.catalog import Role, Source
from fashcast_db.sources.raw import Raw, RawColumn, plain

_ADDED_LATER = ("last_day", "source_file")
_ROW_INDEX = re.compile(r"(unnamed|index_level)_\d+")  # as pandas writes it
_NESTED = re.compile(r"^(STRUCT|MAP|UNION|BLOB)|\]$")


@dataclass(frozen=True)
class Column:
    name: str
    raw: RawColumn
    role: Role | None  # None where the source does not list it


def header_score(cells: Sequence[str], source: Source) -> tuple[int, ...]:
    """How much a row is like the source's header. `Date:` is a label in a title."""
    listed = {_listed_name(cell, source) for cell in cells if not cell.rstrip().endswith(":")} - {None}
    words = sum(cell.strip()[:1].isalpha() for cell in cells)
    return listed.issuperset(source.required), len(listed), words, len(cells)


def match_columns(raw: Raw, source: Source, settings: SourceSettings) -> tuple[dict[str, Column], list[RawColumn]]:
    """The columns to read, by name, and those with a header that are not read."""
    _check_named_columns(raw, source, settings)
    ignored = set(map(snake_case, settings.ignore))
    columns: dict[str, Column] = {}
    unread = []
    for found in raw.columns:
        name = snake_case(found.header)
        if name in ignored:
            continue
        if listed := _listed_name(found.header, source):
            if listed in columns:
                raise FashcastError(
                    f"{raw.file}: the columns {plain(columns[listed].raw.header)} and {plain(found.header)} "
                    f"are both {listed}. Rename or remove one."
                )
            columns[listed] = Column(listed, found, source.roles[listed])
        elif name and source.key and not (_ROW_INDEX.fullmatch(name) or _NESTED.search(found.sql_type)):
            while name in columns or name in _ADDED_LATER:
                name += "_2"
            columns[name] = Column(name, found, None)
        elif found.header.strip():
            unread.append(found)
    if missing := [name for name in source.required if name not in columns]:
        raise FashcastError(_explain_missing(missing, raw, source))
    return columns, unread


def _check_named_columns(raw: Raw, source: Source, settings: SourceSettings) -> None:
    """Passed over, a misspelt name would leave in a column that was meant to go."""
    names = [snake_case(column.header) for column in raw.columns]
    for setting, headers in {"ignore": settings.ignore, "keep": settings.keep}.items():
        for header in headers:
            name = snake_case(header)
            start = f"fashcast.toml: {setting} under [sources.{source.name}] names {plain(header)}"
            if name not in names:
                raise FashcastError(f"{start}, which {raw.file} does not have. {suggest(name, names)}")
            if setting == "keep" and name in map(snake_case, settings.ignore):
                raise FashcastError(f"{start}, and so does ignore. Remove it from one.")
            if setting == "ignore" and _listed_name(header, source) in source.required:
                raise FashcastError(f"{start}, which is required. Remove it from the list.")


def _listed_name(header: str, source: Source) -> str | None:
    letters = snake_case(header).replace("_", "").replace("colour", "color")
    return next((name for name in source.roles if name.replace("_", "") == letters), None)


def _explain_missing(missing: list[str], raw: Raw, source: Source) -> str:
    headers = ", ".join(plain(column.header) for column in raw.columns[:30])
    message = (
        f"{raw.file} has no column {' and no column '.join(missing)}. Its columns are: {headers}. "
        f"Rename the right one{'s' * (len(missing) > 1)} to {' and '.join(missing)}."
    )
    if raw.separator and len(raw.columns) == 1:
        message += (
            " If the file has more columns than this, set its separator or its encoding in fashcast.toml: "
            f"{source.setting('separator', ';')}."
        )
    return message
