"""A project folder, as Python and the commands both use it."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, cast

import duckdb

from fashcast_db import warehouse
from fashcast_db.engines import ProjectEngine, engine_of
from fashcast_db.errors import FashcastError
from fashcast_db.history import recording
from fashcast_db.memo import Memo
from fashcast_db.pipeline import load_graph
from fashcast_db.runner import Graph, Progress, Runner, silent
from fashcast_db.settings import Settings, load_settings
from fashcast_db.summary import Checked, Summary, read_forecast
from fashcast_db.workbench.effect import Comparison, effect_of_changes, ingredients
from fashcast_db.workbench.families import JOINED
from fashcast_db.workbench.leaks import LeakCheck
from fashcast_db.workbench.queries import Queries
from fashcast_db.workbench.ranking import rank_families

if TYPE_CHECKING:
    import ibis
    from pyspark.sql import SparkSession

    from fashcast_db.warehouse.live import LiveBackend

# Schemas that fashcast or DuckDB keeps for itself, and the names of the two database files.
_RESERVED_FOLDERS = {"meta", "scratch", "rerun", "temp", "system", "information_schema", "pg_catalog"}
_RESERVED_FOLDERS |= {"work", "warehouse"}


class Project:
    """A folder with fashcast.toml, data/ and perhaps models/. Its files are read afresh at each call.

    `spark` is a session to run on. It makes Spark the engine, unless fashcast.toml names one.
    """

    def __init__(self, path: str | os.PathLike[str] = ".", *, spark: "SparkSession | None" = None) -> None:
        self.path = Path(path).expanduser().absolute()
        self.warehouse = self.path / "warehouse.duckdb"
        self._private = self.path / ".fashcast"
        self._work = self._private / "work.duckdb"
        self._spark = spark
        self._backend: LiveBackend | None = None

    def build(self, progress: Progress = silent) -> Summary:
        """Runs what changed and publishes. `progress(model, number, total)` is called as each model starts."""
        try:
            return self._build(progress)
        except warehouse.DamagedWork:
            return self._build(progress)

    def check(self, progress: Progress = silent) -> Checked:
        """Runs and audits every model that needs no training, and looks for leaks in every feature."""
        with self._workbench(progress) as (queries, leak_check):
            runner, graph = queries.runner, queries.runner.graph
            trained = graph.downstream([JOINED, *(f"methods.{name}" for name in queries.settings.methods)]) - {JOINED}
            records = runner.run(graph.models.keys() - trained)
            leaks = leak_check.run(everything=True)
            return Checked(tuple(records), tuple(warehouse.data_notes(runner.connection, graph, records)), leaks)

    def rank(self, progress: Progress = silent) -> dict[str, Comparison]:
        """Each feature family's backtest error without it (`before`) and with it (`after`), the most useful first."""
        with self._workbench(progress) as (queries, leak_check):
            leak_check.run(everything=False)
            return rank_families(queries)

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

    def graph(self, settings: Settings | None = None, also: Collection[str] = ()) -> Graph:
        """The models that the settings use, and those in `also`. Nothing is run or locked."""
        settings = settings or self._settings()
        with engine_of(self.path, settings, self._spark) as engine:
            return self._graph(settings, engine, self._memo("outlines"), also)

    @contextmanager
    def runner(
        self, progress: Progress = silent, settings: Settings | None = None, also: Collection[str] = ()
    ) -> Iterator[Runner]:
        """Locks the project, and gives a runner of its models in the work database."""
        try:
            outlines, settings = self._memo("outlines"), settings or self._settings()
            with engine_of(self.path, settings, self._spark) as engine:
                graph = self._graph(settings, engine, outlines, also)
                with warehouse.open_work(self._work, settings.memory_limit) as work, engine.working_in(work):
                    outlines.save()
                    yield Runner(work, graph, progress, engine)
        except (duckdb.OperationalError, duckdb.FatalException) as error:  # such as a full disk
            raise FashcastError(f"{self._work}: {error}") from error
        except BrokenPipeError:  # the reader of a command's output has left
            raise
        except OSError as error:
            raise FashcastError(f"{error.filename or self._private}: {error.strerror or error}.") from error

    @contextmanager
    def _workbench(self, progress: Progress) -> Iterator[tuple[Queries, LeakCheck]]:
        settings = self._settings()
        with self.runner(progress, settings) as runner:
            runner.vet()
            queries = Queries(runner, settings)
            yield queries, LeakCheck(queries, self._memo("leak_checks"))

    def _settings(self) -> Settings:
        settings = load_settings(self.path)
        is_implied = self._spark is not None and "engine" not in settings.model_fields_set
        return settings.model_copy(update={"engine": "spark"}) if is_implied else settings

    def _graph(self, settings: Settings, engine: ProjectEngine, outlines: Memo, also: Collection[str]) -> Graph:
        graph = load_graph(self.path, settings, engine, outlines.values, also)
        for model in graph.models.values():
            if model.folder in _RESERVED_FOLDERS:
                raise FashcastError(f"{model.place()}: the name {model.folder} is reserved. Rename the folder.")
        return graph

    def _memo(self, name: str) -> Memo:
        return Memo(self._private / f"{name}.json")

    def _build(self, progress: Progress) -> Summary:
        started = datetime.now(UTC)
        with self._workbench(progress) as (queries, leak_check):
            connection, graph, settings = queries.runner.connection, queries.runner.graph, queries.settings
            leaks = leak_check.run(everything=False)  # before training, so that a refusal comes soon
            records = queries.runner.run() | leak_check.records
            last_build = self._memo("last_build")
            effect = effect_of_changes(queries, last_build.values, self.warehouse)
            notes = warehouse.data_notes(connection, graph, records)
            forecast = read_forecast(connection, settings)
            meta = warehouse.meta_tables(graph, records, notes, started, forecast.as_of if forecast else None)
            engine = cast(ProjectEngine, queries.runner.engine)
            with (
                engine.publishing(warehouse.model_tables(graph)) as tables,
                recording(self.path, queries.runner, settings),
            ):
                warehouse.publish(connection, tables + meta, self.warehouse, self._private / "published")
            last_build.values = ingredients(graph, settings)
            with suppress(OSError):  # the build is published, even if the disk is now full
                last_build.save()
        return Summary(
            forecast,
            tuple(notes),
            ran=tuple(name for name, record in records.items() if not record.cached),
            cached=tuple(name for name, record in records.items() if record.cached),
            seconds=(datetime.now(UTC) - started).total_seconds(),
            leaks=leaks,
            effect=effect,
        )
