"""Did it help? The backtest error before and after a change to the models."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import duckdb

from fashcast_db.errors import FashcastError
from fashcast_db.runner import Graph, digest
from fashcast_db.settings import Settings
from fashcast_db.warehouse.connection import attach_read_only
from fashcast_db.workbench.queries import Queries

BACKTEST = "evaluation.backtest"


@dataclass(frozen=True)
class Comparison:
    """Two backtests' WAPE by product and store, on the same rows."""

    before: float
    after: float
    noise: float  # the largest difference that is put down to chance
    folds: int

    @property
    def verdict(self) -> Literal["better", "worse", "noise"]:
        if abs(self.after - self.before) <= self.noise:
            return "noise"
        return "better" if self.after < self.before else "worse"


@dataclass(frozen=True)
class Effect:
    """What the models that changed since the last published build did to the backtest."""

    models: tuple[str, ...]
    comparison: Comparison | None = None
    obstacle: str = ""  # why there is no comparison


def compare(queries: Queries, before: str, after: str) -> Comparison | None:
    """None unless both tables backtest the same rows, and something sold in them."""
    return next((Comparison(**row) for row in queries.rows("paired_errors", before=before, after=after)), None)


def ingredients(graph: Graph, settings: Settings) -> dict[str, Any]:
    """What the backtest is made from, for the next build to compare with."""
    models = [graph[name] for name in sorted(graph.upstream({BACKTEST} & graph.models.keys()))]
    return {
        "key": graph.keys.get(BACKTEST),
        "models": {model.name: model.definition for model in models if model.definition},
        "causes": {
            "the settings": digest(settings),
            "the data": digest([model.fingerprint for model in graph.models.values() if _is_data(graph, model.name)]),
            "fashcast itself": graph.salt,
        },
    }


def effect_of_changes(queries: Queries, last: dict[str, Any], warehouse: Path) -> Effect | None:
    """Call it before publishing: the warehouse holds the backtest of the `last` ingredients."""
    now = ingredients(queries.runner.graph, queries.settings)
    if not (last.get("key") and now["key"]):
        return None
    changed = tuple(sorted({name for name, _ in last["models"].items() ^ now["models"].items()}))
    if not changed:
        return None
    if causes := [cause for cause, value in now["causes"].items() if last["causes"].get(cause) != value]:
        return Effect(changed, obstacle=f"{' and '.join(causes)} changed too")
    connection = queries.runner.connection
    try:
        attach_read_only(connection, warehouse, "_last")
        if not queries.scope.has_rows("_last.meta.published", f"key = '{last['key']}'"):
            return Effect(changed, obstacle="the warehouse is not that of the last build")
        if not queries.scope.has_rows(BACKTEST, "actual > 0"):
            return Effect(changed, obstacle="there is no backtest")
        comparison = compare(queries, f"_last.{BACKTEST}", BACKTEST)
    except (FashcastError, duckdb.CatalogException, duckdb.BinderException):
        return Effect(changed, obstacle="the two backtests cannot be read side by side")
    finally:
        connection.execute("detach database if exists _last")
    return Effect(changed, comparison, "" if comparison else "the backtest now has other rows")


def _is_data(graph: Graph, name: str) -> bool:
    """A file that no source reads changes only the list of files."""
    return not graph[name].definition and name != "sources.files"
