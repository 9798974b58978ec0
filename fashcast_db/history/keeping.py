"""Adds a build to the record, if and only if it is published."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from fashcast_db.errors import FashcastError
from fashcast_db.history.files import History, Label, is_superseded, write
from fashcast_db.history.nodes import FILES, KEPT_SCORES, SPAN, KeptScores, disregard_own_record
from fashcast_db.quoting import literal
from fashcast_db.runner import Graph, Runner
from fashcast_db.settings import Settings

_LATEST = "record.latest"
_SCORES = "record.scores"


@contextmanager
def recording(project: Path, runner: Runner, settings: Settings) -> Iterator[None]:
    """Writes the record aside, so that a full disk shows before the block publishes. Then renames it into place."""
    connection, graph, history = runner.connection, runner.graph, History(project)
    if FILES not in graph.models:
        yield
        return
    [(as_of,)] = connection.execute(f"select as_of from {SPAN}").fetchall()
    path, draft = history.path(as_of), history.folder / ".draft"
    try:
        with _explained(f"{path} could not be written, so nothing was published."):
            if label := _new_label(history, runner, settings, as_of):
                history.folder.mkdir(exist_ok=True)
                write(connection, _LATEST, draft, label)
        yield
        if label:
            with _explained(f"The forecast is published, but {path} could not be replaced."):
                draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()
    with suppress(OSError, duckdb.IOException):  # these only save time
        disregard_own_record(history, graph, as_of)
        if label:
            _keep_scores(connection, graph)


@contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except (duckdb.Error, OSError) as error:
        raise FashcastError(f"{what} Free some space, or close what has it open, and build again. {error}") from None


def _new_label(history: History, runner: Runner, settings: Settings, as_of: date) -> Label | None:
    """None where the file that is there must stay, or already holds this forecast."""
    labels, key = history.labels(runner.connection), runner.run([_LATEST])[_LATEST].version
    present, replayed = labels.get(as_of), is_superseded(as_of, labels)
    if isinstance(present, str) or (present and (present.key == key or (replayed and not present.replayed))):
        return None
    quantiles = settings.variables()["quantiles"]
    return Label(str(as_of), settings.grain, settings.week_start, settings.horizon, quantiles, replayed, key)


def _keep_scores(connection: DuckDBPyConnection, graph: Graph) -> None:
    kept = graph[KEPT_SCORES]
    if isinstance(kept, KeptScores) and connection.execute(f"from {_SCORES} limit 1").fetchall():
        for earlier in set(kept.file.parent.glob("scores-*.parquet")) - {kept.file}:
            earlier.unlink()
        connection.execute(f"copy {_SCORES} to {literal(kept.file)} (format parquet)")
