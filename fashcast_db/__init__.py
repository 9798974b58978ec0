"""Demand forecasting for fashion retail, inside DuckDB."""

from typing import TYPE_CHECKING

from fashcast_db.errors import FashcastError

__all__ = ["FashcastError", "Project"]

if TYPE_CHECKING:
    from fashcast_db.project import Project
else:

    def __getattr__(name):
        """Imports on first use, so that the command can take over Ctrl-C before anything slow happens."""
        if name != "Project":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from fashcast_db.project import Project

        return Project
