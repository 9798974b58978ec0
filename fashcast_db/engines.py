"""What a project asks of its engine, beyond running models."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from fashcast_db.errors import FashcastError
from fashcast_db.runner import Engine
from fashcast_db.settings import Settings

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

    from fashcast_db.warehouse.contents import Table


class ProjectEngine(Engine):
    """DuckDB's answers."""

    def copy_of(self, source: str, table: str) -> Path:
        """A folder of Parquet files with the rows of a table in the engine's own catalog."""
        raise FashcastError(
            f"fashcast.toml: [sources.{source}] has a table but no url. Add the database's url, or set "
            'engine = "spark" to read the table from Spark\'s catalog.'
        )

    def working_in(self, work: DuckDBPyConnection) -> AbstractContextManager[None]:
        """Lasts while the work database is open."""
        return nullcontext()

    def publishing(self, tables: "list[Table]") -> "AbstractContextManager[list[Table]]":
        """Yields the tables as the warehouse is to hold them, to a block that publishes them."""
        return nullcontext(tables)


@contextmanager
def engine_of(project: Path, settings: Settings, session: "SparkSession | None") -> Iterator[ProjectEngine]:
    if settings.engine == "duckdb":
        yield ProjectEngine()
        return
    from fashcast_db.spark.project import SparkProject

    engine = SparkProject(project, settings, session)
    with closing(engine.cluster):
        yield engine
