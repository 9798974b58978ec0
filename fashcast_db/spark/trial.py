"""Runs a project's own SQL model on both engines, on a few rows, to find what no rule foresaw."""

from collections.abc import Callable, Mapping
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from fashcast_db.errors import FashcastError
from fashcast_db.memo import Memo
from fashcast_db.quoting import literal
from fashcast_db.runner import Model, Scope
from fashcast_db.spark.comparison import differing_columns
from fashcast_db.spark.store import Store
from fashcast_db.warehouse.connection import connect_in_memory

INPUT_ROWS, MOST_RESULT_ROWS = 20_000, 1_000_000
EXCUSED = "no_trial"  # a tag

RunOnSpark = Callable[[Mapping[str, Path]], Path]  # from the folder of each input to that of the result


class Trials:
    """A model that passes with some rows is not tried again until it changes, so chance cannot stop a nightly build."""

    def __init__(self, store: Store, private: Path) -> None:
        self._store, self._private = store, private
        self._passed = Memo(private / "spark_trials.json")

    def run(self, model: Model, scope: Scope, select: str, on_spark: RunOnSpark) -> None:
        if EXCUSED in model.header.tags or self._passed.values.get(model.name) == model.fingerprint:
            return
        samples = {relation: self._store.new_folder() for relation in scope.relations.values()}
        for relation, folder in samples.items():
            self._store.add_rows(scope.connection, f"(from {relation} limit {INPUT_ROWS})", folder)
        [setting] = scope.query("select current_setting('memory_limit') as memory")
        with connect_in_memory(self._private) as duck:
            duck.execute(f"set memory_limit = {literal(setting['memory'])}")
            try:
                rows = self._on_duckdb(duck, "expected", select, samples, order="")
                self._on_duckdb(duck, "shuffled", select, samples, order="order by hash(*columns(*))")
            except duckdb.Error:  # so few rows can trip a sound model
                return
            if rows > MOST_RESULT_ROWS:
                return
            # A rounded mean, or a tie, can turn on the order of the rows. DuckDB has no one answer there either.
            unsteady = differing_columns(duck, "from expected", "from shuffled")
            wrong = differing_columns(duck, "from expected", self._store.select(on_spark(samples)))
        if wrong := [name for name in wrong if name not in unsteady]:
            raise FashcastError(
                f"it gives other values on Spark than on DuckDB, in {', '.join(wrong[:5])}. Work those out in another "
                f"way. If it is only how a half is rounded or a tie is broken, add `-- tags: {EXCUSED}` to its header."
            )
        if rows:
            self._passed.values[model.name] = model.fingerprint

    def save(self) -> None:
        self._passed.save()

    def _on_duckdb(
        self, duck: DuckDBPyConnection, table: str, select: str, samples: Mapping[str, Path], order: str
    ) -> int:
        for relation, folder in samples.items():
            duck.execute(f"create schema if not exists {relation.partition('.')[0]}")
            duck.execute(f"create or replace table {relation} as {self._store.select(folder)} {order}")
        [(rows,)] = duck.execute(f"create table {table} as from ({select}\n) limit {MOST_RESULT_ROWS + 1}").fetchall()
        return int(rows)
