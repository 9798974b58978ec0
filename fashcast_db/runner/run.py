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
from fashcast_db.runner.engine import Engine
from fashcast_db.runner.graph import Graph
from fashcast_db.runner.model import Model, Outcome, Scope, Variation, digest
from fashcast_db.runner.records import RERUN, SCRATCH, Record, kinds, read_records, relation_of, write_record
from fashcast_db.runner.schedule import Progress, Schedule

SKIPPED = "skipped"  # the only column of a model that did not run


def silent(model: str, number: int, total: int) -> None:
    """The default progress callback."""


class Runner:
    def __init__(
        self, connection: DuckDBPyConnection, graph: Graph, progress: Progress = silent, engine: Engine | None = None
    ) -> None:
        self.connection = connection
        self.graph = graph
        self.progress = progress
        self.engine = engine or Engine()

    def run(self, targets: Iterable[str] | None = None) -> dict[str, Record]:
        """Brings these models (by default all) and what they need up to date."""
        needed = self.graph.upstream(self.graph.order if targets is None else targets)
        records, present = read_records(self.connection, self.graph.salt), kinds(self.connection)
        # A view that is up to date must still wait for its inputs, or its readers would get their old rows.
        stale = self.graph.downstream(self._stale(needed, records)) & needed
        for name in present.keys() - self.graph.models.keys():
            self.connection.execute(f"drop {present[name]} {relation_of(name)}")
        for schema in {relation_of(name).partition(".")[0] for name in stale}:
            self.connection.execute(f"create schema if not exists {schema}")
        Schedule(self.graph, stale, self.progress).run(self.connection, partial(self._update, records, present))
        return {name: records[name] for name in self.graph.order if name in needed}

    def vet(self) -> None:
        """Raises for what is plainly wrong in the models that the project has changed, without running any."""
        changed = [model for model in self.graph.models.values() if model.is_changed]
        records = read_records(self.connection, self.graph.salt) if changed else {}
        # An old table's columns may be about to change, so it is put out of sight.
        hidden = {name: f'{SCRATCH}."{name}"' for name in self._stale(self.graph.order, records)}
        for model in changed:
            model.vet(self._scope(model.name, hidden, self.connection))

    @contextmanager
    def scratch(
        self, targets: Iterable[str], replace: Mapping[str, str], hold: Collection[str] = ()
    ) -> Iterator[dict[str, str]]:
        """Runs `targets` in a scratch schema, as if the models in `replace` held the rows of those queries.

        Models in `hold` keep their real rows, and no audit is run on what is made up. Yields where each target is.
        If the queries read other models' tables, `run` those first.
        """
        targets = list(targets)
        variation = Variation({name: partial(_from_query, query) for name, query in replace.items()}, {}, hold)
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
            for name in filter((changed - variation.stand_ins.keys()).__contains__, self.graph.order):
                with self.connection.cursor() as cursor:
                    self._vary(moved, name, cursor)
            yield moved.get(target, relation_of(target))

    def _stale(self, names: Iterable[str], records: Mapping[str, Record]) -> set[str]:
        return {name for name in names if name not in records or records[name].key != self.graph.keys[name]}

    def _reach(self, targets: Iterable[str], variation: Variation) -> tuple[set[str], set[str]]:
        """The models that the targets need under a variation, and those of them whose rows it changes."""
        fixed = {*variation.narrow, *variation.hold}
        self.graph.upstream([*variation.replace, *fixed])  # refuses unknown names
        needed = self.graph.upstream(targets, stop_at={*variation.replace, *fixed})
        return needed, (self.graph.downstream(variation.replace, stop_at=fixed) | variation.stand_ins.keys()) & needed

    @contextmanager
    def _standing_in(
        self, schema: str, variation: Variation, changed: set[str], outer: Mapping[str, str]
    ) -> Iterator[dict[str, str]]:
        """Yields where each changed model belongs, with the variation's own tables already there."""
        moved = {**outer} | {name: f'{schema}."{name}"' for name in changed}
        with self.connection.cursor() as cursor:
            cursor.execute(f"drop schema if exists {schema} cascade; create schema {schema}")
            try:
                for name in changed.intersection(variation.stand_ins):
                    try:
                        variation.stand_ins[name](scope := self._scope(name, moved, cursor))
                    except duckdb.Error as error:
                        raise FashcastError(f"The query that stands in for {name} cannot run. {error}") from None
                    self.engine.settle(scope, is_view=False)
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
            rows = None if model.header.is_view and not outcome.is_skipped else scope.count(scope.target)
            checksum = self.engine.checksum(scope) if model.is_compared else None
            version = digest(model.header, model.is_own, checksum) if checksum else basis
            seconds = time.perf_counter() - started
            records[name] = Record(name, key, basis, version, rows, seconds, outcome.sql, outcome.notes)
        write_record(cursor, present[name], records[name], self.graph.salt)

    def _scope(self, name: str, moved: Mapping[str, str], cursor: DuckDBPyConnection) -> Scope:
        inputs = self.graph.inputs[name]
        relations = {other: moved.get(other, relation_of(other)) for other in inputs}
        models = {other: self.graph[other] for other in inputs}
        target = moved.get(name, relation_of(name))
        return Scope(cursor, target, relations, models, partial(self._rerun, moved), self.engine)


def _from_query(query: str, scope: Scope) -> None:
    scope.connection.execute(f"create table {scope.target} as {query}")


def _make(model: Model, scope: Scope) -> tuple[Outcome, str]:
    """What the model left, and whether it is a table or a view."""
    if all(scope.has_rows(scope.relation(other)) for other in model.header.skip_unless):
        return model.materialize(scope), scope.engine.settle(scope, is_view=model.header.is_view)
    scope.connection.execute(f"create table {scope.target} ({SKIPPED} boolean)")
    return Outcome(is_skipped=True), scope.engine.settle(scope, is_view=False)
