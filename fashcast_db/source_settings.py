"""What can be set under [sources.NAME] in fashcast.toml."""

import difflib
import re
from contextlib import suppress
from typing import Annotated, Literal, Self

import duckdb
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from fashcast_db.expressions import names_in
from fashcast_db.quoting import literal

_BUILT_IN = (
    *("sales", "products", "stores", "plan", "events", "weather", "signals", "stock"),
    *("deliveries", "scenarios", "overrides"),
)
_NAME = "[a-z][a-z0-9_]{0,62}"

OneOrMany = BeforeValidator(lambda value: value if isinstance(value, list) else [value])


def _source_name(name: str) -> str:
    """Taken for a source of the user's own, [sources.product] would leave the forecast without products."""
    alike = [known for known in _BUILT_IN if abs(len(known) - len(name)) <= 2 and "_" not in name]
    if name not in _BUILT_IN and (meant := difflib.get_close_matches(name.lower(), alike, n=1, cutoff=0.75)):
        raise ValueError(f"There is no source {name!r}. Did you mean {meant[0]}? Name one of your own less like it.")
    if name == "files" or not re.fullmatch(_NAME, name):
        raise ValueError(f"A source cannot be named {name!r}. Use lower-case letters, digits and _, but not `files`.")
    return name


def _expression(sql: str) -> str:
    names_in(sql)
    return sql


SourceName = Annotated[str, AfterValidator(_source_name)]
_ColumnName = Annotated[str, Field(pattern=f"^{_NAME}$")]
_Headers = Annotated[list[str], OneOrMany]


class Table(BaseModel):
    """Each description completes the sentence "Write ...", which answers a wrong value."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, hide_input_in_errors=True)


class Formula(Table):
    sql: str


class Wide(Table):
    headers: Literal["date", "sku", "store"]
    cells: _ColumnName


ColumnSetting = str | Annotated[list[str], Field(min_length=1)] | Formula


class SourceSettings(Table):
    """Where a source is and how it is read, where its files do not tell."""

    path: str | None = Field(default=None, min_length=1, description='a file or a pattern, such as "exports/*.csv"')
    # A URL may hold a password, so it is in no repr and no dump.
    url: str | None = Field(
        default=None, min_length=1, repr=False, exclude=True, description='text in quotes, such as "${DATABASE_URL}"'
    )
    table: str | None = Field(default=None, min_length=1, description='the name of a table, such as "shop.lines"')
    sheet: str | None = Field(default=None, description='the name of a sheet in quotes, such as "Branches"')
    encoding: str | None = Field(default=None, description='the name of a text encoding, such as "cp1250"')
    separator: str | None = Field(default=None, pattern='^[^"\r\n]$', description='one character, such as ";" or "\\t"')
    header_row: int | None = Field(default=None, ge=1, le=10_000, description="a row's number, from 1 to 10000")
    fill_down: _Headers = Field(default=[], description='a list of columns, such as ["Outlet"]')
    wide: Wide | None = Field(
        default=None, description='{ headers = "date", cells = "units" }, where headers may also be sku or store'
    )
    where: Annotated[str, AfterValidator(_expression)] | None = Field(
        default=None, description="an SQL condition, such as \"Status <> 'Cancelled'\""
    )
    columns: dict[_ColumnName, ColumnSetting] = Field(
        default={},
        description='lower-case names, each with a header, a list or SQL: { date = "Day", sku = ["Model", "Size"], '
        'price = { sql = "..." } }',
    )
    decimal: Literal[".", ","] | None = Field(default=None, description='"." or ","')
    date_format: Annotated[list[str], OneOrMany] = Field(
        default=[], description='a format such as "%d.%m.%Y", or a list'
    )
    overlap: Literal["replace", "add"] | None = Field(default=None, description='"replace" or "add"')
    ignore: _Headers = Field(default=[], description='a list of columns, such as ["Comment"]')
    keep: _Headers = Field(default=[], description='a list of columns, such as ["Status"]')

    @property
    def made_by_wide(self) -> tuple[str, ...]:
        return (self.wide.headers, self.wide.cells) if self.wide else ()

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        if (self.url and not self.table) or (self.table and self.path):
            raise ValueError("A source has either a path, or both a url and a table, or on Spark a table alone.")
        if self.table and self.fill_down:
            raise ValueError("fill_down cannot be used with table: a table's rows have no order. Fill them in a view.")
        if self.wide and self.wide.headers == self.wide.cells:
            raise ValueError("In wide, headers and cells must be different columns.")
        return self

    @field_validator("columns")
    @classmethod
    def _sound_columns(cls, columns: dict[str, ColumnSetting]) -> dict[str, ColumnSetting]:
        for name, setting in columns.items():
            if name in ("source_file", "last_day"):
                raise ValueError(f"The name {name} is reserved. Choose another.")
            if isinstance(setting, Formula):
                _expression(setting.sql)
        return columns

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            " ".encode(name)
        except (LookupError, ValueError):
            raise ValueError from None
        return name

    @field_validator("date_format")
    @classmethod
    def _whole_dates(cls, formats: list[str]) -> list[str]:
        for text in formats:
            codes = set(re.findall("%-?(.)", text))
            if not (codes & set("YyG") and codes & set("mbBVj") and _is_date_format(text)):
                raise ValueError('Give the year as %Y or %y, the month as %m, %b or %B and the day as %d: "%d.%m.%Y".')
        return formats


def _is_date_format(text: str) -> bool:
    with duckdb.connect() as connection, suppress(duckdb.Error):
        connection.execute(f"select try_strptime('', {literal(text)})")
        return True
    return False
