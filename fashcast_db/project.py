"""A project folder, as Python and the commands both use it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from fashcast_db import warehouse
from fashcast_db.errors import FashcastError
from fashcast_db.pipeline import load_graph
from fashcast_db.runner import Graph, Progress, Runner
from fashcast_db.settings import Settings, load_settings
from fashcast_db.summary import Summary, read_forecast

if TYPE_CHECKING:
    import ibis

    from fashcast_db.warehouse.live import LiveBackend

# Schemas that fashcast or DuckDB keeps for itself, and the names of the two database files.
_RESERVED_FOLDERS = {"meta", "scratch", "temp", "system", "information_schema", "pg_catalog", "work", "warehouse"}


def _silent(model: str, number: int, total: int) -> None:
    """The default progress callback."""


class Project:
    """A folder with fashcast.toml, data/ and perhaps models/. Its files are read afresh at each call."""

    def __init__(self, path: str | os.PathLike[str] = ".") -> None:
        self.path = Path(path).expanduser().absolute()
        self.warehouse = self.path / "warehouse.duckdb"
        self._private = self.path / ".fashcast"
        self._work = self._private / "work.duckdb"
        self._backend: LiveBackend | None = None

    def build(self, progress: Progress = _silent) -> Summary:
        """Runs what changed and publishes. `progress(model, number, total)` is called as each model starts."""
        try:
            return self._build(progress)
        except warehouse.DamagedWork:
            return self._build(progress)

    def table(self, name: str) -> "ibis.Table":
        """A table of the warehouse, such as forecast.demand. Whenever it is executed, it reads the latest build."""
        from fashcast_db.warehouse.live import LiveBackend  # imports Ibis

        if self._backend is None:
            self._backend = LiveBackend.of(self.warehouse, self._private)
        return self._backend.published(name)

    def close(self) -> None:
        """Lets go of the warehouse until a table is next used, so that it can be opened for writing."""
        if self._backend is not None:
            self._backend.release()

    def connect(self, *, work: bool = False) -> duckdb.DuckDBPyConnection:
        """A read-only DuckDB connection to the warehouse as it is now, or to the private work database."""
        return warehouse.open_for_reading(self._work if work else self.warehouse, self._private)

    def graph(self, settings: Settings | None = None) -> Graph:
        """The project's models. Nothing is run or locked."""
        graph = load_graph(self.path, settings or load_settings(self.path))
        for model in graph.models.values():
            if model.folder in _RESERVED_FOLDERS:
                raise FashcastError(f"{model.place()}: the name {model.folder} is reserved. Rename the folder.")
        return graph

    @contextmanager
    def runner(self, progress: Progress = _silent, settings: Settings | None = None) -> Iterator[Runner]:
        """Locks the project, and gives a runner of its models in the work database."""
        try:
            graph = self.graph(settings)
            with warehouse.open_work(self._work) as connection:
                yield Runner(connection, graph, progress)
        except (duckdb.OperationalError, duckdb.FatalException) as error:  # such as a full disk
            raise FashcastError(f"{self._work}: {error}") from error

    def _build(self, progress: Progress) -> Summary:
        started = datetime.now(UTC)
        settings = load_settings(self.path)
        with self.runner(progress, settings) as runner:
            connection, graph = runner.connection, runner.graph
            records = runner.run()
            notes = warehouse.data_notes(connection, graph, records)
            forecast = read_forecast(connection, settings)
            meta = warehouse.meta_tables(graph, records, notes, started, forecast.as_of if forecast else None)
            warehouse.publish(
                connection, warehouse.model_tables(graph) + meta, self.warehouse, self._private / "published"
            )
        return Summary(
            forecast,
            tuple(notes),
            ran=tuple(name for name, record in records.items() if not record.cached),
            cached=tuple(name for name, record in records.items() if record.cached),
            seconds=(datetime.now(UTC) - started).total_seconds(),
        )
