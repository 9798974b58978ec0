"""A project on Spark. A published table is a view of the executors' files: in the warehouse, and in the catalog."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from fashcast_db.engines import ProjectEngine
from fashcast_db.errors import FashcastError
from fashcast_db.settings import Settings
from fashcast_db.spark import catalog, frames
from fashcast_db.spark.cluster import Cluster
from fashcast_db.spark.engine import SparkEngine
from fashcast_db.warehouse import open_for_reading
from fashcast_db.warehouse.contents import Table

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


class SparkProject(SparkEngine, ProjectEngine):
    def __init__(self, project: Path, settings: Settings, session: "SparkSession | None") -> None:
        self._warehouse, self._private = project / "warehouse.duckdb", project / ".fashcast"
        self._prefix = settings.spark.prefix
        super().__init__(project, Cluster(settings, self._private, session))

    def copy_of(self, source: str, table: str) -> Path:
        return catalog.copy_of(self.cluster, self.store, source, table)

    @contextmanager
    def working_in(self, work: DuckDBPyConnection) -> Iterator[None]:
        """Afterwards, removes the files that nothing reads. Those published until now stay for their last readers."""
        self.open(work)
        before = self._published()
        try:
            yield
        finally:
            if before is not None and (after := self._published()) is not None:
                self.store.keep_only({*before.values(), *after.values(), *self.store.folders(work, "work").values()})

    @contextmanager
    def publishing(self, tables: list[Table]) -> Iterator[list[Table]]:
        folders = {table.name: self.folder_of(table.name) for table in tables}
        views = [replace(table, select=self.store.select(folders[table.name]), is_view=True) for table in tables]
        if not self.cluster.has_lasting_catalog:
            yield views
            return
        earlier = [self._prefix + name for name in self._published() or {}]
        results = catalog.Results(self.cluster, self.store)
        with frames.explained():
            results.refuse_others([self._prefix + name for name in folders])
        yield views
        with frames.explained():
            results.switch({self._prefix + name: folder for name, folder in folders.items()}, earlier)

    def _published(self) -> dict[str, Path] | None:
        """The folder behind each of the warehouse's views, or None while it cannot be read."""
        if not self._warehouse.exists():
            return {}
        try:
            with open_for_reading(self._warehouse, self._private) as connection:
                return self.store.folders(connection, self._warehouse.stem)
        except FashcastError:
            return None
