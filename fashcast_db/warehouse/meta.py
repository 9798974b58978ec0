"""The tables in which a build describes itself."""

from collections.abc import Iterable, Mapping
from dataclasses import astuple
from datetime import UTC, date, datetime
from importlib.metadata import version
from pathlib import Path

import duckdb

from fashcast_db.pipeline import BUILT_IN_MODELS
from fashcast_db.runner import Graph, Model, Note, Record
from fashcast_db.warehouse.contents import Table, is_published, listed_table

RUNS = "meta.runs"
# Goes up when an earlier release could no longer publish into this one's warehouse without harm.
FORMAT_VERSION = 1

_RUN_COLUMNS = {
    "run_id": ("integer", "The build's number, counted from 1."),
    "started_at": ("timestamp", "When the build started, in UTC."),
    "seconds": ("double", "How long it took to bring the models up to date."),
    "as_of": ("date", "The last day of sales that the build knew."),
    "models_ran": ("integer", "How many models ran."),
    "models_cached": ("integer", "How many were already up to date."),
    "fashcast_version": ("varchar", "The release of fashcast that made the build."),
    "duckdb_version": ("varchar", "The release of DuckDB that it ran on."),
    "format_version": ("integer", "The version of the warehouse's layout."),
}
_MODEL_COLUMNS = {
    "name": ("varchar", "The model, as folder.file."),
    "description": ("varchar", "What its header says of it."),
    "file": ("varchar", "Its file: the project's under models/, a built-in one under dbt_like_models/."),
    "inputs": ("varchar[]", "The models that it reads."),
    "grain": ("varchar[]", "The columns that identify one of its rows."),
    "published": ("boolean", "Whether its table is in this warehouse."),
    "status": ("varchar", "'ran' if it ran in the latest build, 'cached' if it was up to date."),
    "rows": ("bigint", "How many rows it has. Null for a view."),
    "seconds": ("double", "How long it took when it last ran. Models run side by side, so these overlap."),
}
_NOTE_COLUMNS = {
    "source": ("varchar", "The input that the note is about."),
    "kind": ("varchar", "A short name for what was found."),
    "rows": ("bigint", "How many rows it concerns."),
    "message": ("varchar", "What was found, and what the build did about it."),
}


def meta_tables(
    graph: Graph, records: Mapping[str, Record], notes: Iterable[Note], started: datetime, as_of: date | None
) -> list[Table]:
    cached = sum(record.cached for record in records.values())
    seconds = round((datetime.now(UTC) - started).total_seconds(), 3)
    run = (1, started.replace(tzinfo=None), seconds, as_of, len(records) - cached, cached)
    versions = (version("fashcast-db"), duckdb.__version__, FORMAT_VERSION)
    models = [_model_row(graph, record) for record in records.values()]
    return [
        listed_table(RUNS, "One row for each build that was published.", _RUN_COLUMNS, [run + versions]),
        listed_table("meta.models", "The latest build's models, with lineage and timings.", _MODEL_COLUMNS, models),
        listed_table(
            "meta.data_notes", "What was set aside or assumed in the input.", _NOTE_COLUMNS, map(astuple, notes)
        ),
    ]


def _model_row(graph: Graph, record: Record) -> tuple[object, ...]:
    model = graph[record.name]
    return (
        model.name,
        model.header.description,
        _portable_path(model),
        graph.inputs[model.name],
        model.header.grain,
        is_published(model),
        "cached" if record.cached else "ran",
        record.rows,
        round(record.seconds, 3),
    )


def _portable_path(model: Model) -> str | None:
    if model.path is None or model.path.suffix.lower() not in (".sql", ".py"):
        return None
    root = "dbt_like_models" if model.path.is_relative_to(BUILT_IN_MODELS) else "models"
    return Path(root, *model.path.parts[-2:]).as_posix()
