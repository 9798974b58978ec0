"""Which of a file's columns is which of a source's."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from fashcast_db.errors import FashcastError, suggest
from fashcast_db.expressions import names_in
from fashcast_db.names import snake_case
from fashcast_db.source_settings import ColumnSetting, Formula, SourceSettings
from fashcast_db.sources.catalog import Role, Source
from fashcast_db.sources.raw import MOST_COLUMNS, Raw, RawColumn, numbered_columns, plain

HEADER_WITHIN = 100  # rows
MOST_ADOPTED = 300
_ADDED_LATER = ("last_day", "source_file")
_ROW_INDEX = re.compile(r"(unnamed|index_level)_\d+")  # as pandas writes it
_NESTED = re.compile(r"^(STRUCT|MAP|UNION|BLOB)|\]$")
_LIKE_DATE = re.compile(r"\d+[-/.] ?\d+[-/.] ?\d+|^\d{4}-W?\d\d$|^\d\d?/\d{4}$|^[\d -]*[A-Za-z]{3,9}[-, \d]+\d\d$")


@dataclass(frozen=True)
class Column:
    name: str
    raw: RawColumn
    role: Role | None  # None where the source does not list it


def header_score(cells: Sequence[str], source: Source, settings: SourceSettings) -> tuple[int, ...]:
    """How much a row is like the source's header; first, whether it has all that is required."""
    texts = [cell for cell in cells[:MOST_COLUMNS] if not cell.rstrip().endswith(":")]  # `Date:` is a title's label
    listed = {listed_name(cell, source) for cell in texts} - {None}
    named = {_letters(header) for setting in settings.columns.values() for header in headers_in(setting)}
    present = set(map(_letters, cells[:MOST_COLUMNS])) if named else set()
    if any(name.startswith("column") for name in named):
        present |= {column.title for column in numbered_columns(cells) if not column.header.strip()}
    given = {*listed, *settings.columns, *settings.made_by_wide}
    is_whole = given.issuperset(source.required) and named <= present | set(map(_letters, settings.made_by_wide))
    dates = sum(bool(_LIKE_DATE.search(cell[:40])) for cell in texts) if "date" in settings.made_by_wide else 0
    words = sum(cell.strip()[:1].isalpha() for cell in cells[:MOST_COLUMNS])
    if source.is_own:  # nothing is known of its columns, and a row of data may have more words than the header
        return is_whole, len(listed) + len(named & present), dates, min(words, 2)
    return (
        is_whole and (dates > 0 or "date" not in settings.made_by_wide),
        len(listed) + len(named & present),
        dates,
        words,
        len(cells),
    )


def headers_in(setting: ColumnSetting) -> list[str]:
    return names_in(setting.sql) if isinstance(setting, Formula) else [setting] if isinstance(setting, str) else setting


def columns_named(header: str, columns: Sequence[RawColumn]) -> list[RawColumn]:
    """Those with exactly this header, or else with it in another letter case, or else with its letters."""
    for form in (str, str.casefold, _letters):
        wanted = form(" ".join(header.split()))
        if found := [column for column in columns if form(column.title) == wanted]:
            return found
    return []


def find_column(header: str, setting: str, raw: Raw, source: Source) -> RawColumn:
    """Passed over, a misspelt name would leave a setting without effect."""
    found = columns_named(header, raw.columns)
    if len(found) == 1:
        return found[0]
    start = f"fashcast.toml: {setting} under [sources.{source.name}] names {plain(header)}, which {raw.file}"
    if found:
        raise FashcastError(f"{start} has {len(found)} times. Rename all but one.")
    known = [plain(column.title).lower() for column in raw.columns[:50]]
    raise FashcastError(f"{start} does not have. {suggest(header.lower(), known)}")


def own_column(name: str, raw: Raw, source: Source, settings: SourceSettings) -> RawColumn | None:
    """The file's column that holds this one of the source's, or its first part."""
    setting = settings.columns.get(name)
    if setting is None:
        return next((column for column in raw.columns if listed_name(column.header, source) == name), None)
    if isinstance(setting, Formula):
        return None
    return find_column(headers_in(setting)[0], f"columns.{name}", raw, source)


def match_columns(
    raw: Raw, source: Source, settings: SourceSettings, mapped: Mapping[str, RawColumn] | None = None
) -> tuple[dict[str, Column], list[RawColumn]]:
    """The columns to read, by name, and those with a header that are not read. `mapped` are those of the settings."""
    mapped = mapped or {}
    ignored = _ignored(raw, source, settings)
    used = {*mapped.values()} | {
        column
        for setting in settings.columns.values()
        for header in headers_in(setting)
        for column in columns_named(header, raw.columns)
    }
    columns = {name: Column(name, found, source.role_of(name)) for name, found in mapped.items()}
    unread = []
    for found in raw.columns:
        name, listed = snake_case(found.header), listed_name(found.header, source)
        if found in ignored:
            continue
        if listed and listed not in mapped:
            if listed in columns:
                raise FashcastError(
                    f"{raw.file}: the columns {plain(columns[listed].raw.header)} and {plain(found.header)} "
                    f"are both {listed}. Rename or remove one."
                )
            columns[listed] = Column(listed, found, source.roles[listed])
        elif found in used:
            continue
        elif name and source.adopts and not (listed or _ROW_INDEX.fullmatch(name) or _NESTED.search(found.sql_type)):
            while name in columns or name in _ADDED_LATER:
                name += "_2"
            columns[name] = Column(name, found, source.role_of(name))
        elif found.header.strip():
            unread.append(found)
    if missing := [name for name in source.required if name not in columns and name not in settings.columns]:
        raise FashcastError(_explain_missing(missing, raw, source))
    if len(columns) > MOST_ADOPTED:
        raise FashcastError(
            f"{raw.file} has {len(columns):,} columns to read, and the limit is {MOST_ADOPTED}. "
            f"Export fewer or, if there is one for each date, set wide under [sources.{source.name}]."
        )
    return columns, unread


def _ignored(raw: Raw, source: Source, settings: SourceSettings) -> set[RawColumn]:
    ignored = set()
    for header in settings.ignore:
        ignored.update(columns_named(header, raw.columns) or [find_column(header, "ignore", raw, source)])
        if (name := listed_name(header, source)) in source.required and name not in settings.columns:
            raise FashcastError(
                f"fashcast.toml: ignore under [sources.{source.name}] names {plain(header)}, which is required. "
                "Remove it from the list."
            )
    for header in settings.keep:
        if header not in settings.columns and find_column(header, "keep", raw, source) in ignored:
            raise FashcastError(
                f"fashcast.toml: keep under [sources.{source.name}] names {plain(header)}, and so does ignore. "
                "Remove it from one."
            )
    return ignored


def listed_name(header: str, source: Source) -> str | None:
    letters = _letters(header).replace("colour", "color")
    return next((name for name in source.roles if name.replace("_", "") == letters), None)


@lru_cache(maxsize=20_000)
def _letters(header: str) -> str:
    return snake_case(header[:200]).replace("_", "") or header.strip()[:200]


def _explain_missing(missing: list[str], raw: Raw, source: Source) -> str:
    headers = ", ".join(plain(column.title) for column in raw.columns[:30])
    example = ", ".join(f'{name} = "..."' for name in missing)
    message = (
        f"{raw.file} has no column {' and no column '.join(missing)}. Its columns are: {headers}. Name the right "
        f"one{'s' * (len(missing) > 1)} in fashcast.toml: columns = {{ {example} }} under [sources.{source.name}]."
    )
    if raw.separator and len(raw.columns) == 1:
        message += (
            " If the file has more columns than this, set its separator or its encoding in fashcast.toml: "
            f"{source.setting('separator', ';')}."
        )
    return message
