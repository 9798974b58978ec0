"""Which of a build's tables are published, and with which comments."""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

import duckdb
from duckdb import DuckDBPyConnection

from fashcast_db.errors import FashcastError
from fashcast_db.pipeline import BUILT_IN_MODELS
from fashcast_db.quoting import select_values
from fashcast_db.runner import Graph, Model, Note, Record, relation_of

PRIVATE_FOLDERS = {
    *("sources", "staging", "panel", "features", "weather", "notes"),
    *("baselines", "methods", "bench", "combining", "learning", "launches", "descriptions"),
    *("inventory", "sizes", "scenarios", "overrides", "drivers", "record"),
}


@dataclass(frozen=True)
class Table:
    """A table to publish."""

    name: str
    select: str
    description: str
    columns: Mapping[str, str] = field(default_factory=dict)  # comments, by lower-case name
    key: str | None = None  # the same key promises the same rows
    is_view: bool = False  # of files that the warehouse does not hold

    def comments(self, connection: DuckDBPyConnection) -> dict[str, str]:
        """A comment for each column, and under the empty name the table's own."""
        return {"": self.description} | {
            column: self.columns.get(column.lower())
            or glossary_entry(column.lower())
            or f"The column {column} of the model {self.name}."
            for column in connection.sql(self.select).columns
        }


def is_published(model: Model) -> bool:
    return model.folder not in PRIVATE_FOLDERS


def model_tables(graph: Graph) -> list[Table]:
    return [
        Table(
            model.name,
            f"select * from {relation_of(model.name)}",
            model.header.description or f"The rows of the model {model.name}.",
            model.header.columns,
            graph.keys[model.name],
        )
        for model in filter(is_published, graph.models.values())
    ]


def listed_table(
    name: str, description: str, columns: Mapping[str, tuple[str, str]], rows: Iterable[Sequence[object]]
) -> Table:
    """A table of Python values, given each column's type and comment."""
    select = select_values({column: kind for column, (kind, _) in columns.items()}, rows)
    return Table(name, select, description, {column: comment for column, (_, comment) in columns.items()})


def data_notes(connection: DuckDBPyConnection, graph: Graph, records: Mapping[str, Record]) -> list[Note]:
    """What the models said while they ran, and the rows of those in notes/."""
    notes = [note for record in records.values() for note in record.notes]
    for model in (graph[name] for name in records if graph[name].folder == "notes" and records[name].rows != 0):
        select = f"select source::text, kind::text, rows::bigint, message::text from {relation_of(model.name)}"
        try:
            notes += [Note(*row) for row in connection.execute(select).fetchall()]
        except (duckdb.BinderException, duckdb.ConversionException):
            raise FashcastError(
                f"{model.place()}: a model in notes/ needs the columns source, kind, rows (a count) and message."
            ) from None
    return sorted(notes, key=repr)


def glossary_entry(column: str) -> str | None:
    if quantile := re.fullmatch(r"(cumulative_)?p(\d\d?(?:_\d+)?)", column):
        return _glossary()[f"{quantile[1] or ''}p{{percent}}"].format(percent=quantile[2].replace("_", "."))
    return _glossary().get(column)


@cache
def _glossary() -> dict[str, str]:
    return tomllib.loads((BUILT_IN_MODELS / "glossary.toml").read_text(encoding="utf-8"))
