"""Starts a project from a sales export."""

from fashcast_db.start.folder import Started, start_project

__all__ = ["Started", "start_project"]
