"""Turns a table with a column for each date, product or store into one with a row for each."""

import re
from collections import Counter
from dataclasses import replace

from fashcast_db.errors import FashcastError
from fashcast_db.expressions import names_in
from fashcast_db.quoting import literal
from fashcast_db.runner import Scope
from fashcast_db.source_settings import SourceSettings, Wide
from fashcast_db.sources import dates
from fashcast_db.sources.catalog import Source
from fashcast_db.sources.headers import columns_named, headers_in, listed_name
from fashcast_db.sources.raw import BLANKS, MOST_COLUMNS, Raw, RawColumn, plain, rewrite_raw, trimmed
from fashcast_db.sources.rows import TOTAL_LABEL
from fashcast_db.sources.values import NUMERIC

_FOREIGN_MONTH = re.compile(
    r"(?i)\b(j[aäu][nil]|gen|ene|f[eé][bv]|m[aäer][riyzgt]|a[pvb]r|giu|lug|a[uog][gûo]|se[pt]|o[kctu]t|nov|d[eéi][czs])"
)


def unpivot(scope: Scope, raw: Raw, source: Source, settings: SourceSettings, wide: Wide) -> Raw:
    named = [*settings.ignore, *settings.keep, *settings.fill_down, *names_in(settings.where or "true")]
    named += [header for setting in settings.columns.values() for header in headers_in(setting)]
    mapped = {column for header in named for column in columns_named(header, raw.columns)}
    free = [
        column
        for column in raw.columns
        if column.header.strip() and column not in mapped and not listed_name(column.header, source)
    ]
    totals = {column for column in free if re.fullmatch(TOTAL_LABEL, column.title)}
    spread = [column for column in free if column not in totals]
    if wide.headers == "date":
        spread = _headed_by_dates(scope, spread, settings)
    if not spread:
        headers = ", ".join(plain(column.title) for column in raw.columns[:30])
        raise FashcastError(
            f"{raw.file} has no column headed by a {wide.headers}, which wide under [sources.{source.name}] asks for. "
            f"Its columns are: {headers}. Set header_row or date_format, or remove wide."
        )
    title, copies = Counter(column.title for column in spread).most_common(1)[0]
    if copies > 1:  # as where a block of units stands beside one of revenue
        raise FashcastError(
            f"{raw.file} has {copies} columns headed {plain(title)}, which wide would add together. "
            f"Keep one column for each {wide.headers}."
        )
    is_numeric = all(NUMERIC.fullmatch(column.sql_type) for column in spread)
    sql_type = "DOUBLE" if is_numeric else "VARCHAR"
    leaving = set(spread)
    kept = [column for column in raw.columns if column not in leaving]
    cells = ", ".join(f"cast({column.cell} as {sql_type})" for column in spread)
    text = trimmed("cast(wide_cell as varchar)")
    rewrite_raw(
        scope,
        f"""
        from (
            select
                record * {MOST_COLUMNS} + unnest(range({len(spread)})) as record,
                {"".join(f"{column.cell}, " for column in kept)}
                unnest([{", ".join(literal(column.title) for column in spread)}]) as wide_header,
                unnest([{cells}]) as wide_cell
            from raw
        )
        where lower({text}) not in {BLANKS}
        """,
    )
    made = [RawColumn("wide_header", wide.headers), RawColumn("wide_cell", wide.cells, sql_type)]
    # Adopted as a feature, a row's total would tell of later dates.
    return replace(raw, columns=[*(column for column in kept if column not in totals), *made], unpivoted=spread)


def date_like(scope: Scope, titles: list[str], settings: SourceSettings) -> dict[str, bool]:
    """The titles that have the shape of a date, and whether each is one."""
    readings = [dates.usual_date("text", "tidied", order) for order in (dates.DAY_FIRST, dates.MONTH_FIRST)]
    if settings.date_format:
        readings.append(dates.formatted_date("text", "tidied", settings.date_format))
    found = scope.query(f"""
        with headers as (select unnest([{", ".join(map(literal, titles))}]::varchar[]) as text)
        select text, coalesce({", ".join(readings)}) is not null as is_date
        from (select text, {dates.tidy_date("text")} as tidied from headers)
        where is_date or regexp_full_match(tidied, '\\d+ \\d+( \\d+)?')
    """)
    return {row["text"]: row["is_date"] for row in found}


def _headed_by_dates(scope: Scope, columns: list[RawColumn], settings: SourceSettings) -> list[RawColumn]:
    """Also those such as 31/09/2025 or Okt 2025, which are then refused instead of being passed over."""
    titles = set(date_like(scope, [column.title for column in columns], settings))
    shapes = set(map(_shape, titles))
    titles |= {each.title for each in columns if _shape(each.title) in shapes and _FOREIGN_MONTH.search(each.title)}
    return [column for column in columns if column.title in titles]


def _shape(title: str) -> str:
    return re.sub(r"[^\W\d]+\.?", "a", re.sub(r"\d+", "9", title))
