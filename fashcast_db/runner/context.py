"""The `ctx` that a Python model is given."""

import os
from collections import deque
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, TypeAlias

import ibis
import pandas as pd
import pyarrow as pa
from ibis.backends.duckdb import Backend

from fashcast_db.errors import FashcastError
from fashcast_db.runner.model import Scope, Variation

BATCH_ROWS = 50_000


@dataclass(frozen=True)
class Mapped:
    """A table to be made by applying a pure function to each batch of others."""

    function: Callable[[pa.RecordBatch], pa.RecordBatch]
    tables: tuple[ibis.Table, ...]


Part: TypeAlias = Mapped | ibis.Table | pa.Table | pa.RecordBatch


class Context:
    def __init__(self, scope: Scope, variables: Mapping[str, Any]) -> None:
        self._scope = scope
        self._variables = variables
        self._has_target = False

    def ref(self, name: str) -> ibis.Table:
        """Another model's rows."""
        return self._table(self._scope.relation(name))

    @contextmanager
    def rerun(
        self,
        name: str,
        *,
        replace: Mapping[str, ibis.Table],
        narrow: Mapping[str, ibis.Table] | None = None,
        hold: Collection[str] = (),
    ) -> Iterator[ibis.Table]:
        """Another model's rows, as if the models in `replace` held those tables. They last until the block ends.

        Models in `hold` keep their real rows. A table in `narrow` is a part of a model's rows: what runs again sees
        only that part, and nothing runs again because of it.
        """
        self._scope.relation(name)  # refuses a model that is no input
        assert self._scope.rerun, "the runner gives this to every model"
        replacing, narrowing = (
            {other: partial(self._stand_in, rows) for other, rows in tables.items()}
            for tables in (replace, narrow or {})
        )
        with self._scope.rerun(name, Variation(replacing, narrowing, hold)) as relation:
            yield self._table(relation)

    def var(self, name: str) -> Any:
        """A setting, under the name that it has in SQL models."""
        if name not in self._variables:
            raise FashcastError(f"there is no setting {name}. Write its name out in full, as in ctx.var('horizon').")
        return self._variables[name]

    def map_batches(self, function: Callable[[pa.RecordBatch], pa.RecordBatch], *tables: ibis.Table) -> Mapped:
        """Return this from a model to transform a table of any size, or each of its parts, in bounded memory."""
        return Mapped(function, tables)

    def store(self, result: object) -> None:
        """Creates the model's table from what it returned, or from each part that it yields."""
        for part in result if isinstance(result, Generator) else [result]:
            self._add(part if isinstance(part, Mapped | ibis.Table) else _as_arrow(part))
        if not self._has_target:
            raise FashcastError("model(ctx) yielded nothing. Yield at least one table, even an empty one.")

    def _add(self, part: Part) -> None:
        match part:
            case Mapped(function, tables):
                for rows in _map_ahead(function, self._batches(tables)):
                    self._add_rows(rows)
            case ibis.Table():
                self._add_rows(self._backend.to_pyarrow(part))
            case _:
                self._add_rows(part)

    def _add_rows(self, rows: pa.Table | pa.RecordBatch) -> None:
        relation = self._scope.connection.from_arrow(rows)
        (relation.insert_into if self._has_target else relation.create)(self._scope.target)
        self._has_target = True

    def _stand_in(self, rows: ibis.Table, scope: Scope) -> None:
        scope.connection.execute(f"create table {scope.target} as {ibis.to_sql(rows)}")

    @cached_property
    def _backend(self) -> Backend:
        # Its own cursor, so that batches stream out while results are written.
        return Backend.from_connection(self._scope.connection.cursor())

    def _table(self, relation: str) -> ibis.Table:
        schema, _, table = relation.replace('"', "").partition(".")
        return self._backend.table(table, database=schema)

    def _batches(self, tables: Iterable[ibis.Table]) -> Iterator[pa.RecordBatch]:
        """Most libraries refuse an empty batch, so there is one only if there is no other."""
        is_empty = True
        for table in tables:
            self._backend._run_pre_execute_hooks(table)  # makes its memtables known to DuckDB
            reader = self._backend.con.execute(ibis.to_sql(table)).to_arrow_reader(BATCH_ROWS)
            for batch in reader:
                is_empty = False
                yield batch
        if is_empty:
            yield pa.RecordBatch.from_pylist([], reader.schema)


def _as_arrow(result: object) -> pa.Table | pa.RecordBatch:
    if isinstance(result, pa.Table | pa.RecordBatch):
        return result
    if not isinstance(result, pd.DataFrame):
        raise FashcastError(f"model(ctx) returned {type(result).__name__}. Return an Ibis, Arrow or pandas table.")
    # A named index holds keys, as after a groupby.
    keys = [name for name in result.index.names if name is not None and name not in result.columns]
    return pa.Table.from_pandas(result.reset_index(keys) if keys else result, preserve_index=False)


def _map_ahead(
    function: Callable[[pa.RecordBatch], pa.RecordBatch], batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    """Maps in order on every core, holding only as many batches as there are cores."""
    cores = os.cpu_count() or 1
    pending: deque[Future[pa.RecordBatch]] = deque()
    with ThreadPoolExecutor(cores) as pool:
        for batch in batches:
            pending.append(pool.submit(function, batch))
            if len(pending) > cores:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
