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
from fashcast_db.spark.cluster import Cluster, refuse_missing_pyspark
from fashcast_db.spark.engine import SparkEngine
from fashcast_db.warehouse import open_for_reading
from fashcast_db.warehouse.contents import Table

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


class SparkProject(SparkEngine, ProjectEngine):
    def __init__(self, project: Path, settings: Settings, session: "SparkSession | None") -> None:
        self._warehouse, self._private = project / "warehouse.duckdb", project / ".fashcast"
        self._settings = settings
        self._copies: set[Path] = set()
        super().__init__(project, Cluster(settings, self._private, session))

    def copy_of(self, source: str, table: str) -> Path:
        refuse_missing_pyspark()
        try:
            with frames.explained():
                self._copies.add(copy := catalog.copy_of(self.cluster, self.store, table, self._settings.timezone))
        except FashcastError as error:
            raise FashcastError(f"fashcast.toml, [sources.{source}]: {error}") from None
        return copy

    @contextmanager
    def working_in(self, work: DuckDBPyConnection) -> Iterator[None]:
        """Afterwards, removes the files that nothing reads. Those published until now stay for their last readers."""
        self.open(work)
        self.store.make()
        before = self._published()
        try:
            yield
        finally:
            self.trials.save()
            if before is not None and (after := self._published()) is not None:
                in_catalog = catalog.Results(self.cluster, self.store).folders
                self.store.keep_only(
                    {*before, *after, *in_catalog, *self._copies, *self.store.folders(work, "work").values()}
                )

    @contextmanager
    def publishing(self, tables: list[Table]) -> Iterator[list[Table]]:
        folders = {table.name: self.folder_of(table.name) for table in tables}
        views = [replace(table, select=self.store.select(folders[table.name]), is_view=True) for table in tables]
        if not self.cluster.has_lasting_catalog:
            yield views
            return
        named = {self._settings.spark.prefix + name: folder for name, folder in folders.items()}
        results = catalog.Results(self.cluster, self.store)
        with frames.explained():
            results.refuse_others(named)
        yield views
        with frames.explained():
            results.switch(named)

    def _published(self) -> set[Path] | None:
        """The folders behind the warehouse's views, or None while it cannot be read."""
        if not self._warehouse.exists():
            return set()
        try:
            with open_for_reading(self._warehouse, self._private) as connection:
                return set(self.store.folders(connection, self._warehouse.stem).values())
        except FashcastError:
            return None
