"""The `ctx` of a Python model on Spark: its tables are Spark's, and its batches are mapped on the executors."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial, reduce
from typing import Any

import ibis
import pyarrow as pa
from ibis.backends.pyspark import Backend
from ibis.formats.pandas import PandasData
from ibis.formats.pyarrow import PyArrowData
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import from_arrow_schema

from fashcast_db.runner import Scope
from fashcast_db.runner.context import Context, Mapped, Part
from fashcast_db.spark import frames
from fashcast_db.spark.engine import SparkEngine


class ArrowBackend(Backend):  # type: ignore[misc]
    """Moves rows as Arrow. Ibis would go through pandas, where a null and a NaN are one."""

    def frame(self, expression: ibis.Expr, **options: Any) -> DataFrame:
        self._run_pre_execute_hooks(expression)
        frame: DataFrame = self.raw_sql(self.compile(expression.as_table(), **options))
        return frame

    def to_pyarrow(self, expression: ibis.Expr, /, **options: Any) -> Any:
        return expression.__pyarrow_result__(self._rows(expression.as_table(), **options))

    def execute(self, expression: ibis.Expr, /, **options: Any) -> Any:
        table = expression.as_table()
        rows = PandasData.convert_table(self._rows(table, **options).to_pandas(), table.schema())
        return expression.__pandas_result__(rows)

    def _rows(self, table: ibis.Table, **options: Any) -> pa.Table:
        return PyArrowData.convert_table(self.frame(table, **options).toArrow(), table.schema())

    def _register_in_memory_table(self, table: Any) -> None:
        self._session.createDataFrame(table.data.to_pyarrow(table.schema)).createOrReplaceTempView(table.name)


class SparkContext(Context):
    def __init__(self, scope: Scope, variables: Mapping[str, Any], engine: SparkEngine) -> None:
        super().__init__(scope, variables)
        self._engine, self._folder = engine, engine.store.new_folder()

    def store(self, result: object) -> None:
        with frames.explained():
            super().store(result)
        self._engine.expose(self._scope, self._folder)

    @cached_property
    def _backend(self) -> ArrowBackend:
        ArrowBackend.register_options()
        backend = ArrowBackend()
        backend.do_connect(self._engine.session)
        return backend

    def _table(self, relation: str) -> ibis.Table:
        return self._backend.table(self._engine.view_of(self._engine.session, self._scope, relation))

    def _stand_in(self, rows: ibis.Table, scope: Scope) -> None:
        frames.write(self._backend.frame(rows), folder := self._engine.store.new_folder())
        self._engine.expose(scope, folder)

    def _add(self, part: Part) -> None:
        match part:
            case Mapped(function, tables):
                self._map(function, reduce(ibis.Table.union, tables))
            case ibis.Table():
                self._write(self._backend.frame(part))
            case _:
                self._add_rows(part)

    def _map(self, function: Callable[[pa.RecordBatch], pa.RecordBatch], table: ibis.Table) -> None:
        """Spark must be told the result's columns, so the first row is mapped here too."""
        first = self._backend.to_pyarrow(table.limit(1)).combine_chunks()
        result = function(first.to_batches()[0] if len(first) else pa.RecordBatch.from_pylist([], first.schema))
        if len(first):
            each = partial(_map_each, function, first.schema, result.schema)
            # mapInArrow takes a dot in a column's name for a struct's field.
            numbered = frames.numbered(self._backend.frame(table))
            self._write(numbered.mapInArrow(each, from_arrow_schema(result.schema, prefer_timestamp_ntz=True)))
        else:
            self._add_rows(result)

    def _write(self, frame: DataFrame) -> None:
        columns = self._columns()
        frames.write(frames.conformed(frame, columns) if columns else frame, self._folder)
        self._has_target = True

    def _add_rows(self, rows: pa.Table | pa.RecordBatch) -> None:
        self._engine.store.add_rows(
            self._scope.connection.register("part", rows), "part", self._folder, self._columns()
        )
        self._has_target = True

    def _columns(self) -> dict[str, str] | None:
        """Those of the first part, which later ones take too."""
        return self._scope.columns(self._engine.store.select(self._folder)) if self._has_target else None


def _map_each(
    function: Callable[[pa.RecordBatch], pa.RecordBatch],
    takes: pa.Schema,
    gives: pa.Schema,
    batches: Iterator[pa.RecordBatch],
) -> Iterator[pa.RecordBatch]:
    return (function(batch.rename_columns(takes.names).cast(takes)).cast(gives) for batch in batches if len(batch))
