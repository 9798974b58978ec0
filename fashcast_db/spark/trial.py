"""Runs a project's own model on both engines, on a few rows, to find what no rule foresaw."""

from collections.abc import Callable, Mapping
from pathlib import Path

import duckdb

from fashcast_db.errors import FashcastError
from fashcast_db.memo import Memo
from fashcast_db.runner import Model, Scope
from fashcast_db.spark.comparison import differing_columns
from fashcast_db.spark.store import Store
from fashcast_db.warehouse.connection import connect_in_memory

TRIAL_ROWS = 20_000  # of each input

RunOnSpark = Callable[[Mapping[str, Path]], Path]  # from the folder of each input to that of the result


class Trials:
    """A model that passes with some rows is not tried again until it changes, so chance cannot stop a nightly build."""

    def __init__(self, store: Store, private: Path) -> None:
        self._store, self._private = store, private
        self._passed = Memo(private / "spark_trials.json")

    def run(self, model: Model, scope: Scope, select: str, on_spark: RunOnSpark) -> None:
        if self._passed.values.get(model.name) == model.fingerprint:
            return
        samples = {relation: self._store.new_folder() for relation in scope.relations.values()}
        with connect_in_memory(self._private) as duck:
            for relation, folder in samples.items():
                self._store.add_rows(scope.connection, f"(from {relation} limit {TRIAL_ROWS})", folder)
                duck.execute(f"create schema if not exists {relation.partition('.')[0]}")
                duck.execute(f"create view {relation} as {self._store.select(folder)}")
            try:
                [(rows,)] = duck.execute(f"create table expected as {select}").fetchall()
            except duckdb.Error:  # so few rows can trip a sound model
                return
            if wrong := differing_columns(duck, "from expected", self._store.select(on_spark(samples))):
                raise FashcastError(
                    f"it gives other values on Spark than on DuckDB, in {', '.join(wrong[:5])}. Break any ties in its "
                    "order by, or work those out in another way: see Portable SQL in the manual's Spark page."
                )
        if rows:
            self._passed.values[model.name] = model.fingerprint

    def save(self) -> None:
        self._passed.save()
