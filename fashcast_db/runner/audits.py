"""A model's promises about its own rows."""

from collections.abc import Iterable

import duckdb

from fashcast_db.errors import FashcastError, suggest
from fashcast_db.runner.model import Model, Scope


class AuditFailure(FashcastError):
    """Rows that break a model's grain or one of its audits."""

    def __init__(self, model: Model, audit: str, count: int, query: str) -> None:
        super().__init__(
            f"{model.place()}: {model.name} fails `{audit}` on {count:,} row{'s' * (count != 1)}. "
            f"Correct the model or its data. To see the rows, give this to `fashcast query --work`:\n  {query}"
        )


def audit(model: Model, conditions: Iterable[str], scope: Scope) -> None:
    """As in a SQL check constraint, a condition that is null passes."""
    queries = {
        f"audit: {condition}": f"select * from {scope.target} where not ({condition})" for condition in conditions
    }
    if grain := model.header.grain:
        columns = [name.lower() for name in scope.columns(scope.target)]
        for key in grain:
            if key not in columns:
                raise FashcastError(
                    f"{model.place()}: the grain names {key}, which is not a column. {suggest(key, columns)}"
                )
        keys = ", ".join(f"found.{key}" for key in grain)
        repeated = f"select {keys}, count(*) as copies from {scope.target} as found group by {keys} having count(*) > 1"
        queries = {f"grain: {', '.join(grain)}": repeated} | queries
    for name, query in queries.items():
        try:
            count = scope.engine.count(scope, query)
        except duckdb.Error as error:
            raise FashcastError(
                f"{model.place()}: `{name}` cannot run. {str(error).partition('LINE')[0].strip()}"
            ) from None
        if count:
            raise AuditFailure(model, name, count, query)
