"""Turns the files in a project's data folder into typed tables."""

from fashcast_db.sources.model import source_models

__all__ = ["source_models"]
