"""Decides how a file spells its dates and numbers.

Each distinct text in a column is read in every way that it might be meant. The reading that fits the whole column,
and the file's other columns, is taken. If two fit and disagree, the user must choose.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from fashcast_db.errors import FashcastError
from fashcast_db.runner import Scope
from fashcast_db.settings import SourceSettings
from fashcast_db.sources import dates, numbers
from fashcast_db.sources.catalog import Role, Source
from fashcast_db.sources.headers import Column
from fashcast_db.sources.raw import BLANKS, NUMBER_MARK, Raw, shown, trimmed

_DECIMALS = {"point": ".", "comma": ","}
_ORDERS = {"day_first": dates.DAY_FIRST, "month_first": dates.MONTH_FIRST, "year_first": dates.YEAR_FIRST}


class AmbiguityError(FashcastError):
    def __init__(self, message: str, date_formats: set[str]) -> None:
        super().__init__(message)
        self.date_formats = date_formats  # that would each settle it


@dataclass(frozen=True)
class Spellings:
    """A temporary table of a column's distinct cells: cell, text (null if blank) and a column for each reading."""

    column: Column
    table: str
    key: str  # SQL for the cell of the table that a row of `raw` has
    sql_type: str
    fitting: list[str]  # the readings that leave the fewest texts unread, the likeliest first
    unread: int


@dataclass(frozen=True)
class Speller:
    scope: Scope
    raw: Raw
    source: Source
    settings: SourceSettings
    timezone: str | None

    def read(self, columns: Iterable[Column]) -> list[tuple[Spellings, str]]:
        """The spellings of each column that holds dates or numbers, and the reading to take."""
        surveys = [found for number, each in enumerate(columns) if (found := self._survey(each, f"spellings_{number}"))]
        return [(spellings, self._choose(spellings, surveys)) for spellings in surveys]

    def proven_formats(self, spellings: Spellings, reading: str) -> set[str]:
        """The format of a date, such as 14/03/2025, that shows whether the day or the month comes first."""
        if reading not in _ORDERS:
            return set()
        telling = f"{reading} is not null and (day_first is null or month_first is null)"
        found = self.scope.query(f"select text from {spellings.table} where {telling} order by text limit 1")
        return {dates.format_of(row["text"], _ORDERS[reading]) for row in found}

    def _survey(self, column: Column, table: str) -> Spellings | None:
        if column.role:
            return self._as_dates(column, table) if column.role.sql_type == "date" else self._as_numbers(column, table)
        found = self._as_numbers(column, table)
        if not found.unread:
            is_code = self.scope.has_rows(found.table, r"regexp_full_match(text, '0\d+|\d{16,}|\d+E\d+')")
            return None if is_code else found
        found = self._as_dates(column, table)
        return None if found.unread else found

    def _as_numbers(self, column: Column, table: str) -> Spellings:
        if column.role is Role.FLAG:
            words = numbers.flag("text")
        else:
            words = "null" if column.role else numbers.flag("text", ("yes", "y", "true"), ("no", "n", "false"))
        stored = f"case when ends_with(cell, chr({ord(NUMBER_MARK)})) then try_cast(text as double) end"
        readings = {
            name: f"coalesce({stored}, {numbers.number('tidied', mark)}, {words})"
            for name, mark in _DECIMALS.items()
            if self.settings.decimal in (None, mark)
        }
        return self._tabulate(
            column, table, f"cast(raw.{column.raw.cell} as varchar)", "double", numbers.tidy_number("text"), readings
        )

    def _as_dates(self, column: Column, table: str) -> Spellings:
        if formats := self.settings.date_format:
            readings = {"formatted": dates.formatted_date("text", "tidied", formats)}
        else:
            readings = {name: dates.usual_date("text", "tidied", order) for name, order in _ORDERS.items()}
        if self.timezone:
            readings = {name: dates.in_timezone("text", day, self.timezone) for name, day in readings.items()}
        return self._tabulate(column, table, self._date_key(column), "date", dates.tidy_date("text"), readings)

    def _date_key(self, column: Column) -> str:
        """Time stamps are nearly all different, so the parts that cannot change their day are set to zero."""
        cell = f"cast(raw.{column.raw.cell} as varchar)"
        is_time_first = any(text.lstrip("%-")[:1] in "HI" for text in self.settings.date_format)
        if is_time_first or not self.scope.has_rows("(from raw limit 1000) as raw", f"contains({cell}, ':')"):
            return cell
        return dates.whole_minute(cell) if self.timezone else dates.whole_hour(cell)

    def _tabulate(
        self, column: Column, table: str, key: str, sql_type: str, tidied: str, readings: dict[str, str]
    ) -> Spellings:
        self.scope.connection.execute(f"""
            create or replace temp table {table} as
            with distinct_cells as (select distinct {key} as cell from raw),
            written as (select cell, {trimmed("cell")} as text from distinct_cells),
            texts as (select cell, case when lower(text) not in {BLANKS} then text end as text from written)
            select cell, text, {", ".join(f"{sql} as {name}" for name, sql in readings.items())}
            from (select *, {tidied} as tidied from texts)
        """)
        names = [name for name in readings if name != "year_first" or self._may_be_year_first(table)]
        counts = ", ".join(f"count(text) - count({name}) as {name}" for name in names)
        [unread] = self.scope.query(f"select {counts} from {table}")
        fewest = min(unread.values())
        return Spellings(column, table, key, sql_type, [name for name in names if unread[name] == fewest], fewest)

    def _may_be_year_first(self, table: str) -> bool:
        """Nearly every 14/03/25 is also a date in 2014. That counts only if it brings the dates closer together."""
        [found] = self.scope.query(
            f"select max(year_first) - min(year_first) < max(day_first) - min(day_first) as is_closer from {table}"
        )
        return bool(found["is_closer"])

    def _choose(self, spellings: Spellings, surveys: list[Spellings]) -> str:
        alike = [other for other in surveys if other.sql_type == spellings.sql_type and other.column.role]
        agreed = [name for name in spellings.fitting if all(name in other.fitting for other in alike)]
        reading, *rivals = agreed or spellings.fitting
        if not spellings.unread and not self._is_plain_csv(spellings):
            for rival in rivals:
                self._refuse_ambiguity(spellings, reading, rival)
        return reading

    def _is_plain_csv(self, spellings: Spellings) -> bool:
        """Between commas, 126.064 has a decimal point, unless it stands among whole numbers as 1.200 might."""
        return (
            self.raw.separator == ","
            and spellings.sql_type == "double"
            and not self.scope.has_rows(spellings.table, "text not like '%.%'")
        )

    def _refuse_ambiguity(self, spellings: Spellings, reading: str, rival: str) -> None:
        table, column = spellings.table, spellings.column.raw
        if not self.scope.has_rows(table, f"{reading} <> {rival}"):
            return
        [found] = self.scope.query(f"""
            select record, {column.text} as text, {reading}, {rival}
            from raw inner join {table} on {spellings.key} = {table}.cell
            where {reading} <> {rival} order by record limit 1
        """)
        meanings = [_meaning(found[name]) for name in (reading, rival)]
        settings = [_setting(name, found["text"]) for name in (reading, rival)]
        raise AmbiguityError(
            f"{self.raw.place(found['record'], column)}: {shown(found['text'])} is {' or '.join(meanings)}, and "
            f"nothing in the file tells which. In fashcast.toml, under [sources.{self.source.name}], "
            f"write {settings[0]} for the first or {settings[1]} for the second.",
            {dates.format_of(found["text"], _ORDERS[name]) for name in (reading, rival) if name in _ORDERS},
        )


def _meaning(value: date | float) -> str:
    return f"{value.day} {value:%B %Y}" if isinstance(value, date) else f"{value:.15g}"


def _setting(reading: str, text: str) -> str:
    if reading in _DECIMALS:
        return f'decimal = "{_DECIMALS[reading]}"'
    return f'date_format = "{dates.format_of(text, _ORDERS[reading])}"'
