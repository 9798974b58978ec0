"""Spark's catalog: sources are copied from it, and each published table gets a view in it."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path

from fashcast_db.errors import FashcastError
from fashcast_db.memo import Memo
from fashcast_db.spark import frames
from fashcast_db.spark.cluster import Cluster
from fashcast_db.spark.store import CATALOG_FILE, Store

_OWNER, _FOLDER = "fashcast.store", "fashcast.folder"  # the properties by which a project knows its own views


def copy_of(cluster: Cluster, store: Store, table: str, timezone: str | None) -> Path:
    """A folder with the table's rows as they are now. The same rows are copied only once."""
    rows = cluster.shared.table(table)
    zone = _text(timezone) if timezone else "current_timezone()"
    columns = {frames.quoted(name): kind for name, kind in rows.dtypes}
    # An instant becomes the time that a clock showed, which decides its day.
    local = {name: f"convert_timezone(current_timezone(), {zone}, cast({name} as timestamp_ntz))" for name in columns}
    rows = rows.selectExpr(*(f"{local[name]} as {name}" if columns[name] == "timestamp" else name for name in columns))
    # A hash passes over a null, so that (1, null) would equal (null, 1).
    cells = ", ".join(f"{name}, {name} is null" for name in columns)
    state = rows.selectExpr("count(*)", f"sum(cast(xxhash64({cells}) as decimal(20)))").collect()
    copy = store.folder_for(repr((rows.dtypes, state)))
    if not copy.is_dir():
        frames.write(rows, draft := store.new_folder())
        draft.rename(copy)
    return copy


class Results:
    """A project's views in the catalog, and a list of the folders that each may be reading."""

    def __init__(self, cluster: Cluster, store: Store) -> None:
        self._cluster, self._store = cluster, store
        self._listed = Memo(store.root / CATALOG_FILE)

    @property
    def folders(self) -> set[Path]:
        return {self._store.root / folder for folders in self._listed.values.values() for folder in folders}

    def refuse_others(self, names: Collection[str]) -> None:
        if taken := [name for name in names if self._exists(name) and not self._is_ours(name)]:
            raise FashcastError(
                f"Spark's catalog already has {', '.join(taken[:5])}, which is not this project's, so nothing was "
                "published. Rename or drop it there, or set another prefix under [spark]."
            )

    def switch(self, folders: Mapping[str, Path]) -> None:
        """Points each name at its folder, and drops the views that are left over."""
        session, listed = self._cluster.shared, self._listed.values
        # Until all have switched, a view may read its old folder or its new one.
        listed.update({name: [*listed.get(name, ()), folder.name] for name, folder in folders.items()})
        self._listed.save()
        for database in {name.partition(".")[0] for name in folders}:
            session.sql(f"create database if not exists {frames.quoted(database)}")
        for name, folder in folders.items():
            properties = f"'{_OWNER}' = {_text(str(self._store.root))}, '{_FOLDER}' = '{folder.name}'"
            session.sql(
                f"create or replace view {_quoted(name)} tblproperties ({properties}) "
                f"as select * from parquet.{frames.quoted(frames.location(folder))}"
            )
        for name in listed.keys() - folders.keys():
            if self._exists(name) and self._is_ours(name):
                session.sql(f"drop view {_quoted(name)}")
        self._listed.values = {name: [folder.name] for name, folder in folders.items()}
        self._listed.save()

    def _exists(self, name: str) -> bool:
        return self._cluster.shared.catalog.tableExists(_quoted(name))

    def _is_ours(self, name: str) -> bool:
        """A project that was moved keeps its views. A copy of it does not take them."""
        properties = {
            row[0]: row[1] for row in self._cluster.shared.sql(f"show tblproperties {_quoted(name)}").collect()
        }
        owner = Path(properties.get(_OWNER, ""))
        has_moved = properties.get(_FOLDER) in self._listed.values.get(name, ()) and not owner.exists()
        return owner == self._store.root or has_moved


def _quoted(name: str) -> str:
    return ".".join(map(frames.quoted, name.split(".")))


def _text(value: str) -> str:
    return "'" + re.sub(r"(['\\])", r"\\\1", value) + "'"
