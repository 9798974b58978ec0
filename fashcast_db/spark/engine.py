"""Runs each model on Spark. Its rows are Parquet files in the store, and the work database has a view of them."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from duckdb import DuckDBPyConnection
from sqlglot import exp

from fashcast_db.errors import FashcastError
from fashcast_db.runner import Engine, Model, Scope, relation_of
from fashcast_db.spark import frames
from fashcast_db.spark.cluster import Cluster
from fashcast_db.spark.portability import faults_of
from fashcast_db.spark.store import Store
from fashcast_db.spark.translation import to_spark
from fashcast_db.spark.trial import Trials

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

    from fashcast_db.runner.context import Context

# A job on the cluster costs more than auditing so few rows here.
FEW_ROWS = 500_000


class SparkEngine(Engine):
    def __init__(self, project: Path, cluster: Cluster) -> None:
        self.cluster, self.store = cluster, Store(project)
        self.salt = f"spark {self.store.root}"
        self.trials = Trials(self.store, project / ".fashcast")
        self._folders: dict[str, Path] = {}  # by relation, without quotes
        self._views: set[tuple[SparkSession, Path]] = set()

    def open(self, connection: DuckDBPyConnection) -> None:
        """Starts Spark, learns where earlier builds left their tables, and forgets those whose files are gone."""
        self.session = self.cluster.new_session({})
        # Spark's faster reader lacks some of the encodings that other programs write, and that history/ uses.
        self._file_session = self.cluster.new_session({"spark.sql.parquet.enableVectorizedReader": "false"})
        for name, folder in self.store.folders(connection, "work").items():
            if folder.is_dir():
                self._folders[name] = folder
            else:
                connection.execute(f"drop view {relation_of(name)}")

    def folder_of(self, relation: str) -> Path:
        return self._folders[_plain(relation)]

    def refuse_odd_sql(self, model: Model, scope: Scope, select: str) -> None:
        """The built-in models are held to the same rules by the tests."""
        if model.is_changed and (faults := faults_of(scope.connection, select)):
            raise FashcastError("\n".join(f"{model.place()}: {fault}" for fault in faults))

    def create(self, model: Model, scope: Scope, select: str) -> None:
        """A view is stored too, since each of its readers would shuffle its inputs again."""
        columns = scope.columns(f"from ({select}\n)")

        def run(samples: Mapping[str, Path]) -> Path:
            with frames.explained():
                frame = self._frame(scope, select, {_plain(relation): folder for relation, folder in samples.items()})
                frames.write(frames.conformed(frame, columns), folder := self.store.new_folder())
            return folder

        if model.is_changed:
            self.trials.run(model, scope, select, run)
        self.expose(scope, run({}))

    def create_empty(self, model: Model, scope: Scope, select: str) -> None:
        scope.connection.execute(f"create table {scope.target} as {select}")

    def settle(self, scope: Scope, *, is_view: bool) -> str:
        """A source, or any other table that was made here on the driver, moves to where the executors can read it."""
        schema, _, name = _plain(scope.target).partition(".")
        if scope.has_rows("duckdb_tables()", f"not temporary and schema_name = '{schema}' and table_name = '{name}'"):
            self.store.add_rows(scope.connection, scope.target, folder := self.store.new_folder())
            scope.connection.execute(f"drop table {scope.target}")
            self.expose(scope, folder)
        return "view"

    def expose(self, scope: Scope, folder: Path) -> None:
        scope.connection.execute(f"create view {scope.target} as {self.store.select(folder)}")
        self._folders[_plain(scope.target)] = folder

    def count(self, scope: Scope, select: str) -> int:
        if scope.count(scope.target) <= FEW_ROWS or faults_of(scope.connection, select):
            return super().count(scope, select)
        with frames.explained():
            return self._frame(scope, select, {}).count()

    def checksum(self, scope: Scope) -> None:
        return None

    def context(self, scope: Scope, variables: Mapping[str, Any]) -> "Context":
        from fashcast_db.spark.context import SparkContext

        return SparkContext(scope, variables, self)

    def view_of(self, session: "SparkSession", scope: Scope, relation: str, sample: Path | None = None) -> str:
        """The name under which a session knows a model's rows, or a sample of them."""
        folder = sample or self.folder_of(relation)
        if (session, folder) not in self._views:
            schema = frames.schema_of(scope.columns(relation))
            frame = (session.read.schema(schema) if schema else session.read).parquet(frames.location(folder))
            frame.createOrReplaceTempView(folder.name)
            self._views.add((session, folder))
        return folder.name

    def _frame(self, scope: Scope, select: str, samples: Mapping[str, Path]) -> "DataFrame":
        session = self._file_session if "read_parquet" in select.lower() else self.session

        def locate(table: exp.Table) -> str | None:
            if isinstance(table.this, exp.ReadParquet):
                paths = [f"file:{file.name}" for file in table.this.expressions[0].find_all(exp.Literal)]
                name = self.store.new_folder().name
                session.read.parquet(*paths, mergeSchema=True).createOrReplaceTempView(name)
                return name
            relation = f'"{table.db}"."{table.name}"'
            return self.view_of(session, scope, relation, samples.get(_plain(relation))) if table.db else None

        return session.sql(to_spark(select, locate))


def _plain(relation: str) -> str:
    return relation.replace('"', "").lower()
