"""The record as nodes of the graph, from which the models in record/ read it."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import duckdb

from fashcast_db.history.files import History, Label, is_superseded, pattern
from fashcast_db.memo import Memo
from fashcast_db.quoting import literal
from fashcast_db.runner import Graph, Header, Model, Note, Outcome, Scope, digest

SPAN = "staging.span"
FILES = "record.files"
KEPT_SCORES = "record.kept_scores"

_FILE_COLUMNS = """
    as_of date, grain varchar, horizon integer, replayed boolean, lowest varchar, highest varchar,
    path varchar, state varchar
"""
_FILES_HEADER = Header("Each period that an earlier build forecast, and the file in history/ that holds it.")
_SCORES_HEADER = Header("The scores that the last build worked out. They save time, and never change a result.")


@dataclass(kw_only=True)
class RecordedFiles(Model):
    history: History

    def materialize(self, scope: Scope) -> Outcome:
        as_of = scope.query(f"select as_of from {scope.relation(SPAN)}")[0]["as_of"]
        labels, states = self.history.labels(scope.connection), self.history.states()
        rows = [
            self._row(day, label, states[day])
            for day, label in labels.items()
            if isinstance(label, Label) and day < as_of
        ]
        scope.connection.execute(f"create temp table files ({_FILE_COLUMNS})")
        if rows:
            scope.connection.execute(f"insert into files values {', '.join(rows)}")
        scope.connection.execute(f"""
            create table {scope.target} as
            select
                * exclude (horizon, length),
                (as_of + 1 + (step - 1) * length)::date as date,
                (as_of + 1 + step * length)::date - 1 as last_day
            from (
                select *, unnest(range(1, horizon + 1))::integer as step, ('1 ' || grain)::interval as length from files
            )
        """)
        notes = [
            Note("history", "unreadable_record", 0, f"{fault} {_consequence(day, as_of)}")
            for day, fault in labels.items()
            if isinstance(fault, str)
        ]
        if is_superseded(as_of, labels):
            message = (
                f"history/ has builds as of later days, up to {max(labels)}, so this one is a replay of the past. "
                "It replaces no real build's record, and evaluation.track_record marks it as replayed."
            )
            notes.append(Note("history", "replay", 0, message))
        return Outcome(notes=tuple(notes))

    def _row(self, as_of: date, label: Label, state: list[int]) -> str:
        names, path = list(label.quantiles), pattern(self.history.path(as_of))
        values = (as_of, label.grain, label.horizon, label.replayed, names[0], names[-1], path, state)
        return f"({', '.join(map(literal, values))})"


def _consequence(day: date, as_of: date) -> str:
    return "It is left as it is, and " + ("this build is not recorded." if day == as_of else "is not scored.")


@dataclass(kw_only=True)
class KeptScores(Model):
    """Its fingerprint covers the way of scoring. Each row's own stamp covers the forecast and the sales."""

    history: History

    @property
    def file(self) -> Path:
        return self.history.private / f"scores-{self.fingerprint}.parquet"

    def materialize(self, scope: Scope) -> Outcome:
        with suppress(duckdb.Error):
            kept = f"read_parquet({literal(pattern(self.file))}, hive_partitioning = false)"
            scope.connection.execute(f"create table {scope.target} as from {kept}")
        scope.connection.execute(f"create table if not exists {scope.target} (stamp bigint)")
        return Outcome()


def with_history(project: Path, models: list[Model], salt: str) -> Graph:
    """The graph of these models, and of the record if any of them reads it."""
    if not any(FILES in model.refs for model in models):
        return Graph(models, salt)
    history = History(project)
    scoring = digest(salt, duckdb.__version__, [model.definition for model in models if model.folder == "record"])
    files = RecordedFiles(
        name=FILES, header=_FILES_HEADER, refs={SPAN: 0}, history=history, fingerprint="", definition=FILES
    )
    scores = KeptScores(
        name=KEPT_SCORES,
        header=_SCORES_HEADER,
        refs={FILES: 0},
        history=history,
        fingerprint=scoring,
        definition=scoring,
    )
    models = [*models, files, scores]
    last = _last_build(history).values
    if last and last["state"] == _state(history, date.fromisoformat(last["as_of"])):
        files.fingerprint = last["fingerprint"]
        if (graph := Graph(models, salt)).keys[FILES] == last["key"]:
            return graph
    files.fingerprint = _state(history, date.max)
    return Graph(models, salt)


def disregard_own_record(history: History, graph: Graph, as_of: date) -> None:
    """A build does not read its own record, so having written it is no reason to run anything again."""
    memo = _last_build(history)
    memo.values = {
        "as_of": str(as_of),
        "state": _state(history, as_of),
        "fingerprint": graph[FILES].fingerprint,
        "key": graph.keys[FILES],
    }
    memo.save()


def _last_build(history: History) -> Memo:
    return Memo(history.private / "history.json")


def _state(history: History, as_of: date) -> str:
    """Where a file is matters only if it is read."""
    return digest([(str(history.path(day) if day < as_of else day), state) for day, state in history.states().items()])
