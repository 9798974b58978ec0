"""Finds, renders, orders, runs and audits models. It knows nothing of forecasting."""

from fashcast_db.runner.engine import Engine
from fashcast_db.runner.graph import Graph, find_models, model_paths
from fashcast_db.runner.macros import Macros
from fashcast_db.runner.model import Header, Model, Note, Outcome, Scope, digest
from fashcast_db.runner.records import Record, relation_of
from fashcast_db.runner.run import Runner, silent
from fashcast_db.runner.schedule import Progress

__all__ = [
    "Engine",
    "Graph",
    "Header",
    "Macros",
    "Model",
    "Note",
    "Outcome",
    "Progress",
    "Record",
    "Runner",
    "Scope",
    "digest",
    "find_models",
    "model_paths",
    "relation_of",
    "silent",
]
