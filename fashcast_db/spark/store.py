"""The project's spark/ folder: one folder of Parquet files for each table, which never changes once it is whole."""

import glob
import re
import shutil
import uuid
from collections.abc import Collection, Mapping
from pathlib import Path

from duckdb import DuckDBPyConnection

from fashcast_db.quoting import identifier, literal

FOLDER = "spark"
CATALOG_FILE = "catalog_views.json"

_TABLE = re.compile(r"t_[0-9a-f]{32}")
# DuckDB's types that Parquet would round, or that Spark could not read back.
_STORED_AS = {"HUGEINT": "BIGINT", "TIMESTAMP_NS": "TIMESTAMP", "TIMESTAMP_S": "TIMESTAMP", '"NULL"': "INTEGER"}


class Store:
    def __init__(self, project: Path) -> None:
        self.root = project.resolve() / FOLDER

    def make(self) -> None:
        """The folder may be one that the user had, so only our own files are hidden from git."""
        self.root.mkdir(exist_ok=True)
        if not (ignored := self.root / ".gitignore").exists():
            ignored.write_text(f"t_*/\n{CATALOG_FILE}\n.gitignore\n")

    def new_folder(self) -> Path:
        return self.root / f"t_{uuid.uuid4().hex}"

    def folder_for(self, key: str) -> Path:
        """The same folder for the same key."""
        return self.root / f"t_{uuid.uuid5(uuid.NAMESPACE_OID, key).hex}"

    def add_rows(
        self, connection: DuckDBPyConnection, relation: str, folder: Path, types: Mapping[str, str] | None = None
    ) -> None:
        """Writes the rows of one of DuckDB's own relations as a file, with their own types or with these."""
        folder.mkdir(parents=True, exist_ok=True)
        types = types or {name: kind for name, kind, *_ in connection.execute(f"describe {relation}").fetchall()}
        columns = ", ".join(
            f"cast({identifier(name)} as {_STORED_AS.get(kind, kind)}) as {identifier(name)}"
            for name, kind in types.items()
        )
        file = folder / f"part-{uuid.uuid4().hex}.parquet"
        connection.execute(f"copy (select {columns} from {relation}) to {literal(file)} (format parquet)")

    def select(self, folder: Path) -> str:
        """A table's rows, for DuckDB."""
        files = literal(Path(glob.escape(str(folder)), "*.parquet"))
        return f"select * from read_parquet({files}, hive_partitioning = false)"

    def folders(self, connection: DuckDBPyConnection, database: str) -> dict[str, Path]:
        """The folder behind each of a database's views that has one, by schema.name."""
        views = connection.execute(f"""
            select lower(schema_name || '.' || view_name), sql from duckdb_views()
            where database_name = {literal(database)} and not internal
        """)
        return {name: self.root / found[0] for name, sql in views.fetchall() if (found := _TABLE.search(sql))}

    def keep_only(self, folders: Collection[Path]) -> None:
        for folder in self.root.glob("t_*"):
            if _TABLE.fullmatch(folder.name) and folder not in folders:
                shutil.rmtree(folder, ignore_errors=True)
