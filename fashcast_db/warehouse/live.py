"""Ibis tables that follow the warehouse from build to build."""

from pathlib import Path
from typing import Any

import ibis
from ibis.backends.duckdb import Backend

from fashcast_db.errors import FashcastError, suggest
from fashcast_db.warehouse.connection import Signature, attach_read_only, connect_in_memory, signature


class LiveBackend(Backend):  # type: ignore[misc]
    """Before each query, attaches the warehouse again if a build has replaced it."""

    _path: Path
    _attached: Signature | None = None

    @classmethod
    def of(cls, path: Path, private: Path) -> "LiveBackend":
        backend: LiveBackend = cls.from_connection(connect_in_memory(private))
        backend._path = path
        return backend

    def published(self, name: str) -> ibis.Table:
        self._follow()
        found = self.con.execute(
            "select table_schema, table_name from information_schema.tables where table_catalog = 'warehouse'"
        )
        tables = {
            f"{schema}.{table}".removeprefix("main.").lower(): (schema, table) for schema, table in found.fetchall()
        }
        wanted = name.lower().removeprefix("main.")
        if wanted not in tables:
            raise FashcastError(f"{self._path} has no table {name}. {suggest(wanted, tables)}")
        schema, table = tables[wanted]
        return self.table(table, database=("warehouse", schema))

    def release(self) -> None:
        self.con.execute("detach database if exists warehouse")
        self._attached = None

    def _follow(self) -> None:
        if (present := signature(self._path)) != self._attached:
            self.release()
            attach_read_only(self.con, self._path, "warehouse")
            self._attached = present

    def _run_pre_execute_hooks(self, expr: Any) -> None:
        self._follow()
        super()._run_pre_execute_hooks(expr)
