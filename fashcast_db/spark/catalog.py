"""Spark's catalog: sources are copied from it, and each published table gets a view in it."""

import re
import shutil
from collections.abc import Collection, Mapping
from pathlib import Path

from fashcast_db.errors import FashcastError
from fashcast_db.runner import digest
from fashcast_db.spark import frames
from fashcast_db.spark.cluster import Cluster
from fashcast_db.spark.store import Store

_MARK = "fashcast.store"  # the property by which a project knows its own views


def copy_of(cluster: Cluster, store: Store, source: str, table: str) -> Path:
    """A folder with the table's rows as they are now. The same rows are copied only once."""
    try:
        with frames.explained():
            rows = cluster.shared.table(table)
            # A hash passes over a null, so that (1, null) would equal (null, 1).
            cells = ", ".join(f"{name}, {name} is null" for name in map(frames.quoted, rows.columns))
            state = rows.selectExpr("count(*)", f"sum(cast(xxhash64({cells}) as decimal(20)))").collect()
            copy = store.root / "sources" / source / digest(rows.schema.json(), state)
            if not (copy / "_SUCCESS").exists():
                shutil.rmtree(copy.parent, ignore_errors=True)
                frames.write(rows, copy)
    except FashcastError as error:
        raise FashcastError(f"fashcast.toml, [sources.{source}]: {error}") from None
    return copy


class Results:
    """A project's views in the catalog."""

    def __init__(self, cluster: Cluster, store: Store) -> None:
        self._session, self._owner = cluster.shared, str(store.root)

    def refuse_others(self, names: Collection[str]) -> None:
        if taken := [name for name in names if self._owner_of(name) not in (None, self._owner)]:
            raise FashcastError(
                f"Spark's catalog already has {', '.join(taken[:5])}, which is not this project's, so nothing was "
                "published. Rename or drop it there, or set another prefix under [spark]."
            )

    def switch(self, folders: Mapping[str, Path], earlier: Collection[str]) -> None:
        """Points each name at its folder, and drops those of the `earlier` names that are left over."""
        for database in {name.partition(".")[0] for name in folders}:
            self._session.sql(f"create database if not exists {frames.quoted(database)}")
        for name, folder in folders.items():
            self._session.sql(
                f"create or replace view {_quoted(name)} tblproperties ('{_MARK}' = {_text(self._owner)}) "
                f"as select * from parquet.{frames.quoted(frames.location(folder))}"
            )
        for name in set(earlier) - folders.keys():
            if self._owner_of(name) == self._owner:
                self._session.sql(f"drop view {_quoted(name)}")

    def _owner_of(self, name: str) -> str | None:
        """Empty for a table that no project made, and None if there is none."""
        if not self._session.catalog.tableExists(_quoted(name)):
            return None
        properties = self._session.sql(f"show tblproperties {_quoted(name)}").collect()
        return next((str(value) for key, value in properties if key == _MARK), "")


def _quoted(name: str) -> str:
    return ".".join(map(frames.quoted, name.split(".")))


def _text(value: str) -> str:
    return "'" + re.sub(r"(['\\])", r"\\\1", value) + "'"
