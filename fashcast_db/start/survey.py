"""A first look at an export's columns, before any of them has a role."""

from dataclasses import dataclass

from fashcast_db.names import snake_case
from fashcast_db.quoting import identifier, literal
from fashcast_db.runner import Scope
from fashcast_db.settings import SourceSettings
from fashcast_db.sources import statuses
from fashcast_db.sources.catalog import SALES, Role, Source
from fashcast_db.sources.files import DataFile
from fashcast_db.sources.reading import read_raw
from fashcast_db.sources.wide import date_like
from fashcast_db.start.vocabulary import USUAL_HEADERS, meaning

# The readers take for the header the row that names most of a source's columns. This source has every usual name.
_ANY_SALES = Source("sales", "", dict.fromkeys(map(snake_case, USUAL_HEADERS), Role.TEXT), SALES.required)


@dataclass(frozen=True)
class Seen:
    header: str
    text: str  # SQL for its cell in `raw`, null if blank
    example: str | None  # None if the column is empty
    kind: str | None  # a role, or what else the vocabulary takes it for; "period" if the header is itself a date
    is_last_resort: bool


@dataclass(frozen=True)
class Survey:
    scope: Scope
    columns: list[Seen]

    def of_kind(self, kind: str) -> list[Seen]:
        return [column for column in self.columns if column.kind == kind and column.example is not None]

    def order_fields(self, columns: list[Seen]) -> tuple[Seen, list[Seen]] | None:
        """The column that names each order, and those of these that are filled on an order's first line only."""
        for order in self.of_kind("order"):
            later = f"(select *, {order.text} = lag({order.text}) over (order by record) as is_later from raw) as raw"
            if self.scope.has_rows(later, "is_later"):
                filled = "is_later and {} is not null"
                if found := [one for one in columns if not self.scope.has_rows(later, filled.format(one.text))]:
                    return order, found
        return None

    def cancellations(self) -> dict[Seen, str]:
        """The columns that mark some lines as cancelled, each with the condition that keeps the others."""
        conditions = {}
        for column in self.of_kind("status"):
            if values := self._values(column, statuses.says_cancelled("text")):
                conditions[column] = f"{identifier(column.header)} not in ({', '.join(values)})"
        for column in self.of_kind("cancellation"):
            is_no = statuses.says_no("text")
            if self._values(column, f"not {is_no}"):
                values = ["''", *self._values(column, is_no)]
                conditions[column] = f"{identifier(column.header)} in ({', '.join(values)})"
        return conditions

    def _values(self, column: Seen, condition: str) -> list[str]:
        texts = f"select distinct {column.text} as text from raw"
        rows = self.scope.query(f"from ({texts}) where {condition} order by text limit 50")
        return [literal(row["text"]) for row in rows]


def survey(scope: Scope, file: DataFile, settings: SourceSettings) -> Survey:
    raw = read_raw(scope, file, _ANY_SALES, settings)
    headers = [column.title for column in raw.columns]
    texts = [f"({column.text})" for column in raw.columns]
    [examples] = scope.connection.execute(f"select {', '.join(f'any_value({t})' for t in texts)} from raw").fetchall()
    dated = date_like(scope, headers, settings)
    return Survey(
        scope,
        [
            Seen(header, text, example, *(("period", False) if dated.get(header) else meaning(header)))
            for header, text, example in zip(headers, texts, examples, strict=True)
        ],
    )
