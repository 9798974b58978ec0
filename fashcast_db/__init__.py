"""Demand forecasting for fashion retail, inside DuckDB."""

from fashcast_db.errors import FashcastError
from fashcast_db.project import Project

__all__ = ["FashcastError", "Project"]
