"""Runs the graph, skipping each table that is already up to date."""

import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import duckdb
from duckdb import DuckDBPyConnection

from fashcast_db.errors import FashcastError
from fashcast_db.runner.audits import audit
from fashcast_db.runner.graph import Graph
from fashcast_db.runner.model import Model, Outcome, Scope, Variation, digest
from fashcast_db.runner.records import RERUN, SCRATCH, Record, kinds, read_records, relation_of, write_record
from fashcast_db.runner.schedule import Progress, Schedule

SKIPPED = "skipped"  # the only column of a model that did not run


def silent(model: str, number: int, total: int) -> None:
    """The default progress callback."""


class Runner:
    def __init__(self, connection: DuckDBPyConnection, graph: Graph, progress: Progress = silent) -> None:
        self.connection = connection
        self.graph = graph
        self.progress = progress

    def run(self, targets: Iterable[str] | None = None) -> dict[str, Record]:
        """Brings these models (by default all) and what they need up to date."""
        needed = self.graph.upstream(self.graph.order if targets is None else targets)
        records, present = read_records(self.connection, self.graph.salt), kinds(self.connection)
        stale = {name for name in needed if name not in records or records[name].key != self.graph.keys[name]}
        for name in present.keys() - self.graph.models.keys():
            self.connection.execute(f"drop {present[name]} {relation_of(name)}")
        for schema in {relation_of(name).partition(".")[0] for name in stale}:
            self.connection.execute(f"create schema if not exists {schema}")
        Schedule(self.graph, stale, self.progress).run(self.connection, partial(self._update, records, present))
        return {name: records[name] for name in self.graph.order if name in needed}

    @contextmanager
    def scratch(
        self, targets: Iterable[str], replace: Mapping[str, str], hold: Collection[str] = ()
    ) -> Iterator[dict[str, str]]:
        """Runs `targets` in a scratch schema, as if the models in `replace` held the rows of those queries.

        Models in `hold` keep their real rows, and no audit is run on what is made up. Yields where each target is.
        If the queries read other models' tables, `run` those first.
        """
        targets, variation = list(targets), Variation(replace, {}, hold)
        needed, changed = self._reach(targets, variation)
        self.run(needed - changed)
        with self._standing_in(SCRATCH, variation, changed, {}) as moved:
            Schedule(self.graph, changed.difference(replace), silent).run(self.connection, partial(self._vary, moved))
            yield {name: moved.get(name, relation_of(name)) for name in targets}

    @contextmanager
    def _rerun(self, outer: Mapping[str, str], target: str, variation: Variation) -> Iterator[str]:
        """Like `scratch`, but from inside a running model, and in its thread. All that `target` needs is up to date."""
        _, changed = self._reach([target], variation)
        with self._standing_in(RERUN, variation, changed, outer) as moved:
            for name in filter((changed - variation.queries.keys()).__contains__, self.graph.order):
                with self.connection.cursor() as cursor:
                    self._vary(moved, name, cursor)
            yield moved.get(target, relation_of(target))

    def _reach(self, targets: Iterable[str], variation: Variation) -> tuple[set[str], set[str]]:
        """The models that the targets need under a variation, and those of them whose rows it changes."""
        fixed = {*variation.narrow, *variation.hold}
        self.graph.upstream([*variation.replace, *fixed])  # refuses unknown names
        needed = self.graph.upstream(targets, stop_at={*variation.replace, *fixed})
        return needed, (self.graph.downstream(variation.replace, stop_at=fixed) | variation.queries.keys()) & needed

    @contextmanager
    def _standing_in(
        self, schema: str, variation: Variation, changed: set[str], outer: Mapping[str, str]
    ) -> Iterator[dict[str, str]]:
        """Yields where each changed model belongs, with the variation's own tables already there."""
        moved = {**outer} | {name: f'{schema}."{name}"' for name in changed}
        with self.connection.cursor() as cursor:
            cursor.execute(f"drop schema if exists {schema} cascade; create schema {schema}")
            try:
                for name in changed.intersection(variation.queries):
                    try:
                        cursor.execute(f"create table {moved[name]} as {variation.queries[name]}")
                    except duckdb.Error as error:
                        raise FashcastError(f"The query that stands in for {name} cannot run. {error}") from None
                yield moved
            finally:
                cursor.execute(f"drop schema {schema} cascade")

    def _vary(self, moved: Mapping[str, str], name: str, cursor: DuckDBPyConnection) -> None:
        scope = self._scope(name, moved, cursor)
        cursor.execute(f"drop table if exists {scope.target}")  # left by a try that ran out of memory
        _make(self.graph[name], scope)

    def _update(
        self, records: dict[str, Record], present: dict[str, str], name: str, cursor: DuckDBPyConnection
    ) -> None:
        """Makes a model's table, unless its inputs turned out as they were. Notes it in `records` and `present`."""
        model, key, started = self.graph[name], self.graph.keys[name], time.perf_counter()
        versions = [records[other].version for other in self.graph.inputs[name]]
        basis = key if model.reruns else digest(self.graph.own_keys[name], versions)
        if name in records and records[name].basis == basis:
            records[name] = replace(records[name], key=key)
        else:
            scope = self._scope(name, {}, cursor)
            cursor.execute(f"drop {present.pop(name, 'table')} if exists {scope.target}")
            outcome, present[name] = _make(model, scope)
            if not outcome.is_skipped:
                audit(model, outcome.audits, scope)
            rows = scope.count(scope.target) if present[name] == "table" else None
            version = digest(model.header, model.is_own, scope.checksum(scope.target)) if model.is_compared else basis
            seconds = time.perf_counter() - started
            records[name] = Record(name, key, basis, version, rows, seconds, outcome.sql, outcome.notes)
        write_record(cursor, present[name], records[name], self.graph.salt)

    def _scope(self, name: str, moved: Mapping[str, str], cursor: DuckDBPyConnection) -> Scope:
        inputs = self.graph.inputs[name]
        relations = {other: moved.get(other, relation_of(other)) for other in inputs}
        models = {other: self.graph[other] for other in inputs}
        return Scope(cursor, moved.get(name, relation_of(name)), relations, models, partial(self._rerun, moved))


def _make(model: Model, scope: Scope) -> tuple[Outcome, str]:
    """What the model left, and whether it is a table or a view."""
    if all(scope.has_rows(scope.relation(other)) for other in model.header.skip_unless):
        return model.materialize(scope), "view" if model.header.is_view else "table"
    scope.connection.execute(f"create table {scope.target} ({SKIPPED} boolean)")
    return Outcome(is_skipped=True), "table"
