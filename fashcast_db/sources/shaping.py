"""The settings that change a file's rows before they are typed: fill_down, where and columns."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import duckdb

from fashcast_db.errors import FashcastError
from fashcast_db.expressions import names_in, renamed
from fashcast_db.runner import Note, Scope
from fashcast_db.source_settings import ColumnSetting, Formula, SourceSettings
from fashcast_db.sources.catalog import Source
from fashcast_db.sources.headers import columns_named, find_column
from fashcast_db.sources.raw import Raw, RawColumn, drop_rows, plain, rewrite_raw, shown


@dataclass(frozen=True)
class Shaper:
    scope: Scope
    raw: Raw
    source: Source
    settings: SourceSettings

    def fill_down(self) -> None:
        columns = {self._find(header, "fill_down") for header in self.settings.fill_down}
        order = self.settings.columns.get("order")
        if not columns or order is None:
            self._fill(columns, "raw", "")
            return
        # An order's number may itself stand on its first line only.
        self._fill(columns & {self._find(order, "columns.order")} if isinstance(order, str) else set(), "raw", "")
        value, rows = self._value(order, "columns.order")
        starts = f"select record, {value} = lag({value}) over (order by record) as continues from {rows}"
        runs = f"select record, count_if(continues is not true) over (order by record) as run from ({starts})"
        with self._blaming("columns.order"):
            self._fill(columns, f"raw inner join ({runs}) using (record)", "partition by run")

    def filter(self) -> list[Note]:
        if self.settings.where is None:
            return []
        condition, rows = self._value(Formula(sql=self.settings.where), "where")
        with self._blaming("where"):
            count, first = drop_rows(self.scope, f"select record from {rows} where {condition} is not true")
        if first is None:
            return []
        message = f"Rows of {self.raw.file} that do not meet `where` are left out, such as row {self.raw.row(first)}."
        return [Note(self.source.name, "filtered_rows", count, message)]

    def filtered_by(self) -> list[RawColumn]:
        names = names_in(self.settings.where) if self.settings.where else []
        return [column for name in names for column in columns_named(name, self.raw.columns)]

    def map_columns(self) -> dict[str, RawColumn]:
        """The column of `raw` for each name under `columns`. Those that the file lacks are added."""
        mapped = {}
        for number, (name, setting) in enumerate(self.settings.columns.items()):
            if isinstance(setting, str):
                mapped[name] = self._find(setting, f"columns.{name}")
            elif name != "order":
                (value, rows), cell = self._value(setting, f"columns.{name}"), f"made_{number}"
                with self._blaming(f"columns.{name}"):
                    rewrite_raw(
                        self.scope, f"select columns('^(record|cell_|wide_|made_).*'), {value} as {cell} from {rows}"
                    )
                mapped[name] = RawColumn(cell, name, self.scope.columns(f"select {cell} from raw")[cell])
                if isinstance(setting, list):
                    self._refuse_collision(setting, name, cell)
        return {name: column for name, column in mapped.items() if name != "order"}

    def _refuse_collision(self, parts: list[str], name: str, cell: str) -> None:
        """The parts a|b and c give the same key as a and b|c."""
        texts = ", ".join(self._find(part, name).text for part in parts)
        for found in self.scope.query(f"""
            select {cell} as key, min(record) as record from raw
            where len(string_split({cell}, '|')) > {len(parts)}
            group by all having count(distinct [{texts}]) > 1 order by record limit 1
        """):
            raise FashcastError(
                f"{self.raw.place(found['record'])}: different parts give the same {name} {shown(found['key'])}, "
                f'because one contains |. Join them otherwise in fashcast.toml: {name} = {{ sql = "..." }}.'
            )

    def _fill(self, columns: set[RawColumn], rows: str, partition: str) -> None:
        filled = ", ".join(
            f"last_value(case when {column.text} is not null then {column.cell} end ignore nulls) "
            f"over ({partition} order by record) as {column.cell}"
            for column in columns
        )
        if filled:
            rewrite_raw(self.scope, f"select raw.* replace ({filled}) from {rows}")

    def _value(self, setting: ColumnSetting, name: str) -> tuple[str, str]:
        """SQL for the setting's value, and for the rows to compute it from."""
        if not isinstance(setting, Formula):
            parts = [self._find(part, name).text for part in ([setting] if isinstance(setting, str) else setting)]
            joined = " || '|' || ".join(f"coalesce({part}, '')" for part in parts)
            return f"nullif({joined}, '{'|' * (len(parts) - 1)}')", "raw"
        # A name that is no header is left for DuckDB, which may know it, as it does current_date.
        known = {
            each: self._find(each, name) for each in names_in(setting.sql) if columns_named(each, self.raw.columns)
        }
        texts = "".join(f", coalesce({column.text}, '') as text_{column.cell}" for column in set(known.values()))
        value = renamed(setting.sql, {header: f"text_{column.cell}" for header, column in known.items()})
        return value, f"(select *{texts} from raw)"

    def _find(self, header: str, setting: str) -> RawColumn:
        return find_column(header, setting, self.raw, self.source)

    @contextmanager
    def _blaming(self, setting: str) -> Iterator[None]:
        try:
            yield
        except (duckdb.ProgrammingError, duckdb.DataError) as error:
            cause = str(error).partition("\n")[0].partition(" when casting from source column")[0]
            headers = ", ".join(plain(column.title) for column in self.raw.columns[:30])
            raise FashcastError(
                f"fashcast.toml: {setting} under [sources.{self.source.name}] fails on {self.raw.file}. "
                f"{cause[:300].rstrip('.!')}. "
                f"Write text in 'single quotes' and a header with spaces in \"double quotes\". "
                f"Each column is text, so use try_cast for a number. The columns are: {headers}."
            ) from None
