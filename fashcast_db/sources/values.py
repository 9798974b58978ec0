"""Gives each column the type of its role, and finds the first cell that does not fit it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from fashcast_db.quoting import identifier, literal
from fashcast_db.runner import Scope
from fashcast_db.sources import dates
from fashcast_db.sources.catalog import SALES, Role, Source
from fashcast_db.sources.headers import Column
from fashcast_db.sources.parquet import ZONED
from fashcast_db.sources.raw import Raw, RawColumn, shown
from fashcast_db.sources.spellings import Speller, Spellings

NUMERIC = re.compile(r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL.*|BOOLEAN")
_TEMPORAL = re.compile(r"DATE|TIMESTAMP.*")
_FIRST_DATE, _LAST_DATE = "date '1900-01-01'", "date '2199-12-31'"


@dataclass(frozen=True)
class Fault:
    column: RawColumn
    condition: str
    advice: str


@dataclass(frozen=True)
class TypedRows:
    """SQL for a source's rows, in parts."""

    values: Mapping[str, str]  # by column name
    tables: str
    faults: list[Fault]
    written: Mapping[str, str]  # the text of each further column that was taken for numbers or dates
    date_formats: set[str]  # that the file's own dates prove

    def select(self, position: str | None = None) -> str:
        """Fails with an InvalidInputException at any faulty cell, so that sound files are scanned once."""
        values = ",\n    ".join(f"{value} as {identifier(name)}" for name, value in self.values.items())
        if position:  # one of several files, of which another may have text in a further column
            values += "".join(f", {text} as {identifier('#' + name)}" for name, text in self.written.items())
            values += f', {position} as "#"'
        return (
            f"select\n    {values}\nfrom {self.tables}\n"
            f"where case when {self._any_fault()} then error('faulty cell') else true end"
        )

    def numbered(self) -> str:
        """The same rows, each with the position of its record."""
        values = ", ".join(f"{value} as {identifier(name)}" for name, value in self.values.items())
        return f'(select record as "#", {values} from {self.tables})'

    def first_fault(self, scope: Scope, raw: Raw) -> str | None:
        cases = " ".join(
            f"when {fault.condition} then [{literal(number)}, cast({fault.column.cell} as varchar)]"
            for number, fault in enumerate(self.faults)
        )
        [found] = scope.query(f"""
            select count(*) as count, min(record) as record, arg_min(case {cases} end, record) as fault
            from {self.tables} where {self._any_fault()}
        """)
        if not found["count"]:
            return None
        fault, cell = self.faults[int(found["fault"][0])], found["fault"][1]
        message = f"{raw.place(found['record'], fault.column)}: {shown(cell) if cell else 'the cell'} {fault.advice}"
        return message + (f" {found['count']:,} rows have faults." if found["count"] > 1 else "")

    def _any_fault(self) -> str:
        return " or ".join(f"({fault.condition})" for fault in self.faults) or "false"


def type_columns(columns: Mapping[str, Column], speller: Speller) -> TypedRows:
    raw, source = speller.raw, speller.source
    spelled = speller.read(column for column in columns.values() if _is_spelled(column, raw))
    readings = {spellings.column.name: (spellings, reading) for spellings, reading in spelled}
    values = {} if source.is_own else {name: f"cast(null as {role.sql_type})" for name, role in source.roles.items()}
    tables, faults = "raw", []
    for name, column in columns.items():
        if name in readings:
            spellings, reading = readings[name]
            tables += f"\nleft join {spellings.table} on {spellings.key} = {spellings.table}.cell"
            value = f"{spellings.table}.{reading}"
            unread = f"{spellings.table}.text is not null and {value} is null"
            faults.append(Fault(column.raw, unread, _explain_unread(column, source)))
        elif column.role in (Role.TEXT, Role.SCOPE):
            value = _key(column.raw, speller.scope)
        else:
            value = _cast(column, speller.timezone)
        if column.role is Role.SHARE and _is_in_percent(column, readings.get(name), speller):
            value = f"{value} / case when contains(cast(raw.{column.raw.cell} as varchar), '%') then 1 else 100 end"
        values[name] = value = _by_role(value, column)
        faults += [Fault(column.raw, *limit) for limit in _limits(value, column, source)]
    if source is SALES:
        values["minute"] = f"cast({_minute(columns['date'], readings.get('date'), speller)} as smallint)"
    # Stored as text, the name would cost as much as all other columns together.
    values["source_file"] = f"cast({literal(raw.file)} as enum({literal(raw.file)}))"
    written = {name: columns[name].raw.text for name in readings if columns[name].role is None}
    formats = speller.proven_formats(*readings["date"]) if "date" in readings else set()
    return TypedRows(values, tables, faults, written, formats)


def _is_in_percent(column: Column, reading: tuple[Spellings, str] | None, speller: Speller) -> bool:
    """Under `Discount %`, 20 is a fifth. So is 0.2 in a workbook, which stores a cell showing 20% like that."""
    if "%" in column.raw.header and reading and speller.raw.file.extension == ".xlsx":
        return speller.scope.has_rows(reading[0].table, f"{reading[1]} > 1")
    return "%" in column.raw.header


def _is_spelled(column: Column, raw: Raw) -> bool:
    """Whether dates or numbers must be read from the column's text."""
    if column.role is None:
        return not raw.is_typed and column.raw.sql_type == "VARCHAR"
    typed = {"date": _TEMPORAL, "double": NUMERIC}.get(column.role.sql_type)
    return typed is not None and not typed.fullmatch(column.raw.sql_type)


def _key(column: RawColumn, scope: Scope) -> str:
    """Most files need no tidying, which is far quicker to find out from the distinct keys than to do for each row."""
    as_written = f"cast(raw.{column.cell} as varchar)"
    keys = f"(select distinct {column.cell} from raw) as raw"
    # The limit keeps DuckDB from moving the condition down to each row.
    is_untidy = scope.has_rows(f"(from {keys} limit 1e15) as raw", f"{column.text} is distinct from {as_written}")
    return column.text if is_untidy else as_written


def _cast(column: Column, timezone: str | None) -> str:
    cell, sql_type = f"raw.{column.raw.cell}", column.raw.sql_type
    if _TEMPORAL.fullmatch(sql_type):
        return f"cast({_local_time(column, timezone)} as date)"
    if sql_type in ("FLOAT", "DOUBLE"):  # Parquet's statistics would defeat nullif
        return f"cast(case when not isnan({cell}) then {cell} end as double)"
    return f"cast({cell} as double)" if NUMERIC.fullmatch(sql_type) else column.raw.text


def _local_time(column: Column, timezone: str | None) -> str:
    cell = f"raw.{column.raw.cell}"
    return dates.local_time(cell, timezone or column.raw.timezone) if column.raw.sql_type == ZONED else cell


def _minute(column: Column, reading: tuple[Spellings, str] | None, speller: Speller) -> str:
    """The minute of the day at which a line was sold, which shows whether the last day is whole."""
    if reading is None:
        return "null" if column.raw.sql_type == "DATE" else dates.minute_of(_local_time(column, speller.timezone))
    (spellings, day), cell = reading, f"cast(raw.{column.raw.cell} as varchar)"
    table, minute = spellings.table, dates.minute_of_day("text", day, speller.timezone)
    if not speller.scope.has_rows(table, r"regexp_matches(text, ':|^\d{5}[.,]')"):
        return "null"
    speller.scope.connection.execute(
        f"create or replace temp table {table} as select *, {minute} as minute from {table}"
    )
    if spellings.key != dates.whole_hour(cell):
        return f"{table}.minute"
    return (
        f"{table}.minute + coalesce(try_cast(substring({cell}, nullif(strpos({cell}, ':'), 0) + 1, 2) as integer), 0)"
    )


def _by_role(value: str, column: Column) -> str:
    match column.role:
        case Role.SCOPE:
            return f"nullif({value}, 'all')"
        case Role.END_DATE:
            return f"case when {value} <= {_LAST_DATE} then {value} end"
        case None if column.raw.sql_type in ("FLOAT", "DOUBLE"):
            return f"case when isfinite({value}) then {value} end"
    return value


def _limits(value: str, column: Column, source: Source) -> list[tuple[str, str]]:
    limits = []
    if column.name in source.required:
        limits.append((f"{value} is null", f"has no value, but {column.name} is required. Fill it or remove the row."))
    if column.role is Role.SHARE:
        limits.append((f"{value} not between 0 and 1", "is not a share of the price. Write a fifth off as 0.2 or 20%."))
    if column.role in (Role.AMOUNT, Role.FLAG):
        limits.append((f"{value} < 0", f"is negative, which {column.name} cannot be. Correct it or leave it blank."))
    if column.role and column.role.sql_type == "double":
        limits.append((f"abs({value}) >= 1e15", "is too large: numbers have at most 15 digits. Correct it."))
    if column.role and column.role.sql_type == "date":
        advice = f"is not in the years 1900 to 2199. Correct it, or {_name_format(source)}"
        limits.append((f"{value} not between {_FIRST_DATE} and {_LAST_DATE}", advice))
    return limits


def _explain_unread(column: Column, source: Source) -> str:
    if column.role is Role.FLAG:
        return "is neither yes nor no. Write 1 or 0, yes or no, or true or false."
    if column.role and column.role.sql_type == "date":
        return f"is not a date, or is not written like the other dates. Correct it, or {_name_format(source)}"
    return (
        "is not a number, or is not written like the other numbers. "
        f"Correct it, or give the decimal mark in fashcast.toml: {source.setting('decimal', ',')}."
    )


def _name_format(source: Source) -> str:
    return f"give the format of the dates in fashcast.toml: {source.setting('date_format', '%d.%m.%Y')}."
