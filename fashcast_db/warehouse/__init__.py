"""A project's two DuckDB files: the private one where models run, and the published one."""

from fashcast_db.warehouse.connection import open_for_reading
from fashcast_db.warehouse.contents import data_notes, model_tables
from fashcast_db.warehouse.meta import meta_tables
from fashcast_db.warehouse.publish import publish
from fashcast_db.warehouse.work import DamagedWork, open_work

__all__ = ["DamagedWork", "data_notes", "meta_tables", "model_tables", "open_for_reading", "open_work", "publish"]
