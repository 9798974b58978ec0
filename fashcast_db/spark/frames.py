"""Between the store's folders and Spark's data frames."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from fashcast_db.errors import FashcastError
from fashcast_db.spark.cluster import first_line

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

_TYPES = {"VARCHAR": "STRING", "HUGEINT": "BIGINT", "TIMESTAMP": "TIMESTAMP_NTZ", '"NULL"': "INTEGER"}
_SAME_TYPES = re.compile(r"BOOLEAN|(TINY|SMALL|BIG)INT|INTEGER|FLOAT|DOUBLE|DATE|DECIMAL\([\d,]+\)")
_ADVICE = {
    "_BY_ZERO": "Spark refuses % and // by zero. Write nullif(divisor, 0).",
    "FILE_NOT_EXIST": "an executor cannot see the project's folder. Give it the same path on every machine.",
    "No module named 'fashcast_db'": "an executor's Python lacks fashcast. Install the same release on every machine.",
}


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def location(path: Path | str) -> str:
    """Spark reads a path as a pattern, and would look for it on the cluster's own file system."""
    return "file:" + re.sub(r"([][{}*?\\])", r"\\\1", Path(path).as_posix())


def spark_type(duckdb_type: str) -> str | None:
    """None for a list or a struct, whose type Spark is left to work out."""
    return duckdb_type if _SAME_TYPES.fullmatch(duckdb_type) else _TYPES.get(duckdb_type)


def schema_of(columns: Mapping[str, str]) -> str | None:
    """Given it, Spark need not start a job to read a file's own."""
    types = {name: spark_type(kind) for name, kind in columns.items()}
    return ", ".join(f"{quoted(name)} {kind}" for name, kind in types.items()) if all(types.values()) else None


def conformed(frame: "DataFrame", columns: Mapping[str, str]) -> "DataFrame":
    """With the names, the order and the types that DuckDB would give."""
    found = [name.lower() for name in frame.columns]
    places = {name: found.index(name.lower()) for name in columns if name.lower() in found}
    # Each engine names a bare expression, or a second column of one name, in its own way.
    others = (place for place in range(len(found)) if place not in places.values())
    values = {name: f"column_{places[name] if name in places else next(others)}" for name in columns}
    values |= {name: f"cast({values[name]} as {to})" for name, kind in columns.items() if (to := spark_type(kind))}
    return numbered(frame).selectExpr(*(f"{value} as {quoted(name)}" for name, value in values.items()))


def numbered(frame: "DataFrame") -> "DataFrame":
    return frame.toDF(*(f"column_{place}" for place in range(len(frame.columns))))


def write(frame: "DataFrame", folder: Path) -> None:
    frame.write.mode("append").parquet(f"file:{folder.as_posix()}")
    if not any(folder.glob("*.parquet")):
        raise FashcastError(f"Spark wrote {folder} where it cannot be seen from here. Share the project's folder.")


@contextmanager
def explained() -> Iterator[None]:
    """Turns what Spark or sqlglot raises into a message, without the JVM's stack or the query's plan."""
    from py4j.protocol import Py4JError
    from pyspark.errors import PySparkException, PythonException
    from sqlglot.errors import SqlglotError

    try:
        yield
    except (Py4JError, PySparkException, SqlglotError) as error:
        text = str(error)
        cause = text.strip().rpartition("\n")[2] if isinstance(error, PythonException) else first_line(error)
        advice = next((advice for sign, advice in _ADVICE.items() if sign in text), None)
        raise FashcastError(advice or f"Spark cannot run it. {cause}") from error
